"""The training loops of the four libraries, as the conformance kit needs them. Each imports its library on use."""

from contextlib import closing

import numpy as np
import torch

from isaaclab_capture import get_adapter
from isaaclab_capture.base.plugins import load_plugin
from isaaclab_capture_adapters.conformance import Driver, Transition
from isaaclab_capture_entrypoints.trainers import Run


class OfOurs(Driver):
    """It trains with the library's PPO, as `isaaclab-capture train` does."""

    @property
    def adapter_module(self):
        return f"isaaclab_capture_adapters.{self.library}"

    def train_briefly(self, env, log_dir):
        kind = load_plugin("trainer", self.library).Trainer
        run = Run(folder=log_dir, device=torch.device("cpu"), seed=0, distributed=False)
        with closing(kind(env, kind.defaults(False), run)) as trainer:
            trainer.learn(2, lambda: None)


class RslRl(OfOurs):
    library = "rsl_rl"

    @property
    def env_type(self):
        return get_adapter("rsl_rl").VecEnv

    def wrap(self, env, log_dir, args):
        return get_adapter("rsl_rl").wrap(env, log_dir, args)

    def start(self, env):
        return env.get_observations()["policy"]

    observe = start

    def reset(self, env):
        return env.reset()[0]["policy"]

    def step(self, env, actions):
        assert actions.shape == (env.num_envs, env.num_actions)
        observation, reward, dones, extras = env.step(actions)
        assert observation.batch_size == reward.shape == dones.shape == extras["time_outs"].shape == (env.num_envs,)
        assert observation["policy"].dtype == torch.float32
        assert ("final_obs" in extras) <= bool(dones.any())
        final = {index: extras["final_obs"]["policy"][index] for index in dones.nonzero()[:, 0].tolist()}
        return Transition(observation["policy"], reward, dones, extras["time_outs"], final)

    def to_pixels(self, env, observation):
        return observation.permute(0, 2, 3, 1) * 255


class RlGames(OfOurs):
    library = "rl_games"

    @property
    def env_type(self):
        return get_adapter("rl_games").IVecEnv

    def wrap(self, env, log_dir, args):
        return get_adapter("rl_games").wrap(env, log_dir, args)

    def reset(self, env):
        return env.reset()["obs"]

    def step(self, env, actions):
        info = env.get_env_info()
        low, high = torch.tensor(info["action_space"].low), torch.tensor(info["action_space"].high)
        observation, reward, dones, infos = env.step(actions.clamp(-1, 1) * (high - low) / 2 + (high + low) / 2)
        assert observation["obs"].shape[1:] == info["observation_space"].shape
        assert observation["obs"].numpy().dtype == info["observation_space"].dtype
        assert reward.shape == dones.shape == infos["time_outs"].shape == (len(actions),)
        return Transition(observation["obs"], reward, dones, infos["time_outs"])


class Skrl(OfOurs):
    library = "skrl"

    @property
    def env_type(self):
        return get_adapter("skrl").Wrapper

    def wrap(self, env, log_dir, args):
        return get_adapter("skrl").wrap(env, log_dir, args)

    def reset(self, env):
        return env.reset()[0]

    def observe(self, env):
        return env.state()

    def step(self, env, actions):
        observation, reward, terminated, truncated, _ = env.step(actions)
        env.state()
        assert observation.shape == (env.num_envs, np.prod(env.observation_space.shape))
        assert observation.dtype == torch.float32
        assert reward.shape == terminated.shape == truncated.shape == (env.num_envs, 1)
        if env.num_envs == 1 and (terminated | truncated).any():
            observation, _ = env.reset()
        return Transition(observation, reward, terminated | truncated, truncated & ~terminated)

    def to_pixels(self, env, observation):
        return observation.reshape(-1, *env.observation_space.shape) * 255


class Sb3(OfOurs):
    library = "sb3"

    @property
    def env_type(self):
        return get_adapter("sb3").VecEnvWrapper

    def wrap(self, env, log_dir, args):
        return get_adapter("sb3").wrap(env, log_dir, args)

    def reset(self, env):
        return env.reset()

    def step(self, env, actions):
        assert env.action_space.is_bounded()
        observation, reward, dones, infos = env.step(actions.numpy())
        assert observation.shape == (env.num_envs, *env.observation_space.shape)
        assert observation.dtype == env.observation_space.dtype
        assert reward.shape == dones.shape == (len(infos),)
        time_outs = np.array([info.get("TimeLimit.truncated", False) for info in infos])
        final = {i: info["terminal_observation"] for i, info in enumerate(infos) if "terminal_observation" in info}
        return Transition(observation, reward, dones, time_outs, final)

    def set_attribute(self, env, name, value):
        env.set_attr(name, value)

    def call_hook(self, env, name, *args):
        return env.env_method(name, *args)[0]


DRIVERS = {"rsl_rl": RslRl(), "rl_games": RlGames(), "skrl": Skrl(), "sb3": Sb3()}
