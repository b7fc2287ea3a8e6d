import h5py
import numpy as np
import pytest

from isaaclab_capture.buffer import check_buffer, format_result, frames_around
from isaaclab_capture.datasets import tables
from tests.datasets.files import d4rl_tree, demo, export_tree, found, jpeg, padded, pictures, vectors, walk, write
from tests.scripted import REAL_FRAMES

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True, params=[2**22, 2500, 1])
def _block_size(request, monkeypatch):
    monkeypatch.setattr(tables, "_BLOCK_BYTES", request.param)


def check(tree, **options):
    result = check_buffer(write("a.hdf5", tree), **options)
    assert result.errors == []
    return result


def camera(images, joints=None):
    joints = vectors(len(images)) if joints is None else joints
    return {"data": {"demo_0": {"actions": vectors(len(images)), "obs": {"view": images, "joints": joints}}}}


@pytest.mark.parametrize("threshold", [0.1, "auto"])
def test_a_nonfinite_reward_is_abnormal_and_no_other_finding(threshold):
    rewards = np.zeros(30)
    rewards[[3, 4]] = np.nan, -np.inf
    result = check(d4rl_tree(rewards=rewards), threshold=threshold)
    assert (result.abnormal.tolist(), found(result), sum(result.histogram.counts)) == ([3, 4], [], 28)


def test_auto_finds_the_one_wrong_reward_among_dense_ones():
    rewards = np.random.default_rng(0).uniform(0.5, 1.5, 30)
    rewards[17] = -10
    assert check(d4rl_tree(rewards=rewards), threshold="auto").abnormal.tolist() == [17]


def test_the_largest_part_of_a_reward_counts():
    rewards = np.zeros((30, 2))
    rewards[7] = 0.05, -3
    result = check(d4rl_tree(rewards=rewards))
    assert (result.abnormal.tolist(), result.abnormal_rewards.tolist()) == ([7], [-3])


def test_a_nonfinite_value_is_named_once_with_its_place():
    tree = d4rl_tree()
    tree["observations"][12:15, 2] = np.nan
    (finding,) = check(tree).findings
    assert finding.to_json() == {
        "kind": "nonfinite",
        "file": "a.hdf5",
        "episode": "1",
        "where": "row 12",
        "sample": 12,
        "count": 3,
        "field": "state",
        "message": "element [2] is nan",
        "elements": [2],
        "reference": None,
        "others": [],
    }


def test_values_outside_any_sample_are_checked_too():
    states = vectors(5)
    states[4] = np.inf
    episode = {"actions": vectors(4), "obs": states, "env_states": states}
    assert sorted(found(check({"traj_0": episode}))) == [
        ("nonfinite", name, 3, 1) for name in ("env_states", "next_state")
    ]
    tree = {"data": {"demo_0": demo(initial_state={"pose": states[4:]})}}
    assert found(check(tree)) == [("nonfinite", "initial_state/pose", 0, 1)]


def test_a_sky_is_healthy_in_depth_but_not_in_colour_and_empty_depth_is_not():
    depth = pictures(8, (16, 16, 1)).astype("f4")
    depth[:, :4], depth[5] = np.inf, np.nan
    assert found(check(camera(depth))) == [("nonfinite", "state/view", 5, 1)]
    colour = pictures(8, (16, 16, 3)).astype("f4")
    colour[2, 3, 3] = np.nan
    assert found(check(camera(colour))) == [("nonfinite", "state/view", 2, 1)]


def test_fields_of_unequal_length_are_named():
    result = check(d4rl_tree(rewards=np.zeros(28), terminals=np.zeros(31, bool)))
    assert [(f.kind, f.field, f.message) for f in result.findings] == [
        ("length", "rewards", "has 28 rows, but actions has 30"),
        ("length", "terminals", "has 31 rows, but actions has 30"),
    ]
    assert (result.total, result.rewards) == (30, 28)


def test_an_episode_that_is_short_of_its_count_or_of_a_field_is_named():
    short = demo(**{"@num_samples": 9})
    del short["rewards"]
    result = check({"data": {"demo_0": demo(), "demo_1": short}})
    assert found(result) == [("length", "actions", 6, 1), ("missing", "rewards", 6, 1)]


def test_the_rare_shape_or_dtype_is_the_wrong_one_even_if_it_comes_first():
    tree = export_tree()
    tree["frame_000000"]["move"] = np.zeros(5, int)
    tree["frame_000002"]["reward"] = 0
    tree["frame_000007"]["attack"] = np.zeros(10, "f4")
    assert found(check(tree)) == [("shape", "move", 0, 1), ("dtype", "attack", 7, 1)]


def test_next_states_have_the_shape_of_states():
    assert found(check(d4rl_tree(next_observations=vectors(30, 4)))) == [("shape", "next_state", 0, 30)]


def test_a_scene_may_change_the_width_of_a_state_but_not_that_of_an_action_or_a_picture():
    tree = {f"demo_{number}": demo(states=vectors(6, 10)) for number in range(3)}
    tree["demo_1"]["states"] = vectors(6, 23)
    result = check({"data": tree})
    assert found(result) == []
    assert [(each.field, each.episode) for each in result.notices if each.kind == "shape"] == [("states", "demo_1")]
    tree["demo_2"]["actions"] = vectors(6, 5)
    for group, rows in (("obs", np.s_[:-1]), ("next_obs", np.s_[1:])):
        tree["demo_2"][group]["camera"] = pictures(7, (16, 32, 3))[rows]
    fields = ["action", "next_state/camera", "state/camera"]
    assert sorted(found(check({"data": tree}))) == [("shape", field, 12, 6) for field in fields]


def test_a_state_that_changes_its_width_within_an_episode_is_wrong():
    tree = {f"frame_{i:06d}": {"state": np.full(3 + (i == 4), i)} for i in range(9)}
    assert found(check(tree)) == [("shape", "state", 4, 1)]


def test_gaps_in_the_numbering_are_not_also_discontinuities():
    tree = export_tree()
    del tree["frame_000003"], tree["frame_000004"]
    (finding,) = check(tree).findings
    assert finding.message == "the numbering jumps from frame_000002 to frame_000005 (2 missing)"
    assert found(check({"data": {"demo_0": demo(), "demo_2": demo()}})) == [("gap", "demo_2", 6, 1)]


def test_next_state_is_the_following_state_within_an_episode_only():
    following = vectors(30, start=1)
    following[[9, 13]] = -1
    assert found(check(d4rl_tree(next_observations=following))) == [("discontinuity", "next_state", 13, 1)]
    tree = export_tree()
    for name in ("frame_000002", "frame_000006"):
        tree[name]["next_state"] = pictures(1, seed=1)[0]
    tree["frame_000002"]["done"] = True
    assert found(check(tree)) == [("discontinuity", "next_state", 6, 1)]


@pytest.mark.parametrize("channels_first", [False, True])
def test_lasting_blankness_is_one_finding_and_a_warm_up_is_none(channels_first):
    images = pictures(30)
    images[:2], images[12:] = 0, (9, 200, 9)
    result = check(camera(images.transpose(0, 3, 1, 2) if channels_first else images))
    assert found(result) == [("blank", "state/view", 12, 18)]
    assert "warming up" in result.files[0].notes[0]


def test_a_normalised_stack_of_frames_is_an_image():
    images = pictures(9, (6, 16, 16)).astype("f4") / 255 - 0.5
    images[5] = 0
    assert found(check(camera(images))) == [("blank", "state/view", 5, 1)]


def test_a_stack_with_an_axis_of_its_own_is_an_image():
    images = pictures(9, (4, 16, 16, 3))
    images[5] = 0
    result = check(camera(images))
    assert found(result) == [("blank", "state/view", 5, 1)]
    ((_, frames),) = frames_around(result, [4], context=0)
    assert np.array_equal(frames[0].pixels, np.hstack(list(images[4])))


def test_a_spike_is_a_finding_and_a_lone_penalty_only_a_note():
    tree = d4rl_tree(60)
    tree["rewards"] += 0.5
    tree["actions"][40, 1], tree["rewards"][50] = 1e9, -317
    result = check(tree, threshold=1000)
    assert found(result) == [("spike", "action", 40, 1)]
    assert "Notice (spike) at sample #50: reward is -317" in result.files[0].notes[0]


def test_a_first_frame_that_is_the_last_of_the_episode_before_is_stale():
    def episode(number, stale):
        views = np.repeat(pictures(1, seed=number), 12, axis=0)
        views[:, 0, 0, 0] = np.arange(12)
        if stale:
            views[0] = pictures(1, seed=number - 1)[0]
        return {"actions": vectors(12), "obs": {"view": views}}

    assert found(check({"data": {f"demo_{n}": episode(n, n == 3) for n in range(5)}})) == [
        ("stale_reset", "state/view", 36, 1)
    ]


def test_isaac_labs_own_renders_are_healthy():
    renders = {name: np.repeat(views[-1:], 9, axis=0) for name, views in np.load(REAL_FRAMES).items()}
    assert found(check({"data": {"demo_0": {"actions": np.zeros((9, 1)), "obs": renders}}})) == []


def test_a_reward_that_a_custom_recorder_term_adds_is_checked():
    tree = camera(pictures(6))
    tree["data"]["demo_0"]["reward"] = np.eye(6)[2]
    assert check(tree).abnormal.tolist() == [2]


def test_a_blank_frame_that_is_stored_twice_is_one_finding():
    tree = export_tree()
    tree["frame_000007"]["state"][:] = 0  # the array is also frame 6's next_state
    assert found(check(tree)) == [("blank", "state", 7, 1)]


def test_an_image_that_stays_while_the_state_moves_is_frozen():
    images = pictures(40)
    images[10:25] = images[10]
    assert found(check(camera(images))) == [("frozen", "state/view", 11, 14)]
    assert found(check(camera(images[[0] * 40]))) == [("frozen", "state/view", 1, 39)]


def test_without_a_numeric_state_changing_actions_show_that_an_image_is_frozen():
    tree = export_tree(20)
    for i in range(6, 20):
        tree[f"frame_{i:06d}"]["state"][:] = tree["frame_000005"]["state"]
    assert found(check(tree)) == [("frozen", "state", 6, 14)]


def test_a_robot_at_rest_and_a_slow_camera_are_not_frozen():
    assert found(check(camera(pictures(1)[[0] * 40], 1 + vectors(40) * 1e-7))) == []
    slow = np.repeat(pictures(8), 10, axis=0)
    assert found(check(camera(slow))) == []
    slow[40:] = slow[40]
    assert found(check(camera(slow))) == [("frozen", "state/view", 41, 39)]


def test_a_corrupt_jpeg_is_a_finding_and_the_rest_are_read():
    rows = padded([jpeg(picture) for picture in pictures(6)])
    rows[0, 20:] = 0
    rows[3] = 0
    result = check({"action": vectors(6), "observations": {"qpos": vectors(6), "images": {"top": rows}}})
    assert found(result) == [("corrupt", "state/images/top", i, 1) for i in (0, 3)]


def test_ragged_values_are_checked():
    rows = np.array([np.ones(i + 1) for i in range(30)], dtype=h5py.vlen_dtype(float))
    rows[4][2] = np.nan
    assert found(check(d4rl_tree(contacts=rows))) == [("nonfinite", "contacts", 4, 1)]


def test_statistics_agree_with_numpy():
    images, joints = pictures(9, (100, 100, 3)), np.random.default_rng(0).normal(1e6, 2, (9, 3))
    joints[3, 1] = np.nan
    stats = {field.name: field for field in check(camera(images, joints)).fields}
    for field, values in ((stats["state/view"], images), (stats["state/joints"], joints)):
        expected = [figure(values) for figure in (np.nanmin, np.nanmax, np.nanmean, np.nanstd)]
        assert [field.min, field.max, field.mean, field.std] == pytest.approx(expected)
        assert (field.samples, field.shape, field.nonfinite) == (9, values.shape[1:], np.isnan(values).sum())


def test_nans_in_neighbouring_samples_name_all_their_elements():
    tree = d4rl_tree()
    tree["observations"][12, 2] = tree["observations"][13, 0] = np.nan
    (finding,) = check(tree).findings
    assert (finding.elements, finding.message) == ((2, 0), "element [2] is nan. It also affects [0]")


def test_a_spike_in_the_very_first_sample_is_found():
    tree = d4rl_tree()
    tree["actions"][0, 1] = 1e6
    assert found(check(tree)) == [("spike", "action", 0, 1)]


def transitions(order):
    states = np.stack([walk(21, 4, seed) for seed in range(10)])
    tree = {
        "observations": states[:, :-1].reshape(200, 4),
        "next_observations": states[:, 1:].reshape(200, 4),
        "actions": walk(200, 2),
        "rewards": walk(200, 1)[:, 0] / 100,
        "terminals": np.arange(200) % 20 == 19,
    }
    return {name: values[order] for name, values in tree.items()}


@pytest.mark.parametrize(
    "order",
    [np.random.default_rng(0).permutation(200), np.arange(200).reshape(10, 20).T.ravel()],
    ids=["random", "by step"],
)
def test_shuffled_transitions_are_checked_one_by_one(order):
    tree = transitions(order)
    tree["actions"][77, 1] = np.nan
    result = check(tree)
    assert (found(result), result.episodes, result.keep) == ([("nonfinite", "action", 77, 1)], [], {})
    assert (result.findings[0].where, result.notices) == ("row 77", [])
    assert "shuffled transitions" in format_result(result)


def test_next_states_that_are_wrong_throughout_do_not_pass_for_shuffling():
    tree = transitions(np.arange(200))
    tree["next_observations"] = tree["observations"]
    assert [episode.reasons for episode in check(tree).episodes] == [("discontinuity",)] * 10
