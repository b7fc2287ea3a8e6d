"""Which episodes are kept, and what their recordings hold."""

import argparse
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest
import torch

import isaaclab_capture_entrypoints.tasks  # noqa: F401
from isaaclab_capture import add_capture_args, get_adapter, wrap_sensor_capture
from isaaclab_capture.buffer import check_buffer
from isaaclab_capture.errors import ConfigError
from tests.scripted import ScriptedEnv, read_lines, run
from tests.stories import ManagedEnv, Story, play, read_endings, stories

RULES = "worst,best,terminated,truncated"


def endings(rules="worst,best", **options):
    return {"capture_endings": rules, **{f"capture_endings_{name}": value for name, value in options.items()}}


def assert_tells_its_story(line, finished, length):
    data, story = line["data"], finished[line["env"], line["episode"]]
    assert (line["length"], line["return"], line["ended_by"]) == (len(story.rewards), sum(story.rewards), story.cause)
    steps = data["step"][:, 0]
    assert steps.tolist() == list(range(line["length"] + 1))[-length:]
    assert data["global_step"].tolist() == (line["global_step"] - line["length"] + steps).tolist()
    assert data["is_step"].tolist() == (steps > 0).tolist()
    assert data["reward"][:, 0].tolist() == [0, *story.rewards][-length:]
    assert data["action"][:, 0, 0].tolist() == [0, *story.actions][-length:]
    assert data[story.cause][:, 0].tolist() == (steps == line["length"]).tolist()
    present = data.get("present/observation/state", np.ones(len(steps), bool))
    assert present[:-1].all()
    expected = [[line["env"], line["episode"], step] for step in steps] * present[:, None]
    assert np.array_equal(data["observation/state"][:, 0], expected)
    assert np.array_equal(data["frames/observation/camera"][:, 0, 3, 3], expected)


@pytest.mark.parametrize("mode", ["SameStep", "NextStep", "Disabled"])
@pytest.mark.parametrize(("length", "every"), [(2, 17), (6, 40), (50, 1000)])
def test_each_rule_keeps_its_episode_of_each_period_and_nothing_of_another(tmp_path, mode, length, every):
    inner, finished = stories(mode)
    flags = endings(RULES, length=length, every=every) | {"capture_env_sensors": 5, "capture_env_sensors_length": 0}
    env = wrap_sensor_capture(inner, tmp_path, flags)
    play(env, 150, mode)
    env.close()

    episodes = read_lines(tmp_path / "sensor_frames/train/episodes.jsonl")
    assert {(each["env"], each["episode"]): each["return"] for each in episodes} == {
        key: sum(story.rewards) for key, story in finished.items()
    }
    expected = []
    for period in range(-(-150 // every)):
        among = [each for each in episodes if (each["global_step"] - 1) // every == period]
        expected += [("worst", min(among, key=lambda each: each["return"]))]
        expected += [("best", max(among, key=lambda each: each["return"]))]
        for cause in ("terminated", "truncated"):
            if fitting := [each for each in among if each["ended_by"] == cause]:
                expected += [(cause, max(fitting, key=lambda each: (min(each["length"], length), each["global_step"])))]
    lines = read_endings(tmp_path / "endings")
    assert [(line["rule"], {key: line[key] for key in episodes[0]}) for line in lines] == expected
    for line in lines:
        assert_tells_its_story(line, finished, length)
        assert ("present/observation/camera" in line["data"]) == (mode == "SameStep")


def test_a_single_env_that_is_reset_by_hand(tmp_path):
    finished = {}
    env = wrap_sensor_capture(Story(3, finished), tmp_path, endings(), name="eval")
    for _ in range(9):
        env.reset()
        while not any(env.step(np.ones(1, np.float32))[2:4]):
            pass
    env.close()
    returns = [sum(story.rewards) for story in finished.values()]
    lines = read_endings(tmp_path / "endings_eval")
    assert [line["return"] for line in lines] == [min(returns), max(returns)]
    assert lines[0]["data"]["observation/state"][-1, 0].tolist() == [3, lines[0]["episode"], lines[0]["length"]]
    assert [path.name for path in tmp_path.iterdir()] == ["endings_eval"]


@pytest.mark.parametrize("library", ["rsl_rl", "rl_games", "skrl", "sb3"])
@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
def test_through_each_adapter(tmp_path, library, mode):
    inner, finished = stories(mode)
    env = get_adapter(library).wrap(inner, tmp_path, endings(length=6))
    env.reset()
    for _ in range(60):
        env.step(np.full((5, 1), 0.5, np.float32) if library == "sb3" else torch.full((5, 1), 0.5))
    env.close()
    returns = [sum(story.rewards) for story in finished.values()]
    lines = read_endings(tmp_path / "endings")
    assert [line["return"] for line in lines] == [min(returns), max(returns)]
    for line in lines:
        assert_tells_its_story(line, finished, 6)


def test_a_term_is_a_rule_and_is_recorded(tmp_path):
    run(wrap_sensor_capture(ManagedEnv(3, [4, 9, 5]), tmp_path, endings("fell,strayed", length=3)), 20)
    fell, strayed = read_endings(tmp_path / "endings")
    assert (fell["env"], fell["global_step"], fell["ended_by"]) == (1, 18, "fell")
    assert (strayed["env"], strayed["global_step"], strayed["ended_by"]) == (0, 20, "strayed")
    assert fell["data"]["terms/termination/fell"][:, 0].tolist() == [False, False, True]
    assert not fell["data"]["terms/termination/strayed"].any()
    assert fell["data"]["frames/camera/rgb"][:, 0, 0, 0].tolist() == [[1, 16, 7], [1, 17, 8], [0, 0, 0]]
    assert fell["data"]["present/camera/rgb"].tolist() == [True, True, False]


@pytest.mark.parametrize(("env", "names"), [(ManagedEnv, "fell, strayed"), (ScriptedEnv, "no termination terms")])
def test_an_unknown_rule_is_refused_with_the_names_that_exist(tmp_path, env, names):
    with pytest.raises(ConfigError, match=f"'fel' .* worst, best, terminated, truncated.*{names}"):
        wrap_sensor_capture(env(), tmp_path, endings("worst,fel"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("flag", ["length", "every", "memory"])
def test_zero_is_refused(tmp_path, flag):
    with pytest.raises(ConfigError, match=f"--capture_endings_{flag}"):
        wrap_sensor_capture(ScriptedEnv(), tmp_path, endings(**{flag: 0}))


def test_a_return_that_is_no_number_is_the_worst_and_spoils_no_other(tmp_path):
    class Broken(ScriptedEnv):
        def step(self, action):
            result = super().step(action)
            result[1][2] = torch.nan if self.steps == 6 else result[1][2]
            return result

    run(wrap_sensor_capture(Broken(3, [4, 4, 4]), tmp_path, endings()), 12)
    lines = read_lines(tmp_path / "endings/endings.jsonl")
    assert [(line["env"], line["global_step"], line["return"]) for line in lines] == [(2, 8, "nan"), (2, 12, 29)]


def test_an_episode_whose_start_was_not_seen_or_that_a_reset_cut_is_not_kept(tmp_path):
    inner = ScriptedEnv(1, [5])
    run(inner, 3, close=False)
    env = wrap_sensor_capture(inner, tmp_path, endings("terminated"))
    for _ in range(4):
        env.step(torch.zeros(1, 1))
    run(env, 5)
    (line,) = read_lines(tmp_path / "endings/endings.jsonl")
    assert (line["global_step"], line["length"]) == (9, 5)


def test_a_first_frame_that_the_simulator_calls_stale_is_left_out(tmp_path):
    inner = ScriptedEnv(1, [3])
    inner.cfg = SimpleNamespace(num_rerenders_on_reset=0)
    run(wrap_sensor_capture(inner, tmp_path, endings("best")), 6)
    (line,) = read_endings(tmp_path / "endings")
    assert line["data"]["present/camera/rgb"].tolist() == [False, True, True, False]


def test_a_task_without_a_camera_has_its_numbers_and_no_warning(tmp_path, caplog):
    env = wrap_sensor_capture(gym.make_vec("CartPole-v1", 4, "sync"), tmp_path, endings("terminated"))
    env.reset(seed=0)
    for _ in range(40):
        env.step(np.ones(4, int))
    env.close()
    (line,) = read_endings(tmp_path / "endings")
    assert abs(line["data"]["observation/policy"][-1, 0, 2]) > np.radians(12)
    assert line["data"]["action"][1:].all()
    assert not caplog.records
    assert not check_buffer([tmp_path / "endings" / line["recording"]]).findings


def test_the_flag_alone_switches_on_no_cameras():
    parser = argparse.ArgumentParser()
    add_capture_args(parser)
    assert "enable_cameras" not in parser.parse_args(["--capture_endings", "worst"])


def test_the_built_in_task_names_its_terms_and_runs_as_it_does_without(tmp_path):
    def rollout(flags):
        env = wrap_sensor_capture(gym.make("Capture-Cartpole-State", num_envs=2, device="cpu"), tmp_path, flags)
        env.reset(seed=0)
        observations = [env.step(torch.ones(2, 1))[0]["policy"] for _ in range(40)]
        env.close()
        return torch.stack(observations)

    assert torch.equal(rollout(endings("pole_fell,time_out")), rollout({}))
    (line,) = read_endings(tmp_path / "endings")
    assert line["ended_by"] == "pole_fell"
    assert 0.4 < abs(line["data"]["observation/policy"][-2, 0, 1]) <= 0.5
    assert line["data"]["frames/camera/rgb"].shape[2:] == (64, 64, 3)
