"""What a Gymnasium env is: single or batched, how it resets, and how it renders."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym

from isaaclab_capture.data.episodes import Autoreset
from isaaclab_capture.simulators.layers import find_scene, layers
from isaaclab_capture.sources.include import Include
from isaaclab_capture.sources.render import Render
from isaaclab_capture.sources.scene import SceneSource
from isaaclab_capture.sources.target import Target

_MODES: dict[str, Autoreset] = {"SameStep": "same_step", "NextStep": "next_step", "Disabled": "disabled"}


class _RenderedOnDemand(Sequence[Any]):
    """A frame for each env, rendered only when it is asked for."""

    def __init__(self, envs: Sequence[gym.Env[Any, Any]]) -> None:
        self._envs = envs

    def __len__(self) -> int:
        return len(self._envs)

    def __getitem__(self, index: Any) -> Any:
        return self._envs[index].render()


def _render(env: Any) -> Render | None:
    # Any other mode opens a window, or hands out frames that someone else is waiting for.
    if getattr(env, "render_mode", None) != "rgb_array":
        return None
    renderer = next((layer for layer in layers(env) if type(layer).render is not gym.vector.VectorWrapper.render), env)
    if type(renderer) is gym.vector.SyncVectorEnv:
        return lambda: _RenderedOnDemand(renderer.envs)
    render: Render = env.render
    return render


def _scene_batch(scene: Any, include: Include) -> int:
    """The number of envs in a scene that doesn't state it."""
    images = SceneSource(scene, include, lambda name, reason: None).read()
    return next((len(image.values) for image in images), 1)


def gym_target(env: Any, include: Sequence[str] = ()) -> Target:
    """Describe a single env, a vector env, or a batched `gym.Env` as Isaac Lab's are."""
    scene = find_scene(env)
    stated = (getattr(layer, "num_envs", None) for layer in (env, env.unwrapped, scene))
    num_envs = next((int(count) for count in stated if count is not None), None)
    if num_envs is None and scene is not None and (count := _scene_batch(scene, Include(include))) > 1:
        num_envs = count
    # A vector env's own attribute wins: older versions of Gymnasium share `metadata` between envs.
    mode = getattr(env.unwrapped, "autoreset_mode", None) or (env.metadata or {}).get("autoreset_mode")
    autoreset: Autoreset
    if num_envs is None:
        resets_itself = any(isinstance(layer, gym.wrappers.Autoreset) for layer in layers(env))
        autoreset = "next_step" if resets_itself else "disabled"
    elif mode is not None:
        autoreset = _MODES[gym.vector.AutoresetMode(mode).value]
    else:
        autoreset = "next_step" if isinstance(env, gym.vector.VectorEnv) else "same_step"
    batched = num_envs is not None
    return Target(num_envs=num_envs or 1, autoreset=autoreset, scene=scene, render=_render(env), batched=batched)
