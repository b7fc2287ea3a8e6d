"""The real ManiSkill on a CPU, which allows one env."""

import gymnasium as gym
import torch
from mani_skill.envs.tasks.tabletop.push_cube import PushCubeEnv
from mani_skill.utils.registration import register_env

EPISODE_STEPS = 6
SUCCESS_STEP = 4


@register_env("Lucky-PushCube-v1", max_episode_steps=EPISODE_STEPS)
class LuckyPushCube(PushCubeEnv):
    """A random policy would never succeed, so here the second episode does, from `SUCCESS_STEP` on."""

    episode = 0
    nan_reward_at = None
    """An episode and a step."""

    def _initialize_episode(self, env_idx, options):
        super()._initialize_episode(env_idx, options)
        self.episode += 1

    def evaluate(self):
        return {"success": (self.elapsed_steps >= SUCCESS_STEP) & (self.episode == 2)}

    def get_reward(self, obs, action, info):
        reward = super().get_reward(obs, action, info)
        return reward * torch.nan if self.nan_reward_at == (self.episode, self.elapsed_steps.item()) else reward


def make_env(obs_mode="state", **options):
    small = {"width": 32, "height": 32}
    env = gym.make(
        "Lucky-PushCube-v1",
        num_envs=1,
        obs_mode=obs_mode,
        sim_backend="physx_cpu",
        render_backend="cpu",
        sensor_configs=small,
        human_render_camera_configs=small,
        **options,
    )
    env.unwrapped.episode = 0  # it has reset itself once
    return env


def random_actions(env, steps):
    size = env.unwrapped.single_action_space.shape[0]
    return torch.rand(steps, 1, size, generator=torch.Generator().manual_seed(0)) * 2 - 1
