"""The training thread's side of the writer: snapshots go in, bounded in bytes."""

from collections import deque
from collections.abc import Iterable
from functools import partial
from queue import Empty, SimpleQueue

import torch

from isaaclab_capture.base import waiting
from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.capture.copier import Copier, Copiers
from isaaclab_capture.capture.pool import Buffer, Pool
from isaaclab_capture.capture.recorder import Recorder
from isaaclab_capture.capture.snapshot import CopiedImage, Snapshot
from isaaclab_capture.capture.writer import Writer
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.arrays import Array
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.trees import is_capturing_graph
from isaaclab_capture.data.views import Views
from isaaclab_capture.display.tensors import SELF_SCALED_TYPES, to_levels
from isaaclab_capture.simulators.cameras import Image
from isaaclab_capture.storage import drop_causes

_BATCH_BYTES = 3 * 10**6  # past this, waiting for more only pushes the buffers out of the cache
_BATCHES_IN_QUEUE = 8  # at least, so that the writer starts long before the queue is full
_LEAST_BYTES = 4096  # what a snapshot counts as at least, so that tiny ones can't pile up without bound


def _is_a_gpu_camera(spec: FieldSpec, values: Array) -> bool:
    return spec.is_float and spec.role is Role.SENSOR and isinstance(values, torch.Tensor) and values.is_cuda


def _shown(held: tuple[int, ...], wanted: tuple[int, ...]) -> tuple[tuple[int, ...], list[int]]:
    """The `wanted` envs that a copy of the `held` ones has, or else its first, and their places in it."""
    shown = tuple(env_id for env_id in wanted if env_id in held) or held[:1]
    return shown, [held.index(env_id) for env_id in shown]


def _views(values: Array, held: tuple[int, ...] | None, wanted: tuple[int, ...]) -> Views:
    """The views to save, out of a batch of all envs or of the `held` ones."""
    if held is None:
        return Views.copied_from(values, wanted)
    shown, positions = _shown(held, wanted)
    return Views(values if shown == held else Views.copied_from(values, positions).values, shown)


class FrameQueue:
    """Copies images into pooled buffers, and has `recorder` write them on another thread.

    A snapshot whose copies are queued on a GPU stays here until the next block, by when they are long done.
    Waiting for them on the writer's thread would break a CUDA graph that the learner is capturing just then.
    """

    def __init__(self, recorder: Recorder, config: CaptureConfig, writer: Writer) -> None:
        self._recorder = recorder
        self._ledger = recorder.ledger
        self._limit = config.queue_size
        self._waits = config.on_full == "wait"
        self._draws_labels = config.style == "annotated"
        self._needs_raw = self._draws_labels or any(sink.needs_raw for sink in recorder.sinks.values())
        self._pool = Pool(self._limit)
        self._copiers = Copiers()
        self._on_gpu: deque[Snapshot] = deque()
        self._seen: set[tuple[str, str]] = set()
        self._written: SimpleQueue[Snapshot] = SimpleQueue()
        self._queued_bytes = 0
        self._last_bytes = 0
        self._last_frames = 0
        self._frames_awaiting_room = 0
        self._has_open_window = False
        self.worker = writer.worker

    def has_room_for_a_step(self) -> bool:
        """For one like the last, after waiting if that is allowed. If not, it is counted as dropped."""
        return self._make_room(self._last_bytes, self._last_frames)

    def put(self, snapshot: Snapshot, images: Iterable[Image]) -> None:
        """Fill `snapshot` from `images`, and queue it."""
        copies = self._plan_copies(snapshot, images)
        if not copies:
            return
        for values in snapshot.observations.values():
            snapshot.nbytes += values.nbytes
        self._last_frames = len(snapshot.images)
        # The observations may pass the limit, and the next step would then wait for room that can't exist.
        self._last_bytes = snapshot.nbytes = min(max(snapshot.nbytes, _LEAST_BYTES), self._limit)
        devices = set()
        for copier, buffer in copies:  # last and together, since each empties the processor's caches
            copier.copy_into(buffer)
            devices.add(copier.cuda_device)
        for device in devices - {None}:
            snapshot.events.append(torch.cuda.Event(blocking=True))
            snapshot.events[-1].record(torch.cuda.current_stream(device))
        self._queue(snapshot)

    def _plan_copies(self, snapshot: Snapshot, images: Iterable[Image]) -> list[tuple[Copier, Buffer]]:
        """Give `snapshot` its images, with buffers that are still to be filled."""
        planned: dict[object, Buffer] = {}
        copies, given = [], set()
        for spec, values, labels, env_ids in images:
            stream, statistics = (spec.sensor, spec.key), None
            given.add(stream)
            if spec.key in SELF_SCALED_TYPES and not self._needs_raw and _is_a_gpu_camera(spec, values):
                views = _views(values, env_ids, snapshot.moment.env_ids)
                (values, statistics), env_ids = to_levels(views.values, spec.key), views.env_ids
            if env_ids is None:
                copier = self._copiers.get(stream, values, snapshot.moment.env_ids)
                shown = copier.env_ids
            else:
                shown, positions = _shown(env_ids, snapshot.moment.env_ids)
                copier = Copier(values, positions)
            # The sensor is part of the key: one that has been read may hand its memory to the next.
            pixels = (spec.sensor, copier.pixels)
            buffer = planned.get(pixels)
            if buffer is None or buffer.array.nbytes < copier.nbytes:
                nbytes = snapshot.nbytes + copier.nbytes
                if nbytes > self._last_bytes and not self._admits(spec, nbytes):
                    continue
                buffer, snapshot.nbytes = self._pool.take(copier.form), nbytes
                planned[pixels] = buffer
                copies.append((copier, buffer))
            for_statistics = None
            if statistics is not None:
                small = Copier(statistics, (0,))
                copies.append((small, for_statistics := self._pool.take(small.form)))
            own_labels = labels.get(spec.key) if self._draws_labels and labels else None
            snapshot.images.append(CopiedImage(spec, shown, buffer, copier.unpack, own_labels, for_statistics))
        if given != self._seen:
            self._count_missing(given, snapshot.moment.global_step)
        for _, buffer in copies:
            snapshot.buffers.append(buffer)
        return copies

    def _count_missing(self, given: set[tuple[str, str]], global_step: int) -> None:
        for sensor, data_type in self._seen - given:
            self._ledger.training.dropped[drop_causes.MISSING] += 1
            self._ledger.warnings.warn(
                (sensor, data_type),
                f"{sensor}/{data_type} gave no image at step {global_step}; summary.json counts these.",
            )
        self._seen |= given

    def _queue(self, snapshot: Snapshot) -> None:
        if self._ledger.given_up_as is not None and not self.worker.has_stalled():
            self._ledger.given_up_as = None
        self._recorder.position = (snapshot.moment.episode, snapshot.moment.global_step)
        self._has_open_window = True
        self._ledger.frames_queued += len(snapshot.images)
        if snapshot.events:
            self._on_gpu.append(snapshot)
            if sum(each.nbytes for each in self._on_gpu) > self._limit // 2:
                self.hand_over()
        else:
            self._send(snapshot)

    def hand_over(self) -> None:
        """Give the writer the snapshots whose copies were queued on a GPU."""
        # A signal or the garbage collector may call this while the learner captures a graph.
        while self._on_gpu and not is_capturing_graph():
            snapshot = self._on_gpu.popleft()
            self._send(snapshot)
            if snapshot.ends_window:
                self.worker.submit(self._recorder.end_window)

    def _send(self, snapshot: Snapshot) -> None:
        try:
            snapshot.bring_to_host()
        except BaseException:
            self._ledger.frames_queued -= len(snapshot.images)
            self._ledger.training.dropped[drop_causes.INTERRUPTED] += len(snapshot.images)
            raise
        self.worker.defer(partial(self._write, snapshot))
        # Counted last: a Ctrl-C just before must not leave bytes that no one will ever hand back.
        self._queued_bytes += snapshot.nbytes
        if self._queued_bytes > min(self._limit // _BATCHES_IN_QUEUE, _BATCH_BYTES):
            self.worker.wake()

    def end_window(self) -> None:
        if self._has_open_window:  # or the jobs of a stalled writer would pile up
            self._has_open_window = False
            self._copiers.clear()
            if self._on_gpu:
                self._on_gpu[-1].ends_window = True
            else:
                self.worker.submit(self._recorder.end_window)

    def hand_over_all(self) -> None:
        """Before a flush, after which the program may end."""
        if waiting.is_hurried():
            self._count_as_interrupted()
        self.hand_over()

    def free_buffers(self) -> None:
        self._has_room(0)
        self._pool.clear()
        self._copiers.clear()

    def _admits(self, spec: FieldSpec, nbytes: int) -> bool:
        """Whether there is room for a snapshot that takes `nbytes` with that image."""
        if nbytes > self._limit:
            self._ledger.training.dropped[drop_causes.TOO_LARGE] += 1
            self._ledger.skip_output(
                spec.name,
                f"a step with it takes {format_size(nbytes)}, and the queue holds {format_size(self._limit)}. "
                "Capture fewer views or streams, or raise --capture_env_sensors_queue_size",
            )
            return False
        return self._make_room(nbytes, 1)

    def _make_room(self, nbytes: int, frames: int) -> bool:
        """Whether `nbytes` more fit, after waiting if that is allowed. If not, `frames` are counted as dropped."""
        if self._has_room(nbytes) or (self._waits and self._wait_for_room(nbytes, frames)):
            return True
        if self._waits or self.worker.has_stalled():
            self._ledger.training.dropped[drop_causes.STALLED] += frames
            self._ledger.warnings.warn(
                drop_causes.STALLED, "Frames are dropped until the disk answers; summary.json counts them."
            )
        else:
            self._ledger.training.dropped[drop_causes.QUEUE_FULL] += frames
            self._ledger.warnings.warn(
                drop_causes.QUEUE_FULL,
                "Frames come faster than they are written, so some are dropped; summary.json counts them. "
                "Capture less, or use --capture_env_sensors_on_full wait.",
            )
        return False

    def _has_room(self, nbytes: int, seconds: float = 0) -> bool:
        """Take back what has been written, waiting up to `seconds` for the first, and say if `nbytes` more fit."""
        while seconds or not self._written.empty():
            try:
                written = self._written.get(timeout=seconds)
            except Empty:
                break
            seconds = 0
            self._queued_bytes -= written.nbytes
            self._pool.give_back(written.buffers)
        return self._queued_bytes + nbytes <= self._limit

    def _wait_for_room(self, nbytes: int, frames: int) -> bool:
        """With a slow disk this is where a signal finds training, and the step may never get to return."""
        self._frames_awaiting_room = frames
        try:
            has_room = self.worker.wait_for(partial(self._has_room, nbytes))
        except BaseException:
            self._count_as_interrupted()
            raise
        counted_in_vain, self._frames_awaiting_room = frames - self._frames_awaiting_room, 0
        self._ledger.training.dropped[drop_causes.INTERRUPTED] -= counted_in_vain
        return has_room

    def _count_as_interrupted(self) -> None:
        self._ledger.training.dropped[drop_causes.INTERRUPTED] += self._frames_awaiting_room
        self._frames_awaiting_room = 0

    def _write(self, snapshot: Snapshot) -> None:
        try:
            self._recorder.write(snapshot)
        finally:
            self._written.put(snapshot)
