"""Seeing into a simulator's step, for no longer than it lasts."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

_INHERITED = object()


@contextmanager
def replaced(owner: object, name: str, replacement: object) -> Iterator[None]:
    """Give `owner` another attribute for a while. Nothing of it is left for a copy or a saved config to pick up."""
    attributes = vars(owner)
    original = attributes.get(name, _INHERITED)
    try:
        attributes[name] = replacement
        yield
    finally:
        if original is _INHERITED:
            attributes.pop(name, None)
        else:
            attributes[name] = original


def preceded(owner: object, method: str, hook: Callable[[], None]) -> AbstractContextManager[None]:
    """For a while, call `hook` ahead of each call of a method of `owner`."""
    original = getattr(owner, method)

    def with_hook(*args: Any, **kwargs: Any) -> Any:
        hook()
        return original(*args, **kwargs)

    return replaced(owner, method, with_hook)
