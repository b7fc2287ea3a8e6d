"""Seeing into a simulator's step, for no longer than it lasts."""

from collections.abc import Callable
from typing import Any

_INHERITED = object()


class replaced:
    """Give `owner` another attribute for a while. Nothing of it is left for a copy or a saved config to pick up.

    It is a class, since a generator's context costs several times as much at every step.
    """

    def __init__(self, owner: object, name: str, replacement: object) -> None:
        self._attributes = vars(owner)
        self._name = name
        self._replacement = replacement

    def __enter__(self) -> None:
        self._original = self._attributes.get(self._name, _INHERITED)
        self._attributes[self._name] = self._replacement

    def __exit__(self, *exception: object) -> None:
        if self._original is _INHERITED:
            self._attributes.pop(self._name, None)
        else:
            self._attributes[self._name] = self._original


def preceded(owner: object, method: str, hook: Callable[[], None]) -> replaced:
    """For a while, call `hook` ahead of each call of a method of `owner`."""
    original = getattr(owner, method)

    def with_hook(*args: Any, **kwargs: Any) -> Any:
        hook()
        return original(*args, **kwargs)

    return replaced(owner, method, with_hook)


def followed(owner: object, method: str, hook: Callable[..., None]) -> replaced:
    """For a while, call `hook` after each call of a method of `owner`, with its result and then its arguments."""
    original = getattr(owner, method)

    def with_hook(*args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        hook(result, *args, **kwargs)
        return result

    return replaced(owner, method, with_hook)
