"""RL-Games' PPO."""

import copy
import io
import math
import os
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout, suppress
from typing import Any

import gymnasium as gym
from rl_games.common.algo_observer import AlgoObserver
from rl_games.torch_runner import Runner

from isaaclab_capture.errors import ConfigError
from isaaclab_capture_adapters.rl_games import register
from isaaclab_capture_entrypoints.trainers import BaseTrainer, Run, Settings, State

_DEFAULT_INIT = {"name": "default"}


class Trainer(BaseTrainer):
    distributed_devices = ("cuda",)

    @staticmethod
    def defaults(images: bool) -> Settings:
        return {
            "params": {
                "network": {
                    "separate": True,
                    "mlp": {"units": [64, 64], "activation": "elu"},
                    "cnn": {"filters": [8, 16], "activation": "elu"},
                },
                "config": {
                    "horizon_length": 32,
                    "mini_epochs": 4,
                    "minibatch_size": 0,
                    "learning_rate": 5e-4 if images else 1e-3,
                    "lr_schedule": "identity",
                    "kl_threshold": 0.01,
                    "gamma": 0.99,
                    "tau": 0.95,
                    "e_clip": 0.2,
                    "clip_value": False,
                    "truncate_grads": True,
                    "grad_norm": 1.0,
                    "entropy_coef": 0.0,
                    "critic_coef": 2.0,
                    "bounds_loss_coef": 1e-4,
                    "normalize_input": True,
                    "normalize_value": True,
                    "normalize_advantage": True,
                    "value_bootstrap": True,
                    "mixed_precision": False,
                },
            }
        }

    def __init__(self, env: Any, settings: Settings, run: Run) -> None:
        params = copy.deepcopy(settings["params"])
        config = params["config"]
        if config["lr_schedule"] not in ("identity", "adaptive"):
            raise ConfigError(f"--agent: lr_schedule is {config['lr_schedule']!r}. It must be identity or adaptive.")
        self.rollout_steps = config["horizon_length"]
        samples = self.rollout_steps * env.num_envs
        config["minibatch_size"] = config["minibatch_size"] or samples // math.gcd(samples, 4)
        self._require_samples(env.num_envs, max(samples // config["minibatch_size"], 1))
        config.update(
            name="ppo",
            env_name=register(env),
            num_actors=env.num_envs,
            device=str(run.device),
            multi_gpu=run.distributed,
            train_dir=str(run.folder.parent),
            full_experiment_name=run.folder.name,
            reward_shaper={},
            print_stats=False,
            save_best_after=math.inf,
        )
        params.update(_describe_model(env.get_env_info(), params["network"]), seed=run.seed, torch_threads=None)
        self._observer = AlgoObserver()
        with redirect_stdout(io.StringIO()):
            runner = Runner(self._observer)
            runner.load({"params": params})
            # `runner.run` would keep the agent to itself.
            self._agent = runner.algo_factory.create(runner.algo_name, base_name="run", params=runner.params)
        self._agent.save = lambda name: None  # The flow saves, atomically.

    def learn(self, iterations: int, after_iteration: Callable[[], None]) -> None:
        self._agent.max_epochs = last = self.iteration + iterations
        with ExitStack() as stack:

            def after_epoch(_frame: int, epoch: int, _seconds: float) -> None:
                if epoch > self.iteration:  # Its discrete agent calls this twice.
                    after_iteration()
                if epoch == last:  # What it prints from here on reads like a failure.
                    stack.enter_context(redirect_stdout(io.StringIO()))

            self._observer.after_print_stats = after_epoch
            self._agent.train()

    def state(self) -> State:
        # Its own count includes an epoch that was interrupted.
        return {**self._agent.get_full_state_weights(), "epoch": self.iteration}

    def restore(self, state: State) -> None:
        self._agent.set_full_state_weights(state)
        group = self._agent.optimizer.param_groups[0]
        group["lr"] = self._agent.last_lr = group["lr"] if self._agent.is_adaptive_lr else self._agent.last_lr
        self.iteration = state["epoch"]

    def close(self) -> None:
        if self._agent.writer is not None:
            self._agent.writer.close()
        with suppress(OSError):
            os.rmdir(self._agent.nn_dir)


def _describe_model(env_info: dict[str, Any], network: dict[str, Any]) -> dict[str, Any]:
    """The parts of RL-Games' configuration that follow from the spaces."""
    observations = env_info["observation_space"]
    if not isinstance(observations, gym.spaces.Box):
        raise ConfigError(
            f"The observation space {observations} is unsupported by rl_games, whose networks take vectors or one "
            "image, but no Dict that holds an image. Choose another --rl_library."
        )
    built = {
        "name": "actor_critic",
        "separate": network["separate"],
        "mlp": {**network["mlp"], "initializer": _DEFAULT_INIT},
    }
    if len(observations.shape) == 3:
        first, *others = network["cnn"]["filters"]
        built["cnn"] = {
            "type": "conv2d",
            "activation": network["cnn"]["activation"],
            "initializer": _DEFAULT_INIT,
            "convs": [
                {"filters": first, "kernel_size": 4, "strides": 4, "padding": 0},
                *({"filters": filters, "kernel_size": 3, "strides": 2, "padding": 1} for filters in others),
            ],
        }
    if isinstance(env_info["action_space"], gym.spaces.Discrete):
        algorithm, model, built["space"] = "a2c_discrete", "discrete_a2c", {"discrete": None}
    else:
        algorithm, model = "a2c_continuous", "continuous_a2c_logstd"
        built["space"] = {
            "continuous": {
                "mu_activation": "None",
                "mu_init": _DEFAULT_INIT,
                "sigma_activation": "None",
                "sigma_init": {"name": "const_initializer", "val": -0.5},
                "fixed_sigma": True,
            }
        }
    return {"algo": {"name": algorithm}, "model": {"name": model}, "network": built}
