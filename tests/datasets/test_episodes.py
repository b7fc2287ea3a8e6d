"""The rules of episodes, the verdict, and what mutes them."""

import json
from pathlib import Path

import h5py
import numpy as np
import pytest

from benchmarks.datasets import lerobot
from benchmarks.datasets.faults import FAULTS, frequencies
from isaaclab_capture.buffer import check_buffer, format_result
from isaaclab_capture.checks.blank import BlankCheck
from isaaclab_capture.datasets import tables
from tests.datasets.files import by_episode, d4rl_tree, export_tree, occurrences, panning, pictures, walk, write
from tests.datasets.write_fixtures import LENGTHS

pytestmark = pytest.mark.filterwarnings("error")


def demos(episodes, **attributes):
    def demo(episode):
        observed = {name: values for name, values in episode.items() if name not in ("action", "@success", "rewards")}
        marks = {name: episode[name] for name in ("@success", "rewards") if name in episode}
        return {"actions": episode["action"], "obs": observed, **marks}

    tree = {f"demo_{number}": demo(episode) for number, episode in enumerate(episodes)}
    return write("a.hdf5", {"data": tree | {f"@{name}": value for name, value in attributes.items()}})


def spoiled(title):
    return FAULTS[title].spoil(lerobot.cartpole())


@pytest.mark.parametrize("block_bytes", [2**22, 1])
@pytest.mark.parametrize(
    "title",
    ["Cameras swapped", "Colours invert after frame 0", "Copy of an episode", "State holds still", "Time jumps"],
)
def test_a_fault_is_found_in_hdf5_however_the_blocks_are_cut(monkeypatch, title, block_bytes):
    monkeypatch.setattr(tables, "_BLOCK_BYTES", block_bytes)
    assert set(by_episode(check_buffer(demos(spoiled(title))).findings)) == {(FAULTS[title].kind, "demo_2")}


@pytest.mark.parametrize("title", ["Upside down", "Copy of an episode", "Actions all 0"])
def test_episodes_in_files_of_their_own_are_compared_too(title):
    for number, episode in enumerate(spoiled(title)):
        observations = {"qpos": episode["state"], "images": {"top": episode["front"]}}
        write(f"episode_{number}.hdf5", {"action": episode["action"], "observations": observations})
    assert [(each.kind, each.file) for each in check_buffer("*.hdf5").findings] == [
        (FAULTS[title].kind, "episode_2.hdf5")
    ]


@pytest.mark.parametrize(("joint", "elsewhere"), [(0, "also in"), (1, "these or other elements in")])
def test_stuck_joints_share_a_notice_that_says_whether_they_are_the_same(joint, elsewhere):
    episodes = lerobot.cartpole()
    for number, stuck in ((0, 0), (3, joint)):
        episodes[number]["state"][:, stuck] = episodes[number]["state"][0, stuck]
    assert f"; {elsewhere} episode demo_3)" in format_result(check_buffer(demos(episodes)))


def test_the_only_action_is_dead_also_if_it_is_zero_in_most_episodes():
    result = check_buffer(demos(FAULTS["Actions all 0"].spoil(lerobot.cartpole(), (1, 2, 3))))
    assert by_episode(result.findings) == [("dead", f"demo_{number}") for number in (1, 2, 3)]


def test_goals_masks_contacts_and_other_scenes_are_healthy():
    rng = np.random.default_rng(0)
    episodes = lerobot.cartpole()
    for number, episode in enumerate(episodes):
        steps = len(episode["action"])
        episode["goal_image"] = episode["front"][[-1] * steps]
        episode["mask"] = np.uint8(episode["front"][..., :1] > 200) * (number != 1)
        episode["contact"] = np.float32(rng.random((steps, 3)) * (np.arange(steps) > 30)[:, None] * (number != 1))
        episode["close"] = np.uint8(episode["close"] * rng.uniform(0.4, 1, 3))
    assert check_buffer(demos(episodes)).findings == []


def test_a_replay_in_other_light_is_only_a_notice():
    episodes = spoiled("Copy of an episode")
    episodes[2]["front"] = np.uint8(episodes[2]["front"] * 0.8)
    result = check_buffer(demos(episodes))
    assert (result.findings, by_episode(result.notices)) == ([], [("duplicate", "demo_2")])


def test_a_gripper_that_one_episode_never_uses_is_only_a_notice():
    tree = {}
    for number in range(4):
        gripper = np.float32(np.arange(30)[:, None] > 10) * (number != 2)
        actions = {"arm": walk(30, 6, number), "gripper": gripper}
        tree[f"demo_{number}"] = {"actions": actions, "obs": {"joints": walk(30, 6, number)}}
    result = check_buffer(write("a.hdf5", {"data": tree}))
    assert result.findings == []
    assert ("dead", "demo_2") in by_episode(result.notices)


@pytest.mark.parametrize(
    ("held", "moving", "is_certain"),
    [(np.s_[60:80], 1, False), (np.s_[60:80], 2, True), (np.s_[:], 1, True)],
    ids=["a squeeze", "several elements", "the whole episode"],
)
def test_a_state_that_holds_against_one_element_of_the_action_may_be_a_squeeze(held, moving, is_certain):
    episodes = [{"state": walk(150, 6, number), "action": walk(150, 6, number)} for number in range(3)]
    state, action = episodes[1]["state"][held], episodes[1]["action"][held]
    state[:] = state[0]
    action[:, moving:] = action[0, moving:]
    result = check_buffer(demos(episodes))
    assert by_episode(result.findings) == [("dead", "demo_1")] * is_certain
    assert (("dead", "demo_1") in by_episode(result.notices)) != is_certain


def test_a_wild_action_is_found_even_in_the_first_step():
    episodes = lerobot.cartpole()
    episodes[0]["action"][0] = 1e6
    assert [(each.kind, each.sample) for each in check_buffer(demos(episodes)).findings] == [("spike", 0)]


def test_a_last_demo_that_the_total_counts_is_missed_and_no_other_is_blamed():
    result = check_buffer(demos(lerobot.cartpole()[:-1], total=sum(LENGTHS)))
    assert [(each.kind, each.field) for each in result.findings] == [("length", "data/total")]
    assert not any(episode.drop for episode in result.episodes)


def test_a_wrong_count_of_frames_is_not_blamed_on_the_first_episode():
    result = check_buffer(write("a.hdf5", export_tree(12), num_frames=16))
    assert [(each.kind, each.field) for each in result.findings] == [("length", "num_frames")]
    assert not any(episode.drop for episode in result.episodes)


def test_rows_that_were_never_written_are_a_finding_and_are_not_read():
    with h5py.File("a.hdf5", "w") as file:
        for name, values in d4rl_tree(1000).items():
            file.create_dataset(name, (10**6, *values.shape[1:]), values.dtype, chunks=True)[:1000] = values
        file.create_dataset("image", (10**6, 32, 32, 3), "u1", chunks=(1, 32, 32, 3))[:1000] = pictures(
            1000, (32, 32, 3)
        )
    result = check_buffer("a.hdf5")
    assert ([each.kind for each in result.findings], result.total) == (["unwritten"], 1000)


def test_zeros_after_a_last_reward_are_samples_if_those_before_it_are_zeros_too():
    tree = {"observations": np.zeros((50, 3)), "actions": np.zeros((50, 2)), "rewards": np.eye(50)[9]}
    result = check_buffer(write("a.hdf5", tree))
    assert (result.total, result.findings) == (50, [])


def test_the_verdict_and_the_episodes_lead_and_json_has_them(command):
    episodes = spoiled("Actions all 0")
    for number, episode in enumerate(episodes):
        episode.update({"@success": number != 4, "rewards": np.eye(LENGTHS[number])[-1] * (number != 4)})
    _, text = command("--files", demos(episodes), "--no_output", "--json", "r.json")
    assert [line for line in text.splitlines() if line and not line.startswith("[")][:4] == [
        "Verdict: 1 finding, 4 abnormal rewards. Drop or mend 1 of 5 episodes. Worth a look: 1 notice.",
        "Episodes: 5, of 36 to 44 samples (median 40). Success: 4 of 5 (80%).",
        "  Drop    Samples  Return  Success  Why",
        "  demo_2       44       1      yes  dead",
    ]
    assert "--threshold off" in text
    stored = json.loads(Path("r.json").read_text())
    assert [(each["kind"], each["episode"]) for each in stored["notices"]] == [("failed", "demo_4")]
    assert stored["drop"] == [stored["episodes"][2]]
    assert stored["episodes"][2].items() >= {"samples": 44, "return": 1, "success": True, "findings": 1}.items()


def test_with_the_threshold_off_only_what_is_not_finite_is_abnormal():
    rewards = np.full(30, 5.0)
    rewards[17] = np.nan
    result = check_buffer(write("a.hdf5", d4rl_tree(rewards=rewards)), threshold="off")
    assert result.abnormal.tolist() == [17]
    assert [(getattr(each, "return"), each.drop) for each in result.episodes[::2]] == [(50, False)] * 2
    assert result.episodes[1].reasons == ("nonfinite",)


@pytest.mark.parametrize(("rule", "status"), [("flipped", 0), ("dead,flip*:front", 0), ("flipped:close", 1)])
def test_ignore_leaves_findings_out_as_a_flag_and_in_a_preset(command, rule, status):
    arguments = "--files", demos(spoiled("Upside down")), "--no_output", "--strict"
    Path("presets.yaml").write_text(f"quiet:\n  threshold: off\n  ignore: {rule}\n")
    assert command(*arguments, "--ignore", rule)[0] == command(*arguments, "--config", "presets.yaml")[0] == status


def test_an_unknown_kind_to_ignore_gets_the_near_names(command):
    status, text = command("--files", "a.hdf5", "--ignore", "fliped")
    assert (status, "Did you mean 'flipped'" in text) == (1, True)


def test_a_page_says_so_when_nothing_can_be_read(command):
    command("--files", write("a.hdf5", d4rl_tree()), "--no_output", "--report", "page")
    Path("a.hdf5").write_bytes(b"")
    command("--files", "a.hdf5", "--no_output", "--report", "page")
    page = Path("page/index.html").read_text()
    assert "nothing could be read" in page
    assert "Nothing else was found" not in page


ON_DISK = (
    "Time jitters by 2 ms",
    "Short video",
    "Missing video",
    "Truncated video",
    "Missing table",
    "Truncated table",
)


@pytest.mark.parametrize("title", [title for title in FAULTS if title not in ON_DISK and "Wrong" not in title])
def test_more_of_a_fault_is_never_found_less(title):
    fault = FAULTS[title]
    # The cartpole starts from much the same picture as it ends on.
    episodes = panning(10) if title == "Stale first frame" else lerobot.cartpole(doubled=True)
    for victims in frequencies(len(episodes)):
        spoilt = [{"timestamp": np.arange(len(each["action"])) / 30} | each for each in fault.spoil(episodes, victims)]
        spoilt = [each | {"timestamp": np.float32(each["timestamp"])} for each in spoilt]
        result = check_buffer(demos(spoilt))
        assert fault.found_in(result) == set(victims)
        assert [number for number, each in enumerate(result.episodes) if each.drop] == victims * (not fault.is_notice)


def test_a_camera_that_is_flipped_in_just_half_leaves_the_other_half_in_doubt():
    result = check_buffer(demos(FAULTS["Upside down"].spoil(lerobot.cartpole()[:4], [2, 3])))
    assert [episode.advice for episode in result.episodes] == ["unchecked", "unchecked", "drop", "drop"]
    assert check_buffer("a.hdf5", ignore="unchecked").keep == {"a.hdf5": ["demo_0", "demo_1"]}


def test_a_camera_that_is_flipped_in_most_episodes_is_not_said_to_be_right():
    result = check_buffer(demos(FAULTS["Upside down"].spoil(lerobot.cartpole(doubled=True), range(3, 10))))
    assert "compared with 7 other episodes. See which are right" in result.findings[0].message


def test_colours_that_invert_within_most_episodes_cast_no_doubt_on_the_others():
    episodes = FAULTS["Colours invert after frame 0"].spoil(lerobot.cartpole(doubled=True), range(3, 10))
    assert [episode.advice for episode in check_buffer(demos(episodes)).episodes] == ["keep"] * 3 + ["drop"] * 7


def test_cameras_that_trade_places_are_one_finding():
    (finding,) = check_buffer(demos(FAULTS["Cameras swapped"].spoil(lerobot.cartpole(doubled=True), [2, 7]))).findings
    assert len(finding.occurrences) == 4


def test_a_glitch_in_every_other_episode_of_a_flat_file_is_found():
    tree = d4rl_tree(20_000, 100, observations=np.sin(walk(20_000, 3)), actions=np.sin(walk(20_000, 2, 1)))
    tree["observations"][50::200, 1] = 999
    assert check_buffer(write("a.hdf5", tree)).keep == {"a.hdf5": list(range(1, 200, 2))}


def test_a_first_episode_with_actions_of_another_size_is_found():
    episodes = lerobot.cartpole()
    episodes[0]["action"] *= 1e6
    assert by_episode(check_buffer(demos(episodes)).findings) == [("spike", "demo_0")]


def test_a_camera_that_dies_is_found_while_one_arm_rests():
    steps = np.arange(60)[:, None]
    episodes = []
    for number in range(6):
        resting = 0.0005 * steps * np.ones(14)
        working = 0.01 * steps * (np.arange(12) < (12 if number < 3 else 7))
        view = pictures(60, seed=number)
        view[15:] = view[15] if number >= 3 else view[15:]
        state = np.float32(np.hstack([resting, working]) + number)
        episodes.append({"state": state, "action": state, "view": view})
    assert by_episode(check_buffer(demos(episodes)).findings) == [("frozen", f"demo_{number}") for number in (3, 4, 5)]


def test_a_picture_that_stops_as_the_robot_reaches_its_edge_is_a_notice_of_that_episode():
    episodes = []
    for number in range(4):
        view = np.tile(np.linspace(60, 140, 64, dtype=np.uint8)[:, None, None], (60, 1, 64, 3))
        for step, frame in enumerate(view):
            column = 3 * step if number == 2 else 10 + step * 7 % 40
            frame[28:34, column : column + 4] = 250
        state = np.float32(0.02 * np.arange(60)[:, None] * np.ones(4) + number)
        episodes.append({"state": state, "action": state, "view": view})
    result = check_buffer(demos(episodes))
    assert (result.findings, by_episode(result.notices)) == ([], [("frozen", "demo_2")])


def test_a_goal_that_is_constant_in_each_file_is_one_notice():
    for number in range(8):
        observations = {"qpos": walk(30, 6, number), "goal": np.full((30, 3), number / 8 + 1)}
        write(f"{number}.hdf5", {"action": walk(30, 6, number), "observations": observations})
    (notice,) = check_buffer(".").notices
    assert (notice.field, len(occurrences([notice]))) == ("state/goal", 8)


def test_fixed_bodies_and_speeds_that_leave_zero_get_no_notice():
    def trajectory(seed):
        speeds = np.vstack([np.zeros(6), 1 + walk(50, 6, seed) / 10])
        moving = np.hstack([speeds.cumsum(axis=0) / 50, speeds])
        return {"actions": walk(50, 6, seed), "obs": moving, "env_states": {"table": np.ones((51, 13))}}

    assert check_buffer(write("a.hdf5", {f"traj_{seed}": trajectory(seed) for seed in range(2)})).notices == []


@pytest.mark.parametrize("prefix", ["episode", "traj"])
def test_a_success_that_is_stored_with_the_last_observation_counts(prefix):
    observed = "observations" if prefix == "episode" else "obs"
    episode = {"actions": walk(9, 2), observed: walk(10, 3), "infos": {"success": np.arange(10) == 9}}
    result = check_buffer(write("a.hdf5", {f"{prefix}_0": episode}))
    assert (result.episodes[0].success, result.keep) == (True, {"a.hdf5": [0 if prefix == "episode" else "traj_0"]})


def test_no_episode_is_kept_if_a_check_has_failed(monkeypatch, caplog):
    monkeypatch.setattr(BlankCheck, "check", lambda self, window: 1 / 0)
    result = check_buffer(demos(lerobot.cartpole()))
    caplog.clear()
    assert (result.keep, [notice.kind for notice in result.notices]) == ({"a.hdf5": []}, ["unchecked"])


def test_episodes_from_a_read_error_on_are_not_kept():
    write("a.hdf5", {f"traj_{n}": {"actions": walk(600, 4, n), "obs": walk(601, 4, n)} for n in range(3)}, "gzip")
    with h5py.File("a.hdf5") as file:
        offset = file["traj_1/obs"].id.get_chunk_info(0).byte_offset
    with open("a.hdf5", "r+b") as file:
        file.seek(offset)
        file.write(bytes(40))
    result = check_buffer("a.hdf5")
    assert ([episode.advice for episode in result.episodes], len(result.errors)) == (
        ["keep", "unchecked", "unchecked"],
        1,
    )


def test_the_metadata_beside_a_file_is_never_replaced(command):
    Path("a.json").write_text("{}")
    status, _ = command("--files", write("a.hdf5", d4rl_tree()), "--no_output", "--json", "a.json", "--overwrite")
    assert (status, Path("a.json").read_text()) == (1, "{}")
