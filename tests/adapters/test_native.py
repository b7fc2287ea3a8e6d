"""Envs that the libraries' own wrappers made, or that were written to their interfaces."""

import json
from argparse import Namespace

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.vector import AutoresetMode
from rl_games.common.ivecenv import IVecEnv
from rsl_rl.env import VecEnv
from skrl.envs.wrappers.torch import MultiAgentEnvWrapper, wrap_env
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecNormalize, VecTransposeImage
from tensordict import TensorDict

from isaaclab_capture.errors import ConfigError
from isaaclab_capture_adapters import rl_games, rsl_rl, sb3, skrl
from isaaclab_capture_adapters.conformance._envs import BatchedEnv, SingleEnv, vector_env
from isaaclab_capture_adapters.conformance._trial import Trial, episodes
from tests.adapters.drivers import Skrl


@pytest.fixture
def trial(tmp_path):
    return Trial(Skrl(), "gymnasium", tmp_path)


def index_of(trial):
    return [json.loads(line) for line in (trial.folder / "sensor_frames/train/index.jsonl").read_text().splitlines()]


def singles(count):
    return [lambda index=index: SingleEnv(index) for index in range(count)]


@pytest.mark.parametrize(
    "stack",
    [
        lambda wrap: wrap(DummyVecEnv(singles(2))),
        lambda wrap: wrap(VecTransposeImage(DummyVecEnv(singles(2)))),
        lambda wrap: VecTransposeImage(wrap(DummyVecEnv(singles(2)))),
        lambda wrap: wrap(VecTransposeImage(wrap(DummyVecEnv(singles(2))))),
        lambda wrap: wrap(SubprocVecEnv(singles(2), "fork")),
    ],
    ids=["dummy", "above transpose", "below transpose", "both sides", "subprocesses"],
)
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_sb3_gives_the_same_frames_in_any_stack(stack, trial):
    env = stack(lambda env: sb3.wrap(env, trial.folder, trial.args(view=1, source="observation,render")))
    env.reset()
    for _ in range(5):
        env.step(np.zeros((2, 2), np.float32))
    env.close()
    for stream in ("observation/policy", "render/rgb"):
        trial.expect_frames(episodes(4, 2), stream, view=1)
    (ended,) = index_of(trial)[4]["views"]
    assert (ended["terminated"], ended["truncated"]) == (False, True)


def test_sb3_passes_attribute_writes_down(trial):
    native = VecNormalize(DummyVecEnv(singles(2)), norm_obs=False)
    env = sb3.wrap(native, trial.folder, trial.args())
    env.training = False
    env.close()
    assert (native.training, env.training) == (False, False)


def test_sb3_renders_an_env_that_has_one_picture_of_all(trial):
    class OnePicture(DummyVecEnv):
        def get_images(self):
            raise NotImplementedError

        def env_method(self, method_name):
            return self.envs[0].render()

    env = sb3.wrap(OnePicture(singles(2)), trial.folder, trial.args(source="render"))
    env.reset()
    env.close()
    trial.expect_frames(episodes(1), "render/rgb")


def test_sb3_asks_subprocesses_for_no_sensors(trial):
    class Guarded(DummyVecEnv):
        def get_attr(self, attr_name, indices=None):
            asked.add(attr_name)
            return super().get_attr(attr_name, indices)

    asked = set()
    env = sb3.wrap(Guarded(singles(2)), trial.folder, trial.args())
    env.reset()
    env.close()
    assert asked == {"render_mode"}
    trial.expect_frames(episodes(1), "observation/policy")


@pytest.mark.parametrize(
    ("make", "frames"),
    [
        (lambda: wrap_env(SingleEnv(), "gymnasium"), episodes(4, 3)),
        (lambda: wrap_env(vector_env(AutoresetMode.NEXT_STEP), "gymnasium"), episodes(4, 2)),
        (lambda: wrap_env(vector_env(AutoresetMode.SAME_STEP), "gymnasium"), episodes(3, 3)),
        (lambda: wrap_env(BatchedEnv(pixels=True, num_envs=1), "isaaclab"), episodes(3, 3)),
    ],
    ids=["single", "next step", "same step", "isaac lab with one env"],
)
def test_skrls_own_wrappers_keep_their_episodes(make, frames, trial):
    native = make()
    env = skrl.wrap(native, trial.folder, trial.args(source="observation,render"))
    assert (env.observation_space, env.action_space) == (native.observation_space, native.action_space)
    env.reset()
    for _ in range(5):
        _, _, terminated, truncated, _ = env.step(torch.zeros(env.num_envs, 2))
        if env.num_envs == 1 and (terminated | truncated).any():
            env.reset()
    env.close()
    for stream in ("observation/policy", "render/rgb"):
        trial.expect_frames(frames, stream)


class TwoAgents(BatchedEnv):
    possible_agents = agents = ("left", "right")

    def __init__(self):
        super().__init__(pixels=True)
        self.observation_spaces = dict.fromkeys(self.agents, self.single_observation_space["policy"])
        self.action_spaces = dict.fromkeys(self.agents, self.single_action_space)
        del self.single_observation_space

    def reset(self, **kwargs):
        return dict.fromkeys(self.agents, super().reset()[0]["policy"]), {}

    def step(self, action):
        observation, *rest, info = super().step(action["left"])
        return (*(dict.fromkeys(self.agents, part) for part in (observation["policy"], *rest)), info)


@pytest.mark.parametrize("make", [TwoAgents, lambda: wrap_env(TwoAgents(), "isaaclab")], ids=["gymnasium", "native"])
def test_skrl_captures_several_agents(make, trial):
    env = skrl.wrap(make(), trial.folder, trial.args(source="scene,observation"))
    assert isinstance(env, MultiAgentEnvWrapper)
    assert env.observation_space("left").shape == (36, 40, 3)
    env.reset()
    for _ in range(4):
        _, rewards, *_ = env.step({agent: torch.zeros(3, 2) for agent in env.agents})
    env.close()
    assert set(rewards) == {"left", "right"}
    for stream in ("camera/rgb", "observation/left", "observation/right"):
        trial.expect_frames(episodes(3, 2), stream)


def test_other_libraries_refuse_several_agents():
    with pytest.raises(ConfigError, match=r"TwoAgents has several agents.*skrl"):
        rsl_rl.wrap(TwoAgents(), None, Namespace())


class ForRslRl(VecEnv):
    """It resets when it is made, has no `close`, and leaves old time-outs in its extras."""

    def __init__(self):
        self.env = BatchedEnv()
        self.num_envs, self.episode_length_buf = 3, torch.zeros(3)
        self.env.reset()

    def get_observations(self):
        return TensorDict({"policy": self.env.vector}, [3])

    def step(self, actions):
        _, reward, terminated, truncated, _ = self.env.step(actions)
        self.result = self.get_observations(), reward, (terminated | truncated).long(), {"time_outs": torch.ones(3)}
        return self.result


def test_rsl_rl_captures_an_env_that_is_never_reset(trial):
    native = ForRslRl()
    env = rsl_rl.wrap(native, trial.folder, trial.args())
    env.episode_length_buf = lengths = torch.ones(3)
    with torch.inference_mode():
        assert all(env.step(torch.zeros(3, 2)) is native.result for _ in range(4))
    env.close()
    assert native.episode_length_buf is lengths
    trial.expect_frames(episodes(3, 2))
    assert [line["views"][0]["truncated"] for line in index_of(trial)[1:]] == [False, False, True, False]


class ForRlGames(IVecEnv):
    """NumPy arrays, a list of infos, and a row for each of two agents."""

    def __init__(self):
        self.inner = DummyVecEnv(singles(2))

    def get_number_of_agents(self):
        return 2

    def reset(self):
        return self.inner.reset().repeat(2, axis=0)

    def step(self, actions):
        *arrays, infos = self.inner.step(actions[::2])
        return (*(array.repeat(2, axis=0) for array in arrays), infos)


def test_rl_games_captures_rows_of_agents_by_env(trial):
    native = ForRlGames()
    with pytest.raises(ConfigError, match="Set its `num_envs`"):
        rl_games.wrap(native, trial.folder, trial.args())
    assert rl_games.wrap(native, trial.folder, Namespace()) is native

    native.num_actors = 2
    env = rl_games.wrap(native, trial.folder, trial.args(view=1))
    env.reset()
    for _ in range(5):
        env.step(np.zeros((4, 2), np.float32))
    env.close()
    trial.expect_frames(episodes(4, 2), "observation/agent_1", view=1)


def test_an_async_vector_env_is_captured(trial):
    env = trial.started(gym.vector.AsyncVectorEnv(singles(3), context="fork"), trial.args(source="observation,render"))
    trial.step(env, 4)
    env.close()
    for stream in ("observation/policy", "render/rgb"):
        trial.expect_frames(episodes(4, 2), stream)


def test_a_result_that_the_adapter_cannot_read_is_passed_on_with_a_warning(trial, caplog):
    class OddTimeOuts(ForRslRl):
        def step(self, actions):
            *parts, _ = super().step(actions)
            return *parts, {"time_outs": torch.ones(2)}

    env = rsl_rl.wrap(OddTimeOuts(), trial.folder, trial.args())
    assert len(env.step(torch.zeros(3, 2))) == 4
    env.close()
    assert "That step was not captured" in caplog.text
