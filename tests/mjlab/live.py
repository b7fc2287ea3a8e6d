"""The real mjlab on a CPU: its cartpole, with more terms, shorter episodes and fewer physics steps."""

import mjlab.tasks  # noqa: F401
import torch
from mjlab.envs import ManagerBasedRlEnv, mdp
from mjlab.managers import RewardTermCfg, TerminationTermCfg
from mjlab.sensor import CameraSensorCfg
from mjlab.tasks.registry import list_tasks, load_env_cfg, load_rl_cfg, register_mjlab_task

from isaaclab_capture_entrypoints.cli import main

CARTPOLE = "Mjlab-Cartpole-Balance"
NUM_ENVS = 8
EPISODE_STEPS = 30


def pole_fell(env):
    return env.scene["cartpole"].data.joint_pos[:, 1].abs() > 0.15


def cartpole(*edits):
    """The env's configuration, after each `edit(cfg)`."""
    cfg = load_env_cfg(CARTPOLE)
    cfg.scene.num_envs, cfg.seed, cfg.decimation = NUM_ENVS, 0, 1
    cfg.sim.mujoco.timestep = 0.02
    cfg.episode_length_s = (EPISODE_STEPS - 0.5) * 0.02
    cfg.rewards["action_rate"] = RewardTermCfg(func=mdp.action_rate_l2, weight=-0.1)
    cfg.rewards["unused"] = RewardTermCfg(func=mdp.is_alive, weight=0.0)
    cfg.terminations["pole_fell"] = TerminationTermCfg(func=pole_fell)
    for edit in edits:
        edit(cfg)
    return cfg


def with_camera(cfg):
    data_types = ("rgb", "depth", "segmentation")
    camera = CameraSensorCfg(name="front", camera_name="cartpole/fixed", data_types=data_types, width=48, height=32)
    cfg.scene.sensors = (*cfg.scene.sensors, camera)


def without_auto_reset(cfg):
    cfg.auto_reset = False


def make_env(*edits):
    return ManagerBasedRlEnv(cartpole(*edits), device="cpu")


def register(task, *edits):
    """Make it a task of mjlab's trainer, which logs to TensorBoard."""
    if task not in list_tasks():
        agent = load_rl_cfg(CARTPOLE)
        agent.logger = "tensorboard"
        register_mjlab_task(task, cartpole(*edits), cartpole(*edits), agent)
    return task


def train(task, log_dir, *flags, iterations=2):
    """Run the command, with 32 steps to an iteration, and return its exit status."""
    return main(["train", "--task", task, "--log_dir", str(log_dir), "--max_iterations", str(iterations), *flags])


def run_folder(log_dir):
    (folder,) = log_dir.glob("rsl_rl/*/*")
    return folder


def random_actions(env, steps):
    generator = torch.Generator().manual_seed(0)
    size = env.unwrapped.action_manager.total_action_dim
    return torch.rand(steps, env.num_envs, size, generator=generator) * 2 - 1


def play(env, steps):
    env.reset()
    for action in random_actions(env, steps):
        env.step(action)
    env.close()
