import json
from pathlib import Path

import av
import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from benchmarks.datasets import lerobot
from benchmarks.datasets.faults import FAULTS, VICTIM, edit_json, halve
from isaaclab_capture.buffer import check_buffer, read_samples
from tests.datasets.files import by_episode, jpeg, pictures, walk

pytestmark = pytest.mark.filterwarnings("error")

TABLE = "data/chunk-000/file-000.parquet"
EPISODES = "meta/episodes/chunk-000/file-000.parquet"
VIDEO = "videos/observation.images.front/chunk-000/file-000.mp4"
# In pictures this small, the encoder's noise is as strong as the cartpole's motion. They have a test of their own.
NEED_MORE_MOTION = ("Frozen video", "Stale first frame")


def edit_column(path, name, change):
    table = pq.read_table(path)
    values = table[name].to_pylist()
    change(values)
    column = pa.array(values, table[name].type)
    pq.write_table(table.set_column(table.schema.get_field_index(name), name, column), path)


def panning():
    """Episodes in which a camera follows the state across a smooth scene."""
    lines, columns = np.mgrid[:96, :400]
    waves = [np.sin(columns / (9 + 4 * i) + i) * np.cos(lines / 17 + i) for i in range(3)]
    scene = (128 + 100 * np.stack(waves, axis=2)).astype(np.uint8)
    episodes = []
    for number in range(4):
        places = 70 * number + np.arange(50)
        frames = np.stack([scene[:, place : place + 96] for place in places])
        state = np.float32(places[:, None] * [1, -2])
        episodes.append({"state": state, "action": np.sin(state), "front": frames, "close": frames[:, :64, :64] // 2})
    return episodes


@pytest.mark.parametrize("title", FAULTS)
def test_a_planted_fault_is_found_in_its_episode_and_nothing_else_is(title):
    fault = FAULTS[title]
    fault.plant("dataset", panning() if title in NEED_MORE_MOTION else lerobot.cartpole())
    result = check_buffer("dataset")
    episode = "" if title == "Wrong total" else str(VICTIM)
    if fault.is_notice:
        assert (fault.kind, episode) in by_episode(result.notices)
        assert result.ok
    else:
        assert set(by_episode(result.findings)) == {(fault.kind, episode)}
        is_to_blame = episode and fault.kind != "statistics"
        assert [each.episode for each in result.episodes if each.drop] == ([episode] if is_to_blame else [])


def test_a_partial_download_names_each_lost_file_and_the_rest_is_checked(written):
    root = written("lerobot_2_video")
    for lost in (lerobot.table_path(root, 0), lerobot.video_path(root, 0), lerobot.video_path(root, 3, "close")):
        lost.unlink()
    result = check_buffer(root)
    assert (by_episode(result.findings), result.total, result.errors) == ([("missing", "3"), ("missing", "0")], 160, [])
    assert "close/episode_000003.mp4" in result.findings[0].message
    assert "episode_000000.parquet, videos/" in result.findings[1].message


def test_a_joint_is_called_by_its_name(written):
    root = written("lerobot_2_video")
    edit_column(lerobot.table_path(root, 1), "observation.state", lambda rows: rows[7].__setitem__(1, np.nan))
    (finding,) = check_buffer(root).findings
    assert (finding.kind, finding.where, finding.message) == ("nonfinite", "step 7", "element [pole] is nan")


def test_frames_lost_from_a_shared_video_are_blamed_on_the_episode_that_ends_short(written):
    path = written("lerobot_3_video") / VIDEO
    with av.open(str(path)) as video:
        frames = np.stack([frame.to_ndarray(format="rgb24") for frame in video.decode()])
    lerobot.write_video(path, frames[:-5], fps=50)
    (finding,) = check_buffer("lerobot_3_video").findings
    assert (finding.kind, finding.episode, finding.where) == ("length", "4", "step 37")
    assert "has 195 frames, but its episodes need 200" in finding.message


def add_one(position):
    return lambda values: values.__setitem__(position, values[position] + 1)


def scale_the_action(stats):
    stats["action"]["std"] = [9.0]


def darken(stats):
    stats["observation.images.front"]["mean"] = [[[0.01]]] * 3


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda root: edit_column(root / TABLE, "frame_index", add_one(50)), [("index", "1")]),
        (lambda root: edit_column(root / TABLE, "task_index", add_one(50)), [("index", "1")]),
        (lambda root: edit_column(root / EPISODES, "dataset_to_index", add_one(2)), [("index", "2")]),
        (lambda root: edit_json(root / "meta/stats.json", scale_the_action), [("statistics", "")]),
        (
            lambda root: edit_column(root / EPISODES, "stats/action/max", lambda rows: rows[3].__setitem__(0, 9)),
            [("statistics", "3")],
        ),
        (lambda root: edit_json(root / "meta/stats.json", darken), [("statistics", "")]),
        (lambda root: edit_json(root / "meta/info.json", lambda info: info.update(total_episodes=6)), [("length", "")]),
        (lambda root: halve(root / "meta/stats.json"), [("corrupt", "")]),
        (lambda root: (root / "meta/tasks.parquet").unlink(), [("missing", "")]),
        (lambda root: (root / EPISODES).unlink(), [("missing", "")]),
        (lambda root: (root / VIDEO).unlink(), [("missing", str(number)) for number in range(5)]),
    ],
)
def test_parts_of_version_3_that_disagree_are_named(written, spoil, expected):
    spoil(written("lerobot_3_video"))
    result = check_buffer("lerobot_3_video")
    assert (by_episode(result.findings), result.errors, result.total) == (expected, [], 200)


@pytest.mark.parametrize("path", ["../outside.parquet", "/outside.parquet", "{episode_index.real}/../../a"])
def test_a_path_from_the_metadata_stays_inside_the_dataset(written, path):
    edit_json(written("lerobot_2_image") / "meta/info.json", lambda info: info.update(data_path=path))
    assert "lies outside the dataset" in check_buffer("lerobot_2_image").errors[0]


def test_metadata_that_an_editor_saved_reads_the_same(written):
    for path in (written("lerobot_2_image") / "meta").iterdir():
        path.write_text(path.read_text() + "\n", encoding="utf-8-sig", newline="\r\n")
    assert check_buffer("lerobot_2_image").ok


@pytest.mark.parametrize("name", [TABLE, VIDEO, EPISODES])
def test_damage_in_the_midst_of_a_file_raises_nothing(written, name):
    path = written("lerobot_3_video") / name
    whole = np.fromfile(path, np.uint8)
    results = []
    for offset in range(0, len(whole), len(whole) // 5):
        damaged = whole.copy()
        damaged[offset : offset + 600] = 0
        damaged.tofile(path)
        results.append(check_buffer("lerobot_3_video"))
    assert not all(result.ok for result in results)


def test_the_frames_of_a_finding_are_saved_and_shown(command):
    FAULTS["Upside down"].plant("dataset", lerobot.cartpole())
    command("--files", "dataset", "--images", "frames", "--report", "page", "--json", "r.json")
    assert Path("frames/sample_000076/000077_state_observation_images_front.png").exists()
    assert "drop: flipped" in Path("page/index.html").read_text()
    assert [each["episode"] for each in json.loads(Path("r.json").read_text())["drop"]] == ["2"]


def test_a_video_that_is_flagged_as_depth_has_one_channel_and_is_not_judged_as_colour(written):
    def as_depth(info):
        info["features"]["observation.images.close"]["info"]["video.is_depth_map"] = True

    edit_json(written("lerobot_3_video") / "meta/info.json", as_depth)
    result = check_buffer("lerobot_3_video")
    forms = {field.name: (field.shape, field.dtype) for field in result.fields}
    assert (result.findings, forms["state/observation.images.close/depth"]) == ([], ((64, 64, 1), "uint16"))


def write_columns(root, episodes):
    """A LeRobot 2.0 folder. Each episode gives its columns as arrays of numbers, or as lists of anything else."""
    Path(root, "meta").mkdir(parents=True)
    lengths = []
    for number, episode in enumerate(episodes):
        table = pa.table({name: list(values) for name, values in episode.items()})
        pq.write_table(table, Path(root, f"{number}.parquet"))
        lengths.append(len(table))
    features = {
        name: {"dtype": "image" if name == "image" else "other", "shape": getattr(values, "shape", ())[1:]}
        for name, values in episodes[0].items()
    }
    totals = {"total_episodes": len(lengths), "total_frames": sum(lengths)}
    info = {"codebase_version": "v2.0", "fps": 10, "data_path": "{episode_index}.parquet", "features": features}
    listed = (json.dumps({"episode_index": number, "length": length}) for number, length in enumerate(lengths))
    Path(root, "meta/info.json").write_text(json.dumps(info | totals))
    Path(root, "meta/episodes.jsonl").write_text("\n".join(listed))
    Path(root, "meta/tasks.jsonl").write_text('{"task_index": 0}')
    Path(root, "meta/stats.json").write_text("{}")
    return root


def arm(seed, joints=6):
    return {"observation.state": walk(10, joints, seed), "action": walk(10, joints, seed)}


def test_features_that_are_called_like_our_fields_displace_nothing():
    states = walk(11, 8)
    episode = {
        "image": [{"bytes": jpeg(picture).tobytes()} for picture in pictures(10)],
        "state": states[:-1],
        "next_state": states[1:],
        "actions": walk(10, 7),
        "next.reward": np.zeros(10),
        "reward": np.ones(10),
    }
    result = check_buffer(write_columns("a", [episode]), output="out.hdf5")
    assert result.ok
    first, last = read_samples(result, [0, 9])
    assert first["state"].keys() == first["next_state"].keys() == {"image", "state"}
    assert (first["reward"], first["stored_reward"]) == (0, 1)
    np.testing.assert_array_equal(last["next_state"]["state"], states[-1])


@pytest.mark.parametrize("only_abnormal", [False, True])
def test_nulls_and_records_are_healthy_and_the_export_leaves_them_out(only_abnormal):
    subtasks = [["pick"] * 10, [None] + ["pick"] * 9, [None] * 10]
    events = [[[{"role": "user"}]] * 10, [[{"role": "user"}], []] * 5, [[]] * 10]
    episodes = [arm(i) | {"next.reward": np.ones(10), "subtask": subtasks[i], "events": events[i]} for i in range(3)]
    result = check_buffer(write_columns("a", episodes), output="out.hdf5", only_abnormal=only_abnormal)
    assert (result.findings, result.errors) == ([], [])
    assert [note.split()[0] for note in result.files[0].notes if "export leaves" in note] == ["events", "subtask"]
    with h5py.File("out.hdf5") as file:
        assert len(file) == 30
        assert ("subtask" in file["frame_000010"], file["frame_000011/subtask"][()]) == (False, b"pick")


def test_datasets_of_two_robots_in_one_folder_are_only_a_notice():
    write_columns("all/one_arm", [arm(0), arm(1)])
    write_columns("all/two_arms", [arm(2, joints=14)])
    result = check_buffer("all")
    assert result.ok
    assert [(each.file, each.field) for each in result.notices if each.kind == "shape"] == [
        ("all/two_arms", "action"),
        ("all/two_arms", "state/observation.state"),
    ]
