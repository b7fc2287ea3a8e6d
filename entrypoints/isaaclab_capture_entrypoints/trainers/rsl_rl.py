"""RSL-RL's PPO."""

import copy
import io
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from rsl_rl.runners import OnPolicyRunner

from isaaclab_capture_entrypoints.trainers import BaseTrainer, Run, Settings, State


class Trainer(BaseTrainer):
    distributed_devices = ("cuda",)

    @staticmethod
    def defaults(images: bool) -> Settings:
        model = {
            "hidden_dims": [64, 64],
            "activation": "elu",
            "obs_normalization": True,
            "cnn_cfg": {"output_channels": [8, 16], "kernel_size": [4, 3], "stride": [4, 2], "norm": "layer"},
        }
        return {
            "num_steps_per_env": 32,
            "actor": {**model, "distribution_cfg": {"init_std": 0.6, "std_type": "log"}},
            "critic": copy.deepcopy(model),
            "algorithm": {
                "num_learning_epochs": 4,
                "num_mini_batches": 4,
                "learning_rate": 5e-4 if images else 1e-3,
                "schedule": "fixed",
                "desired_kl": 0.01,
                "gamma": 0.99,
                "lam": 0.95,
                "clip_param": 0.2,
                "use_clipped_value_loss": False,
                "max_grad_norm": 1.0,
                "entropy_coef": 0.0,
                "value_loss_coef": 1.0,
                "normalize_advantage_per_mini_batch": False,
            },
        }

    def __init__(self, env: Any, settings: Settings, run: Run) -> None:
        self.rollout_steps = settings["num_steps_per_env"]
        self._require_samples(env.num_envs, settings["algorithm"]["num_mini_batches"])
        observation = env.get_observations()
        names = list(observation.keys())
        actor = [name for name in names if name.split("/")[0] == "policy"] or names
        critic = [name for name in names if name.split("/")[0] == "critic"] or actor

        cfg = copy.deepcopy(settings)
        cfg["save_interval"] = 1
        cfg["obs_groups"] = {"actor": actor, "critic": critic}
        cfg["algorithm"]["class_name"] = "PPO"
        cfg["actor"]["distribution_cfg"]["class_name"] = "GaussianDistribution"
        for role, groups in cfg["obs_groups"].items():
            is_image = [observation[name].ndim == 4 for name in groups]
            cfg[role]["class_name"] = "CNNModel" if any(is_image) else "MLPModel"
            cfg[role]["obs_normalization"] &= not all(is_image)  # It covers vectors only.
            if not any(is_image):
                del cfg[role]["cnn_cfg"]
        with redirect_stdout(io.StringIO()):
            self._runner = OnPolicyRunner(env, cfg, str(run.folder), str(run.device))
        self._runner.save = lambda *_, **__: None  # The flow saves, atomically.
        self._runner.logger._store_code_state = list  # It would copy the uncommitted changes round the virtualenv.

    def learn(self, iterations: int, after_iteration: Callable[[], None]) -> None:
        log = self._runner.logger.log

        def log_quietly(**statistics: Any) -> None:
            with redirect_stdout(io.StringIO()):
                log(**statistics)
            after_iteration()

        self._runner.logger.log = log_quietly
        self._runner.learn(iterations)

    def state(self) -> State:
        return {**self._runner.alg.save(), "iter": self.iteration - 1, "infos": None}

    def restore(self, state: State) -> None:
        algorithm = self._runner.alg
        configured = algorithm.learning_rate
        algorithm.load(state, None, True)
        if algorithm.schedule == "fixed":
            algorithm.learning_rate = algorithm.optimizer.param_groups[0]["lr"] = configured
        self._runner.current_learning_iteration = state["iter"]
        self.iteration = state["iter"] + 1

    def close(self) -> None:
        if writer := getattr(self._runner.logger, "writer", None):
            writer.close()
