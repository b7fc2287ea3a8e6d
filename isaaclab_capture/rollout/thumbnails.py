"""The pictures that the checks see: when each stream is read, and the thumbnails of all envs that are kept of it."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from isaaclab_capture.checks.pictures.statistics import in_pieces
from isaaclab_capture.checks.window import LONGEST_SAMPLE_GAP, SAMPLE_EVERY, is_sample_row, repeats_rgb
from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import OBSERVATION, FieldSpec, Modality, Role
from isaaclab_capture.data.trees import numpy_unless_on_gpu, zeros_like
from isaaclab_capture.rollout.images import ImageReader
from isaaclab_capture.rollout.ring import Batch, Excerpt, Form, Ring
from isaaclab_capture.simulators.cameras import Image

_FRAMES = LONGEST_SAMPLE_GAP + 5  # a block, and what led to a fault at its start
_SAMPLES = 6  # the five that show a freeze, and one from before it
_WORKING_FRAMES = 8  # that the checks hold or make of a stream

_STEADY_ROWS = 512  # without a backoff: most faults are there from the start, and the checks learn what is usual
_LONGEST_GAP = 2048  # rows between two healthy samples. A render takes as long as some fifty steps
_LONGEST_BACKOFF = 16_384  # after many samples that have cleared a doubt
_LONGEST_DOUBT = 1200  # rows, in which an env that is in doubt begins another episode


class Backoff:
    """When to sample a camera that the task never reads. Each sample costs a render, so healthy ones double the gap."""

    def __init__(self) -> None:
        self.samples = 0
        self._gap = SAMPLE_EVERY
        self._due = 0
        self._burst_start = 0
        self._burst_samples = 0
        self._is_in_doubt = True

    @property
    def has_skipped(self) -> bool:
        return self._due > 0

    def wants_sample(self, row: int) -> bool:
        """Ask at every row at which cameras are sampled, once the sample before has been checked."""
        is_clearing_a_doubt = self._is_in_doubt and row - self._burst_start < _LONGEST_DOUBT
        if self._burst_samples and row >= _STEADY_ROWS and not is_clearing_a_doubt:
            self._gap = min(2 * self._gap, _LONGEST_GAP)
            samples = self._burst_samples if self._burst_start else 1  # so that the share of the time stays the same
            self._due = row + min(self._gap * samples, _LONGEST_BACKOFF) - SAMPLE_EVERY
            self._burst_samples = 0
        if row < self._due:
            return False
        if not self._burst_samples and self.samples:
            self._burst_start = row
        self.samples += 1
        self._burst_samples += 1
        self._is_in_doubt = False
        return True

    def doubt(self) -> None:
        """The latest sample has shown something that takes more samples to judge."""
        self._is_in_doubt = True

    def restart(self, row: int) -> None:
        """A fault was found at `row`, so sample at the shortest gap again."""
        self._is_in_doubt = True
        self._burst_start, self._burst_samples, self._gap = row, 1, SAMPLE_EVERY


def _precedence(spec: FieldSpec) -> tuple[bool, ...]:
    """Cameras before observations, and colour before the rest: the first stream to show a fault names it."""
    is_colour = spec.modality is Modality.COLOUR
    return spec.role is Role.OBSERVATION, not spec.shows_the_scene, not is_colour, spec.key != "rgb"


def _thinned(frames: Array, stride: int) -> Array:
    """(N,H,W,C) to every `stride`-th pixel along both sides, which may be a view."""
    if stride == 1:
        return frames
    view, channels = frames[:, ::stride, ::stride], frames.shape[3]
    if not isinstance(frames, np.ndarray) or not frames.flags.c_contiguous or frames.shape[2] % stride:
        return view
    # NumPy is slow along short lines, so whole ones are gathered first, and then thinned as one long line.
    thumbnails = np.empty(view.shape, frames.dtype)
    for envs in in_pieces(len(frames), frames):
        pixels = frames[envs, ::stride].reshape(-1, stride, channels)[:, 0]
        for channel in range(channels):
            thumbnails[envs].reshape(-1, channels)[:, channel] = pixels[:, channel]
    return thumbnails


class Thumbnails:
    """Every stream at the sampled rows, and each camera's main stream at every row that was rendered anyway.

    A thumbnail has every `stride`-th pixel of a stream's newest frame, as (h,w,C). The rings' keys are streams' names.
    """

    def __init__(self, images: ImageReader, num_envs: int) -> None:
        self.streams: dict[str, Form] = {}
        """At full size, in order of precedence."""
        self.stride = 1
        self.frames = Ring()
        self.samples = Ring()
        """Its rows are counted in samples."""
        self.sampled_rows: deque[tuple[int, int]] = deque(maxlen=_SAMPLES)
        """The number of each sample, and that of its row."""
        self.sampled: list[Image] = []
        """The env's own buffers, while the current row is one that is sampled."""
        self.backoffs: dict[str, Backoff] = {}
        """By camera, for those that nobody else has rendered lately."""
        self._images = images
        self._num_envs = num_envs
        self._known: set[FieldSpec] = set()
        self._rendered: set[str] = set()

    def read(self, row: int) -> list[Image] | None:
        """The pictures that `row` has, or None if the env has none and it is not time to ask again."""
        is_sampled = is_sample_row(row)
        if not (is_sampled or self.streams or row == 0):
            return None
        scene = self._images.scene
        if is_sampled:
            images = scene.read(without=self._skipped_cameras(row))
        else:
            images = scene.read(refresh=row == 0)
            self._rendered.update([image.spec.sensor for image in images] if row else ())
        for _, spec, _, (values,) in self._images.observed():
            if spec.is_picture and self._images.include.takes(OBSERVATION, spec.key):
                images.append(Image(spec, values))
        return images

    def add_streams(self, images: Sequence[Image]) -> bool:
        """Whether any of `images` is new, or has another form than before, so that memory must be planned anew."""
        if self._known.issuperset([image.spec for image in images]):
            return False
        specs = [image.spec for image in images]
        self._known = {spec for spec in self._known if spec.name not in {new.name for new in specs}}.union(specs)
        for spec, values, *_ in images:
            self.streams.pop(spec.name, None)
            if len(values) == self._num_envs and not repeats_rgb(spec, specs):
                frame = spec.newest_frame(numpy_unless_on_gpu(values))
                self.streams[spec.name] = Form(spec, tuple(frame.shape[1:]), zeros_like(frame, (0,)), spec.name)
        self.streams = dict(sorted(self.streams.items(), key=lambda item: _precedence(item[1].spec)))
        return True

    def lay_out(self, memory: int) -> None:
        """Choose the stride with which the rings, and the checks' work on them, fit `memory` bytes."""
        main: dict[str, str] = {}
        for name, form in self.streams.items():
            main.setdefault(form.spec.sensor if form.spec.role is Role.SENSOR else name, name)
        counts = {name: _SAMPLES + _WORKING_FRAMES + _FRAMES * (name in main.values()) for name in self.streams}
        longest_side = max((max(form.shape[:2]) for form in self.streams.values()), default=1)
        for self.stride in range(1, longest_side + 1):
            forms = {name: self._thinned_form(form) for name, form in self.streams.items()}
            if self._num_envs * sum(counts[name] * form.nbytes for name, form in forms.items()) <= memory:
                break
        self.frames.lay_out(_FRAMES, self._num_envs, {name: forms[name] for name in main.values()})
        self.samples.lay_out(_SAMPLES, self._num_envs, forms)

    def _thinned_form(self, form: Form) -> Form:
        height, width, channels = form.shape
        shape = -(-height // self.stride), -(-width // self.stride), channels
        known = self.samples.columns.get(form.spec.name)
        if known is not None and (known.spec, known.form.shape) == (form.spec, shape):
            return known.form
        return Form(form.spec, shape, form.like, form.group)

    def store(self, row: int, images: Sequence[Image]) -> None:
        is_sampled = is_sample_row(row)
        ring = self.samples if is_sampled else self.frames
        images = [image for image in images if image.spec.name in ring.columns]
        batches = [
            Batch(spec.name, spec, (), (_thinned(spec.newest_frame(numpy_unless_on_gpu(values)), self.stride),))
            for spec, values, *_ in images
        ]
        self.frames.store(row, batches)
        if is_sampled and images:
            sample = self.sampled_rows[-1][0] + 1 if self.sampled_rows else 0
            self.samples.store(sample, batches)
            self.sampled_rows.append((sample, row))
            self.sampled = images

    def poses(self) -> Iterator[tuple[FieldSpec, Array]]:
        """(N,P) for each of the cameras that the current row has sampled, if there are several."""
        for camera, pose in self._images.scene.poses(image.spec for image in self.sampled).items():
            values = numpy_unless_on_gpu(pose)
            yield describe_vector(f"pose/{camera}", Role.POSE, tuple(values.shape[1:]), values.dtype), values

    def by_row(self, name: str) -> dict[int, Array]:
        """The rings' own (N,h,w,C) thumbnails of a stream, by the number of their row."""
        found = {}
        if (column := self.samples.columns.get(name)) is not None:
            for sample, row in self.sampled_rows:
                if column.present([sample]):
                    found[row] = column.slots[sample % _SAMPLES]
        if (column := self.frames.columns.get(name)) is not None:
            found.update({row: frames for row, frames in zip(column.rows, column.slots, strict=True) if row >= 0})
        return found

    def excerpts(self, env_ids: list[int]) -> list[Excerpt]:
        """Copies of all that is kept of some envs."""
        rows, found = dict(self.sampled_rows), []
        for column in self.samples.columns.values():
            spec, samples, values = column.excerpt(rows, env_ids)
            found.append(Excerpt(spec, [rows[sample] for sample in samples], values))
        return found + [column.excerpt(sorted(column.rows), env_ids) for column in self.frames.columns.values()]

    def _skipped_cameras(self, row: int) -> set[str]:
        unread = self._images.scene.unrendered() - self._rendered
        self._rendered = set()
        self.backoffs = {name: self.backoffs.get(name) or Backoff() for name in unread}
        return {name for name, backoff in self.backoffs.items() if not backoff.wants_sample(row)}

    def doubt(self, spec: FieldSpec) -> None:
        if spec.sensor in self.backoffs:
            self.backoffs[spec.sensor].doubt()

    def fault(self, spec: FieldSpec, row: int) -> None:
        """A check has found a fault in a stream at `row`."""
        if spec.sensor in self.backoffs:
            self.backoffs[spec.sensor].restart(row)
