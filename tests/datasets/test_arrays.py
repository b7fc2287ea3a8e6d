"""zarr and npz, whose arrays hold episodes end to end."""

import json
import os
import pickle
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
import zarr

from isaaclab_capture.buffer import DatasetError, TrainingBuffer, check_buffer, read_samples
from tests.datasets.files import LFS_POINTER, by_episode, d4rl_tree, walk, write
from tests.datasets.write_fixtures import LENGTHS, WRITTEN, episodes


class Trap:
    """Makes a folder if it is unpickled."""

    def __reduce__(self):
        return os.mkdir, ("unpickled",)


def joined(name, **options):
    return np.concatenate([episode[name] for episode in episodes(**options)])


@pytest.fixture
def replay():
    with zipfile.ZipFile(WRITTEN / "replay.zarr.zip") as archive:
        archive.extractall("replay.zarr")
    return Path("replay.zarr")


def test_a_zarr_folder_and_a_zip_of_that_folder_are_read_alike(replay):
    for path in (replay, shutil.make_archive("zipped", "zip", base_dir=replay)):
        result = check_buffer(path)
        assert (result.ok, result.total) == (True, 200)


def test_lost_and_damaged_chunks_are_named_in_their_episodes(replay):
    (replay / "data/img/1.0.0.0").unlink()
    (replay / "data/state/3.0").write_bytes(b"damage")
    result = check_buffer(replay)
    assert by_episode(result.findings) == [("missing", "1"), ("missing", "2"), ("corrupt", "3"), ("corrupt", "4")]
    lost, damaged = result.findings
    assert "data/img/1.0.0.0" in lost.message
    assert "data/state/3.0" in damaged.message


def test_episode_ends_past_the_data_are_findings(replay):
    zarr.open_array(replay / "meta/episode_ends")[-1] = 210
    assert set(by_episode(check_buffer(replay).findings)) == {("length", "4"), ("length", "")}


def test_a_pickled_zarr_array_is_never_loaded(replay):
    path = replay / "data/state/.zarray"
    path.write_text(json.dumps({**json.loads(path.read_text()), "compressor": {"id": "pickle"}}))
    (replay / "data/state/0.0").write_bytes(pickle.dumps(Trap()))
    result = check_buffer(replay)
    assert "state is not read: it is pickled" in result.files[0].notes[0]
    assert not Path("unpickled").exists()
    assert {episode.advice for episode in result.episodes} == {"unchecked"}


def test_fields_name_the_arrays_of_zarr_and_npz():
    arrays = {"q": joined("state"), "u": joined("action"), "end": np.isin(np.arange(1, 201), np.cumsum(LENGTHS))}
    np.savez("log.npz", **arrays)
    zarr.save_group("log.zarr", **arrays)
    for path in ("log.npz", "log.zarr"):
        assert "--fields state=NAME" in check_buffer(path).errors[0]
        result = check_buffer(path, fields={"state": "q", "action": "u", "done": "end"})
        assert (result.ok, [episode.samples for episode in result.episodes]) == (True, list(LENGTHS))


def test_imitations_observations_have_a_last_row_and_its_infos_stay_pickled():
    np.savez_compressed(
        "demos.npz",
        obs=joined("state", last_observation=True),
        acts=joined("action"),
        rews=joined("reward"),
        infos=np.array([Trap()] * 200),
        terminal=np.ones(5, bool),
        indices=np.cumsum(LENGTHS)[:-1],
    )
    result = check_buffer("demos.npz", threshold="off")
    assert (result.ok, [episode.samples for episode in result.episodes]) == (True, list(LENGTHS))
    assert "infos is pickled" in result.files[0].notes[0]
    assert not Path("unpickled").exists()
    (last,) = read_samples(result, [75])
    np.testing.assert_array_equal(last["next_state"], episodes(last_observation=True)[1]["state"][-1])
    assert last["done"]


def test_dreamers_actions_lie_beside_the_state_that_they_led_to():
    episode = episodes(last_observation=True)[0]
    action, reward = (np.insert(episode[name], 0, 0, axis=0) for name in ("action", "reward"))
    np.savez_compressed("e.npz", image=episode["front"], action=action, reward=reward, discount=np.ones(41))
    buffer = TrainingBuffer()
    assert buffer.load_from_hdf5("e.npz") == 40
    np.testing.assert_array_equal([sample["action"] for sample in buffer.samples], episode["action"])
    np.testing.assert_array_equal([sample["next_state"] for sample in buffer.samples], episode["front"][1:])


def test_an_array_in_fortran_order_has_the_same_rows():
    np.savez("a.npz", observations=np.asfortranarray(joined("state")), actions=joined("action"))
    (sample,) = read_samples(check_buffer("a.npz"), [5])
    np.testing.assert_array_equal(sample["state"], joined("state")[5])


def test_a_truncated_archive_says_so(written):
    np.savez("a.npz", observations=joined("state"), actions=joined("action"))
    for path in ("a.npz", written("replay.zarr.zip")):
        os.truncate(path, 500)
        assert "truncated" in check_buffer(path).errors[0]


def write_replay(chunks=(20,), **arrays):
    group = zarr.open_group("a.zarr", mode="w")
    for name, values in {"state": walk(200, 5), "action": walk(200, 2, seed=1), **arrays}.items():
        group.create_array(f"data/{name}", data=values, chunks=(*chunks, *values.shape[len(chunks) :])[: values.ndim])
    group.create_array("meta/episode_ends", data=np.array([50, 100, 150, 200]))
    return "a.zarr"


@pytest.mark.parametrize(
    ("width", "zeros", "chunks"),
    [(1, np.s_[60:100], (20,)), (3, np.s_[55:100], (20,)), (3, np.s_[60:100, 0], (20, 1))],
    ids=["one element", "rows of zeros after the first chunk", "a chunk for each element"],
)
def test_chunks_of_zeros_that_zarr_leaves_out_are_not_missing(width, zeros, chunks):
    gripper = np.ones((200, width), np.float32)
    gripper[zeros] = 0
    path = write_replay(chunks, gripper=gripper)
    assert not Path(path, "data/gripper/c/3/0").exists()
    assert check_buffer(path).findings == []


def test_the_end_flags_of_zarr_are_no_observations():
    ends = np.arange(200) % 50 == 49
    (sample,) = read_samples(check_buffer(write_replay(dones=ends, terminals=ends)), [49])
    assert (list(sample["state"]), sample["done"], sample["terminated"]) == (["state"], True, True)


@pytest.mark.parametrize("flag", ["terminations", "truncations"])
def test_gymnasiums_flags_end_the_episodes_of_a_flat_npz(flag):
    np.savez("a.npz", observations=walk(100, 5), actions=walk(100, 2), **{flag: np.arange(100) % 25 == 24})
    assert [episode.samples for episode in check_buffer("a.npz").episodes] == [25] * 4


def test_side_arrays_of_a_flat_npz_are_left_out_but_short_rewards_are_found():
    sides = {"obs_mean": np.ones(5), "action_mean": np.ones(2)}
    np.savez("a.npz", observations=walk(100, 5), actions=walk(100, 2), rewards=np.zeros(99), **sides)
    result = check_buffer("a.npz")
    assert [(each.kind, each.field) for each in result.findings] == [("length", "rewards")]
    assert result.keep == {"a.npz": []}
    assert "obs_mean has 5 rows for 100 steps, and is not read." in result.files[0].notes
    assert sides.keys().isdisjoint(field.name for field in result.fields)


def test_an_array_that_has_lost_rows_leaves_every_episode_in_doubt():
    result = check_buffer(write_replay(img=walk(190, 3)))
    assert [episode.advice for episode in result.episodes] == ["unchecked"] * 3 + ["drop"]
    assert len(result.findings) == 1


def test_a_chunk_that_is_a_git_lfs_pointer_is_named_so(replay):
    for chunk in (replay / "data/state").glob("[0-9]*"):
        chunk.write_bytes(LFS_POINTER)
    assert all("git lfs pull" in finding.message for finding in check_buffer(replay).findings)
    assert not check_buffer(replay).ok


def test_an_npz_is_read_by_the_words_in_its_names():
    np.savez("a.npz", expert_observations=walk(50, 5), expert_actions=walk(50, 2), observations_mean=np.ones(5))
    result = check_buffer("a.npz")
    assert (result.ok, {field.name for field in result.fields}) == (True, {"state", "next_state", "action"})


@pytest.mark.parametrize(
    ("names", "flags"),
    [
        (("obs_rgb", "obs_state"), []),
        (("rgb", "q"), ["--fields", "state=rgb,q", "action=actions"]),
        (("rgb", "q"), ["--fields", "state=rgb", "state=q", "action=actions"]),
    ],
)
def test_several_arrays_with_a_last_row_make_one_state(command, names, flags):
    episode = episodes(last_observation=True)[0]
    np.savez("a.npz", **dict(zip(names, (episode["front"], episode["state"]), strict=True)), actions=episode["action"])
    assert command("--files", "a.npz", "--no_output", "--strict", "--json", "r.json", *flags)[0] == 0
    samples = {field["name"]: field["samples"] for field in json.loads(Path("r.json").read_text())["fields"]}
    assert samples == {"action": 40} | {f"{role}/{name}": 40 for role in ("state", "next_state") for name in names}


def test_many_files_of_one_unknown_layout_are_refused_in_a_few_lines(command):
    for number in range(40):
        np.savez(f"{number}.npz", q=walk(20 + number, 5), u=walk(20 + number, 2))
    status, text = command("--files", ".", "--no_output")
    first, more = [line for line in text.splitlines() if "ERROR" in line]
    assert (status, len(text.splitlines()) < 5) == (1, True)
    assert "It holds q (20, 5), u (20, 2). Name its fields" in first
    assert "39 more files" in more


def test_pickled_observations_are_named_as_the_cause_of_a_refusal(command):
    np.savez("a.npz", observations=np.array([{"angle": 0}] * 20, object), actions=np.zeros((20, 1)))
    status, text = command("--files", "a.npz", "--no_output")
    assert status == 1
    assert "observations is pickled, and is not read" in text
    assert "save it as an array of numbers" in text
    write("b.hdf5", d4rl_tree())
    assert len(check_buffer(".").errors) == 1


def test_a_refusal_has_the_notes_of_any_format(replay):
    for path in replay.glob("data/*/.zarray"):
        path.write_text(json.dumps({**json.loads(path.read_text()), "compressor": {"id": "pickle"}}))
    assert "data/state is not read: it is pickled" in check_buffer(replay).errors[0]
    with pytest.raises(DatasetError, match="data/state is not read: it is pickled"):
        TrainingBuffer().load_from_hdf5(replay)


def test_strict_does_not_pass_what_was_not_checked(command):
    ramp = np.linspace(-1, 1, 20)[:, None]
    np.savez("a.npz", observations=ramp, actions=ramp, next_observations=np.array([{"angle": 0}] * 20, object))
    arguments = "--files", "a.npz", "--no_output"
    status, text = command(*arguments, "--strict")
    assert status == 1
    assert "a part was not checked" in text
    assert command(*arguments)[0] == command(*arguments, "--strict", "--ignore", "unchecked")[0] == 0
