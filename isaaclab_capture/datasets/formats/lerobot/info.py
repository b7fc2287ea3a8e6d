"""`meta/info.json`: the features of a LeRobot dataset, and where its files lie."""

import math
import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.data.describe import DEPTH_WORDS, has_word
from isaaclab_capture.datasets.damage import read_json, typed
from isaaclab_capture.datasets.format import DatasetError, NotReadError
from isaaclab_capture.datasets.tracks import FieldPath

INFO_FILE = "meta/info.json"
TOLERANCE = 1e-4
"""Seconds. LeRobot raises an error for a frame that is so far from its timestamp."""
_ROLES = {
    "next.reward": "reward",
    "next.done": "done",
    "next.terminated": "terminated",
    "next.truncated": "truncated",
}
_PICTURE_TYPES = ("image", "video")
_PLACEHOLDER = re.compile(r"\{(\w+)(?::(0?[0-9]?d))?\}")  # str.format would also follow attributes


def _flat_name(name: str) -> str:
    """The field's name for a feature that is no observation, such as `reward` for `next.reward`."""
    return name.replace(".", "_", 1) if name.startswith("action.") else _ROLES.get(name, name)


def _key_of(name: str, features: Collection[str], *, is_depth: bool, is_picture: bool) -> FieldPath:
    """The path of a feature in a sample. No two `features` get the same, and none gets that of a group."""
    if is_depth and not has_word(name, DEPTH_WORDS):
        return "state", name, "depth"  # the checks know depth by its name
    if name.startswith("observation") or name == "state" or is_picture:
        return "state", name
    if name == "next_state":
        return "next_state", "state"
    is_taken = any(other != name and _flat_name(other) == name for other in features)
    return (f"stored_{name}" if is_taken else _flat_name(name),)


def _names_of(names: object) -> tuple[str, ...]:
    """The names of a feature's elements, which are stored as a list, a list in a list, or lists in a dict."""
    if isinstance(names, dict):
        is_by_position = all(isinstance(value, int) for value in names.values())
        return tuple(sorted(names, key=names.__getitem__)) if is_by_position else _names_of(list(names.values()))
    if isinstance(names, list):
        return tuple(name for part in names for name in _names_of(part))
    return () if names is None else (str(names),)


@dataclass(frozen=True)
class Feature:
    """One column or camera that `meta/info.json` declares."""

    name: str
    key: FieldPath
    dtype: str
    shape: tuple[int, ...]
    names: tuple[str, ...]
    is_depth: bool
    details: JsonObject = field(compare=False)
    """What the writer says of a camera."""

    @property
    def is_picture(self) -> bool:
        return self.dtype in _PICTURE_TYPES

    @classmethod
    def of(cls, name: str, features: JsonObject) -> "Feature":
        where = f"{INFO_FILE}, in the feature {name},"
        stored = typed(features, name, dict, INFO_FILE)
        details = {**stored, **typed(stored, "video_info", dict, where, {}), **typed(stored, "info", dict, where, {})}
        is_depth = bool(details.get("video.is_depth_map") or details.get("is_depth_map"))
        dtype = typed(stored, "dtype", str, where)
        shape = tuple(typed({"shape": size}, "shape", int, where) for size in typed(stored, "shape", list, where))
        key = _key_of(name, features, is_depth=is_depth, is_picture=dtype in _PICTURE_TYPES)
        return cls(name, key, dtype, shape, _names_of(stored.get("names")), is_depth, details)


@dataclass(frozen=True)
class Info:
    version: str
    fps: float
    features: dict[str, Feature]
    total_episodes: int
    total_frames: int
    chunks_size: int
    data_path: str
    video_path: str

    @classmethod
    def read(cls, root: Path) -> "Info":
        stored = read_json(root, INFO_FILE)
        version = typed(stored, "codebase_version", str, INFO_FILE).removeprefix("v")
        if not version.startswith(("2.", "3.")):
            raise DatasetError(f"its LeRobot version is {version}, and 2 and 3 are read. Convert it with LeRobot.")
        if (storage := stored.get("storage_format")) == "lance":
            raise NotReadError(
                f"{INFO_FILE} has the storage_format {storage!r}, and only parquet tables are read. Check the dataset "
                "that it was converted from."
            )
        features = typed(stored, "features", dict, INFO_FILE)
        info = cls(
            version=version,
            fps=typed(stored, "fps", float, INFO_FILE),
            features={name: Feature.of(name, features) for name in features},
            total_episodes=typed(stored, "total_episodes", int, INFO_FILE),
            total_frames=typed(stored, "total_frames", int, INFO_FILE),
            chunks_size=max(1, typed(stored, "chunks_size", int, INFO_FILE, 1000)),
            data_path=typed(stored, "data_path", str, INFO_FILE),
            video_path=typed(stored, "video_path", str, INFO_FILE, ""),
        )
        if not 0 < info.fps < math.inf:
            raise DatasetError(f"{INFO_FILE} has an fps of {info.fps}. Correct it to the rate of the recording.")
        return info

    @property
    def shares_files(self) -> bool:
        """Whether several episodes lie in one file, as from version 3 on."""
        return self.version.startswith("3.")

    @property
    def videos(self) -> list[Feature]:
        return [feature for feature in self.features.values() if feature.dtype == "video"]


def fill_path(template: str, **values: int | str) -> str:
    """A path within the dataset. Only its text is judged, since a Hub cache links each file to a folder outside."""

    def fill(match: re.Match[str]) -> str:
        if match[1] not in values:
            raise DatasetError(f"{INFO_FILE} has the path {template!r}, whose {match[0]} is unknown. Correct it.")
        return format(values[match[1]], match[2] or "")

    path = posixpath.normpath(_PLACEHOLDER.sub(fill, template).replace("\\", "/"))
    if posixpath.isabs(path) or path.split("/")[0] == ".." or ":" in path.split("/")[0]:
        raise DatasetError(f"{INFO_FILE} makes the path {path!r}, which lies outside the dataset. Correct it.")
    return path
