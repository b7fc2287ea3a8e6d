"""Undoing a sensor's update."""

import copy
import random
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch

from isaaclab_capture.data.trees import is_warp_array

# A ray caster's pattern and scratch space: many times the size of its images, and never carried between updates.
_LEFT_ALONE = ("cfg", "ray_starts", "ray_directions", "_ray_")

# Their objects are the simulator's, such as a renderer. Users name their own packages `isaaclab_*` too.
_ISAAC_LAB_PARTS = (
    "assets contrib experimental mimic newton ov physx ppisp rl tasks tasks_experimental teleop visualizers"
)
_NOT_THE_USERS = {"builtins", "abc", "typing", "isaaclab", *(f"isaaclab_{part}" for part in _ISAAC_LAB_PARTS.split())}


def is_lazy(sensor: object) -> bool:
    """Whether `sensor` is one of Isaac Lab's, whose `.data` brings it up to date."""
    return hasattr(type(sensor), "_update_outdated_buffers")


def _package_of(kind: type) -> str:
    return kind.__module__.partition(".")[0]


def _refill(container: Any, contents: Any) -> None:
    if isinstance(container, dict):  # Never emptied: a Ctrl-C here would leave a sensor that can't be closed.
        for key in container.keys() - contents.keys():
            del container[key]
        container.update(contents)
    else:
        container.clear()
        container.extend(contents)


class _Backup:
    """Copies of everything that a sensor owns, but not of the renderer, the stage or the env that it points to."""

    def __init__(self, sensor: Any) -> None:
        self.undo: list[Callable[[], object]] = []
        self._seen: set[int] = set()
        self._saved_bytes: dict[int, int] = {}
        self._tensors: list[torch.Tensor] = []
        self._users_packages = set(map(_package_of, type(sensor).__mro__)) - _NOT_THE_USERS
        self._save_object(sensor)
        # The largest first, so that `rgb` is saved only through `rgba`.
        for tensor in sorted(self._tensors, key=lambda tensor: -tensor.nbytes):
            if self._is_new(tensor.data_ptr(), tensor.nbytes, tensor.is_contiguous()):
                self.undo.append(partial(tensor.copy_, tensor.detach().clone()))

    def _save_object(self, owner: Any) -> None:
        self._seen.add(id(owner))
        attributes = vars(owner)
        self.undo.append(partial(_refill, attributes, dict(attributes)))
        for name, value in attributes.items():
            if name == "_data" and hasattr(value, "__dict__") and not isinstance(value, torch.Tensor):
                self._save_object(value)
            elif not name.startswith(_LEFT_ALONE):
                self._save(value)

    def _save(self, value: Any) -> None:
        if id(value) in self._seen:
            return
        self._seen.add(id(value))
        if isinstance(value, torch.Tensor):
            # An expanded view can't be written to, and what it shows is saved through its base.
            if 0 not in value.stride():
                self._tensors.append(value)
        elif is_warp_array(value):
            warp = sys.modules["warp"]
            nbytes = value.size * warp.types.type_size_in_bytes(value.dtype)
            if self._is_new(value.ptr, nbytes, value.is_contiguous):
                self.undo.append(partial(warp.copy, value, warp.clone(value)))
        elif hasattr(type(value), "warp"):
            # Not through the proxy's `.torch`: it would cache a tensor made in whatever grad mode we are in.
            self._save(value.warp)
        elif isinstance(value, np.ndarray):
            if value.flags.writeable:
                self.undo.append(partial(np.copyto, value, value.copy()))
        elif isinstance(value, (dict, list, deque, tuple)):
            if not isinstance(value, tuple):
                self.undo.append(partial(_refill, value, copy.copy(value)))
            for item in value.values() if isinstance(value, dict) else value:
                self._save(item)
        elif isinstance(value, (torch.Generator, np.random.RandomState)):
            self.undo.append(partial(value.set_state, value.get_state()))  # type: ignore[arg-type]
        elif isinstance(value, np.random.Generator):
            self.undo.append(partial(setattr, value.bit_generator, "state", value.bit_generator.state))
        elif is_lazy(value) or self._is_helper(value):
            self._save_object(value)

    def _is_new(self, address: int, nbytes: int, contiguous: bool) -> bool:
        """False for an empty array, and for a view of one that is saved already, as `rgb` is of `rgba`."""
        if nbytes <= self._saved_bytes.get(address, 0):
            return False
        if contiguous:
            self._saved_bytes[address] = nbytes
        return True

    def _is_helper(self, value: Any) -> bool:
        """Whether `value` is a delay buffer, a noise model or the like, of Isaac Lab's or of the sensor's author."""
        module = type(value).__module__
        users_own = _package_of(type(value)) in self._users_packages
        is_part = module.startswith("isaaclab.utils.") or (users_own and not hasattr(type(value), "unwrapped"))
        return is_part and type(getattr(value, "__dict__", None)) is dict


@contextmanager
def restored(sensor: object) -> Iterator[None]:
    """On leaving, put back all that `sensor` holds, and the global random generators."""
    device = torch.device(getattr(sensor, "device", "cpu"))
    undo = _Backup(sensor).undo
    undo += [partial(random.setstate, random.getstate()), partial(np.random.set_state, np.random.get_state())]
    try:
        with torch.random.fork_rng([device] if device.type == "cuda" else []):
            yield
    finally:
        # Tensors made in inference mode can be written only there; any other can be too.
        with torch.inference_mode():
            for step in undo:
                step()
