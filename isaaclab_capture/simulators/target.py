"""The env under watch, as far as the core needs to know it."""

from collections.abc import Sequence
from dataclasses import dataclass

from isaaclab_capture.errors import ConfigError
from isaaclab_capture.simulators.base import Autoreset, Render, Simulator
from isaaclab_capture.simulators.cameras import Include, SceneSource
from isaaclab_capture.simulators.gymnasium import is_gymnasium
from isaaclab_capture.simulators.registry import ask_simulator


@dataclass(frozen=True, kw_only=True)
class Target:
    """An env's size, its way of resetting, and its simulator."""

    env: object
    """The env, with all the wrappers that lie beneath capture."""
    num_envs: int
    autoreset: Autoreset
    batched: bool
    """Whether observations and actions have the envs along their first axis."""
    render: Render | None
    simulator: Simulator | None
    """None for an RL library's own env that no simulator recognises."""


def target_of(env: object, include: Sequence[str] = ()) -> Target:
    """Describe an env that has Gymnasium's `reset()` and `step()`. No camera outside `include` is read."""
    target = ask_simulator(env, lambda simulator: _describe(simulator, Include(include)))
    if target is None:
        raise ConfigError(
            f"{type(env).__name__} is not a Gymnasium env, nor one of a registered simulator with the same calls. Call "
            "wrap_sensor_capture before the RL library's own wrapper, or use that library's adapter: "
            "get_adapter(name).wrap(env, log_dir, args). For legged_gym's family, the name is rsl_rl."
        )
    return target


def _describe(simulator: Simulator, include: Include) -> Target | None:
    is_bare = simulator.outermost is simulator.env
    if not (is_gymnasium(simulator.outermost) or (is_bare and simulator.has_gymnasium_calls)):
        return None  # an RL library's wrapper is in the way
    num_envs, autoreset = simulator.num_envs, simulator.autoreset
    if num_envs is None and (views := _count_views(simulator, include)) > 1:
        num_envs, autoreset = views, "same_step"  # a batch that doesn't state its size
    return Target(
        env=simulator.outermost,
        num_envs=int(num_envs or 1),
        autoreset=autoreset,
        batched=num_envs is not None,
        render=simulator.renderer(),
        simulator=simulator,
    )


def _count_views(simulator: Simulator, include: Include) -> int:
    images = SceneSource(simulator, include, lambda name, reason: None).read()
    return next((len(image.values) for image in images), 1)
