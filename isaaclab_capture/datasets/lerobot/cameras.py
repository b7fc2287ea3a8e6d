"""An episode's video as a column, and whether it agrees with the table and the metadata."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Mask
from isaaclab_capture.datasets.format import DatasetFormat
from isaaclab_capture.datasets.lerobot.catalogue import Clip, Entry
from isaaclab_capture.datasets.lerobot.info import INFO_FILE, Feature
from isaaclab_capture.datasets.lerobot.video import UnreadableVideo, Video
from isaaclab_capture.datasets.tracks import field_name

_SAME_RATE = 0.01  # 29.97 stands for 30


class _ClipColumn:
    def __init__(self, video: Video, frames: range, lost: Callable[[int], None]) -> None:
        self.row_bytes = video.row_bytes
        self._video = video
        self._frames = frames
        self._lost = lost
        self._has_lost_frames = False

    def read(self, start: int, stop: int) -> tuple[HostArray, Mask]:
        frames = self._frames[start:stop]
        pictures, present = self._video.read(frames.start, frames.stop, stop - start)
        if not self._has_lost_frames and not present[: len(frames)].all():
            self._has_lost_frames = True
            self._lost(start + int(np.argmin(present)))
        return pictures, present


class Camera:
    """Keeps the last file open, since the following episode may lie in it too."""

    def __init__(self, dataset: DatasetFormat, feature: Feature, fps: float, entries: Iterable[Entry]) -> None:
        self._dataset = dataset
        self._feature = feature
        self._field = field_name(feature.key)
        self._fps = fps
        self._file = ""
        self._video: Video | None = None
        self._last_clip = Clip("", 0, 0)
        self._ends: dict[str, float] = {}
        """Of each shared file: where the metadata has its last episode end."""
        for clip in (entry.clips[feature.name] for entry in entries if entry.clips):
            self._ends[clip.file] = max(self._ends.get(clip.file, 0), clip.end or 0)

    def close(self) -> None:
        if self._video is not None:
            self._video.close()
        self._video = None
        self._file = ""

    def column(self, clip: Clip, length: int) -> _ClipColumn | None:
        """The frames for a table of `length` rows. What is wrong with them is flagged."""
        video = self._open(clip.file)
        if video is None:
            return None
        self._check_form(video, clip.file)
        start = round(clip.start * self._fps)
        count = self._count(video, clip, start, length)
        message = f"{clip.file} lacks frames from here, or they can't be decoded. Download or encode it again"
        lost = partial(self._dataset.flag, "corrupt", self._field, message)
        return _ClipColumn(video, range(start, start + min(count, length)), lost)

    def _flag(self, kind: str, message: str, offset: int | None = None) -> None:
        self._dataset.flag(kind, self._field, message, offset)

    def _open(self, file: str) -> Video | None:
        if file == self._file:
            return self._video
        self.close()
        path = self._dataset.path / file
        if not path.is_file():
            self._flag("missing", f"{file} is missing. Download it again")
            return None
        try:
            self._video = Video(path, self._fps, is_depth=self._feature.is_depth)
        except UnreadableVideo as error:
            self._flag("corrupt", f"{file} can't be read ({error}). Download it again")
            return None
        self._file = file
        return self._video

    def _check_form(self, video: Video, file: str) -> None:
        stated = self._feature.shape
        if video.size not in (stated[:2], stated[1:]):  # the channels may come first
            self._flag("shape", f"{file} is {video.size[0]}×{video.size[1]}, but {INFO_FILE} has the shape {stated}")
        if abs(video.rate / self._fps - 1) > _SAME_RATE:
            self._flag("time", f"{file} has {video.rate:g} frames a second, but {INFO_FILE} has {self._fps:g}")

    def _count(self, video: Video, clip: Clip, start: int, length: int) -> int:
        """How many frames the episode has."""
        stored = video.stated_frames or start + length  # a fragmented file doesn't say
        if clip.end is None:
            if stored != length:
                self._flag("length", f"{clip.file} has {stored:,} frames, but the table has {length:,} rows", stored)
            return stored
        before, self._last_clip = self._last_clip, clip
        if before.file == clip.file and round(before.start * self._fps) <= start < round((before.end or 0) * self._fps):
            self._flag("time", f"begins at {clip.start:.3f} s of {clip.file}, before the episode before it has ended")
        allotted = round(clip.end * self._fps) - start
        if allotted != length:
            message = f"has {allotted:,} frames of {clip.file} by its timestamps, but the table has {length:,} rows"
            self._flag("length", message, max(0, allotted))
        expected = round(self._ends[clip.file] * self._fps)
        if stored < start + allotted:
            message = (
                f"{clip.file} has {stored:,} frames, but its episodes need {expected:,}. If they were lost earlier in "
                "the file, the episodes from there on are out of step too"
            )
            self._flag("length", message, max(0, stored - start))
        return max(0, min(allotted, stored - start))
