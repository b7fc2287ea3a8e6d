"""ManiSkill as a `Simulator`. Its cameras' images are in its observations, and are captured from there."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import gymnasium as gym
import torch

from isaaclab_capture.data.arrays import Array, HostArray, Mask
from isaaclab_capture.data.terms import Names, Terms
from isaaclab_capture.simulators.base import Autoreset, Render
from isaaclab_capture.simulators.gymnasium import GymnasiumSimulator
from isaaclab_capture.simulators.hooks import preceded
from isaaclab_capture.simulators.layers import derives_from, layers
from isaaclab_capture.simulators.maniskill.endings import EndingWatch
from isaaclab_capture.simulators.maniskill.state import element_names, put_back, state_of

_PACKAGE = "mani_skill"


class ManiSkillSimulator(GymnasiumSimulator):
    priority = -5  # above Isaac Lab's, which takes any env with `scene.sensors`

    @classmethod
    def recognises(cls, env: object) -> bool:
        return derives_from(env, _PACKAGE, "BaseEnv")

    def _layer(self, class_name: str) -> Any:
        """ManiSkill's wrapper of that name, if the env is in one."""
        return next((layer for layer in layers(self.outermost) if derives_from(layer, _PACKAGE, class_name)), None)

    @property
    def _is_unbatched(self) -> bool:
        """Whether it is made a plain Gymnasium env, which one of Gymnasium's vector envs may batch again."""
        return self._layer("CPUGymWrapper") is not None

    @property
    def num_envs(self) -> int | None:
        if self._is_unbatched and not isinstance(self._wrapped, gym.vector.VectorEnv):
            return None
        return int(self.env.num_envs)

    @property
    def autoreset(self) -> Autoreset:
        """`metadata` can't tell: the vector env writes `SameStep` there in any case, and for all envs of the class."""
        if (vector := self._layer("ManiSkillVectorEnv")) is not None:
            return "same_step" if vector.auto_reset else "disabled"
        return super().autoreset if self._is_unbatched else "disabled"

    def _reset_arguments(self, mask: Mask) -> dict[str, Any]:
        if self._is_unbatched:
            return super()._reset_arguments(mask)
        return {"options": {"env_idx": torch.tensor(mask.nonzero()[0], device=self.env.device)}}

    @cached_property
    def _endings(self) -> EndingWatch:
        return EndingWatch(self.env, self._wrapped)

    def terms(self) -> Terms:
        return Terms(termination=self._endings.terms())

    def names(self) -> Names:
        return Names(state=element_names(self.env))

    def state(self) -> Mapping[str, Array]:
        return state_of(self.env)

    def restore(self, state: Mapping[str, HostArray]) -> None:
        put_back(self.env, state)

    @contextmanager
    def stepping(self, before_reset: Callable[[], None]) -> Iterator[None]:
        with self._endings.watching(), preceded(self.env, "reset", before_reset):
            yield

    def renderer(self) -> Render | None:
        """The raw env's, since the vector env doesn't state its `render_mode`."""
        return self.env.render if self.env.render_mode == "rgb_array" else None

    def why_no_images(self) -> str:
        return "ManiSkill gives its cameras' images as observations; make the env with an obs_mode such as 'rgb'"
