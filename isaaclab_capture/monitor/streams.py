"""The image streams of a live run: when each is read, and what the flight recorder keeps of it."""

import glob
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from isaaclab_capture.checks.pictures.history import repeats_rgb
from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import FieldSpec, Modality, Role
from isaaclab_capture.data.trees import numpy_unless_on_gpu
from isaaclab_capture.monitor.frame_ring import FrameRing, frames_needed
from isaaclab_capture.monitor.rest import Rest
from isaaclab_capture.sources.image import Image, Skip
from isaaclab_capture.sources.include import Include
from isaaclab_capture.sources.scene import SceneSource
from isaaclab_capture.sources.target import Target
from isaaclab_capture.storage import steps_schema as schema

Looked = dict[FieldSpec, Array]
"""The env's own (N,...) buffers."""


@dataclass(frozen=True)
class WatchedStream:
    ring: FrameRing
    is_main: bool
    """The first of its camera's streams, which is kept at every step that the task has rendered it for."""


def _precedence(spec: FieldSpec) -> tuple[bool, ...]:
    """Cameras before observations, and colour before the rest: the first stream to show a fault names it."""
    return (
        spec.role is Role.OBSERVATION,
        not spec.shows_the_scene,
        spec.modality is not Modality.COLOUR,
        spec.key != "rgb",
    )


def _batches(images: Iterable[Image]) -> Looked:
    return {image.spec: numpy_unless_on_gpu(image.values) for image in images}


class LiveStreams:
    """`observed` are always the pictures among a row's observations."""

    def __init__(self, target: Target, include: Include, skip: Skip) -> None:
        self.watched: dict[FieldSpec, WatchedStream] = {}
        """In order of precedence."""
        self._target = target
        self._include = include
        self._allowance = 0
        self._skip = skip
        self._scene = SceneSource(target.simulator, include, skip)
        self._main_streams = self._scene
        self._known: set[FieldSpec] = set()
        self.rests: dict[str, Rest] = {}
        """By camera, for those that nobody else has rendered lately."""
        self._rendered: set[str] = set()
        """The cameras that somebody has, since the last look."""
        self._has_frames_to_keep = False

    def read(self, observed: list[Image], resting: Collection[str] = ()) -> Looked:
        return _batches([*self._scene.read(without=resting), *observed])

    def start(self, batches: Looked, allowance: int) -> None:
        """The rings may take `allowance` bytes. `batches` are what `read` has given."""
        self._allowance = allowance
        self._plan(batches)

    def keep(self, number: int, observed: list[Image]) -> None:
        """Between looks, keep the main streams that cost no render."""
        if not self._has_frames_to_keep:
            return
        for image in (*self._main_streams.read(refresh=False), *observed):
            stream = self.watched.get(image.spec)
            if stream is None or not stream.is_main:
                continue
            self._rendered.add(image.spec.sensor)
            batch = numpy_unless_on_gpu(image.values)
            if len(batch) == self._target.num_envs:
                stream.ring.store_step(number, image.spec.newest_frame(batch))

    def look(self, number: int, observed: list[Image]) -> Looked:
        """Read and keep every stream. Returns those that are watched, and the cameras' poses."""
        resting = self._resting(number)
        batches = self.read(observed, resting)
        if not self._known.issuperset(batches):
            batches = self.read(observed) if resting else batches
            self._plan(batches)
        self._has_frames_to_keep = any(spec.sensor not in resting for spec in self.watched)
        looked = {spec: batch for spec, batch in self._of_all_envs(batches).items() if spec in self.watched}
        for spec, batch in looked.items():
            self.watched[spec].ring.store_look(number, spec.newest_frame(batch))
        for camera, pose in self._scene.poses(looked).items():
            name = f"{schema.POSE}/{camera}"
            looked[describe_vector(name, Role.POSE, pose.shape[1:], pose.dtype)] = numpy_unless_on_gpu(pose)
        return looked

    def _resting(self, number: int) -> set[str]:
        unread = self._scene.unrendered() - self._rendered
        self._rendered = set()
        self.rests = {name: self.rests.get(name) or Rest() for name in unread}
        return {name for name, rest in self.rests.items() if not rest.wants_look(number)}

    def doubt(self, spec: FieldSpec) -> None:
        if spec.sensor in self.rests:
            self.rests[spec.sensor].doubt()

    def fault(self, spec: FieldSpec, number: int) -> None:
        if spec.sensor in self.rests:
            self.rests[spec.sensor].fault(number)

    def _of_all_envs(self, batches: Looked) -> Looked:
        return {spec: batch for spec, batch in batches.items() if len(batch) == self._target.num_envs}

    def _plan(self, batches: Looked) -> None:
        """Share the allowance among the streams, and start their rings afresh."""
        self.watched = {}
        self._known = set(batches)
        specs = [spec for spec in self._of_all_envs(batches) if not repeats_rgb(spec, batches)]
        specs.sort(key=_precedence)
        main = _main_streams(specs)
        frames = {spec: spec.newest_frame(batches[spec]) for spec in specs}
        needs = {spec: frames[spec].nbytes * frames_needed(spec in main) for spec in specs}
        for spec in specs:
            share = self._allowance * needs[spec] // sum(needs.values())
            self.watched[spec] = WatchedStream(FrameRing(frames[spec], spec in main, share), spec in main)
        self._has_frames_to_keep = bool(specs)
        names = [glob.escape(spec.name) for spec in main]
        self._main_streams = SceneSource(self._target.simulator, Include(names), self._skip)
        if not names and (globs := ",".join(self._include.unmatched)):
            self._skip("all images", f"--capture_env_sensors_include {globs} matches none")


def _main_streams(specs: Sequence[FieldSpec]) -> set[FieldSpec]:
    """Each camera's first, and every observation."""
    firsts: dict[str, FieldSpec] = {}
    for spec in specs:
        firsts.setdefault(spec.sensor if spec.role is Role.SENSOR else spec.name, spec)
    return set(firsts.values())
