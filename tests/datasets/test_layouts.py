import h5py
import numpy as np
import pytest

from isaaclab_capture.buffer import TrainingBuffer, check_buffer, read_samples
from isaaclab_capture.datasets import columns, tables
from tests.datasets.files import d4rl_tree, demo, export_tree, found, jpeg, padded, pictures, vectors, write


@pytest.fixture(autouse=True, params=["one block", "a block per sample"])
def _block_size(request, monkeypatch):
    if request.param != "one block":
        monkeypatch.setattr(tables, "_BLOCK_BYTES", 1)
        monkeypatch.setattr(columns, "_MIN_SLAB_BYTES", 1)


def read(path, layout, fields=None):
    """Also proves that the file is healthy, and that its export and single reads give the same samples."""
    result = check_buffer(path, output="export.hdf5", overwrite=True, fields=fields)
    assert (result.errors, result.files[0].layout, found(result)) == ([], layout, [])
    assert found(check_buffer("export.hdf5")) == []
    buffer, again = TrainingBuffer(), TrainingBuffer()
    buffer.load_from_hdf5(path, fields=fields)
    again.load_from_hdf5("export.hdf5")
    np.testing.assert_equal(again.samples, buffer.samples)
    np.testing.assert_equal(list(read_samples(result, range(result.total))), buffer.samples)
    return result, buffer.samples


def test_a_buffer_export_may_lack_any_field_or_have_new_ones():
    tree = export_tree()
    del tree["frame_000000"]["reward"]
    tree["frame_000003"]["priority"] = 0.5
    result, samples = read(write("a.hdf5", tree, "gzip"), "buffer export")
    np.testing.assert_equal(samples, list(tree.values()))
    assert result.abnormal.tolist() == [5]
    assert result.files[0].notes == ["1 of its 12 samples have no reward."]


@pytest.mark.parametrize("last_acts", [False, True])
def test_frame_episodes_pair_frames_and_add_the_extra_reward(last_acts):
    frames = pictures(5)
    tree = {f"frame_{i}": {"image": frames[i], "timestamp": i / 10} for i in range(5)}
    for i in range(4 + last_acts):
        tree[f"frame_{i}"].update(action_move=[i, 0], reward=0.0625)
    tree["frame_2"]["reward_extra"] = 0.0625
    result, samples = read(write("a.hdf5", tree), "frame episodes")
    assert result.total == 4 + last_acts
    assert (result.abnormal.tolist(), result.abnormal_rewards.tolist()) == ([2], [0.125])
    np.testing.assert_equal([samples[3]["state"], samples[3]["next_state"]], list(frames[3:]))
    assert "reward_extra is added" in result.files[0].notes[0]


def test_isaac_lab_demos_are_sorted_by_number_and_their_poses_are_no_images():
    def episode(number):
        return {
            "@num_samples": 12,
            "actions": vectors(12, start=100 * number),
            "obs": {"pose": np.tile(np.eye(4), (12, 1, 1)), "zero": np.zeros((12, 4, 4))},
            "states": {"articulation": {"robot": {"joint_position": vectors(12)}}},
            "initial_state": {"articulation": {"robot": {"joint_position": vectors(1)}}},
        }

    path = write("a.hdf5", {"data": {f"demo_{n}": episode(n) for n in range(11)}})
    result, samples = read(path, "Isaac Lab")
    assert [sample["action"][0] for sample in samples[::12]] == [100 * n for n in range(11)]
    assert result.locate(26) == ("a.hdf5", "demo_2", "demo_2, step 2")
    assert result.rewards == 0
    assert "next_state" not in samples[11]


def test_robomimic_keeps_its_own_next_observations():
    tree = {"data": {"demo_0": demo(), "demo_1": demo(rewards=[0, 0, 1, 0, 0, 0])}, "mask": {"train": [b"demo_0"]}}
    result, samples = read(write("a.hdf5", tree, "gzip"), "robomimic")
    assert result.abnormal.tolist() == [8]
    assert (samples[5]["next_state"]["joints"][0], samples[5]["done"]) == (6, True)


def test_d4rl_has_no_next_state_across_the_end_of_an_episode():
    extras = {"timeouts": np.arange(30) == 14, "version": 2, "metadata": {"weights": np.ones(7)}}
    tree = d4rl_tree(rewards=np.eye(30, 1, -21), infos={"qpos": vectors(30)}, **extras)
    result, samples = read(write("a.hdf5", tree), "D4RL")
    assert [i for i, sample in enumerate(samples) if "next_state" not in sample] == [9, 14, 19, 29]
    assert (samples[10]["next_state"][0], samples[14]["done"], samples[21]["reward"].shape) == (11, True, ())
    assert [result.locate(i) for i in result.abnormal] == [("a.hdf5", "3", "row 21")]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_dataset_written_by_minari_is_read_as_minari_reads_it(tmp_path, monkeypatch):
    import minari
    from gymnasium import spaces
    from minari.data_collector import EpisodeBuffer

    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    space = spaces.Dict(
        camera=spaces.Box(0, 255, (32, 32, 3), np.uint8), joints=spaces.Box(-99, 99, (3,)), task=spaces.Text(9)
    )
    # The JPEGs of the first episode vary in length; those of the second don't, and make a plain 2-D array.
    views = [pictures(5, (32, 32, 3)), np.repeat(pictures(1, (32, 32, 3)), 5, axis=0)]
    episodes = [
        EpisodeBuffer(
            observations={"camera": view, "joints": vectors(5), "task": ["lift"] * 5},
            actions=vectors(4, 2),
            rewards=[0.0, 0.0, float(number), 0.0],
            terminations=[False] * 4,
            truncations=[False] * 3 + [True],
            infos={"height": np.arange(5.0)},
        )
        for number, view in enumerate(views)
    ]
    dataset = minari.create_dataset_from_buffers(
        "made/here-v0", episodes, observation_space=space, action_space=spaces.Box(-9, 9, (2,)), data_format="hdf5"
    )
    path = tmp_path / "made/here-v0/data/main_data.hdf5"
    with h5py.File(path) as file:
        assert [file[f"episode_{n}/observations/camera"].ndim for n in (0, 1)] == [1, 2]
    result, samples = read(path, "Minari")
    assert (result.total, result.abnormal.tolist()) == (dataset.total_steps, [6])
    for number, episode in enumerate(dataset):
        last = samples[4 * number + 3]
        np.testing.assert_array_equal(last["next_state"]["camera"], episode.observations["camera"][4])
        assert (last["state"]["task"], last["done"]) == ("lift", True)


def test_maniskill_has_one_more_observation_than_actions():
    episode = {
        "actions": vectors(4),
        "terminated": np.zeros(4, bool),
        "truncated": np.arange(4) == 3,
        "obs": {"agent": {"qpos": vectors(5)}, "sensor_data": {"base": {"rgb": pictures(5)}}},
        "env_states": {"actors": {"cube": vectors(5)}},
    }
    result, samples = read(write("a.h5", {"traj_0": episode, "traj_1": episode}), "ManiSkill")
    assert result.total == 8
    assert samples[3]["next_state"]["agent"]["qpos"][0] == 4


@pytest.mark.parametrize("compressed", [False, True])
def test_aloha_images_may_be_zero_padded_jpegs(compressed):
    views = (np.indices((4, 16, 24, 3))[2] * 4 + np.arange(4).reshape(4, 1, 1, 1) * 30).astype(np.uint8)
    top = padded([jpeg(view) for view in views]) if compressed else views
    tree = {"action": vectors(4), "observations": {"qpos": vectors(4), "images": {"top": top}}}
    _, samples = read(write("a.hdf5", {**tree, "compress_len": np.ones((1, 4))}), "ALOHA")
    np.testing.assert_allclose(samples[2]["state"]["images"]["top"].astype(int), views[2], atol=3)


def test_an_unknown_layout_shows_its_contents(command):
    write("a.hdf5", {"runs": {f"run{n}": {"rew": np.zeros(5, "f4")} for n in range(50)}})
    status, text = command("--files", "a.hdf5")
    assert status == 1
    assert "runs/run0/  (and 49 more like runs/run*)\n  runs/run0/rew  (5,) float32\nName its fields" in text


@pytest.mark.parametrize(
    ("tree", "grouping"),
    [
        ({"o": vectors(7), "r": np.eye(6)[4]}, {}),
        (
            {"runs": {f"run{n}": {"o": vectors(3), "r": np.eye(3)[1] * (n == 10)} for n in (9, 10)}},
            {"episodes": "runs/*"},
        ),
        ({f"t{i}": {"o": np.full(3, i), "r": float(i == 4)} for i in range(6)}, {"samples": "t*"}),
    ],
)
def test_the_user_names_the_fields_of_an_unknown_layout(tree, grouping):
    result, samples = read(write("a.hdf5", tree), "named fields", {"state": "o", "reward": "r", **grouping})
    assert (result.total, result.abnormal.tolist(), samples[1]["state"].tolist()) == (6, [4], [1, 1, 1])


def test_a_misnamed_field_is_an_error_unless_the_layout_is_known():
    files = [write("a.hdf5", {"r": np.zeros(3)}), write("b.hdf5", d4rl_tree())]
    result = check_buffer(files, fields={"reward": "rew"})
    assert "no 'rew'" in result.files[0].error
    assert result.files[1].samples == 30
