"""`episodes.jsonl` and `periods.jsonl`, as a writer's thread keeps them."""

from collections.abc import Callable
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.messages import Once
from isaaclab_capture.storage.journal import Journal, encode_lines
from isaaclab_capture.storage.run_layout import EPISODE_VERSION, EPISODES_FILE, PERIODS_FILE

_DROPPED_KEY = "episode_lines_dropped"


class EpisodeFiles:
    """`free_space` gives what the folder's budget has left, and `earlier` is the folder's last summary."""

    def __init__(self, folder: Path, earlier: JsonObject, free_space: Callable[[], float]) -> None:
        self.never_queued = 0
        """Lines that a stalled writer was spared. The training thread adds to it."""
        self._unwritten: int = earlier.get(_DROPPED_KEY, 0)
        self._episodes = Journal(folder / EPISODES_FILE)
        self._periods = Journal(folder / PERIODS_FILE)
        self._free_space = free_space
        self._warnings = Once()

    @property
    def added_bytes(self) -> int:
        return self._episodes.added_bytes + self._periods.added_bytes

    @property
    def added_usage(self) -> int:
        return self._episodes.added_usage + self._periods.added_usage

    def losses(self) -> JsonObject:
        """For the summary."""
        return {_DROPPED_KEY: self._unwritten + self.never_queued}

    def add_episodes(self, records: list[JsonObject]) -> None:
        self._write(self._episodes, records, is_draft=False)

    def add_period(self, record: JsonObject, *, is_draft: bool) -> None:
        self._write(self._periods, [record], is_draft=is_draft)

    def _write(self, journal: Journal, records: list[JsonObject], *, is_draft: bool) -> None:
        lines = encode_lines({"version": EPISODE_VERSION, **record} for record in records)
        at_stake = 0 if is_draft else len(records)
        if journal.room_needed(lines) > max(self._free_space(), 0):
            self._unwritten += at_stake
            self._warnings.warn(
                "full",
                "The disk budget has no room left for the returns of episodes; summary.json counts those that are "
                "left out. --capture_env_sensors_max_size raises it.",
            )
            return
        try:
            journal.write(lines, is_draft=is_draft)
        except OSError:
            self._unwritten += at_stake
            raise
