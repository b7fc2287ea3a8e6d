"""What the end of a run says about its frames."""

import shlex
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.sizes import format_size

_TENSORBOARD_MEMORY = 100 * 10**6  # its server holds every image that it may show
_MOST_IMAGES_PER_TAG = 200  # a window of the default length


def _images_per_tag(summary: JsonObject) -> int:
    """As many as fit the server's memory. There is a tag for each stream and episode."""
    frames: int = max(summary["frames_written"], 1)
    tags = min(max(summary["episode"] * len(summary["streams"]), 1), frames)
    fitting: int = _TENSORBOARD_MEMORY * frames // (max(summary["bytes_written"], 1) * tags)
    if summary["bytes_written"] <= _TENSORBOARD_MEMORY:
        fitting = frames
    return max(min(fitting, frames, _MOST_IMAGES_PER_TAG), 1)


def closing_lines(summary: JsonObject, folder: Path) -> str:
    lines = [f"Frames: {summary['frames_written']} ({format_size(summary['bytes_written'])}) in {folder}"]
    if summary["frames_dropped"] or summary["windows_skipped"]:
        lines.append(
            f"Left out: {summary['frames_dropped']} frames and {summary['windows_skipped']} windows; "
            "summary.json there says why"
        )
    quoted = shlex.quote(str(folder))
    if "tensorboard" in summary["formats"]:
        lines.append(f"View: tensorboard --logdir {quoted} --samples_per_plugin images={_images_per_tag(summary)}")
    if summary["frames_written"]:
        lines.append(f"View all frames: isaaclab-capture report {quoted}")
    return "\n".join(lines)
