"""The frames of an MP4 file, by number. Import it only when one is read."""

from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from isaaclab_capture.data.arrays import HostArray, Mask
from isaaclab_capture.datasets.limits import check_sample_size

_SEEK_BEYOND = 100  # frames; decoding fewer is quicker than starting the decoder again


class UnreadableVideo(Exception):
    pass


class Video:
    """Reads fastest in order. A frame's number is its time by the frame rate, which is how LeRobot finds it."""

    def __init__(self, path: Path, fps: float, *, is_depth: bool) -> None:
        try:
            # With the format given, a file that is a playlist can't lead to other files.
            self._container = av.open(str(path), format="mp4")
        except av.FFmpegError as error:
            raise UnreadableVideo(error.strerror) from error
        streams = self._container.streams.video
        if not streams or not streams[0].time_base or not streams[0].codec_context or not streams[0].width:
            self._container.close()
            raise UnreadableVideo("it has no video that can be decoded")
        self._stream = streams[0]
        self._stream.thread_type = "AUTO"
        self._frames_per_tick = float(streams[0].time_base) * fps
        self._reformatter = VideoReformatter()
        self.stated_frames = self._stream.frames
        self.rate = float(self._stream.guessed_rate or fps)
        self.size = self._stream.height, self._stream.width
        self.shape = (*self.size, 1 if is_depth else 3)
        self.dtype = np.dtype(np.uint16 if is_depth else np.uint8)
        self._format = "gray16le" if is_depth else "rgb24"
        self.row_bytes = self.shape[0] * self.shape[1] * self.shape[2] * self.dtype.itemsize
        check_sample_size(path.name, self.row_bytes)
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

    def read(self, start: int, stop: int, rows: int) -> tuple[HostArray, Mask]:
        """A new (rows,*shape) array that begins with the frames from `start` up to `stop`, and which it has."""
        pictures = np.empty((rows, *self.shape), self.dtype)
        present = np.zeros(rows, bool)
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
                height, width = self.size
                frame = self._reformatter.reformat(self._held[1], width, height, self._format)
                pictures[number - start] = frame.to_ndarray().reshape(self.shape)
                present[number - start] = True
        pictures[~present] = 0
        return pictures, present
