"""An episode's video as a column, and whether it agrees with the table and the metadata. This imports PyAV."""

import math
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import Interpolation, VideoReformatter

from isaaclab_capture.data.arrays import Floats, HostArray, Mask
from isaaclab_capture.datasets.damage import check_sample_size, typed, why_lost
from isaaclab_capture.datasets.episodes.clocks import OFF_RATE
from isaaclab_capture.datasets.format import UNCHECKED, DatasetFormat
from isaaclab_capture.datasets.formats.lerobot.catalogue import EpisodeEntry, VideoSegment
from isaaclab_capture.datasets.formats.lerobot.info import INFO_FILE, TOLERANCE, Feature
from isaaclab_capture.datasets.tables import Table
from isaaclab_capture.datasets.tracks import field_name, next_of

_SEEK_BEYOND = 100  # frames; decoding fewer is quicker than starting the decoder again
_DEPTH_CODES = 2**12
_SAME_RATE = 0.01  # 29.97 stands for 30


class UnreadableVideo(Exception):
    pass


def _depths(feature: Feature) -> HostArray:
    """(4096,) float32: the metres that each code of a depth video stands for. The defaults are LeRobot's."""
    near, far, shift = (
        typed(feature.details, f"video.{key}", float, INFO_FILE, default)
        for key, default in (("depth_min", 0.01), ("depth_max", 10.0), ("shift", 3.5))
    )
    if feature.details.get("video.use_log", True):
        return np.asarray(np.geomspace(near + shift, far + shift, _DEPTH_CODES) - shift, np.float32)
    return np.linspace(near, far, _DEPTH_CODES, dtype=np.float32)


class Video:
    """One MP4 file, read fastest in order. A frame's number is its time by the frame rate, as in LeRobot."""

    def __init__(self, path: Path, fps: float, depths: HostArray | None, enough_pixels: int | None) -> None:
        try:
            # With the format given, a file that is a playlist can't lead to other files.
            self._container = av.open(str(path), format="mp4")
        except av.FFmpegError as error:
            raise UnreadableVideo from error
        streams = self._container.streams.video
        if not streams or not streams[0].time_base or not streams[0].codec_context or not streams[0].width:
            self._container.close()
            raise UnreadableVideo
        self._stream = streams[0]
        self._stream.thread_type = "AUTO"
        self._frames_per_tick = float(streams[0].time_base) * fps
        self._reformatter = VideoReformatter()
        self.stated_frames = self._stream.frames
        self.timed_frames = max(self.stated_frames, round((self._stream.duration or 0) * self._frames_per_tick))
        """The frames that its duration covers: more than `stated_frames`, if some were lost."""
        self.rate = float(self._stream.guessed_rate or fps)
        self.full_shape = self._stream.height, self._stream.width, 3 if depths is None else 1
        check_sample_size(path.name, math.prod(self.full_shape))
        stride = -(-max(self.full_shape) // (enough_pixels or max(self.full_shape)))
        self.shape = (*(-(-side // stride) for side in self.full_shape[:2]), self.full_shape[2])
        self.dtype = np.dtype(np.uint8 if depths is None else np.float32)
        self.row_bytes = math.prod(self.shape) * self.dtype.itemsize
        self._depths = depths
        self._frames = self._decode()
        self._wanted = 0
        """The frames before this one have been passed."""
        self._held: tuple[int, av.VideoFrame] | None = None

    def close(self) -> None:
        self._frames.close()  # it refers back to this, which would keep the decoder's buffers until a collection
        self._container.close()

    def _decode(self) -> Generator[tuple[int, av.VideoFrame], None, None]:
        """What can't be decoded is left out, and shows as frames that are not there."""
        with suppress(av.FFmpegError):
            for packet in self._container.demux(self._stream):
                with suppress(av.FFmpegError):
                    for frame in self._stream.decode(packet):
                        if frame.pts is not None:
                            yield round(frame.pts * self._frames_per_tick), frame

    def _seek(self, number: int) -> None:
        self._held = None
        with suppress(av.FFmpegError):
            self._container.seek(int(number / self._frames_per_tick), stream=self._stream)
        self._frames = self._decode()

    def _pixels(self, frame: av.VideoFrame) -> HostArray:
        # Picking pixels is several times faster than averaging them, and is what the checks would do to a large frame.
        how = None if self.shape == self.full_shape else Interpolation.POINT
        form = "rgb24" if self._depths is None else "gray12le"
        pixels = self._reformatter.reformat(frame, self.shape[1], self.shape[0], form, interpolation=how)
        if self._depths is None:
            return pixels.to_ndarray()
        codes = np.frombuffer(bytes(pixels.planes[0]), "<u2").reshape(self.shape[0], -1)[:, : self.shape[1], None]
        return self._depths.take(codes, mode="clip")

    def read(self, start: int, stop: int, rows: int) -> tuple[HostArray, Floats]:
        """A new (rows,*shape) array that begins with the frames from `start` up to `stop`, and their (rows,) times.

        The time is NaN for a frame that is not there.
        """
        pictures = np.empty((rows, *self.shape), self.dtype)
        times = np.full(rows, np.nan)
        if start < stop and not self._wanted <= start <= self._wanted + _SEEK_BEYOND:
            self._seek(start)
        for number in range(start, stop):
            self._wanted = number
            while self._held is None or self._held[0] < number:
                following = next(self._frames, None)
                if following is None:
                    break
                self._held = following
            if self._held is not None and self._held[0] == number:
                pictures[number - start] = self._pixels(self._held[1])
                times[number - start] = self._held[1].time
        pictures[np.isnan(times)] = 0
        return pictures, times


class _SegmentColumn:
    """An episode's frames as a column. Each of `checks` gets the times of what is read, until it finds a fault."""

    def __init__(self, video: Video, frames: range, checks: list[Callable[[int, Floats], bool]]) -> None:
        self.row_bytes = video.row_bytes
        self._video = video
        self._frames = frames
        self._checks = checks

    def read(self, start: int, stop: int) -> tuple[HostArray, Mask]:
        frames = self._frames[start:stop]
        pictures, times = self._video.read(frames.start, frames.stop, stop - start)
        self._checks = [check for check in self._checks if not check(start, times[: len(frames)])]
        return pictures, ~np.isnan(times)


class CameraVideos:
    """The videos of one camera. The last file stays open, since the following episode may lie in it too."""

    def __init__(self, dataset: DatasetFormat, feature: Feature, fps: float, entries: Iterable[EpisodeEntry]) -> None:
        self._dataset = dataset
        self._feature = feature
        self._field = field_name(feature.key)
        self._fps = fps
        self._file = ""
        self._video: Video | None = None
        self._last_clip = VideoSegment("", 0, 0)
        self._ends: dict[str, float] = {}
        """For each shared file, where the metadata has its last episode end."""
        for clip in (entry.clips[feature.name] for entry in entries if entry.clips):
            self._ends[clip.file] = max(self._ends.get(clip.file, 0), clip.end or 0)

    def close(self) -> None:
        if self._video is not None:
            self._video.close()
        self._video = None
        self._file = ""

    def add_to(self, table: Table, clip: VideoSegment, timestamps: HostArray | None) -> None:
        """Add the frames of an episode whose rows have these (T,) `timestamps`. What is wrong with them is flagged."""
        video = self._open(clip)
        if video is None:
            return
        self._check_form(video, clip.file)
        start = round(clip.start * self._fps)
        frames = range(start, start + min(self._count(video, clip, start, table.length), table.length))
        checks: list[Callable[[int, Floats], bool]] = [partial(self._check_present, clip)]
        if timestamps is not None:
            checks.append(partial(self._check_times, clip, timestamps.astype(np.float64)))
        table.add(self._feature.key, _SegmentColumn(video, frames, checks))
        table.full_shapes |= dict.fromkeys([self._feature.key, next_of(self._feature.key)], video.full_shape)

    def _flag(self, kind: str, message: str, offset: int | None = None, cause: str | None = None) -> None:
        self._dataset.flag(kind, self._field, message, offset, cause=cause)

    def _open(self, clip: VideoSegment) -> Video | None:
        if clip.file == self._file:
            return self._video
        self.close()
        depths = _depths(self._feature) if self._feature.is_depth else None
        try:
            self._video = Video(self._dataset.path / clip.file, self._fps, depths, self._dataset.enough_pixels)
        except UnreadableVideo:
            kind, message, cause = why_lost(self._dataset.path, clip.file, is_shared=clip.end is not None)
            self._flag(kind, message, cause=cause)
            return None
        self._file = clip.file
        return self._video

    def _check_present(self, clip: VideoSegment, first: int, times: Floats) -> bool:
        for row in np.flatnonzero(np.isnan(times))[:1].tolist():
            message = f"{clip.file} lacks frames from here, or they can't be decoded. Download or encode it again"
            self._flag("corrupt", message, first + row)
            return True
        return False

    def _check_times(self, clip: VideoSegment, timestamps: Floats, first: int, times: Floats) -> bool:
        """LeRobot looks for each frame at its row's timestamp, and raises an error unless one is right there."""
        errors = np.abs(timestamps - np.arange(len(timestamps)) / self._fps)
        if not errors.max() * self._fps < OFF_RATE:
            return True  # the table's own rules report that
        gaps = np.abs(clip.start + timestamps[first : first + len(times)] - times)
        for row in np.flatnonzero(gaps >= TOLERANCE)[:1].tolist():
            gap = f"is {1000 * gaps[row]:.2g} ms from its frame, and LeRobot refuses to load one beyond 0.1 ms"
            if errors[first + row] >= TOLERANCE:
                remedy, cause = "Set it to frame_index / fps", "timestamp"
            else:
                remedy, cause = f"Give {clip.file} a frame at each 1/{self._fps:g} s from {clip.start:g} s", self._field
            self._dataset.flag("time", "timestamp", f"{gap}. {remedy}", first + row, cause=cause)
            return True
        return False

    def _check_form(self, video: Video, file: str) -> None:
        stated, size = self._feature.shape, video.full_shape[:2]
        if size not in (stated[:2], stated[1:]):  # the channels may come first
            message = f"{file} is {size[0]}×{size[1]}, but {INFO_FILE} has the shape {stated}"
            self._flag("shape", message, cause=self._field)
        if abs(video.rate / self._fps - 1) > _SAME_RATE:
            message = f"{file} has {video.rate:g} frames a second, but {INFO_FILE} has {self._fps:g}"
            self._flag("time", message, cause=self._field)

    def _count(self, video: Video, clip: VideoSegment, start: int, length: int) -> int:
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
        stored = video.timed_frames or expected
        shortage = f"{clip.file} has {stored:,} frames, but its episodes need {expected:,}"
        if stored < start + allotted:
            self._flag("length", f"{shortage}. Download or encode it again", max(0, stored - start))
        elif stored < expected:
            self._flag(UNCHECKED, f"may be out of step with the table: {shortage}, and any may be the lost ones")
        return max(0, min(allotted, stored - start))
