"""Looking through a stack of wrappers, whichever libraries made them, and passing attributes through it."""

from collections.abc import Iterator
from typing import Any

_INNER = ("env", "venv", "_env")


def layers(env: Any) -> Iterator[Any]:
    """`env` and everything that it wraps, outermost first."""
    seen: set[int] = set()
    while env is not None and id(env) not in seen:
        seen.add(id(env))
        yield env
        # Only an object's own attributes count: many wrappers forward unknown ones, and so skip layers.
        own = getattr(env, "__dict__", {})
        inner = next((own[name] for name in _INNER if own.get(name) is not None), None)
        if inner is None and len(members(env)) == 1:
            inner = members(env)[0]
        env = getattr(env, "unwrapped", None) if inner is None else inner


def innermost(env: object) -> Any:
    return list(layers(env))[-1]


def members(layer: object) -> list[Any]:
    """The envs that a layer batches in its own list `envs`, as Gymnasium's and SB3's local vector envs do."""
    envs = getattr(layer, "__dict__", {}).get("envs")
    return envs if isinstance(envs, list) else []


def derives_from(value: object, package: str, class_name: str) -> bool:
    """`isinstance`, for a class of a package that needn't be installed."""
    bases = type(value).__mro__
    return any(base.__name__ == class_name and base.__module__.partition(".")[0] == package for base in bases)


def owner(env: object, name: str) -> Any:
    """The outermost layer that has this attribute, or else the innermost. Gymnasium's wrappers forward none."""
    for layer in layers(env):
        if hasattr(layer, name) and not only_shows(layer, name):
            break
    return layer


def only_shows(layer: object, name: str) -> bool:
    """Whether `layer` would pass a read of this attribute on to the env inside."""
    return isinstance(layer, Showing) and name not in vars(layer) and not hasattr(type(layer), name)


def find(env: object, name: str, default: Any = None) -> Any:
    """An attribute of any layer."""
    return getattr(owner(env, name), name, default)


class Showing:
    """Passes reads of the attributes that it lacks on to `env`, so that wrapping hides none."""

    env: Any

    def _owner(self, name: str) -> Any:
        return self.env

    def __getattr__(self, name: str) -> Any:
        if name == "env" or name.startswith("__"):  # `copy` probes an instance that has no `env` yet
            raise AttributeError(name)
        return getattr(self._owner(name), name)


class Forwarding(Showing):
    """Passes reads and writes of attributes on to `env`, so that `episode_length_buf = ...` reaches the simulator.

    A wrapper keeps for itself its methods, the names that start with `_`, and those given to `_keep`.
    """

    def _keep(self, **attributes: object) -> None:
        vars(self).update(attributes)

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("_") or name in vars(self) or callable(getattr(type(self), name, None)):
            object.__setattr__(self, name, value)
        else:
            setattr(self._owner(name), name, value)
