"""`check-buffer` beside the real LeRobot, which writes these datasets and then loads them."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from lerobot.datasets.dataset_tools import recompute_stats
from lerobot.datasets.lerobot_dataset import LeRobotDataset
from lerobot.datasets.video_utils import FrameTimestampError

from benchmarks.datasets.faults import edit_json
from isaaclab_capture.buffer import check_buffer, read_samples
from isaaclab_capture_entrypoints.cli import main
from tests.datasets.test_lerobot import TABLE, edit_column
from tests.datasets.write_fixtures import LENGTHS, episodes

CAMERA = "observation.images.front"
DOCS = Path(__file__).parents[2] / "docs" / "buffer-check.md"


def write(root, recorded, camera):
    joints = {"dtype": "float32", "shape": (4,), "names": ["cart", "pole", "speed", "gripper"]}
    features = {"observation.state": joints, "action": dict(joints), CAMERA: camera}
    camera["names"] = ["height", "width", "channels"]
    dataset = LeRobotDataset.create("me/lift", 30, features=features, root=root, video_backend="pyav")
    for episode in recorded:
        for state, action, view in zip(episode["state"], episode["action"], episode["front"], strict=True):
            dataset.add_frame({"observation.state": state, "action": state + 5 + action, CAMERA: view, "task": "Lift."})
        dataset.save_episode(parallel_encoding=False)
    dataset.finalize()
    return root


def load(root, **options):
    return LeRobotDataset("me/lift", root=root, video_backend="pyav", **options)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return write(tmp_path_factory.mktemp("lerobot") / "lift", episodes(), {"dtype": "video", "shape": (64, 64, 3)})


@pytest.fixture
def root(original, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copytree(original, "datasets/lift"))


def test_the_documented_script_trains_on_all_but_the_dropped_episodes(root):
    def spoil(rows):
        rows[LENGTHS[0] + 7][1] = 999.0
        rows[sum(LENGTHS[:3]) + 2][0] = np.nan

    edit_column(root / TABLE, "observation.state", spoil)
    assert main(["check-buffer", "--files", "datasets/lift", "--json", "check.json"]) == 0
    (script,) = [code for code in re.findall(r"```python\n(.*?)```", DOCS.read_text(), re.DOTALL) if "LeRobot" in code]
    names = {}
    exec(script, names)
    dataset = names["dataset"]
    numbers = [int(dataset[row]["episode_index"]) for row in range(len(dataset))]
    assert numbers == [number for number in (0, 2, 4) for _ in range(LENGTHS[number])]
    assert [each["episode"] for each in json.loads(Path("check.json").read_text())["drop"]] == ["1", "3"]


@pytest.mark.parametrize(("seconds", "is_refused"), [(0.00005, False), (0.0002, True), (0.004, True)])
def test_jitter_is_a_finding_just_where_lerobot_refuses_it(root, seconds, is_refused):
    edit_column(root / TABLE, "timestamp", lambda times: times.__setitem__(5, times[5] + seconds))
    assert check_buffer(root).keep[str(root)] == [0, 1, 2, 3, 4][is_refused:]
    if is_refused:
        with pytest.raises(FrameTimestampError):
            load(root)[5]
        edit_column(root / TABLE, "timestamp", lambda times: times.__setitem__(5, 5 / 30))
    assert (load(root)[5][CAMERA].shape, check_buffer(root).ok) == ((3, 64, 64), True)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda root: edit_column(
            root / TABLE, "action", lambda rows: [row.__setitem__(0, 57 * row[0]) for row in rows]
        ),
        lambda root: edit_json(root / "meta/stats.json", lambda stats: stats["action"].update(q01=[50] * 4)),
        lambda root: edit_json(root / "meta/stats.json", lambda stats: stats.pop("observation.state")),
    ],
)
def test_the_advice_on_statistics_clears_the_finding(root, spoil):
    spoil(root)
    (finding,) = check_buffer(root).findings
    assert "`recompute_stats`" in finding.message
    recompute_stats(load(root))
    assert check_buffer(root).ok


@pytest.mark.parametrize("chunk_size", [1, 10, 41])
def test_statistics_of_relative_actions_are_healthy_unless_they_are_wrong(root, chunk_size):
    recompute_stats(load(root), relative_action=True, chunk_size=chunk_size)
    result = check_buffer(root)
    assert (result.ok, any("relative" in note for note in result.files[0].notes)) == (True, True)
    edit_json(root / "meta/stats.json", lambda stats: stats["action"]["mean"].__setitem__(1, 9))
    assert [finding.kind for finding in check_buffer(root).findings] == ["statistics"]


@pytest.mark.parametrize(("dtype", "millimetres"), [("image", 1), ("video", 1000)])
def test_depth_is_healthy_and_is_what_lerobot_loads(tmp_path, dtype, millimetres):
    recorded = [each | {"front": 500 + 10 * each["front"][..., :1].astype(np.uint16)} for each in episodes()[:2]]
    root = write(tmp_path / "depth", recorded, {"dtype": dtype, "shape": (64, 64, 1), "info": {"is_depth_map": True}})
    result = check_buffer(root)
    assert result.keep == {str(root): [0, 1]}
    (sample,) = read_samples(result, [3])
    depth = sample["state"][CAMERA]["depth"].squeeze() * millimetres
    np.testing.assert_allclose(depth, load(root)[3][CAMERA].squeeze(), atol=1)
