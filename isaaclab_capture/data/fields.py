"""`FieldSpec`: what a field is, with its role, its modality and an image's axes. `describe.py` decides those."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any, TypeVar

from isaaclab_capture.data.arrays import Array, name_index
from isaaclab_capture.data.axes import Axes
from isaaclab_capture.data.terms import Term

Labels = Mapping[Any, Any]
"""What each id of a segmentation stands for, as in Isaac Lab's `idToLabels`."""

SomeArray = TypeVar("SomeArray", bound=Array)

OBSERVATION = "observation"
"""The first part of an observation's name, and the sensor under which its images are filed."""


class Role(Enum):
    """Where a field comes from."""

    __hash__ = object.__hash__  # an `Enum`'s own is Python code, and roles are hashed at every step

    ACTION = "action"
    OBSERVATION = "observation"
    """What the policy was given."""
    REWARD = "reward"
    SENSOR = "sensor"
    """A camera's own output, before the task makes an observation of it."""
    STATE = "state"
    """A dataset's observation or state, which a policy may or may not be given."""
    POSE = "pose"
    """Where the camera `sensor` stands."""
    OTHER = "other"
    APPLIED_ACTION = "applied_action"
    """This and those below are vectors that a live run's `terms` are joined into."""
    SIMULATOR_STATE = "simulator_state"
    """At a step that ends an episode, it is the state from before the reset."""
    REWARD_TERMS = "reward_terms"
    TERMINATION_TERMS = "termination_terms"


CHAIN = (
    Role.ACTION,
    Role.APPLIED_ACTION,
    Role.SIMULATOR_STATE,
    Role.OBSERVATION,
    Role.STATE,
    Role.REWARD_TERMS,
    Role.REWARD,
)
"""The order in which a fault is passed on within a step."""


class Modality(Enum):
    """What a field's values mean. All but the first two are pictures."""

    VECTOR = "vector"
    GRID = "grid"
    """Numbers that can be drawn but are no camera's view, such as a height map or a history of states."""
    COLOUR = "colour"
    DEPTH = "depth"
    GEOMETRY = "geometry"
    """Other measures of where things are, such as points or disparity."""
    IDS = "ids"
    """Segmentation and masks."""
    SURFACE = "surface"
    """Normals, albedo, motion and touch."""


@dataclass(frozen=True, kw_only=True)
class FieldSpec:
    """What one field is: an action, an observation, the reward, or a camera's output. It holds no values."""

    name: str
    """Such as `reward`, `observation/policy` or `wrist/rgb`."""
    role: Role
    modality: Modality
    shape: tuple[int, ...]
    """The shape of one env's value at one step."""
    dtype: str
    axes: Axes | None = None
    """None unless it can be drawn."""
    axes_are_guessed: bool = field(default=False, compare=False)
    """Another reading of the shape is plausible."""
    frames: int = 1
    """How many frames are known to be stacked, oldest first: on a leading axis, or else along the channels."""
    sensor: str = ""
    key: str = ""
    """The part of `name` after the sensor or the role: a data type, or the key in a dict."""
    element_names: tuple[str, ...] = ()
    """The names of a vector's elements, such as joints, if they are known."""
    terms: tuple[Term, ...] = ()
    """The task's named parts that lie end to end in it, if they are known."""

    def __hash__(self) -> int:
        return hash(self.name)  # cheap, since specs are looked up at every step

    @cached_property
    def is_float(self) -> bool:
        return "float" in self.dtype

    @cached_property
    def place_in_chain(self) -> int:
        """Its role's position in `CHAIN`. Other roles come after those."""
        return CHAIN.index(self.role) if self.role in CHAIN else len(CHAIN)

    @cached_property
    def is_image(self) -> bool:
        """Whether it can be drawn."""
        return self.axes is not None

    @cached_property
    def is_picture(self) -> bool:
        """Whether it is an image that shows a camera's view, and is checked as one."""
        return self.modality not in (Modality.VECTOR, Modality.GRID)

    @cached_property
    def shows_the_scene(self) -> bool:
        """Whether it is a picture that must follow the scene. Ids and surfaces may rightly be constant for long."""
        return self.modality in (Modality.COLOUR, Modality.DEPTH, Modality.GEOMETRY)

    @cached_property
    def may_show_sky(self) -> bool:
        """Whether some pixels may rightly be NaN or infinite, as where a ray hits nothing."""
        if not self.is_picture:
            return False
        if self.role is Role.OBSERVATION:  # such a value would reach the policy, so only a name can excuse it
            return self.modality is Modality.DEPTH
        return self.role is Role.SENSOR or self.modality is not Modality.COLOUR or self.frame_channels == 1

    @cached_property
    def frame_channels(self) -> int:
        """The channels of an image's `newest_frame`."""
        if len(self.shape) == 2:
            return 1
        channels = self.shape[-3] if self._channels_first else self.shape[-1]
        return channels if len(self.shape) == 4 else channels // self.frames

    @property
    def channels_per_panel(self) -> int | None:
        """How many channels of `channels_last` are drawn as one picture. None leaves that to the painter."""
        if len(self.shape) == 2:
            return 1
        given = self.axes.channels_per_frame if self.axes else None
        if given or len(self.shape) == 3:
            return given
        return self.frame_channels if self.frame_channels in (3, 4) else 1

    @property
    def _channels_first(self) -> bool:
        return self.axes is not None and self.axes.channels_first

    def _with_channels_last(self, images: Array) -> Array:
        if len(self.shape) == 2:
            return images[..., None]
        return images.swapaxes(-3, -2).swapaxes(-2, -1) if self._channels_first else images

    def channels_last(self, images: SomeArray) -> SomeArray:
        """(..., *shape) images as (...,H,W,C), with stacked frames along C. Only a stack's own axis costs a copy."""
        views = self._with_channels_last(images)
        if len(self.shape) == 4:
            views = views.swapaxes(-4, -3).swapaxes(-3, -2)
            views = views.reshape(*views.shape[:-2], self.frames * self.frame_channels)
        return views  # type: ignore[return-value]

    def newest_frame(self, images: SomeArray) -> SomeArray:
        """Take the last frame of each stack, with the channels last.

        Args:
            images: (...,*shape) values of this field, in NumPy or torch.

        Returns:
            A (...,H,W,C) view of the same memory.
        """
        views = self._with_channels_last(images)
        if len(self.shape) == 4:
            views = views[..., -1, :, :, :]
        elif self.frames > 1:
            views = views[..., -self.frame_channels :]
        return views  # type: ignore[return-value]

    def name_element(self, index: tuple[int, ...]) -> str:
        """An index in words: `[3]`, `[7, 9, 2]`, or `[elbow]` if the elements have names. Empty for a scalar."""
        return name_index(index, self.element_names)

    @cached_property
    def counters(self) -> list[int]:
        """The flattened elements that only count something."""
        return [element for term, span in self.spans() if term.is_counter for element in range(span.start, span.stop)]

    def spans(self) -> Iterator[tuple[Term, slice]]:
        """Each term, and its elements among the flattened ones."""
        start = 0
        for term in self.terms:
            yield term, slice(start, start + term.size)
            start += term.size
