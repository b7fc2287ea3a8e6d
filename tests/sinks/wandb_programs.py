"""Programs that use the real W&B client. Each gets a process, since a run belongs to one: `python -m ... NAME`."""

import sys

import gymnasium as gym
import torch
import wandb

from isaaclab_capture import get_adapter, wrap_sensor_capture
from tests.scripted import ScriptedEnv, run

CLIPS = {"capture_env_sensors": 2, "capture_env_sensors_format": "wandb"}


def beside_rsl_rl():
    """Its logger starts the run after the env is wrapped, and finishes it before the env is closed."""
    from rsl_rl.runners import OnPolicyRunner

    import isaaclab_capture_entrypoints.tasks  # noqa: F401

    task = gym.make("Capture-Cartpole-State", num_envs=4, device="cpu", max_episode_length=10)
    flags = CLIPS | {"capture_env_sensors_include": "*/rgb", "capture_endings": "worst"}
    env = get_adapter("rsl_rl").wrap(task, "logs", flags)
    model = {"class_name": "MLPModel", "hidden_dims": [8]}
    config = {
        "num_steps_per_env": 12,
        "save_interval": 50,
        "obs_groups": {"actor": ["policy"], "critic": ["policy"]},
        "actor": {**model, "distribution_cfg": {"class_name": "GaussianDistribution"}},
        "critic": model,
        "algorithm": {"class_name": "PPO"},
        "logger": {"class_name": "WandbLogWriter", "project_name": "test"},
    }
    OnPolicyRunner(env, config, log_dir="logs").learn(3)
    env.close()


def late_run():
    env = wrap_sensor_capture(ScriptedEnv(2, [4, 4], size=32), "logs", CLIPS | {"capture_env_sensors_length": 3})
    run(env, 11, close=False)
    env.flush()
    assert wandb.run is None
    with wandb.init() as started:
        started.log({"loss": 1})
        env.close()
        assert started.step == 1


def without_frames():
    class Broken(ScriptedEnv):
        def step(self, action):
            result = super().step(action)
            result[1][0] = torch.nan if self.steps == 3 else result[1][0]
            return result

    flags = {"capture_env_sensors_format": "wandb", "capture_endings": "best", "capture_anomalies": "warn"}
    with wandb.init():
        run(wrap_sensor_capture(Broken(2, [6, 6]), "logs", flags, name="eval"), 8)


def never_closed():
    """W&B's exit hook runs before ours, since it is registered later."""
    global env
    env = wrap_sensor_capture(ScriptedEnv(2, [4, 4]), "logs", CLIPS | {"capture_endings": "best"})
    wandb.init()
    env.flush()  # in place of the second within which the writer notices a run
    run(env, 6, close=False)


def no_run():
    run(wrap_sensor_capture(ScriptedEnv(2, [4, 4]), "logs", CLIPS | {"capture_endings": "best"}), 11)
    assert wandb.run is None


if __name__ == "__main__":
    globals()[sys.argv[1]]()
