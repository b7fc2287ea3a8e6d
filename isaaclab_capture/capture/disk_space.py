"""What a folder of frames takes on disk, held against its budget."""

import math
from collections.abc import Collection
from pathlib import Path

from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.sizes import format_size, growth, in_blocks
from isaaclab_capture.capture.budget import Budget
from isaaclab_capture.capture.forecast import Forecast
from isaaclab_capture.capture.periods import EpisodeFiles
from isaaclab_capture.capture.resume import Earlier
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.sinks.base import Frame, Sink

_SUMMARY_SLACK = 1024  # bytes that the summary may yet grow by, with an error's text


class DiskSpace:
    """Counts the bytes on disk, and says which windows and frames still fit. The writer's thread owns it.

    `limit` is the folder's part of the budget, or 0 for none. `index_bytes` is the index's size at the start.
    """

    def __init__(
        self,
        folder: Path,
        config: CaptureConfig,
        limit: int,
        earlier: Earlier,
        index_bytes: int,
        sinks: Collection[Sink],
    ) -> None:
        self._budget = Budget(limit)
        self.forecast = Forecast(self._budget.limit, config.length, earlier.global_step)
        self.episode_files = EpisodeFiles(folder, earlier.summary, self._free_space)
        self._max_size = config.max_size
        self._added_index_bytes = 0
        self._earlier = earlier
        self._earlier_index_bytes = index_bytes
        self._sinks = sinks
        self._summary_room = 0
        self._window_start = self._window_peak = self._admitted = 0
        self._warnings = Once()

    def bytes_written(self) -> int:
        lines = self._added_index_bytes + self.episode_files.added_bytes
        return self._earlier.size + lines + sum(sink.bytes_written for sink in self._sinks)

    def disk_usage(self) -> int:
        """In whole blocks. Like `bytes_written`, it leaves the summary out."""
        lines = growth(self._earlier_index_bytes, self._added_index_bytes) + self.episode_files.added_usage
        return self._earlier.disk_usage + lines + sum(sink.disk_usage() for sink in self._sinks)

    def reserve_for_summary(self, size: int) -> None:
        self._summary_room = 2 * in_blocks(size + _SUMMARY_SLACK)  # while it is replaced, two are on disk

    def _committed(self) -> int:
        return self.disk_usage() + self._summary_room

    def _free_space(self) -> float:
        """Less what the open files need to be finished."""
        return self._budget.limit - max(self._committed(), self._admitted)

    def count_step(self, index_bytes: int) -> None:
        self._added_index_bytes += index_bytes
        self.forecast.saved_steps += 1

    def start_window(self, global_step: int) -> bool:
        """`keeps_window`, as the writer reaches the window."""
        self.forecast.window_starts(global_step, self._committed())
        return self.keeps_window(global_step)

    def keeps_window(self, global_step: int) -> bool:
        """Whether the budget has room for a window that starts at `global_step`. Either thread may ask."""
        if global_step >= self._budget.next_step:
            return True
        state = "is half used, so windows are now kept ever more rarely"
        if self._budget.next_step == math.inf:
            state = "has no room for another window"
        self._warnings.warn(
            state,
            f"At step {global_step} the disk budget of {format_size(self._max_size)} {state}. Nothing is deleted, "
            "and summary.json counts the skipped windows. --capture_env_sensors_max_size raises it.",
        )
        return False

    def admits(self, frames: list[Frame], index_bytes: int) -> bool:
        """The hard limit, which cuts short the last window."""
        if self._budget.limit == math.inf:
            return True
        needed = self._committed() + growth(self._earlier_index_bytes + self._added_index_bytes, index_bytes)
        needed += sum(sink.room_needed(frames) for sink in self._sinks)
        self._window_peak = max(self._window_peak, needed)
        if self._window_peak <= self._budget.limit:
            self._admitted = needed
            return True
        self._budget.use_up()
        self._warnings.warn(
            "cut",
            f"The disk budget of {format_size(self._max_size)} is used up in the middle of a window; summary.json "
            "counts the frames that are left out. Raise --capture_env_sensors_max_size, or capture less.",
        )
        return False

    def plan_next_window(self, global_step: int) -> None:
        """Call at the start and after each window, with the step of the last frame that the writer has had."""
        cost = max(self._window_peak - self._window_start, 0)
        self._budget.window_ended(cost, self._committed(), global_step)
        self._window_start, self._window_peak = self._committed(), 0
        self._admitted = 0
