"""Dividing one disk budget between frames and endings."""

from dataclasses import dataclass
from pathlib import Path

from isaaclab_capture.capture.resume import Earlier, survey
from isaaclab_capture.config import CaptureConfig

# Where both are saved. It is set aside from the start, or the frames of an untrained policy would leave no room for the
# endings of a trained one. With the default schedules, two rules save an eighth as many images as four views do.
_ENDINGS_SHARE = 0.25
_NO_ROOM = 1  # a limit of 0 would be none


@dataclass(frozen=True)
class Shares:
    """The bytes that each folder may take, with 0 for no limit. So neither writer needs to know what the other does."""

    frames: int
    endings: int


def share_budget(config: CaptureConfig, frames: Path, endings: Path, earlier_endings: Earlier) -> Shares:
    """What earlier runs left in either folder counts, whether or not this run adds to it."""
    if not config.max_size:
        return Shares(0, 0)
    # `CaptureEnvSensors` puts the endings inside the folder of frames, whose survey then includes them.
    nested = earlier_endings.disk_usage if endings.is_relative_to(frames) else 0
    for_endings = earlier_endings.disk_usage
    if config.endings:
        wanted = config.max_size * _ENDINGS_SHARE if config.saves_frames else config.max_size
        free_of_frames = config.max_size - (survey(frames).disk_usage - nested)
        for_endings = max(for_endings, min(int(wanted), free_of_frames))
    return Shares(max(config.max_size - for_endings + nested, _NO_ROOM), max(for_endings, _NO_ROOM))
