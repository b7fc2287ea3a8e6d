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

from isaaclab_capture.buffer import TrainingBuffer, check_buffer, read_samples
from tests.datasets.files import by_episode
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
    assert "data/img/1.0.0.0" in result.findings[0].message
    assert "data/state/3.0" in result.findings[2].message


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
