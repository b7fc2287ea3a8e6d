"""What the programs round an adapter do with it: evaluate, name, copy, and move to another default device."""

import copy
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor, VecNormalize, unwrap_vec_normalize

from isaaclab_capture import get_adapter
from isaaclab_capture_adapters import rsl_rl, sb3
from isaaclab_capture_adapters.conformance._envs import BatchedEnv, SingleEnv
from tests.adapters.drivers import DRIVERS
from tests.scripted import flags, read_lines, read_pngs

ON = {"capture_env_sensors": 1, "capture_env_sensors_format": "file", "capture_env_sensors_source": "observation"}
ACTIONS = torch.zeros(3, 2)


@pytest.mark.parametrize("args", [{}, {"capture_anomalies": "warn"}], ids=["off", "on"])
def test_the_documented_recipe_for_eval_callback_runs(tmp_path, monkeypatch, args):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs/libraries.md").read_text()
    names = {"args": args}
    (recipe,) = [code for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "EvalCallback" in code]
    exec(recipe, names)
    assert names["eval_env"].obs_rms.count > 32
    made = sorted(path.name for path in tmp_path.glob("logs/example/*"))
    assert made == (["incidents", "incidents_eval"] if args else [])


@pytest.mark.parametrize("args", [{}, ON], ids=["off", "on"])
@pytest.mark.parametrize("place", ["above", "below", "converted"])
def test_eval_callback_gets_the_statistics_wherever_capture_is(tmp_path, args, place):
    def make_env(name):
        env = VecMonitor(DummyVecEnv([lambda: SingleEnv(0)]))
        if place == "above":
            return sb3.wrap(VecNormalize(env), tmp_path, args, name=name)
        return VecNormalize(sb3.wrap(env if place == "below" else SingleEnv(0), tmp_path, args, name=name))

    env, eval_env = make_env("train"), make_env("eval")
    eval_env.training = False
    PPO("MlpPolicy", env, n_steps=8, batch_size=8).learn(8, EvalCallback(eval_env, n_eval_episodes=1, eval_freq=8))
    env.close()
    eval_env.close()
    assert np.array_equal(unwrap_vec_normalize(env).obs_rms.mean, unwrap_vec_normalize(eval_env).obs_rms.mean)
    for name in ("train", "eval"):
        assert bool(read_pngs(tmp_path / "sensor_frames" / name)) == bool(args)


@pytest.mark.parametrize("library", DRIVERS)
@pytest.mark.parametrize("is_native", [False, True])
def test_a_named_capture_from_a_mapping_and_its_copies(tmp_path, caplog, library, is_native):
    driver, wrap, env = DRIVERS[library], get_adapter(library).wrap, BatchedEnv(pixels=True)
    env = wrap(wrap(env, tmp_path, {}) if is_native else env, tmp_path, ON, name="eval")
    driver.start(env)
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert type(twin) is type(env)
        driver.step(twin, ACTIONS)
        twin.close()
    driver.step(env, ACTIONS)
    env.close()
    assert len(read_pngs(tmp_path / "sensor_frames" / "eval")) == len(read_pngs(tmp_path)) == 2
    assert ["copy" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize("library", DRIVERS)
def test_a_conversion_makes_no_tensor_on_the_default_device(tmp_path, library):
    seen = []
    for default in ("cpu", "meta"):
        with torch.device(default):
            env = get_adapter(library).wrap(SingleEnv(1), tmp_path / default, ON)
            observation = DRIVERS[library].start(env)
            env.close()
        seen.append(np.asarray(observation))
        assert len(read_pngs(tmp_path / default)) == 1
    assert np.array_equal(*seen)


class WithoutBase:
    num_envs = 3

    def __init__(self):
        self.env = BatchedEnv()

    def get_observations(self):
        return {"policy": self.env.observation}

    def reset(self, env_ids=None):
        return self.get_observations(), {}

    def step(self, actions):
        return self.get_observations(), self.env.reward, self.env.flags[0], {}


def test_rsl_rl_takes_an_env_that_has_only_the_protocol(tmp_path, frames):
    native = WithoutBase()
    assert rsl_rl.wrap(native, tmp_path, {}) is native
    env = rsl_rl.wrap(native, tmp_path, flags(3))
    env.step(ACTIONS)
    env.reset(env_ids=[2])
    env.step(ACTIONS)
    env.close()
    assert [view["episode"] for view in read_lines(frames / "index.jsonl")[-1]["views"]] == [1, 1, 2]
