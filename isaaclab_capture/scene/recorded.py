"""A scene and its poses in a run's files: writing them beside a recording, and reading them back."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np

from isaaclab_capture.base.files import write_bytes
from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.base.sizes import BLOCK, room_for_file
from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.scene.file import SUFFIX, BrokenScene, check_scene, encode_scene, read_scene, scene_path
from isaaclab_capture.scene.geometry import Geometry
from isaaclab_capture.scene.model import SHAPE_NUMBERS, Motion, Scene
from isaaclab_capture.scene.playback import Playback, episode_starts, playback
from isaaclab_capture.storage import steps_schema as schema
from isaaclab_capture.storage.steps_reader import StoredSteps

_MOST_POSES = 20_000_000  # of all rows, envs and bodies of one recording


def _shapes_of_motion(scene: Scene, rows: int, envs: int) -> dict[str, tuple[int, ...]]:
    """The shape of each dataset of poses, by its path and in the order of `Motion`."""
    bodies = rows, envs, len(scene.bodies)
    shapes = {schema.BODY_POSITION: (*bodies, 3), schema.BODY_QUATERNION: (*bodies, 4)}
    return shapes | ({schema.VARIED_SHAPES: (rows, envs, len(scene.varied), SHAPE_NUMBERS)} if scene.varied else {})


class RunScene:
    """The scene of a live run. Only making it is for the training thread; the rest is for the writers.

    Whatever goes wrong with it costs one warning, and recordings go on without the robot.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.disk_usage = 0
        """What its file and folder take, once this run has written them."""
        self._warnings = Once()

    @contextmanager
    def tolerating(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            reraise_if_from_handler(error)
            self._warnings.warn(None, cannot_show(error))

    @cached_property
    def _encoded(self) -> tuple[bytes, Geometry] | None:
        with self.tolerating():
            check_scene(self.scene)
            content = encode_scene(self.scene)
            return content, Geometry(read_scene(content))
        return None

    @property
    def geometry(self) -> Geometry:
        """The triangles of the scene as it is stored. Like `name`, it needs `locate` to have given a motion."""
        assert self._encoded is not None
        return self._encoded[1]

    @cached_property
    def name(self) -> str:
        """The name of the scene's file. A resumed run with other shapes gets another, and older clips keep theirs."""
        assert self._encoded is not None
        return hashlib.sha256(self._encoded[0]).hexdigest()[:16] + SUFFIX

    def motion_bytes(self, rows: int, envs: int) -> int:
        return 4 * sum(map(math.prod, _shapes_of_motion(self.scene, rows, envs).values()))

    def locate(self, recorded: Mapping[str, HostArray], env_ids: Sequence[int]) -> Motion | None:
        """float32 poses from (T,V,...) arrays, or None if the scene is of no use."""
        with self.tolerating(), np.errstate(all="ignore"):
            if self._encoded is not None:
                motion = self.scene.locate(recorded, env_ids)
                shapes = _shapes_of_motion(self.scene, len(next(iter(recorded.values()))), len(env_ids))
                arrays = [np.array(values, np.float32) for values in motion[: len(shapes)]]
                _check_shapes({path: values.shape for path, values in zip(shapes, arrays, strict=True)}, shapes)
                return Motion(*arrays)
        return None

    def save_for(self, recording: Path, free_space: float) -> None:
        """Write the file, unless it is there or takes more than `free_space`."""
        assert self._encoded is not None
        path, room = scene_path(recording, self.name), room_for_file(len(self._encoded[0])) + BLOCK
        if not path.exists() and room <= free_space:
            path.parent.mkdir(exist_ok=True)
            write_bytes(path, self._encoded[0], replace=True)  # another writer may be as quick
            self.disk_usage = room


def cannot_show(error: Exception) -> str:
    cause = str(error) if isinstance(error, BrokenScene) else f"{type(error).__name__}: {error}"
    return f"The robot can't be shown in 3D, since its scene can't be read: {cause}. Recordings keep all their numbers."


def _check_shapes(found: Mapping[str, tuple[int, ...]], expected: Mapping[str, tuple[int, ...]]) -> None:
    for path, shape in expected.items():
        if found.get(path) != shape:
            raise BrokenScene(f"{path} has the shape {found.get(path)}, and the scene calls for {shape}")


def stored_scene_path(stored: StoredSteps, recording: Path) -> Path | None:
    """The scene file of the steps file at `recording`, or None if that has no poses."""
    name = stored.attributes.get(schema.SCENE)
    return None if name is None else scene_path(recording, str(name))


def stored_playback(stored: StoredSteps, geometry: Geometry, view: int, row: int) -> Playback | None:
    """`playback` of the env at `view` in a steps file."""
    shapes = _shapes_of_motion(geometry.scene, *stored.steps.shape)
    datasets = stored.under(schema.BODIES, schema.PRESENT)
    _check_shapes({path: dataset.shape for path, dataset in datasets.items()}, shapes)
    if (count := max(math.prod(shape[:3]) for shape in shapes.values())) > _MOST_POSES:
        raise BrokenScene(f"the recording has {count:,} poses, and the limit is {_MOST_POSES:,}")
    motion = Motion(*(datasets[path][:, view : view + 1] for path in shapes))
    present = stored.has_result
    if (marks := datasets.get(f"{schema.PRESENT}/{schema.BODY_POSITION}")) is not None:
        present = present & marks[: len(present)].astype(bool)
    starts = episode_starts(stored.is_step, stored.steps[:, view], (stored.terminated | stored.truncated)[:, view])
    return playback(geometry, motion, 0, present, starts, row)
