"""The training thread's side of the writer: snapshots go in, bounded in bytes."""

from collections.abc import Callable, Iterable
from functools import partial
from queue import Empty, SimpleQueue

import numpy as np
import torch

from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.capture.copier import Copier
from isaaclab_capture.capture.pool import Buffer, Pool
from isaaclab_capture.capture.recorder import Recorder
from isaaclab_capture.capture.snapshot import CopiedImage, Snapshot
from isaaclab_capture.data.arrays import Array, to_host
from isaaclab_capture.data.options import CaptureConfig
from isaaclab_capture.sources.image import Image

_BATCH_BYTES = 3 * 10**6  # past this, waiting for more only pushes the buffers out of the cache
_BATCHES_IN_QUEUE = 8  # at least, so that the writer starts long before the queue is full
_LEAST_BYTES = 4096  # what a snapshot counts as at least, so that tiny ones can't pile up without bound
_POLL_SECONDS = 0.2  # how soon a wait notices that the writer has ended


def _stacked(views: list[Array]) -> Array:
    return to_host(views[0])[None] if len(views) == 1 else np.stack([to_host(view) for view in views])


class FrameQueue:
    """Copies images into pooled buffers, and has `recorder` write them on another thread."""

    def __init__(self, recorder: Recorder, config: CaptureConfig) -> None:
        self._recorder = recorder
        self._ledger = recorder.ledger
        self._limit = config.queue_size
        self._waits = config.on_full == "wait"
        self._draws_labels = config.style == "annotated"
        self._pool = Pool(self._limit)
        self._copiers: dict[tuple[str, str], Copier] = {}
        self._seen: set[tuple[str, str]] = set()
        self._written: SimpleQueue[Snapshot] = SimpleQueue()
        self._queued_bytes = 0
        self._last_bytes = 0
        self._last_frames = 0
        self.worker = Worker(recorder.failed, recorder.checkpoint)

    def put(self, snapshot: Snapshot, images: Iterable[Image], complete: Callable[[Snapshot], None]) -> None:
        """Fill `snapshot` from `images`, let `complete` add to it, and queue it. Without room, nothing is read."""
        if not self._make_room(self._last_bytes):
            self._drop(self._last_frames)
            return
        copied: dict[object, Buffer] = {}
        devices = set()
        missing = set(self._seen)
        for image in images:
            self._seen.add(name := (image.spec.sensor, image.spec.key))
            missing.discard(name)
            copier, env_ids = self._copier(image, snapshot.moment.env_ids)
            # The sensor is part of the key: one that has been read may hand its memory to the next.
            buffer = copied.get((image.spec.sensor, copier.identity))
            if buffer is None:
                if not self._admits(image, copier.nbytes, snapshot.nbytes):
                    continue
                buffer = copied[image.spec.sensor, copier.identity] = self._pool.take(copier.form)
                copier.copy_into(buffer)
                snapshot.buffers.append(buffer)
                snapshot.nbytes += copier.nbytes
                devices.add(copier.cuda_device)
            labels = (image.labels or {}).get(image.spec.key) if self._draws_labels else None
            snapshot.images.append(CopiedImage(image.spec, env_ids, buffer, copier.reader, labels))
        for sensor, data_type in missing:
            self._ledger.training.dropped["missing"] += 1
            self._ledger.warnings.warn(
                (sensor, data_type),
                f"{sensor}/{data_type} gave no image at step {snapshot.moment.global_step}; summary.json counts these.",
            )
        if not snapshot.images:
            return
        complete(snapshot)
        for device in devices - {None}:
            snapshot.events.append(torch.cuda.Event(blocking=True))
            snapshot.events[-1].record(torch.cuda.current_stream(device))
        self._last_frames = len(snapshot.images)
        self._last_bytes = snapshot.nbytes = max(snapshot.nbytes, min(_LEAST_BYTES, self._limit))
        self.worker.defer(partial(self._write, snapshot))
        # Counted last: a Ctrl-C just before must not leave bytes that no one will ever hand back.
        self._queued_bytes += snapshot.nbytes
        if self._queued_bytes > min(self._limit // _BATCHES_IN_QUEUE, _BATCH_BYTES):
            self.worker.wake()

    def _copier(self, image: Image, env_ids: tuple[int, ...]) -> tuple[Copier, tuple[int, ...]]:
        if isinstance(image.values, list):
            count = len(image.values)
            return Copier(_stacked(image.values), range(count)), env_ids[:count]
        copier = self._copiers.get((image.spec.sensor, image.spec.key))
        if copier is None or not copier.fits(image.values):
            copier = self._copiers[image.spec.sensor, image.spec.key] = Copier(image.values, env_ids)
        return copier, copier.env_ids

    def _admits(self, image: Image, nbytes: int, so_far: int) -> bool:
        if so_far + nbytes > self._limit:
            self._ledger.training.dropped["too_large"] += 1
            self._ledger.skip_output(
                image.spec.name,
                f"a step with it takes {format_size(so_far + nbytes)}, and the queue holds {format_size(self._limit)}. "
                "Capture fewer views or streams, or raise --capture_env_sensors_queue_size",
            )
            return False
        if so_far + nbytes > self._last_bytes and not self._make_room(so_far + nbytes):
            self._drop(1)
            return False
        return True

    def _make_room(self, nbytes: int) -> bool:
        """Take back what has been written, waiting if that is allowed, until `nbytes` more fit."""
        while True:
            full = self._queued_bytes + nbytes > self._limit
            if self._written.empty() and not (full and self._waits and self.worker.running):
                return not full
            if full:
                self.worker.wake()
            try:
                written = self._written.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
            self._queued_bytes -= written.nbytes
            for buffer in written.buffers:
                self._pool.give_back(buffer)

    def _drop(self, frames: int) -> None:
        self._ledger.training.dropped["queue_full"] += frames
        self._ledger.warnings.warn(
            "queue_full",
            "Frames come faster than they are written, so some are dropped; summary.json counts them. "
            "Capture less, or use --capture_env_sensors_on_full wait.",
        )

    def _write(self, snapshot: Snapshot) -> None:
        try:
            for event in snapshot.events:
                event.synchronize()
            self._recorder.write(snapshot)
        finally:
            self._written.put(snapshot)
