"""legged_gym and the envs that have taken over its attributes, such as unitree_rl_gym's and Genesis's examples."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Any

import torch

from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.terms import Lazy, Names, Term, Terms
from isaaclab_capture.simulators.base import Autoreset, Simulator
from isaaclab_capture.simulators.episode_sums import EpisodeSums, sums_of
from isaaclab_capture.simulators.gymnasium import is_gymnasium
from isaaclab_capture.simulators.stated import dof_names, time_step

_ROOT = ("x", "y", "z", "quat x", "quat y", "quat z", "quat w", "vx", "vy", "vz", "about x", "about y", "about z")
_BASE = ("base_pos", "base_quat", "base_lin_vel", "base_ang_vel")  # Genesis's, in place of `root_states`
_STATE = ("dof_pos", "dof_vel", "commands", "last_actions", "episode_length_buf")
_RESETS = ("reset_idx", "_reset_idx")
_MOTORS = "torques"


class LeggedGymSimulator(Simulator):
    """Its `step()` is RSL-RL's, so it is wrapped by that adapter. The state keeps the env's own names."""

    priority = -15  # below Isaac Lab's, which also reads a task's sums

    def __init__(self, env: Any, outermost: Any) -> None:
        super().__init__(env, outermost)
        scales = getattr(env, "reward_scales", None)
        self._scales: Mapping[str, Any] = scales if isinstance(scales, Mapping) else {}
        self._sums = EpisodeSums(env, only=self._scales or None)
        self._reset_method = next((name for name in _RESETS if hasattr(env, name)), None)
        self._paths = (*(("root_states",) if self._per_env("root_states") is not None else _BASE), *_STATE)
        self._weights = Lazy(self._read_weights)

    @classmethod
    def recognises(cls, env: object) -> bool:
        return not is_gymnasium(env) and sums_of(env) is not None and hasattr(env, "num_envs")

    @property
    def num_envs(self) -> int:
        return int(self.env.num_envs)

    @property
    def autoreset(self) -> Autoreset:
        return "same_step"

    @property
    def has_gymnasium_calls(self) -> bool:
        return False

    def _per_env(self, name: str) -> torch.Tensor | None:
        values = getattr(self.env, name, None)
        return values if isinstance(values, torch.Tensor) and values.shape[:1] == (self.env.num_envs,) else None

    def _read_weights(self) -> dict[str, float]:
        """The weights as in the config, without the env's time step in them. One on a GPU is left out."""
        step = time_step(self.env) or 1
        scales = {name: scale for name, scale in self._scales.items() if isinstance(scale, (int, float))}
        return {name: float(f"{scale / step:.12g}") for name, scale in scales.items()}

    def terms(self) -> Terms:
        terms = Terms(reward=self._sums.terms(), weight=self._weights)
        if (time_outs := self._per_env("time_out_buf")) is not None:
            terms.termination = {"time_out": time_outs}
        torques, limits = self._per_env(_MOTORS), getattr(self.env, "torque_limits", None)
        if torques is not None and isinstance(limits, torch.Tensor) and limits.shape[-1:] == torques.shape[1:]:
            terms.effort, terms.effort_limit = {_MOTORS: torques}, {_MOTORS: limits}
        return terms

    def names(self) -> Names:
        joints = dof_names(self.env)
        has_an_action_each = bool(joints) and getattr(self.env, "num_actions", None) == len(joints)
        return Names(
            action=[Term("joints", (len(joints),), joints)] if has_an_action_each else (),
            state={"root_states": _ROOT, "dof_pos": joints, "dof_vel": joints, "last_actions": joints},
            motors={_MOTORS: joints},
            commands=["commands"],
        )

    def state(self) -> Mapping[str, Array]:
        return {path: values for path in self._paths if (values := self._per_env(path)) is not None}

    def stepping(self, before_reset: Callable[[], None]) -> AbstractContextManager[object]:
        return self._sums.stepping(self._reset_method, before_reset)

    def why_no_images(self) -> str:
        return "the cameras of legged_gym's envs are not read; put the image into the observation"
