import math
import re
import shlex
from argparse import ArgumentParser, Namespace

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium import wrappers

from benchmarks.zoo.envs import atari
from isaaclab_capture import add_capture_args, wrap_sensor_capture
from isaaclab_capture.errors import ConfigError
from tests.monitor.real_envs import Spoiled, batch, health, notices, watch_real
from tests.monitor.robots import Robots, brief, freezing, setting, watch
from tests.scripted import Sensor


def pendulums(**options):
    return batch(lambda: gym.make("Pendulum-v1", **options), 4)


@pytest.mark.parametrize("mode", list(gym.vector.AutoresetMode)[:2])
def test_episodes_and_ranges_agree_with_gymnasiums_own_count(tmp_path, mode):
    records = []

    def make():
        records.append(wrappers.RecordEpisodeStatistics(gym.make("CartPole-v1", max_episode_steps=25), 1000))
        return records[-1]

    seen = []
    watch_real(Spoiled(batch(make, 4, autoreset_mode=mode), lambda env: seen.append(env.observation)), tmp_path, 300)
    report = health(tmp_path)
    lengths = [length for record in records for length in record.length_queue]
    assert (report["version"], report["steps"], report["episodes"]["count"]) == (1, 300, len(lengths))
    expected = {"min": min(lengths), "mean": pytest.approx(np.mean(lengths)), "max": 25}
    assert report["episodes"]["lengths"] == report["episodes"]["returns"] == expected
    assert 0 < report["episodes"]["ended_by"]["truncated"] <= lengths.count(25)
    assert report["fields"]["observation/policy"]["elements"]["max"] == np.max(seen, axis=(0, 1)).tolist()
    assert list(notices(tmp_path)) == [("constant", "reward")]


def test_a_healthy_run_has_no_notice_and_ends_with_what_was_checked(tmp_path, capsys):
    watch_real(pendulums(), tmp_path, 600)
    assert notices(tmp_path) == {}
    assert capsys.readouterr().out == (
        "[isaaclab-capture] Checked over 600 steps of 4 envs: the numbers in observation/policy, action, reward.\n"
        "OK: the run finished after 600 steps, and the checks have found nothing wrong.\n"
    )


def test_notices_are_written_and_printed_once_after_500_steps(tmp_path, capsys):
    inner = Spoiled(pendulums(), lambda env: None)
    inner = wrappers.vector.TransformObservation(inner, lambda observation: observation * [1, 0, 1])
    env = wrap_sensor_capture(inner, tmp_path, Namespace(capture_anomalies="stop"))
    env.reset(seed=0)
    printed_at = []
    for step in range(1, 1101):
        env.step(env.action_space.sample())
        printed_at += [step] * capsys.readouterr().out.count("Notice (constant): observation/policy")
        if step == 510:
            env.capture_session._monitor.worker.wait()
            assert health(tmp_path)["steps"] == 500
    env.close()
    assert printed_at == [500]
    closing = capsys.readouterr().out
    assert "Notice" not in closing
    assert "with no incident but 1 notice." in closing
    assert "1 of its 3 elements: [1] is" in notices(tmp_path)["constant", "observation/policy"]
    assert health(tmp_path)["steps"] == 1100


def test_a_shared_seed_is_noticed_and_a_fixed_start_is_not(tmp_path):
    watch_real(pendulums(), tmp_path / "shared", 500, seed=[7] * 4)
    assert list(notices(tmp_path / "shared")) == [("identical_envs", "observation/policy")]

    class FixedStart(gym.Wrapper):
        def reset(self, **_):
            return self.env.reset(seed=7)

    watch_real(batch(lambda: FixedStart(gym.make("Pendulum-v1")), 4), tmp_path, 500)
    assert notices(tmp_path) == {}


def test_a_shared_seed_is_noticed_from_pixels_alone(tmp_path):
    inner = Robots(pixels=True)
    inner.starts[:], inner.phase[:], inner.lifetimes[:] = inner.starts[:, :1].clone(), inner.phase[0].clone(), 40
    watch(inner, tmp_path, 100)
    assert list(notices(tmp_path)) == [("identical_envs", "camera/rgb")]


@pytest.mark.parametrize(("spread", "expected"), [(1.5, []), (30, [("saturated", "action")])])
def test_actions_out_of_bounds_are_noticed(tmp_path, spread, expected):
    generator = np.random.default_rng(0)
    watch_real(pendulums(), tmp_path, 100, act=lambda step: generator.normal(0, spread, (4, 1)))
    assert list(notices(tmp_path)) == expected


def test_short_episodes_are_noticed_with_what_ends_them(tmp_path):
    watch_real(pendulums(max_episode_steps=1), tmp_path, 100)
    assert "mostly as `truncated`" in notices(tmp_path)["short_episodes", "episodes"]


def test_episodes_that_pass_the_stated_length_are_noticed(tmp_path):
    class Endless(gym.Wrapper):
        def step(self, action):
            observation, reward, *_, info = self.env.step(action)
            return observation, reward, False, False, info

    watch_real(batch(lambda: Endless(gym.make("Pendulum-v1")), 4), tmp_path, 250)
    assert "stated 200 steps in 4 of 4 envs" in notices(tmp_path)["no_endings", "episodes"]


@pytest.mark.parametrize(("divisor", "expected"), [(255, []), (255**2, [("faint", "observation/policy")])])
def test_an_image_that_is_divided_twice_is_faint_even_beside_its_camera(tmp_path, divisor, expected):
    class Scaling(Robots):
        def observe(self):
            return {"policy": self.rgb / divisor}

    assert watch(Scaling(), tmp_path, 100) == []
    assert list(notices(tmp_path)) == expected
    assert health(tmp_path)["fields"]["observation/policy"]["max"] == pytest.approx(220 / divisor)


@pytest.mark.parametrize("is_static", [False, True])
def test_a_stack_of_copies_is_noticed(tmp_path, is_static):
    def copy_newest(env):
        env.observation[:] = env.observation[:, -1:] if is_static else env.observation

    stacks = batch(lambda: wrappers.FrameStackObservation(atari("Pong"), 4), 2)
    watch_real(Spoiled(stacks, copy_newest), tmp_path, 100)
    assert (("static_stack", "observation/policy") in notices(tmp_path)) == is_static


def two_faults(env):
    setting("reward", 6, math.nan, [21])(env)
    env.freeze = getattr(env, "freeze", None) or freezing(5, 30)
    env.freeze(env)


@pytest.mark.parametrize(
    ("rules", "left"),
    [
        ("frozen", ["nonfinite"]),
        (" Frozen : camera , ", ["nonfinite"]),
        ("non*:reward", ["frozen"]),
        ("*:camera/*", ["nonfinite"]),
        ("frozen:wrist/rgb,nonfinite:action", ["nonfinite", "frozen"]),
        ("frozen,nonfinite", []),
    ],
)
def test_a_kind_or_a_field_can_be_muted(tmp_path, rules, left):
    assert [incident["kind"] for incident in watch(Robots(two_faults), tmp_path, 140, ignore=rules)] == left


def test_each_message_says_how_to_mute_it_and_that_works_as_typed(tmp_path, capsys):
    def oddly_named():
        inner = Robots(freezing(5, 30))
        inner.scene.sensors = {"it's [a], b*": Sensor({"rgb": inner.rgb})}
        inner.observe = lambda: {"policy": torch.cat([inner.state, 0 * inner.state[:, :1]], dim=1)}
        return inner

    messages = [incident["message"] for incident in watch(oddly_named(), tmp_path, 140)] + [*notices(tmp_path).values()]
    rules = [shlex.split(re.search(r"\(To mute: (.*)\)$", message)[1])[1] for message in messages]
    assert len(rules) == 2
    assert watch(oddly_named(), tmp_path / "muted", 140, "stop", ignore=",".join(rules)) == []
    assert notices(tmp_path / "muted") == {}
    assert "constant:observation/policy, as muted" in capsys.readouterr().out


def test_an_unknown_kind_is_refused_with_the_near_names(tmp_path, capsys):
    parser = ArgumentParser()
    add_capture_args(parser)
    with pytest.raises(SystemExit):
        parser.parse_args(["--capture_anomalies_ignore", "spike,frosen:camera"])
    assert "'frosen' is no kind of incident or notice. Did you mean 'frozen'?" in capsys.readouterr().err
    with pytest.raises(ConfigError, match="no field after its colon"):
        watch(Robots(), tmp_path, 1, ignore="frozen:")


def test_a_muted_fault_hides_no_other(tmp_path):
    def both(env):
        setting("state", 6, math.nan, [21])(env)
        setting("reward", 6, math.nan, [21])(env)

    assert brief(watch(Robots(both), tmp_path, 30, ignore="nonfinite:observation")) == [("nonfinite", "reward", [6])]
