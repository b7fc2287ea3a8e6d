"""Clips of the robot in each ending: a GIF for TensorBoard, and an MP4 for the formats `video` and `wandb`."""

import io
import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from tensorboard.compat.proto.event_pb2 import Event

from isaaclab_capture.base.sizes import room_for_file, taken_by_file
from isaaclab_capture.base.waiting import note_progress
from isaaclab_capture.scene.painter import RobotPainter
from isaaclab_capture.scene.playback import Playback
from isaaclab_capture.sinks.base import Ending
from isaaclab_capture.storage.events import EventFile, add_image
from isaaclab_capture.storage.mp4 import Mp4Clip
from isaaclab_capture.storage.run_layout import ENDINGS_FOLDER

FRAMES_IN_A_PERIOD = 300  # of all rules. Three then show 4 s each at the full rate
_MOST_FPS = 25
_USUAL_STEP_SECONDS = 0.04  # for a simulator that doesn't say
_TIME_SHARE = 0.02  # of a run's time that may go to painting, which shares Python's lock with training
_FREE_SECONDS = 20.0  # that it starts with, and can save up
_LAST_FRAME_MS = 700  # so that a GIF's loop has a visible end
_SHARE_OF_FREE_DISK = 0.02  # for one clip. Recordings come first, since a clip can be made from one

Pictures = Sequence[NDArray[np.uint8]]


def _gif(pictures: Pictures, seconds: float) -> bytes:
    palette = Image.fromarray(np.vstack([pictures[0], pictures[-1]])).quantize(96, Image.Quantize.MAXCOVERAGE)
    first, *rest = (Image.fromarray(each).quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    content = io.BytesIO()
    durations = [max(1000 * seconds, 20)] * len(rest) + [_LAST_FRAME_MS]
    first.save(content, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
    return content.getvalue()


class RobotClips:
    """Only the endings' writer uses it. A clip is left out rather than keep anything waiting."""

    def __init__(self, folder: Path, formats: Sequence[str], rules: int) -> None:
        self._events = EventFile(folder) if "tensorboard" in formats else None
        self._writes_mp4 = not {"video", "wandb"}.isdisjoint(formats)
        self.is_wanted = self._events is not None or self._writes_mp4
        self.disk_usage = 0
        """Of all that it has written."""
        self._most_frames = max(FRAMES_IN_A_PERIOD // rules, 2)
        self._credit, self._credited_at = _FREE_SECONDS, time.monotonic()

    def has_time(self) -> bool:
        """Asked once for a period, so that no rule always comes off worst."""
        now = time.monotonic()
        self._credit = min(self._credit + _TIME_SHARE * (now - self._credited_at), _FREE_SECONDS)
        self._credited_at = now
        return self._credit > 0

    def add(self, ending: Ending, playback: Playback, free_space: float, must_stop: Callable[[], bool]) -> bool:
        """Paint an ending, and write it. The MP4 lies beside its recording. False if any of that is left out."""
        step_seconds = playback.geometry.scene.step_seconds or _USUAL_STEP_SECONDS
        stride = max(math.ceil(1 / (_MOST_FPS * step_seconds) - 1e-6), 1)
        count = len(playback.position)
        rows = range(count - 1, -1, -stride)[: self._most_frames][::-1]  # the end, if not all fits
        began = time.thread_time()
        try:
            painter, pictures = RobotPainter(playback), []
            for row in rows:
                if must_stop():
                    return False
                pictures.append(painter.paint(row, f"env {ending.env}, step {ending.length - (count - 1 - row)}"))
                note_progress()
            return self._write(ending, pictures, stride * step_seconds, free_space * _SHARE_OF_FREE_DISK)
        finally:
            self._credit -= time.thread_time() - began

    def _write(self, ending: Ending, pictures: Pictures, seconds: float, room: float) -> bool:
        path = ending.recording.with_suffix(".mp4")
        if self._writes_mp4 and not path.exists():  # as for another rule
            clip = Mp4Clip(path, 1 / seconds)
            try:
                for picture in pictures:
                    clip.add(picture)
                    if room_for_file(clip.size) > room:
                        return False
                clip.close()
                self.disk_usage += taken_by_file(path)
            finally:
                clip.discard()
        if self._events is not None:
            event = Event(step=ending.global_step)
            add_image(event, f"{ENDINGS_FOLDER}/{ending.rule}", pictures[0].shape, _gif(pictures, seconds))
            if room_for_file(event.ByteSize()) > room:
                return False
            self.disk_usage += room_for_file(self._events.add(event))
        return True
