"""skrl's PPO. The library is imported late, because under torchrun its import starts a process group."""

from collections.abc import Callable
from typing import Any

from torch.optim.lr_scheduler import MultiplicativeLR

from isaaclab_capture_entrypoints.trainers import BaseTrainer, Run, Settings, State


class Trainer(BaseTrainer):
    distributed_devices = ("cuda",)

    @staticmethod
    def defaults(images: bool) -> Settings:
        return {
            "models": {"layers": [64, 64], "convolutions": [8], "initial_log_std": -0.7},
            "agent": {
                "rollouts": 32,
                "learning_epochs": 4,
                "mini_batches": 4,
                "learning_rate": 1e-3,
                "discount_factor": 0.99,
                "gae_lambda": 0.95,
                "ratio_clip": 0.2,
                "value_clip": 0.0,
                "grad_norm_clip": 1.0,
                "entropy_loss_scale": 0.0,
                "value_loss_scale": 1.0,
                "kl_threshold": 0.0,
                "time_limit_bootstrap": True,
                "mixed_precision": False,
            },
        }

    def __init__(self, env: Any, settings: Settings, run: Run) -> None:
        from skrl.agents.torch.ppo import PPO
        from skrl.memories.torch import RandomMemory
        from skrl.resources.preprocessors.torch import RunningStandardScaler

        from isaaclab_capture_entrypoints.trainers.skrl_models import Centre, make_models

        self._env = env
        self.rollout_steps = settings["agent"]["rollouts"]
        self._require_samples(env.num_envs, settings["agent"]["mini_batches"])
        space = env.observation_space
        is_picture = len(space.shape or ()) == 3 and space.low.min() == 0 and space.high.max() == 1
        self._agent = PPO(
            models=make_models(env, run.device, **settings["models"]),
            memory=RandomMemory(memory_size=self.rollout_steps, num_envs=env.num_envs, device=run.device),
            observation_space=space,
            action_space=env.action_space,
            device=run.device,
            cfg={
                **settings["agent"],
                # skrl logs the learning rate only if it has a scheduler. This one leaves it as it is.
                "learning_rate_scheduler": MultiplicativeLR,
                "learning_rate_scheduler_kwargs": {"lr_lambda": lambda _: 1.0},
                "observation_preprocessor": Centre if is_picture else RunningStandardScaler,
                "observation_preprocessor_kwargs": {"size": space, "device": run.device},
                "value_preprocessor": RunningStandardScaler,
                "value_preprocessor_kwargs": {"size": 1, "device": run.device},
                "experiment": {
                    "directory": str(run.folder.parent),
                    "experiment_name": run.folder.name,
                    "write_interval": self.rollout_steps,
                    "checkpoint_interval": 0,
                },
            },
        )

    def learn(self, iterations: int, after_iteration: Callable[[], None]) -> None:
        from skrl.trainers.torch import SequentialTrainer

        earlier = self.iteration * self.rollout_steps  # skrl counts from 0 after a resume.
        post_interaction = self._agent.post_interaction

        def after_step(*, timestep: int, timesteps: int) -> None:
            post_interaction(timestep=earlier + timestep, timesteps=earlier + timesteps)
            if (timestep + 1) % self.rollout_steps == 0:
                after_iteration()

        self._agent.post_interaction = after_step
        quiet = {"headless": True, "disable_progressbar": True, "close_environment_at_exit": False}
        cfg = {"timesteps": iterations * self.rollout_steps, **quiet}
        SequentialTrainer(env=self._env, agents=self._agent, cfg=cfg).train()

    def state(self) -> State:
        modules = {name: module.state_dict() for name, module in self._agent.checkpoint_modules.items()}
        return {**modules, "iteration": self.iteration}

    def restore(self, state: State) -> None:
        for name, module in self._agent.checkpoint_modules.items():
            module.load_state_dict(state[name])
        for group in self._agent.optimizer.param_groups:
            group["lr"] = self._agent.cfg.learning_rate[0]
        self.iteration = state.get("iteration", 0)

    def close(self) -> None:
        if hasattr(self._agent, "writer"):
            self._agent.writer.close()
