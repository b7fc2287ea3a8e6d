"""Reading and writing attributes through a stack of wrappers."""

from typing import Any

from isaaclab_capture.simulators.layers import layers


def owner(env: object, name: str) -> Any:
    """The outermost layer that has this attribute, or else the innermost. Gymnasium's wrappers forward none."""
    for layer in layers(env):
        if hasattr(layer, name):
            break
    return layer


def find(env: object, name: str, default: Any = None) -> Any:
    """An attribute of any layer."""
    return getattr(owner(env, name), name, default)


class Forwarding:
    """Passes reads and writes of attributes on to `env`, so that `episode_length_buf = ...` reaches the simulator.

    A wrapper keeps for itself its methods, the names that start with `_`, and those given to `_keep`.
    """

    env: Any

    def _keep(self, **attributes: object) -> None:
        vars(self).update(attributes)

    def _owner(self, name: str) -> Any:
        return self.env

    def __getattr__(self, name: str) -> Any:
        if name == "env" or name.startswith("__"):  # `copy` probes an instance that has no `env` yet
            raise AttributeError(name)
        return getattr(self._owner(name), name)

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("_") or name in vars(self) or callable(getattr(type(self), name, None)):
            object.__setattr__(self, name, value)
        else:
            setattr(self._owner(name), name, value)
