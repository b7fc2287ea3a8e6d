"""The one rule that says what a field is, for capture, the checks, datasets, adapters and trainers."""

import re
from functools import lru_cache

import numpy as np

from isaaclab_capture.data.arrays import Array, Floats, dtype_name, to_host
from isaaclab_capture.data.axes import Axes
from isaaclab_capture.data.fields import OBSERVATION, FieldSpec, Modality, Role

COLOUR_WORDS = frozenset({"rgb", "rgba", "albedo", "color", "colour", "gray", "grey", "image"})
DEPTH_WORDS = frozenset({"depth", "distance"})
ID_WORDS = frozenset({"seg", "segmentation", "label", "id"})
COMMAND_WORDS = frozenset({"command", "cmd"})
GOAL_WORDS = COMMAND_WORDS | {"goal", "target"}
"""Words for what the task sets, and the robot doesn't move."""

SMALLEST_CNN_INPUT = 16
"""Pixels a side. Below that, a network is better off with the values as a vector."""

# The shortest side that is drawn, by (bytes, has a channel axis). Bytes are rarely anything but pixels, whereas floats
# may be a history of states, or a stack of 4×4 poses.
_SMALLEST_DRAWN = {(True, True): 2, (True, False): 4, (False, True): 5, (False, False): 16}
# The shortest side that is taken for a camera's view without a telling name. Smaller ones are boards and tables.
_SMALLEST_FLOAT_PICTURE = 16
_SMALLEST_BYTE_PICTURE = 8
_SMALLEST_RGB_PICTURE = 5  # the tile views of grid worlds
_MOST_PICTURE_CHANNELS = 16  # four stacked RGBA frames; more are feature maps
_SMALLEST_STACKED_SIDE = 32  # the channels of a smaller image are likelier the planes of a board
_ALIKE_FRAMES = 0.5  # a correlation that frames a few steps apart have, and depth beside colour has not

_MODALITY_WORDS = (
    (Modality.IDS, ID_WORDS | {"mask"}),
    (Modality.SURFACE, frozenset({"motion", "normal", "albedo", "tactile"})),
    (Modality.DEPTH, DEPTH_WORDS | {"depthmap"}),
    (Modality.GEOMETRY, frozenset({"disparity", "range", "position", "xyz", "point", "pointcloud"})),
    (Modality.COLOUR, COLOUR_WORDS),
)
_CAMERA_WORDS = COLOUR_WORDS | DEPTH_WORDS | {"depthmap", "segmentation", "img", "camera", "cam", "pixel"}
_MAP_WORDS = frozenset({"height", "heightmap", "elevation", "occupancy", "scan"})  # level ground is no blank view
# These have two or four channels that make one picture.
_SINGLE_FRAME_NAMES = ("rgba", "albedo", "segmentation", "motion")


@lru_cache(maxsize=1024)
def has_word(name: str, words: frozenset[str]) -> bool:
    """Whether `name`, in snake or camel case, has one of `words` or its plural. "locomotion" has no "motion"."""
    found = (word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name))
    return any(word in words or word.removesuffix("s") in words for word in found)


def describe(
    name: str, role: Role, batch: Array, *, axes: Axes | None = None, smallest_side: int | None = None
) -> FieldSpec:
    """The spec of a field of which `batch` is an (N,...) example with N of 1 or more.

    `axes` are those that the user gave for images. With `smallest_side`, an array is an image only if its height and
    width reach that, such as `SMALLEST_CNN_INPUT`.
    """
    shape, dtype = tuple(batch.shape[1:]), dtype_name(batch.dtype)
    key = name.partition("/")[2]
    is_image = role not in (Role.ACTION, Role.REWARD, Role.POSE) and _is_drawable(shape, dtype, smallest_side)
    if not is_image:
        return describe_vector(name, role, shape, batch.dtype)
    is_named = axes is not None or has_word(name, _CAMERA_WORDS)
    is_guessed = False
    if axes is None:
        axes, is_guessed = _guess_axes(name, batch)
    is_picture = is_named or (_has_a_pictures_shape(shape, dtype, axes) and not has_word(name, _MAP_WORDS))
    return FieldSpec(
        name=name,
        role=role,
        modality=_picture_modality(key or name) if is_picture else Modality.GRID,
        shape=shape,
        dtype=dtype,
        axes=axes,
        axes_are_guessed=is_guessed,
        frames=_count_frames(batch, axes, is_guessed=is_guessed) if is_picture or len(shape) == 4 else 1,
        sensor=_sensor_of(role, key),
        key=key,
    )


@lru_cache(maxsize=1024)
def describe_sensor(sensor: str, data_type: str, shape: tuple[int, ...], dtype: object) -> FieldSpec:
    """The spec of a camera's output, whose `shape` for one env is (H,W) or (H,W,C)."""
    return FieldSpec(
        name=f"{sensor}/{data_type}",
        role=Role.SENSOR,
        modality=_picture_modality(data_type),
        shape=tuple(shape),
        dtype=dtype_name(dtype),
        axes=Axes(),
        sensor=sensor,
        key=data_type,
    )


@lru_cache(maxsize=1024)
def describe_vector(name: str, role: Role, shape: tuple[int, ...], dtype: object) -> FieldSpec:
    """The spec of a field that is known to be numbers, as an action is."""
    key = name.partition("/")[2]
    return FieldSpec(
        name=name,
        role=role,
        modality=Modality.VECTOR,
        shape=tuple(shape),
        dtype=dtype_name(dtype),
        sensor=_sensor_of(role, key),
        key=key,
    )


def _sensor_of(role: Role, key: str) -> str:
    return {Role.OBSERVATION: OBSERVATION, Role.POSE: key}.get(role, "")


def _is_drawable(shape: tuple[int, ...], dtype: str, smallest_side: int | None) -> bool:
    if not 2 <= len(shape) <= 4 or 0 in shape:
        return False
    if smallest_side is None:
        smallest_side = _SMALLEST_DRAWN[dtype == "uint8", len(shape) > 2]
    return shorter_side(shape) >= smallest_side


def shorter_side(shape: tuple[int, ...]) -> int:
    """The smaller of an image's height and width, wherever its channels are."""
    return sorted(shape[-3:])[-2]


def _has_a_pictures_shape(shape: tuple[int, ...], dtype: str, axes: Axes) -> bool:
    side = shorter_side(shape)
    if len(shape) == 2:  # without channels, only bytes are likelier pixels than numbers
        return dtype == "uint8" and side >= _SMALLEST_BYTE_PICTURE
    channels = shape[-3] if axes.channels_first else shape[-1]
    if channels > _MOST_PICTURE_CHANNELS:
        return False
    if dtype != "uint8":
        return side >= _SMALLEST_FLOAT_PICTURE
    return side >= (_SMALLEST_RGB_PICTURE if channels == 3 else _SMALLEST_BYTE_PICTURE)


def _picture_modality(key: str) -> Modality:
    """The last part of a path that has a telling word decides, so `depth_camera/rgb` is colour."""
    for part in reversed(key.split("/")):
        for modality, words in _MODALITY_WORDS:
            if has_word(part, words):
                return modality
    return Modality.COLOUR


def _guess_axes(name: str, batch: Array) -> tuple[Axes, bool]:
    """The likeliest axes of (N,...) images, and whether others are plausible."""
    if batch.ndim == 3:
        return Axes(), False
    first, middle, last = batch.shape[-3:]
    # The channels are the shorter end, unless only one end has a grey or a colour image's count.
    first_fits, last_fits = first in (1, 3), last in (1, 3)
    channels_first = first_fits if first_fits != last_fits else first < last
    channels, side = (first, last) if channels_first else (last, first)
    if channels in (1, 3) or any(word in name for word in _SINGLE_FRAME_NAMES):
        side_could_be_channels = min(side, middle) <= max(channels, 4)
        return Axes(channels_first), side_could_be_channels
    if channels == 4:
        is_rgba = batch.ndim == 5 or _is_opaque(batch[0][..., 3, :, :] if channels_first else batch[0][..., 3])
        return Axes(channels_first, 4 if is_rgba else 1), True
    return Axes(channels_first, 1 if channels % 3 else 3), True


def _count_frames(batch: Array, axes: Axes, *, is_guessed: bool) -> int:
    """How many frames (N,...) images stack. Channels that are only guessed to be frames must look alike."""
    if batch.ndim != 4:
        return batch.shape[1] if batch.ndim == 5 else 1
    channels = batch.shape[1 if axes.channels_first else 3]
    if not axes.channels_per_frame or channels % axes.channels_per_frame or channels == axes.channels_per_frame:
        return 1
    count = channels // axes.channels_per_frame
    if not is_guessed:
        return count
    if shorter_side(tuple(batch.shape[1:])) < _SMALLEST_STACKED_SIDE:
        return 1
    image = to_host(batch[0]) if axes.channels_first else np.moveaxis(to_host(batch[0]), -1, 0)
    *older, newest = np.nan_to_num(image.astype(np.float64), posinf=0, neginf=0).reshape(count, -1)
    return count if all(_could_precede(frame, newest) for frame in older) else 1


def _could_precede(older: Floats, newest: Floats) -> bool:
    """After a reset, a stack is padded with zeros or with copies."""
    if not older.any() or np.array_equal(older, newest):
        return True
    with np.errstate(all="ignore"):
        return bool(np.corrcoef(older, newest)[0, 1] > _ALIKE_FRAMES)


def _is_opaque(alpha: Array) -> bool:
    values = to_host(alpha)
    return bool(np.all(values == (1 if values.max() <= 1 else 255)))
