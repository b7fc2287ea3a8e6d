"""ManiSkill as a `Simulator`. Its cameras' images are in its observations, and are captured from there."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import gymnasium as gym
import torch

from isaaclab_capture.data.arrays import Array, HostArray, Mask
from isaaclab_capture.data.terms import Names, Terms
from isaaclab_capture.data.trees import leaves
from isaaclab_capture.simulators.base import Autoreset, Render
from isaaclab_capture.simulators.gymnasium import GymnasiumSimulator
from isaaclab_capture.simulators.hooks import followed, preceded
from isaaclab_capture.simulators.layers import derives_from, layers

_STEPS = "elapsed_steps"
_BODY = ("x", "y", "z", "qw", "qx", "qy", "qz", "vx", "vy", "vz", "wx", "wy", "wz")

_VERDICTS = ("success", "fail")
_TIME_OUT = "time_out"

_PACKAGE = "mani_skill"


def _filled(current: Any, state: Mapping[str, HostArray], path: str) -> Any:
    """The tree `current`, with the values that `state` has for its leaves."""
    if isinstance(current, Mapping):
        return {key: _filled(branch, state, f"{path}/{key}" if path else key) for key, branch in current.items()}
    if path in state and isinstance(current, torch.Tensor):
        return torch.tensor(state[path], dtype=current.dtype, device=current.device)
    return current


class ManiSkillSimulator(GymnasiumSimulator):
    priority = -5  # above Isaac Lab's, which takes any env with `scene.sensors`

    def __init__(self, env: Any, outermost: Any) -> None:
        super().__init__(env, outermost)
        self._verdicts: dict[str, torch.Tensor] = {}
        self._done: tuple[object, object] = (False, False)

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

    @contextmanager
    def stepping(self, before_reset: Callable[[], None]) -> Iterator[None]:
        """Note what ends episodes, which a task says only in its step's `info`, and a reset then replaces."""
        with (
            followed(self.env, "step", self._note_verdicts),
            followed(self._wrapped, "step", self._note_done),  # its wrappers add a time limit or ignore the verdicts
            preceded(self.env, "reset", before_reset),
        ):
            yield

    def _note_verdicts(self, result: Any, *_: object, **__: object) -> None:
        info = result[-1]
        self._verdicts = {name: info[name].clone() for name in _VERDICTS if torch.is_tensor(info.get(name))}

    def _note_done(self, result: Any, *_: object, **__: object) -> None:
        self._done = result[2:4]

    def terms(self) -> Terms:
        """New (N,) flags. Where terminations are ignored, a verdict counts only at the step that runs out of time."""
        terminated, truncated = map(self._flags, self._done)
        done = terminated | truncated
        verdicts = {name: done & self._flags(self._verdicts.get(name, False)) for name in _VERDICTS}
        return Terms(termination={**verdicts, _TIME_OUT: truncated})

    def _flags(self, value: object) -> torch.Tensor:
        if isinstance(value, bool):  # copying it to a GPU would wait
            return torch.full((self.env.num_envs,), value, device=self.env.device)
        return torch.as_tensor(value, device=self.env.device).bool().reshape(self.env.num_envs)

    def names(self) -> Names:
        registry = self.env.scene.state_dict_registry
        names = {f"actors/{name}": list(_BODY) for name in registry.actors}
        for name, articulation in registry.articulations.items():
            joints = [f"{joint.name}.{part}" for part in ("pos", "vel") for joint in articulation.active_joints]
            names[f"articulations/{name}"] = [*_BODY, *joints]
        # A static actor has no state, and a merged articulation's is padded.
        sizes = {path: values.shape[-1] for path, values in self.state().items()}
        return Names(state={path: elements for path, elements in names.items() if sizes.get(path) == len(elements)})

    def state(self) -> Mapping[str, Array]:
        """(N,13) for each actor, (N,13+2J) for each articulation, and what the task and its controller add."""
        return {**dict(leaves(self.env.get_state_dict())), _STEPS: self.env.elapsed_steps}

    def restore(self, state: Mapping[str, HostArray]) -> None:
        nested = _filled(self.env.get_state_dict(), state, "")
        self.env.set_state_dict(nested)
        if "controller" in nested:  # which `set_state_dict` passes over
            self.env.agent.set_controller_state(nested["controller"])
        self.env.elapsed_steps.copy_(torch.tensor(state[_STEPS]))

    def renderer(self) -> Render | None:
        """The raw env's, since the vector env doesn't state its `render_mode`."""
        return self.env.render if self.env.render_mode == "rgb_array" else None

    def why_no_images(self) -> str:
        return "ManiSkill gives its cameras' images as observations; make the env with an obs_mode such as 'rgb'"
