"""The live checks inside Isaac Lab's stock trainer, on a scene that renders every data type."""

import os
import signal
import sys

import gymnasium as gym
import isaaclab_tasks  # noqa: F401
import numpy as np
import pytest
import torch
from isaaclab_tasks.core.cartpole.cartpole_direct_camera_env import CartpoleCameraEnv
from isaaclab_tasks.core.cartpole.cartpole_direct_env import CartpoleEnv

from isaaclab_capture import replay, wrap_sensor_capture
from isaaclab_capture_entrypoints.cli import main
from tests.isaaclab import scenes
from tests.isaaclab.live import DIRECT, live_env, task_config
from tests.monitor.robots import brief, incidents

DATA_TYPES = [
    "rgb",
    "rgb_hdr",
    "albedo",
    "depth",
    "distance_to_camera",
    "distance_to_image_plane",
    "normals",
    "semantic_segmentation",
    "instance_segmentation",
]
ITERATIONS = int(os.environ.get("HEALTHY_ITERATIONS", "5"))  # of 64 steps


def with_every_data_type():
    cfg, _ = task_config()
    scenes.camera(cfg, "everything", DATA_TYPES, width=64, height=64)
    return cfg


class OneBlackView(CartpoleCameraEnv):
    def _get_observations(self):
        self.scene.sensors["tiled_camera"].data.output["rgba"].torch[5] = 0
        return super()._get_observations()


@pytest.fixture
def train(tmp_path, monkeypatch):
    interrupt = signal.getsignal(signal.SIGINT)

    def run(env_class, iterations):
        task = f"Isaac-Watched-{env_class.__name__}"
        kwargs = {**gym.spec(DIRECT).kwargs, "env_cfg_entry_point": with_every_data_type}
        gym.register(task, env_class, disable_env_checker=True, kwargs=kwargs)
        argv = ["train", "--rl_library", "rsl_rl", "--task", task, "--num_envs", "8", "--device", "cpu", "--seed", "0"]
        argv += ["--max_iterations", str(iterations), "--capture_anomalies", "warn"]
        argv += ["agent.device=cpu", "agent.num_steps_per_env=64", "agent.algorithm.num_learning_epochs=1"]
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["isaaclab-capture", *argv])
        assert main(argv) == 0
        (folder,) = tmp_path.rglob("incidents")
        return incidents(folder.parent)

    yield run
    signal.signal(signal.SIGINT, interrupt)


def test_real_training_raises_no_alarm(train, caplog):
    assert train(CartpoleCameraEnv, ITERATIONS) == []
    assert "isaaclab-capture" not in caplog.text


def test_a_black_view_is_caught(train):
    assert brief(train(OneBlackView, 1)) == [("blank", "tiled_camera/rgb", [5])]


class DividesByZero(CartpoleEnv):
    def _get_rewards(self):
        return super()._get_rewards() / (self.common_step_counter != 20)


def test_a_direct_env_gets_element_indices_and_a_state_that_can_be_replayed(tmp_path):
    with live_env(make=DividesByZero) as task:
        env = wrap_sensor_capture(task, tmp_path, {"capture_anomalies": "warn"})
        env.reset()
        for step in range(24):
            env.step(torch.full((4, 1), 0.2 * (-1) ** (step // 3)))
        env.capture_session.close()
        (incident,) = incidents(tmp_path)
        assert (incident["field"], incident["term"], incident["step"]) == ("reward", None, 20)
        assert "state were ordinary, so look at how the task computes this" in incident["message"]
        result = replay(task, tmp_path / "incidents" / incident["recording"])
    assert result.max_error < 1e-4
    assert not np.isfinite(result.rewards[list(result.steps).index(20)])
