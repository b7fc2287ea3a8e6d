"""The `video` format: a clip for each stream and window."""

import math
import sys
from pathlib import Path

from isaaclab_capture.base.plugins import import_optional
from isaaclab_capture.base.sizes import room_for_file
from isaaclab_capture.sinks.base import Frame
from isaaclab_capture.sinks.folders import StreamFolders
from isaaclab_capture.sinks.windowed import WindowedSink
from isaaclab_capture.storage.mp4 import Mp4Clip
from isaaclab_capture.storage.run_layout import CLIP_SUFFIX, STEM_PATTERN, stem

_CLIP_OVERHEAD = 4096  # bytes of headers and of the encoder's banner
_BLOCK_SIDE = 16
_MOST_BLOCK_BYTES = 400  # H.264 stores a block uncompressed, in 384 bytes, before it would take more
_TABLE_ENTRY = 32  # bytes for each frame in the tables that end a clip


def _count_blocks(frame: Frame) -> int:
    height, width = map(int, frame.pixels.shape[:2])
    return math.ceil(height / _BLOCK_SIDE) * math.ceil(width / _BLOCK_SIDE)


def _hide_from_rsl_rl() -> None:
    """RSL-RL's W&B logger uploads every `*.mp4` in a run. Ours go out only through the `wandb` format."""
    writer = getattr(sys.modules.get("rsl_rl.utils.wandb_log_writer"), "WandbLogWriter", None)
    upload = getattr(writer, "save_video", None)
    if writer is None or upload is None or upload.__module__ == __name__:
        return

    def save_video(self: object, video: Path, it: int) -> None:
        if not STEM_PATTERN.match(Path(video).name):
            upload(self, video, it)

    writer.save_video = save_video


class VideoSink(WindowedSink[Mp4Clip]):
    needs_raw = False

    _suffix = CLIP_SUFFIX

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        import_optional("av", "The video format")
        self._folders = StreamFolders(folder)

    def _key(self, frame: Frame) -> str:
        return frame.stream.name

    def _open(self, frame: Frame) -> Mp4Clip:
        _hide_from_rsl_rl()
        folder = Path(self._folders.make(frame.stream))
        return Mp4Clip(folder / f"{stem(frame.moment.episode, frame.moment.step)}{self._suffix}")

    def _append(self, file: Mp4Clip, frame: Frame) -> None:
        file.add(frame.pixels)

    def disk_usage(self) -> int:
        return super().disk_usage() + self._folders.taken

    def room_needed(self, frames: list[Frame]) -> int:
        blocks = sum(map(_count_blocks, frames))
        tables = sum(clip.frames for clip in self._files.values()) * _TABLE_ENTRY
        clips = max(len(frames), len(self._files)) * room_for_file(_CLIP_OVERHEAD)
        folders = sum(self._folders.room_needed(frame.stream) for frame in frames)
        return blocks * _MOST_BLOCK_BYTES + tables + clips + folders
