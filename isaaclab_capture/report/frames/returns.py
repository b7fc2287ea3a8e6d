"""The returns and lengths of the captured envs' whole episodes."""

import json
from bisect import bisect_right
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from isaaclab_capture.report.frames.rows import Rows, View
from isaaclab_capture.report.reading import Reading, check_version
from isaaclab_capture.report.tail import Tail
from isaaclab_capture.storage.run_layout import EPISODE_VERSION


class Outcome(NamedTuple):
    began: int
    """The global step of its reset."""
    number: int
    length: int
    episode_return: float
    ended_by: str


class _Running(NamedTuple):
    number: int
    began: int
    steps: int
    total: float


class Outcomes:
    """From `episodes.jsonl`. For the steps before that was kept, from the index, where it has all of an episode."""

    def __init__(self, path: Path, reading: Reading) -> None:
        self.of_env: defaultdict[int | None, list[Outcome]] = defaultdict(list)
        """Each list only grows."""
        self.has_sums = False
        """Some come from the index, which has only the episodes that were short enough to be captured whole."""
        self.tail = Tail(path, reading.outlet)
        self._reading = reading
        self._first_logged: int | None = None
        self._summed_rows = 0
        self._running: dict[int | None, _Running] = {}

    def __len__(self) -> int:
        return sum(map(len, self.of_env.values()))

    def catch_up(self) -> None:
        name = self.tail.path.name
        with self._reading.tolerating(name):
            for _, lines in self.tail.new_blocks():
                for line in lines.splitlines():
                    try:
                        self._add_line(line)
                    except (KeyError, TypeError, ValueError) as error:
                        self._reading.unreadable[name] = f"a line is no episode: {error}"

    def _add_line(self, text: bytes) -> None:
        line = json.loads(text)
        check_version(line, EPISODE_VERSION, "it")
        length = int(line["length"])
        began = int(line["global_step"]) - length
        outcome = Outcome(began, int(line["episode"]), length, float(line["return"]), str(line["ended_by"]))
        self.of_env[int(line["env"])].append(outcome)
        if self._first_logged is None or began < self._first_logged:
            self._first_logged = began

    def add_up(self, rows: Rows, *, is_logged: bool) -> None:
        """Sum the rewards of new rows that the log does not cover. With `is_logged`, the folder's last run kept one."""
        stop = 0 if is_logged else len(rows)
        if self._first_logged is not None:
            stop = bisect_right(rows.clock, self._first_logged)
        if stop <= self._summed_rows:
            return
        for position, row in enumerate(rows.read(self._summed_rows, stop), self._summed_rows):
            for view in row.views:
                self._add_view(view, rows.clock[position])
        self._summed_rows = stop

    def _add_view(self, view: View, global_step: int) -> None:
        running = self._running.pop(view.env, None)
        if running is not None and view.reward is not None and global_step == running.began + running.steps + 1:
            number, began, steps, total = running
            if view.ending:
                self.has_sums = True
                self.of_env[view.env].append(Outcome(began, number, steps + 1, total + view.reward, view.ending))
            elif view.episode == number:
                self._running[view.env] = _Running(number, began, steps + 1, total + view.reward)
        if view.step == 0:
            self._running[view.env] = _Running(view.episode, global_step, 0, 0.0)
