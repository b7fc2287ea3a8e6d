"""The live checks inside Isaac Lab's stock trainer, on a scene that renders every data type."""

import os
import signal
import sys

import gymnasium as gym
import isaaclab_tasks  # noqa: F401
import pytest
from isaaclab_tasks.core.cartpole.cartpole_direct_camera_env import CartpoleCameraEnv

from isaaclab_capture_entrypoints.cli import main
from tests.isaaclab import scenes
from tests.isaaclab.live import DIRECT, task_config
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
