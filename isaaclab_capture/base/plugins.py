"""Plugins, found through entry points and imported only when they are needed."""

import difflib
import importlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.metadata import EntryPoints, entry_points
from types import ModuleType
from typing import Any, TypeVar

from isaaclab_capture.base.messages import Once
from isaaclab_capture.errors import CaptureError, ConfigError, MissingDependencyError

Plugin = TypeVar("Plugin")

_MOST_CHOICES_SHOWN = 20
_broken_plugins = Once()

# Import name of an optional package, and the extra that installs it.
_EXTRAS = {
    "rsl_rl": "rsl-rl",
    "tensordict": "rsl-rl",
    "rl_games": "rl-games",
    "stable_baselines3": "sb3",
    "skrl": "skrl",
    "av": "video",
    "wandb": "wandb",
    "pyarrow": "arrow",
    "zarr": "zarr",
    "mujoco": "demo",
    "mujoco_warp": "demo",
    "warp": "demo",
}


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence with the known names that are nearest to a mistyped one, or all of them if they are few."""
    by_folded = {candidate.casefold(): candidate for candidate in sorted(known)}
    near = [by_folded[match] for match in difflib.get_close_matches(name.casefold(), by_folded)]
    if near:
        return f"Did you mean {' or '.join(map(repr, near))}?"
    choices = list(by_folded.values())
    if len(choices) > _MOST_CHOICES_SHOWN:
        choices[_MOST_CHOICES_SHOWN:] = ["..."]
    return f"Choose from: {', '.join(choices)}."


@contextmanager
def explaining_missing_extras(purpose: str) -> Iterator[None]:
    """Turn the absence of an optional package into its install command; any other ImportError passes."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        extra = _EXTRAS[error.name]
        raise MissingDependencyError(
            f"{purpose} needs the package {error.name!r}, which is not installed. "
            f'Run: pip install "isaaclab-capture[{extra}]" (in a clone: pip install ".[{extra}]")'
        ) from error


def import_optional(module: str, purpose: str) -> ModuleType:
    """Import a module that depends on one of the extras."""
    with explaining_missing_extras(purpose):
        return importlib.import_module(module)


def _changed_at(folder: str) -> int | None:
    try:
        return os.stat(folder or ".").st_mtime_ns
    except OSError:
        return None


@lru_cache(maxsize=1)
def _scan(search_path: tuple[tuple[str, int | None], ...]) -> Any:
    """All entry points, in a collection whose type depends on Python's version. The argument only keys the cache."""
    return entry_points()


def _installed(kind: str) -> EntryPoints:
    """A scan reads a file of every package, so it is repeated only once a folder on the path has changed."""
    search_path = tuple((folder, _changed_at(folder)) for folder in sys.path)
    found: EntryPoints = _scan(search_path).select(group=f"isaaclab_capture.{kind}s")
    return found


def plugin_names(kind: str) -> list[str]:
    """The installed names of a kind (`adapter`, `trainer` or `sink`), without importing any."""
    return sorted(_installed(kind).names)


def load_plugin(kind: str, name: str) -> Any:
    """Import one plugin, and no other of its kind."""
    found = _installed(kind)
    if name not in found.names:
        raise ConfigError(f"No {kind} is named {name!r}. {suggest(name, found.names)}")
    try:
        with explaining_missing_extras(f"The {name} {kind}"):
            return found[name].load()
    except CaptureError:
        raise
    except Exception as error:
        raise CaptureError(
            f"The {name} {kind} ({found[name].value}) failed to load: {type(error).__name__}: {error}. "
            "Reinstall or update the package that provides it."
        ) from error


def load_classes(kind: str, base: Callable[..., Plugin]) -> dict[str, type[Plugin]]:
    """Every installed class of a kind (`simulator`, `check` or `dataset`), by name. A broken one costs a warning."""
    assert isinstance(base, type)  # mypy takes no abstract class for a `type[...]`
    entries = sorted(_installed(kind), key=lambda entry: entry.name)
    if not entries:
        raise CaptureError(f"No {kind} plugin is registered, not even the built-in ones. Reinstall isaaclab-capture.")
    classes: dict[str, Any] = {}
    for entry in entries:
        try:
            loaded = entry.load()
            if not (isinstance(loaded, type) and issubclass(loaded, base)):
                raise TypeError(f"it is no subclass of {base.__name__}")
            classes[entry.name] = loaded
        except Exception as error:
            origin = entry.dist.locate_file("") if entry.dist else None
            report_broken((entry.value, str(origin)), f"The {entry.name} {kind} plugin ({entry.value})", error)
    return classes


def report_broken(identity: object, title: str, error: Exception) -> None:
    """Warn that a plugin is passed over, once in a process for each `identity`."""
    _broken_plugins.warn(
        identity,
        f"{title} is passed over: {type(error).__name__}: {error}. Update or remove the package that provides it.",
    )


def get_adapter(name: str) -> Any:
    """Import the adapter of an RL library.

    Args:
        name: `rsl_rl`, `rl_games`, `sb3`, `skrl`, or that of another installed adapter.

    Returns:
        Its module, which has `wrap(env, log_dir, args)`.

    Raises:
        ConfigError: No adapter has that name.
        MissingDependencyError: Its library is not installed.
    """
    return load_plugin("adapter", name)
