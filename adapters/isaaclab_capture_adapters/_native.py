"""Capture round an env that is already native to its library. Whatever the env returns is passed on as it is."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import gymnasium as gym
from gymnasium.vector import VectorEnv

from isaaclab_capture.data.trees import Tree
from isaaclab_capture.session import CaptureSession
from isaaclab_capture.simulators.base import Render
from isaaclab_capture.simulators.layers import Forwarding, find, layers
from isaaclab_capture.simulators.target import Target, target_of
from isaaclab_capture_adapters._spaces import as_tensor, has_groups

Result = TypeVar("Result")


def gymnasium_inside(env: object) -> Target | None:
    """What the core knows of the Gymnasium env under a library's wrappers, if there is one."""
    return next((target_of(layer) for layer in layers(env) if isinstance(layer, gym.Env | VectorEnv)), None)


def renderer(env: Any) -> Render | None:
    """The render function of the Gymnasium env inside, or else the library's own, which may be a stub."""
    if (inside := gymnasium_inside(env)) is not None:
        return inside.render
    return getattr(env, "render", None) if getattr(env, "render_mode", None) == "rgb_array" else None


class SessionFeed:
    """Tells a session of resets and steps, under the names that the env itself gives its observations."""

    def __init__(self, env: Any, session: CaptureSession) -> None:
        self._env, self._session, self._closed = env, session, False
        space = find(env, "single_observation_space")
        self._groups = set(space.spaces) if has_groups(space) else None

    def _named(self, observation: Any) -> Any:
        if self._groups is None or (isinstance(observation, Mapping) and self._groups.issuperset(observation.keys())):
            return observation
        return {"policy": observation}

    def reset(self, observation: Tree, mask: Tree = None) -> None:
        self._session.on_reset(self._named(observation), mask)

    def step(self, actions: Tree, run: Callable[[], Result], translate: Callable[[Result], tuple[Any, ...]]) -> Result:
        """Return `run()`, which steps the env with `actions`. `translate` gives that in Gymnasium's five parts.

        If `translate` raises at the first step, the session may refuse the env. If it does later, training goes on.
        """
        result = self._session.run_step(actions, run)
        try:
            observation, reward, terminated, truncated, info = translate(result)
        except Exception as error:
            self._session._on_unreadable_step(error)
        else:
            self._session.on_step(self._named(observation), reward, terminated, truncated, info)
        return result

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        try:
            self._session.close()
        finally:
            if hasattr(self._env, "close"):  # RSL-RL and RL-Games ask for none
                self._env.close()


def split_dones(dones: Any, time_outs: Any) -> tuple[Any, Any]:
    """`terminated` and `truncated`, from a library's done flags of any dtype and its time-outs, which may be None."""
    dones = as_tensor(dones).bool()
    if time_outs is None:
        return dones, dones.new_zeros(dones.shape)
    time_outs = as_tensor(time_outs)
    if time_outs.numel() != dones.numel():
        raise ValueError(f"expected a time-out for each of {dones.numel()} done flags, and got {time_outs.numel()}")
    truncated = dones & time_outs.to(dones.device, dones.dtype).reshape(dones.shape)
    return dones ^ truncated, truncated


class Captured(Forwarding):
    """The base of a library's env that captures another one."""

    capture_session: CaptureSession
    _feed: SessionFeed

    def __init__(self, env: Any, session: CaptureSession) -> None:
        self._keep(env=env, capture_session=session, _feed=SessionFeed(env, session))

    def close(self) -> None:
        """Write every frame that is still queued, and close the env. A second call does nothing."""
        self._feed.close()
