"""H.264 clips that play in a browser, written a frame at a time."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.growing_file import GrowingFile
from isaaclab_capture.base.plugins import import_optional

# FFmpeg's codes.
_BT601 = 6
_LIMITED_RANGE = 1


class Mp4Clip:
    """One clip. It gets its final name in `close`; until then it is a hidden file."""

    def __init__(self, path: StrPath, fps: float = 30) -> None:
        self.path = path
        self._av = import_optional("av", "Writing video")
        self._fps = max(round(fps), 1)
        self._file = GrowingFile(path)
        self._container = self._av.open(self._file, "w", format="mp4", buffer_size=4096)
        self._stream: Any = None
        self._encoded = 0
        self.frames = 0

    @property
    def size(self) -> int:
        """Bytes so far, with those that are still buffered."""
        return max(self._file.size, self._encoded)

    def add(self, pixels: NDArray[np.uint8]) -> None:
        """Append an (H,W,3 or 4) frame. Alpha is dropped, and an odd side grows by a repeated line."""
        height, width, channels = pixels.shape
        if height % 2 or width % 2:  # the 4:2:0 chroma that browsers need
            pixels = np.pad(pixels, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
        if self._stream is None:
            # Without look-ahead a frame's bytes are known at once, which the disk budget relies on.
            options = {"preset": "veryfast", "tune": "zerolatency", "crf": "18", "g": "30", "threads": "1"}
            self._stream = self._container.add_stream("libx264", rate=self._fps, options=options)
            self._stream.height, self._stream.width = pixels.shape[:2]
            self._stream.pix_fmt = "yuv420p"
            # FFmpeg converts by BT.601; unless the clip says so, browsers assume another matrix for large ones.
            self._stream.codec_context.colorspace = _BT601
            self._stream.codec_context.color_range = _LIMITED_RANGE
        frame = self._av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgba" if channels == 4 else "rgb24")
        frame.pts = self.frames
        self._encode(frame)
        self._file.check()
        self.frames += 1

    def _encode(self, frame: Any) -> None:
        for packet in self._stream.encode(frame):
            self._encoded += packet.size
            self._container.mux(packet)

    def close(self) -> None:
        """Finish the clip. One without frames, or one that can't be finished, leaves no file."""
        try:
            if self.frames:
                self._encode(None)
                self._container.close()
                self._file.finish()
        finally:
            self.discard()

    def discard(self) -> None:
        with suppress(Exception):
            self._container.close()
        self._file.discard()
