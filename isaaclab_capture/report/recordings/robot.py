"""The robot of a recording, for the player's 3D view and for the gallery."""

import base64
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.report.files import CaptureFiles, reason_of
from isaaclab_capture.report.output import digest, file_identity, file_version
from isaaclab_capture.scene.file import SUFFIX, read_scene, scenes_folder
from isaaclab_capture.scene.geometry import GROUND_COLOUR, ColouredMesh, Geometry
from isaaclab_capture.scene.painter import RobotPainter
from isaaclab_capture.scene.playback import ELEVATION, FIELD_OF_VIEW, Playback
from isaaclab_capture.scene.recorded import stored_playback, stored_scene_path
from isaaclab_capture.storage.png import encode_png

_SHORT_INDICES = 2**16
_GROUND_REACH = 3  # times the painter's, since a person zooms out


@lru_cache(maxsize=4)
def _geometry(path: Path, version: object) -> Geometry:
    return Geometry(read_scene(path))


def _packed(values: HostArray, dtype: str = "<f4") -> str:
    return base64.b64encode(np.ascontiguousarray(values, dtype).data).decode()


def _described(parts: Sequence[ColouredMesh]) -> list[JsonObject]:
    described = []
    for body, colour, (vertices, faces) in parts:
        is_short = len(vertices) < _SHORT_INDICES
        packed = {"vertices": _packed(vertices), "faces": _packed(faces, "<u2" if is_short else "<u4")}
        described.append({"body": body, "colour": colour, "isShort": is_short, **packed})
    return described


class RecordedRobot:
    """The robot of the steps file at `path`, if it has one. All of a run's recordings share its shapes."""

    def __init__(self, path: Path, files: CaptureFiles) -> None:
        self._path = path
        self._files = files
        scenes = sorted(scenes_folder(path).glob(f"*{SUFFIX}"))
        identities = [file_identity(scene) for scene in scenes if scene.exists()]
        self.source = digest(identities)
        if identities:  # a written report keeps only what is asked for, and its kept recordings ask for nothing
            files.output.kept_data(self.source, "scenes", lambda: identities)

    def _open(self) -> tuple[str, Geometry] | None:
        """The scene's name and shapes. What this raises is also noted for the list of what is left out."""
        path = stored_scene_path(self._files.steps.read(self._path), self._path)
        if path is None:
            return None
        try:
            return path.stem, _geometry(self._files.output.admit(path), file_version(path))
        except (OSError, ValueError) as error:
            self._files.unreadable[path.name] = reason_of(error)
            raise

    def _playback(self, geometry: Geometry, column: int, row: int) -> Playback | None:
        return stored_playback(self._files.steps.read(self._path), geometry, column, row)

    def poster(self) -> bytes | None:
        """A PNG of the first env's last pose."""
        try:
            scene = self._open()
            playback = scene and self._playback(scene[1], 0, -1)
        except (OSError, ValueError):  # which `describe` explains
            return None
        return encode_png(RobotPainter(playback).paint(len(playback.position) - 1)) if playback else None

    def describe(self, columns: Sequence[int], row: int, offenders: Sequence[str]) -> JsonObject | None:
        """The 3D view's data for the envs at `columns`. `offenders` label their bad elements, which show at `row`."""
        try:
            if (opened := self._open()) is None:
                return None
            name, geometry = opened
            playbacks = [self._playback(geometry, column, row) for column in columns]
        except (OSError, ValueError) as error:
            return {"problem": f"The robot can't be shown, since its scene can't be read: {reason_of(error)}."}
        scene = geometry.scene
        return {
            "shapes": self._files.output.kept_data(self.source, name, lambda: _described(geometry.parts)),
            "bodies": scene.bodies,
            "floor": geometry.floor,
            "groundColour": GROUND_COLOUR.tolist(),
            "fieldOfView": float(np.degrees(FIELD_OF_VIEW)),
            "elevation": float(ELEVATION),
            "stepSeconds": scene.step_seconds,
            "envs": [
                playback and self._motion(name, playback) | {"marked": scene.body_of(label)}
                for playback, label in zip(playbacks, offenders, strict=True)
            ],
        }

    def _motion(self, name: str, playback: Playback) -> JsonObject:
        geometry, publish = playback.geometry, partial(self._files.output.kept_data, self.source)
        tiles = geometry.tiles_near(playback.focus, _GROUND_REACH * playback.reach)
        return {
            "position": _packed(playback.position),
            "quaternion": _packed(playback.quaternion),
            "focus": _packed(playback.focus),
            "trail": _packed(playback.trail),
            "starts": np.flatnonzero(playback.starts).tolist(),
            "flaws": {row: [reason, int(playback.source[row])] for row, reason in playback.flaws.items()},
            "distance": playback.distance,
            "azimuth": playback.azimuth,
            "reach": _GROUND_REACH * playback.reach,
            "varied": _described(playback.varied),
            "tiles": [publish(f"{name}_tile{tile}", partial(_described, geometry.tiles[tile].parts)) for tile in tiles],
        }
