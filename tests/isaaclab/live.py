"""The real Isaac Lab on a CPU, with local assets only."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

DIRECT = "Isaac-Cartpole-Camera-Direct"
MANAGER = "Isaac-Cartpole-Camera"
WITHOUT_CAMERA = "Isaac-Cartpole"
ON_CPU = ["physics=newton_mjwarp", "renderer=newton_renderer"]


def use_local_assets(root):
    """Fill `root`, and point this process and its children at it. Isaac Lab reads the variable on import."""
    cartpole = Path(root, "Isaac/IsaacLab/Robots/Classic/Cartpole/cartpole.usd")
    cartpole.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(Path(__file__).parents[1] / "assets" / "cartpole.usda", cartpole)
    os.environ["ISAACSIM_ASSET_ROOT"] = str(root)


def task_config(task=DIRECT, num_envs=4, overrides=(), agent="rsl_rl_cfg_entry_point"):
    """The env's and the agent's configuration, for a CPU."""
    import isaaclab_tasks  # noqa: F401
    from isaaclab_tasks.utils import resolve_task_config

    on_cpu = ON_CPU if "Camera" in task else ON_CPU[:1]
    cfg, agent_cfg = resolve_task_config(task, agent, overrides=[*on_cpu, *overrides])
    cfg.scene.num_envs, cfg.sim.device, cfg.seed = num_envs, "cpu", 0
    return cfg, agent_cfg


def without_ground(cfg):
    cfg.scene.ground = None  # its asset is on a server


@contextmanager
def live_env(task=DIRECT, num_envs=4, overrides=(), edit=None, make=None, device="cpu"):
    """A running env; a process can have one at a time. `edit(cfg)` changes it, and `make(cfg)` replaces `gym.make`."""
    import gymnasium as gym
    from isaaclab.app import launch_simulation

    cfg, _ = task_config(task, num_envs, overrides)
    cfg.sim.device = device
    if edit:
        edit(cfg)
    with launch_simulation(cfg, {"device": device}):
        env = make(cfg) if make else gym.make(task, cfg=cfg)
        try:
            yield env
        finally:
            env.close()
