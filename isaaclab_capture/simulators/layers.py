"""Looking through a stack of wrappers, whichever libraries made them."""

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
        if inner is None and isinstance(own.get("envs"), list) and len(own["envs"]) == 1:
            inner = own["envs"][0]
        env = getattr(env, "unwrapped", None) if inner is None else inner


def derives_from(value: object, package: str, class_name: str) -> bool:
    """`isinstance`, for a class of a package that needn't be installed."""
    bases = type(value).__mro__
    return any(base.__name__ == class_name and base.__module__.partition(".")[0] == package for base in bases)
