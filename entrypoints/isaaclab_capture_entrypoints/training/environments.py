"""From a task's id to a batch of Gymnasium envs."""

import importlib
import inspect
from collections.abc import Mapping
from typing import Any

import gymnasium as gym
import torch
from gymnasium.envs.registration import EnvSpec, find_highest_version, get_env_id, load_env_creator, parse_env_id

from isaaclab_capture.base.plugins import suggest
from isaaclab_capture.errors import ConfigError, MissingDependencyError
from isaaclab_capture_adapters._spaces import describe_box, leaf_spaces
from isaaclab_capture_entrypoints.tasks import BUILT_IN_TASKS

DEFAULT_NUM_ENVS = 16

Envs = gym.Env[Any, Any] | gym.vector.VectorEnv[Any, Any, Any]


def find_task(task: str) -> EnvSpec:
    """Look up `Task-v0`, or `module:Task-v0` once that module is imported. Without a version, take the newest."""
    module, _, name = task.strip().rpartition(":")
    if module:
        try:
            importlib.import_module(module)
        except (ModuleNotFoundError, TypeError) as error:
            raise ConfigError(
                f"--task {task}: {module!r} can't be imported: {error}. Install it, or add its folder to PYTHONPATH."
            ) from error
    try:
        namespace, stem, version = parse_env_id(name)
        if version is None and name not in gym.registry:
            return gym.spec(get_env_id(namespace, stem, find_highest_version(namespace, stem)))
        return gym.spec(name)
    except gym.error.Error:
        near = suggest(name, gym.registry)
        advice = near if near.startswith("Did you mean") else f"The built-in ones are {' and '.join(BUILT_IN_TASKS)}."
        raise ConfigError(f"No task is named {name!r}. {advice} For your own, write module:Task-v0.") from None


def make_envs(spec: EnvSpec, num_envs: int | None, device: torch.device, *, render: bool, fault: str | None) -> Envs:
    """A task that takes `num_envs` batches itself, as Isaac Lab's do. Any other is copied into a vector env."""
    try:
        entry_point = spec.entry_point or spec.vector_entry_point
        creator: Any = load_env_creator(entry_point) if isinstance(entry_point, str) else entry_point
        parameters = inspect.signature(creator).parameters
        options: dict[str, Any] = {}
        if render and _can_render(creator, parameters):
            options["render_mode"] = "rgb_array"
        if fault is not None:
            if spec.id not in BUILT_IN_TASKS:
                raise ConfigError(f"--inject_fault works only on {' and '.join(BUILT_IN_TASKS)}, not on {spec.id}.")
            options["inject_fault"] = fault
        if spec.entry_point is None:
            return gym.make_vec(spec.id, num_envs or DEFAULT_NUM_ENVS, **options)
        if "num_envs" in parameters:
            if num_envs is not None:
                options["num_envs"] = num_envs
            if "device" in parameters:
                options["device"] = str(device)
        return _batch(spec, num_envs, options)
    except MissingDependencyError:
        raise
    except (gym.error.DependencyNotInstalled, ImportError) as error:
        raise MissingDependencyError(f"The task {spec.id} needs a package that is not installed: {error}") from error


def _can_render(creator: Any, parameters: Mapping[str, inspect.Parameter]) -> bool:
    metadata = getattr(creator, "metadata", None)
    if isinstance(metadata, dict):
        return "rgb_array" in metadata.get("render_modes", ())
    return "render_mode" in parameters or any(p.kind is p.VAR_KEYWORD for p in parameters.values())


def _batch(spec: EnvSpec, num_envs: int | None, options: dict[str, Any]) -> Envs:
    def make() -> gym.Env[Any, Any]:
        return gym.make(spec.id, disable_env_checker=True, **options)

    first = make()
    size = getattr(first.unwrapped, "num_envs", None)
    if size is None:
        others = [make] * ((num_envs or DEFAULT_NUM_ENVS) - 1)
        # Same-step autoreset, as PPO libraries expect: the other mode would put a filler step into each episode.
        return gym.vector.SyncVectorEnv([lambda: first, *others], autoreset_mode=gym.vector.AutoresetMode.SAME_STEP)
    if num_envs not in (None, size):
        first.close()
        raise ConfigError(f"{spec.id} always has {size} envs, so it can't take --num_envs {num_envs}. Leave that out.")
    return first


def count_envs(env: Envs) -> int:
    batch: Any = env.unwrapped
    return int(batch.num_envs)


def sees_images(env: Envs) -> bool:
    """Whether any part of the observation reaches the network as an image."""
    parts = leaf_spaces(getattr(env.unwrapped, "single_observation_space", None))
    return any(isinstance(space, gym.spaces.Box) and describe_box(space).is_image for _, space in parts)
