"""What capture asks of a simulator."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from isaaclab_capture.data.arrays import Array, HostArray, Mask
from isaaclab_capture.data.fields import Labels
from isaaclab_capture.data.terms import Names, Terms
from isaaclab_capture.scene.model import Scene

Autoreset = Literal["same_step", "next_step", "disabled"]

Render = Callable[[], object]
"""Gives a frame for each env (a sequence, which may render lazily), one frame for all, or None."""


@dataclass(slots=True)
class SensorReading:
    """One camera's images. They may be the simulator's own buffers: capture copies them at once, and never writes."""

    outputs: Mapping[str, object]
    """By data type, such as `rgb`: an (N,H,W,C) or (N,H,W) tensor or array, or None if it has no image yet."""
    labels: Mapping[str, Labels] = field(default_factory=dict)
    """By data type, what each id of a segmentation stands for."""


class UnreadableSensor(Exception):
    """A camera can't be read just now without changing training. The message says why, and what to do about it."""


class Simulator(ABC):
    """What capture needs to know of one simulator's env. No method may change what the env goes on to compute.

    Only `recognises`, `num_envs` and `autoreset` must be written. docs/writing-a-simulator.md has an example.

    Args:
        env: The layer of wrappers that `recognises` accepted.
        outermost: The same env, inside whatever wrappers it came in.
    """

    priority: ClassVar[int] = 0
    """Of those that recognise an env, the highest gets it. The built-in ones are below 0."""
    _found_state: ClassVar[tuple[str, ...]] = ()
    """Prefixes of the paths in `state` that were chosen only because their arrays have N rows. Which those are can
    depend on N, so `restore` may be given only some of them."""

    def __init__(self, env: Any, outermost: Any) -> None:
        self.env = env
        self.outermost = outermost

    @classmethod
    @abstractmethod
    def recognises(cls, env: Any) -> bool:
        """Whether `env` is one of this simulator's. It is asked of every layer of any env, so import nothing here."""

    @property
    @abstractmethod
    def num_envs(self) -> int | None:
        """The size of the batch, or None for a single env whose arrays have no batch axis."""

    @property
    @abstractmethod
    def autoreset(self) -> Autoreset:
        """When an env that is done starts again: in the `same_step`, at the `next_step`, or never (`disabled`)."""

    @property
    def has_gymnasium_calls(self) -> bool:
        """Whether `reset()` and `step()` of `env` return what Gymnasium's do, so that it can be wrapped directly."""
        return True

    def reset_mask(self, arguments: Mapping[str, Any]) -> object:
        """Say which envs a call of `reset()` will touch. It is asked before the call.

        Args:
            arguments: The call's arguments, all by name.

        Returns:
            An (N,) bool tensor or array, or None for all envs.
        """
        return None

    def _reset_arguments(self, mask: Mask) -> dict[str, Any]:
        """The keywords with which `reset()` touches only the envs in the (N,) `mask`."""
        return {"options": {"reset_mask": mask}}

    def terms(self) -> Terms:
        """Give the named parts of the latest step. It is asked after each step, so it must not wait for a GPU.

        It is also asked before the first step, when only the names are used.

        Returns:
            (N,...) tensors or arrays by kind and name. They may be the simulator's own buffers, and are never written
                to.
        """
        return Terms()

    def names(self) -> Names:
        """Give the names of the elements of observations, actions and the state. It is asked when capture starts."""
        return Names()

    def state(self) -> Mapping[str, Array]:
        """Give what it takes to put each env back. It is asked after every call, so it must not wait for a GPU.

        Returns:
            (N,...) tensors or arrays under paths such as `robot/joint_pos`. They may be the simulator's own buffers,
                and are never written to.
        """
        return {}

    def restore(self, state: Mapping[str, HostArray]) -> None:
        """Put all envs into a recorded state. Only `replay` calls it.

        Args:
            state: (N,...) NumPy arrays, under the paths that `state` gives. They are made for this call.
        """
        raise NotImplementedError

    def scene(self) -> Scene | None:
        """The env's shapes, with which its recordings show the robot. Asked once, after the first reset."""
        return None

    def poses(self) -> Mapping[str, Array]:
        """Give what the scene's `locate` needs besides the state. It is asked whenever `state` is.

        Returns:
            (N,...) tensors or arrays by name, which may be the simulator's own buffers. The default `locate` takes
                (N,b,7) positions and w, x, y, z quaternions, in the order of the scene's bodies.
        """
        return {}

    def stepping(self, before_reset: Callable[[], None]) -> AbstractContextManager[object]:
        """Give a context manager that is entered around each `step()`.

        Args:
            before_reset: To be called just before the env resets within its step, so that the state from the episode's
                end is recorded.
        """
        return nullcontext()

    def renderer(self) -> Render | None:
        """The function that gives the `render` source its frames, or None if the env has none."""
        return None

    def sensor_names(self) -> list[str]:
        """The names of the sensors that can be read now. Not all need be cameras."""
        return []

    def read_sensor(self, name: str, wanted: Callable[[str], bool]) -> SensorReading | None:
        """Give a sensor's current images.

        Args:
            name: One of `sensor_names`.
            wanted: Says whether a data type is needed. One that is not is never read, so it needn't be up to date.

        Returns:
            The images, which may be the simulator's own buffers; or None if it is no camera and needn't be asked again.

        Raises:
            UnreadableSensor: Reading it now would change training.
        """
        return None

    def _read_views(self, name: str, wanted: Callable[[str], bool], env_ids: Sequence[int]) -> SensorReading | None:
        """`read_sensor`, for a caller that looks only at `env_ids`. An output may be `Views` of those."""
        return self.read_sensor(name, wanted)

    def needs_rendering(self, name: str) -> bool:
        """Whether reading the sensor now would cost a render. The checks then read it only now and then."""
        return False

    def camera_pose(self, name: str) -> Array | None:
        """(N,P) numbers that are equal for two cameras that stand alike, or None if that is not known."""
        return None

    def why_first_frames_are_stale(self) -> str | None:
        """If a setting makes each episode's first frame show the episode before: sentences that name it."""
        return None

    def why_no_images(self) -> str:
        """What to tell a user who asked for this env's cameras, and got no image."""
        return f"no chosen sensor has images (sensors: {', '.join(self.sensor_names()) or 'none'})"
