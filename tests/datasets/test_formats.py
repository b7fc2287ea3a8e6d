"""What holds for every format, on the files that their real writers made."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

from isaaclab_capture.buffer import TrainingBuffer, check_buffer, read_samples
from tests.datasets.files import by_episode, d4rl_tree, jpeg, write
from tests.datasets.write_fixtures import LENGTHS, WRITTEN, episodes

# The layout, the number of episodes, and where a sample's `state` has the joints and the camera.
DATASETS = {
    "lerobot_2_video": ("LeRobot 2.1", 5, "observation.state", "observation.images.front"),
    "lerobot_2_image": ("LeRobot 2.1", 2, "observation.state", "observation.images.front"),
    "lerobot_3_video": ("LeRobot 3.0", 5, "observation.state", "observation.images.front"),
    "lerobot_3_image": ("LeRobot 3.0", 2, "observation.state", "observation.images.front"),
    "minari-v0": ("Minari arrow", 2, "state", "front"),
    "replay.zarr.zip": ("Diffusion Policy zarr", 5, "state", "img"),
    "d3rlpy.h5": ("d3rlpy", 5, None, None),
}


@pytest.mark.parametrize("name", DATASETS)
def test_a_healthy_dataset_has_its_episodes_and_nothing_to_report(name):
    layout, count, *_ = DATASETS[name]
    result = check_buffer(WRITTEN / name, threshold="off")
    assert (result.errors, result.findings, result.notices) == ([], [], [])
    assert [file.layout for file in result.files] == [layout]
    assert [episode.samples for episode in result.episodes] == list(LENGTHS[:count])


@pytest.mark.parametrize("name", DATASETS)
def test_the_samples_are_those_that_were_recorded_in_any_order_of_reading(name):
    _, count, joints, camera = DATASETS[name]
    recorded = {key: np.concatenate([each[key] for each in episodes()[:count]]) for key in ("state", "action", "front")}
    buffer = TrainingBuffer()
    assert buffer.load_from_hdf5(WRITTEN / name) == len(recorded["action"])
    np.testing.assert_array_equal(np.ravel([sample["action"] for sample in buffer.samples]), recorded["action"][:, 0])
    states = [sample["state"][joints] if joints else sample["state"] for sample in buffer.samples]
    np.testing.assert_array_equal(states, recorded["state"])
    if camera:
        numbers = [70, 3, 39, 40, 41]
        for number, sample in zip(numbers, read_samples(check_buffer(WRITTEN / name), numbers), strict=True):
            np.testing.assert_array_equal(sample["state"][camera], buffer.samples[number]["state"][camera])
            assert np.abs(sample["state"][camera] - recorded["front"][number].astype(int)).mean() < 6


def test_no_format_imports_torch():
    script = (
        "import sys; from isaaclab_capture.buffer import check_buffer\n"
        f"assert check_buffer({str(WRITTEN)!r}).total == 1028 and 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("name", "package", "words"),
    [
        ("lerobot_3_image", "pyarrow", "LeRobot"),
        ("minari-v0", "pyarrow", "Minari"),
        ("replay.zarr.zip", "zarr", "zarr"),
    ],
)
def test_without_its_extra_a_format_names_the_command_and_costs_no_other_file(name, package, words):
    script = (
        "import sys\n"
        "class Absent:\n"
        "    def find_spec(self, name, *_):\n"
        f"        if name == {package!r}: raise ModuleNotFoundError(name=name)\n"
        "sys.meta_path.insert(0, Absent())\n"
        "from isaaclab_capture_entrypoints.cli import main; sys.exit(main(sys.argv[1:]))"
    )
    arguments = ["check-buffer", "--no_output", "--files", WRITTEN / name, write("a.hdf5", d4rl_tree())]
    run = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert (run.returncode, "Total samples: 30" in run.stdout) == (1, True)
    assert words in run.stderr
    assert f'pip install "isaaclab-capture[{package.removeprefix("py")}]"' in run.stderr


def test_video_is_exported_only_when_asked(command):
    assert "only with --output" in command("--files", WRITTEN / "lerobot_3_video")[1]
    assert not Path("data").exists()
    command("--files", WRITTEN / "lerobot_3_video", "--output", "out.hdf5")
    assert check_buffer("out.hdf5").total == sum(LENGTHS)
    assert "Output saved to" in command("--files", WRITTEN / "lerobot_3_image")[1]


def test_a_minari_episode_that_is_lost_or_damaged_is_named(written):
    root = written("minari-v0")
    metadata = json.loads((root / "data/metadata.json").read_text())
    (root / "data/metadata.json").write_text(json.dumps({**metadata, "total_episodes": 3}))
    (root / "data/0/part-0.arrow").write_bytes(b"ARROW1")
    result = check_buffer(root)
    assert (by_episode(result.findings), result.total) == ([("corrupt", "0"), ("missing", "2")], LENGTHS[1])
    assert "data/2/part-0.arrow" in result.findings[1].message


def test_d3rlpy_has_all_its_episodes_even_if_fields_name_the_first(written):
    result = check_buffer(written("d3rlpy.h5"), fields={"state": "observations_0", "action": "actions_0"})
    assert result.total == sum(LENGTHS)
    with h5py.File("d3rlpy.h5", "a") as file:
        del file["rewards_1"], file["observations_4"], file["actions_4"], file["rewards_4"]
    assert by_episode(check_buffer("d3rlpy.h5").findings) == [("missing", "1"), ("length", "")]


def test_robotwin_and_robosuite_are_known():
    episode = episodes()[0]
    cameras = {"head_camera": {"rgb": np.array([jpeg(frame).tobytes() for frame in episode["front"]])}}
    write("twin.hdf5", {"observation": cameras, "joint_action": {"vector": episode["state"]}})
    write("suite.hdf5", {"data": {"demo_1": {"states": episode["state"], "actions": -episode["state"]}}})
    result = check_buffer(["twin.hdf5", "suite.hdf5"])
    assert ([file.layout for file in result.files], result.findings) == (["RoboTwin", "robosuite"], [])
    twin, suite = read_samples(result, [0, LENGTHS[0]])
    assert (twin["state"]["head_camera"]["rgb"].shape, suite["state"].shape) == ((64, 64, 3), (4,))


def test_a_format_that_is_not_read_is_named_and_fails_only_if_it_was_asked_for(command):
    Path("runs").mkdir()
    Path("runs/buffer.pkl").write_bytes(pickle.dumps([1]))
    Path("unnamed").write_bytes(pickle.dumps([1]))
    for typed in ("runs", "runs/buffer.pkl", "unnamed"):
        status, text = command("--files", typed)
        assert (status, "a pickle" in text) == (1, True)
    write("runs/a.hdf5", d4rl_tree())
    Path("runs/b.tfrecord-00000-of-00002").write_bytes(b"\1")
    result = check_buffer("runs")
    assert result.ok
    assert [Path(each.file).stem for each in result.notices if each.kind == "unread"] == ["b", "buffer"]
