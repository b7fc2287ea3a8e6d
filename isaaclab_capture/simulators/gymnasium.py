"""Any Gymnasium env: single, vector, or a `gym.Env` that holds a batch. MuJoCo envs also give their state."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cached_property, partial
from typing import Any

import gymnasium as gym
import numpy as np

from isaaclab_capture.base.messages import inform
from isaaclab_capture.data.arrays import Array, HostArray
from isaaclab_capture.data.terms import Names
from isaaclab_capture.scene.model import Scene
from isaaclab_capture.simulators.base import Autoreset, Render, Simulator
from isaaclab_capture.simulators.hooks import preceded
from isaaclab_capture.simulators.layers import derives_from, innermost, layers, members
from isaaclab_capture.simulators.mujoco_scene import element_names, mujoco_scene, state_fields
from isaaclab_capture.simulators.resets import reset_mask

_MODES: dict[str, Autoreset] = {"SameStep": "same_step", "NextStep": "next_step", "Disabled": "disabled"}
_NO_HOOKS = nullcontext()


def mujoco_envs(env: object) -> list[Any]:
    """`env`, or those that it holds in its list `envs`, without their wrappers. Empty unless all are MuJoCo's."""
    envs = [innermost(member) for member in members(innermost(env)) or [env]]
    return envs if all(derives_from(each, "gymnasium", "MujocoEnv") for each in envs) else []


class MujocoEnvs:
    """N envs of one task, which are stepped one after another."""

    def __init__(self, envs: list[Any]) -> None:
        self.model, self.step_seconds = envs[0].model, float(envs[0].dt)
        self._envs = envs
        self._fields = state_fields(self.model)
        self._before_reset: dict[int, dict[str, HostArray]] = {}

    def state(self) -> dict[str, HostArray]:
        state = {name: np.array([getattr(env.data, name) for env in self._envs]) for name in self._fields}
        for index, own in self._before_reset.items():
            for name, values in own.items():
                state[name][index] = values
        return state

    def restore(self, state: Mapping[str, HostArray]) -> None:
        for index, env in enumerate(self._envs):
            for name in self._fields:
                getattr(env.data, name)[:] = state[name][index]
            env.set_state(state["qpos"][index], state["qvel"][index])

    def _note(self, index: int) -> None:
        data = self._envs[index].data
        self._before_reset.setdefault(index, {name: getattr(data, name).copy() for name in self._fields})

    @contextmanager
    def stepping(self, before_reset: Callable[[], None]) -> Iterator[None]:
        """One env is reset before the next has stepped, so the state from before is whole only at the end."""
        with ExitStack() as hooks:
            hooks.callback(self._before_reset.clear)
            for index, env in enumerate(self._envs):
                hooks.enter_context(preceded(env, "reset", partial(self._note, index)))
            yield
            if self._before_reset:
                before_reset()


def is_gymnasium(env: object) -> bool:
    return isinstance(env, (gym.Env, gym.vector.VectorEnv))


class _RenderedOnDemand(Sequence[object]):
    """A frame for each env, rendered only when it is asked for."""

    def __init__(self, envs: Sequence[gym.Env[Any, Any]]) -> None:
        self._envs = envs

    def __len__(self) -> int:
        return len(self._envs)

    def __getitem__(self, index: Any) -> Any:
        return self._envs[index].render()


class GymnasiumSimulator(Simulator):
    priority = -20

    @classmethod
    def recognises(cls, env: object) -> bool:
        return is_gymnasium(env) or bool(members(env) and mujoco_envs(env))  # as SB3 has

    @cached_property
    def _wrapped(self) -> Any:
        """The outermost Gymnasium layer, whose wrappers may change how the env resets and renders."""
        return next(filter(is_gymnasium, layers(self.outermost)), self.env)

    @property
    def has_gymnasium_calls(self) -> bool:
        return is_gymnasium(self.env)

    @property
    def num_envs(self) -> int | None:
        for layer in (self._wrapped, self._wrapped.unwrapped):
            if (count := getattr(layer, "num_envs", None)) is not None:
                return int(count)
        return None

    @property
    def autoreset(self) -> Autoreset:
        env = self._wrapped
        if self.num_envs is None:
            resets_itself = any(isinstance(layer, gym.wrappers.Autoreset) for layer in layers(env))
            return "next_step" if resets_itself else "disabled"
        # A vector env's own attribute wins: older versions of Gymnasium share `metadata` between envs.
        mode = getattr(env.unwrapped, "autoreset_mode", None) or (env.metadata or {}).get("autoreset_mode")
        if mode is not None:
            return _MODES[gym.vector.AutoresetMode(mode).value]
        return "next_step" if isinstance(env, gym.vector.VectorEnv) else "same_step"

    def reset_mask(self, arguments: Mapping[str, Any]) -> object:
        return reset_mask(arguments, self.num_envs)

    @cached_property
    def _mujoco(self) -> MujocoEnvs | None:
        envs = mujoco_envs(self.env)
        return MujocoEnvs(envs) if envs else None

    def names(self) -> Names:
        return Names(state=element_names(self._mujoco.model)) if self._mujoco else Names()

    def state(self) -> Mapping[str, Array]:
        return self._mujoco.state() if self._mujoco else {}

    def restore(self, state: Mapping[str, HostArray]) -> None:
        if self._mujoco is None:
            raise NotImplementedError
        self._mujoco.restore(state)

    def scene(self) -> Scene | None:
        if self._mujoco:
            return mujoco_scene(self._mujoco.model, self._mujoco.step_seconds)
        if isinstance(self.env, gym.vector.AsyncVectorEnv) and "depth_array" in self.env.metadata.get(
            "render_modes", ()
        ):
            inform("Recordings lack the robot and its state, which lie in other processes. A SyncVectorEnv has them.")
        return None

    def stepping(self, before_reset: Callable[[], None]) -> AbstractContextManager[object]:
        return self._mujoco.stepping(before_reset) if self._mujoco else _NO_HOOKS

    def renderer(self) -> Render | None:
        env = self._wrapped
        # Any other mode opens a window, or hands out frames that someone else is waiting for.
        if getattr(env, "render_mode", None) != "rgb_array":
            return None
        rendering_layers = (layer for layer in layers(env) if type(layer).render is not gym.vector.VectorWrapper.render)
        layer = next(rendering_layers, env)
        if type(layer) is gym.vector.SyncVectorEnv:
            return lambda: _RenderedOnDemand(layer.envs)
        render: Render = env.render
        return render

    def why_no_images(self) -> str:
        return "the env has no `unwrapped.scene.sensors`"
