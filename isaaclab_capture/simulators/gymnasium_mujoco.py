"""The state and the scene of Gymnasium's MuJoCo envs, each of which has a model and data of its own."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np

from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.simulators.hooks import preceded
from isaaclab_capture.simulators.layers import derives_from, layers

_FIELDS = {"qpos": "nq", "qvel": "nv", "act": "na", "mocap_pos": "nmocap", "mocap_quat": "nmocap"}


def is_mujoco(env: object) -> bool:
    *_, innermost = layers(env)
    return derives_from(innermost, "gymnasium", "MujocoEnv")


def mujoco_envs(env: object) -> list[Any]:
    """`env`, or those that it holds in its list `envs`, without their wrappers. Empty unless all are MuJoCo's."""
    *_, innermost = layers(env)
    members = getattr(innermost, "__dict__", {}).get("envs", [innermost])
    is_ours = isinstance(members, list) and all(map(is_mujoco, members))
    return [list(layers(member))[-1] for member in members] if is_ours else []


class MujocoEnvs:
    """N envs of one task, which are stepped one after another."""

    def __init__(self, envs: list[Any]) -> None:
        self.model, self.step_seconds = envs[0].model, float(envs[0].dt)
        self._envs = envs
        self._fields = [name for name, count in _FIELDS.items() if getattr(self.model, count)]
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
