import json
import os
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
from tests.datasets.files import LFS_POINTER, by_episode, jpeg, panning, pictures, walk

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
    (finding,) = result.findings
    assert "close/episode_000003.mp4" in finding.message
    assert "episode_000000.parquet is missing" in finding.others[0].message


def test_a_joint_is_called_by_its_name(written):
    root = written("lerobot_2_video")
    edit_column(lerobot.table_path(root, 1), "observation.state", lambda rows: rows[7].__setitem__(1, np.nan))
    (finding,) = check_buffer(root).findings
    assert (finding.kind, finding.where, finding.message) == ("nonfinite", "step 7", "element [pole] is nan")


def test_frames_lost_from_a_shared_video_drop_its_last_episode_and_leave_the_others_in_doubt(written):
    path = written("lerobot_3_video") / VIDEO
    with av.open(str(path)) as video:
        frames = np.stack([frame.to_ndarray(format="rgb24") for frame in video.decode()])
    lerobot.write_video(path, np.delete(frames, np.s_[50:55], axis=0), fps=50)
    result = check_buffer("lerobot_3_video", ignore="stale_reset")
    assert [episode.advice for episode in result.episodes] == ["unchecked"] * 4 + ["drop"]
    (finding,) = result.findings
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
        (lambda root: edit_json(root / "meta/stats.json", lambda stats: stats.pop("action")), [("statistics", "")]),
        (
            lambda root: edit_json(root / "meta/stats.json", lambda it: it["action"].update(q01=[0.9])),
            [("statistics", "")],
        ),
        (
            lambda root: edit_json(root / "meta/stats.json", lambda it: it["action"].update(q99=[50])),
            [("statistics", "")],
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
    assert 'drop: <a href="#finding-1">flipped</a>' in Path("page/index.html").read_text()
    assert [each["episode"] for each in json.loads(Path("r.json").read_text())["drop"]] == ["2"]


def test_a_video_that_is_flagged_as_depth_has_one_channel_and_is_not_judged_as_colour(written):
    def as_depth(info):
        info["features"]["observation.images.close"]["info"]["video.is_depth_map"] = True

    edit_json(written("lerobot_3_video") / "meta/info.json", as_depth)
    result = check_buffer("lerobot_3_video")
    forms = {field.name: (field.shape, field.dtype) for field in result.fields}
    assert (result.findings, forms["state/observation.images.close/depth"]) == ([], ((64, 64, 1), "float32"))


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
    Path(root, "meta/stats.json").write_text(json.dumps({name: {"count": [sum(lengths)]} for name in features}))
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


def test_stale_statistics_of_episodes_are_one_notice_in_version_3(written):
    edit_column(
        written("lerobot_3_video") / EPISODES, "stats/action/max", lambda rows: [row.__setitem__(0, 9) for row in rows]
    )
    result = check_buffer("lerobot_3_video")
    assert (result.ok, [len(each.occurrences) for each in result.notices if each.kind == "statistics"]) == (True, [5])


def test_the_mean_colour_that_the_advice_gives_clears_the_finding(written):
    path = written("lerobot_3_video") / "meta/stats.json"
    edit_json(path, darken)
    (finding,) = check_buffer("lerobot_3_video").findings
    mean = json.loads(finding.message.partition("the mean ")[2].removesuffix(" there"))
    edit_json(path, lambda stats: stats["observation.images.front"].update(mean=mean))
    assert check_buffer("lerobot_3_video").ok


def test_episodes_whose_metadata_is_lost_are_not_kept(written, command):
    (written("lerobot_3_video") / EPISODES).unlink()
    assert "Not checked in full: 5 of 5" in command("--files", "lerobot_3_video", "--json", "r.json")[1]
    stored = json.loads(Path("r.json").read_text())
    assert (stored["keep"], stored["drop"], len(stored["unchecked"])) == ({"lerobot_3_video": []}, [], 5)


def test_each_lost_shared_video_is_one_finding(written, command):
    for path in written("lerobot_3_video").rglob("*.mp4"):
        path.unlink()
    text = command("--files", "lerobot_3_video")[1]
    assert "Verdict: 2 findings. Drop or mend 5 of 5" in text
    assert text.count("also in episodes 1, 2, 3, 4)") == 2


@pytest.mark.parametrize("pattern", ["*.mp4", "*.parquet", "file-000.parquet", "info.json", "stats.json"])
def test_git_lfs_pointers_are_named_as_the_cause(written, command, pattern):
    for path in written("lerobot_3_video").rglob(pattern):
        path.write_bytes(LFS_POINTER)
    status, text = command("--files", "lerobot_3_video", "--strict")
    assert (status, text.count("git lfs pull"), "Download" in text) == (1, 1, False)


@pytest.mark.parametrize("files", [["all"], ["all/good", "all/bad"]])
def test_a_dataset_without_its_info_is_an_error_beside_a_good_one(written, command, files):
    for name in ("good", "bad"):
        os.renames(written("lerobot_2_image"), Path("all", name))
    Path("all/bad/meta/info.json").unlink()
    status, text = command("--files", *files, "--no_output")
    assert (status, "bad: meta/info.json is missing" in text) == (1, True)


def test_a_named_folder_with_nothing_to_read_is_an_error_beside_a_good_one(written):
    Path("other").mkdir()
    Path("other/buffer.pkl").write_bytes(b"\x80\x04")
    assert len(check_buffer([written("lerobot_2_image"), "other"]).errors) == 1
    assert check_buffer(".").errors == []


@pytest.mark.parametrize("flag", ["--json", "--output"])
@pytest.mark.parametrize("name", ["meta/info.json", TABLE])
def test_no_file_of_a_dataset_is_replaced(written, command, flag, name):
    path = written("lerobot_3_image") / name
    before = path.read_bytes()
    Path("link").symlink_to("lerobot_3_image")
    for target in (path, Path("link", name)):
        status, text = command("--files", "lerobot_3_image", flag, target, "--overwrite")
        assert (status, "never replaced" in text, path.read_bytes()) == (1, True, before)


def test_a_result_may_be_kept_inside_its_dataset(written, command):
    root = written("lerobot_3_image")
    assert [command("--files", root, "--no_output", "--json", root / "check.json")[0] for _ in range(2)] == [0, 0]


def set_length(root):
    (root / "meta/episodes.jsonl").write_text('{"episode_index": 0, "length": "20"}')


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (
            lambda root: edit_json(
                root / "meta/info.json", lambda info: info["features"]["action"].update(shape=["3"])
            ),
            "meta/info.json, in the feature action, has 'shape': '3', where a whole number belongs",
        ),
        (set_length, "meta/episodes.jsonl, for episode 0, has 'length': '20'"),
        (lambda root: os.truncate(root / "meta/info.json", 6 * 2**30), "meta/info.json has 6,144 MiB"),
        (lambda root: os.truncate(root / "meta/tasks.jsonl", 6 * 2**30), "line 2 of meta/tasks.jsonl has"),
        (
            lambda root: edit_json(root / "meta/info.json", lambda info: info.update(storage_format="lance")),
            "has the storage_format 'lance'",
        ),
    ],
)
def test_metadata_that_is_not_read_gets_an_error_with_its_file_and_key(written, spoil, words):
    spoil(written("lerobot_2_image"))
    (error,) = check_buffer("lerobot_2_image").errors
    assert words in error


@pytest.mark.parametrize(("name", "is_refused"), [("lerobot_3_video", True), ("lerobot_3_image", False)])
def test_jitter_is_a_finding_where_lerobot_finds_frames_by_it(written, name, is_refused):
    def jitter(times):
        times[5::7] = [time + 0.002 for time in times[5::7]]

    edit_column(written(name) / TABLE, "timestamp", jitter)
    assert [finding.kind for finding in check_buffer(name).findings] == ["time"] * is_refused


def test_the_intact_copy_of_a_broken_episode_stays():
    episodes = lerobot.cartpole()
    lerobot.write("a", [*episodes, episodes[1]])
    halve(lerobot.video_path("a", 1))
    result = check_buffer("a")
    assert (result.keep, result.episodes[1].reasons) == ({"a": [0, 2, 3, 4, 5]}, ("corrupt", "duplicate"))


def test_a_large_video_is_judged_small_but_described_and_exported_whole():
    episodes = [each | {"front": each["front"].repeat(5, 1).repeat(4, 2)} for each in lerobot.cartpole()[:3]]
    FAULTS["Upside down"].plant("a", episodes)
    result = check_buffer("a")
    assert by_episode(result.findings) == [("flipped", "2")]
    assert {field.shape for field in result.fields if "front" in field.name} == {(320, 256, 3)}
    assert check_buffer("a", output="out.hdf5").keep == result.keep
    with h5py.File("out.hdf5") as file:
        assert file["frame_000000/state/observation.images.front"].shape == (320, 256, 3)
