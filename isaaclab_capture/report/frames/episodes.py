"""The captured envs' episodes: their returns and lengths, and the steps of each that were captured."""

import json
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.report.files import CaptureFiles, Tail, check_version
from isaaclab_capture.report.frames.rows import CapturedRow, CapturedRows, View
from isaaclab_capture.report.output import Page, shown_number
from isaaclab_capture.storage.run_layout import EPISODE_VERSION

EPISODES_PER_PAGE = 2000
_UNSETTLED_EPISODES = 200  # the log and the index are written moments apart, so only the last few still change

_Key = tuple[int, int]
"""When an episode began, and its number."""


class Outcome(NamedTuple):
    """How one whole episode went."""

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
    """The outcomes in `episodes.jsonl`. Where a run kept no such log, they are summed from the index's rewards."""

    def __init__(self, path: Path, files: CaptureFiles) -> None:
        self.of_env: defaultdict[int | None, list[Outcome]] = defaultdict(list)
        """The outcomes by env. Each list only grows."""
        self.has_sums = False
        """Whether some come from the index, which has only episodes short enough to be captured whole."""
        self.tail = Tail(path, files.output)
        self._files = files
        self._first_logged: int | None = None
        self._summed_rows = 0
        self._running: dict[int | None, _Running] = {}

    def __len__(self) -> int:
        return sum(map(len, self.of_env.values()))

    def catch_up(self) -> None:
        name = self.tail.path.name
        with self._files.tolerating(name):
            for _, lines in self.tail.new_blocks():
                for line in lines.splitlines():
                    try:
                        self._add_line(line)
                    except (KeyError, TypeError, ValueError) as error:
                        self._files.unreadable[name] = f"a line is no episode: {error}"

    def _add_line(self, text: bytes) -> None:
        line = json.loads(text)
        check_version(line, EPISODE_VERSION, "it")
        length = int(line["length"])
        began = int(line["global_step"]) - length
        outcome = Outcome(began, int(line["episode"]), length, float(line["return"]), str(line["ended_by"]))
        self.of_env[int(line["env"])].append(outcome)
        if self._first_logged is None or began < self._first_logged:
            self._first_logged = began

    def add_up(self, rows: CapturedRows, *, is_logged: bool) -> None:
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


@dataclass(slots=True)
class _Episode:
    began: int
    number: int
    outcome: Outcome | None = None
    rows: range = range(0)


class EnvEpisodes:
    """One env's episodes. Catching up reads only what is new, and parses a row only for one without an outcome."""

    def __init__(self, env: int | None, rows: CapturedRows, outcomes: list[Outcome]) -> None:
        self._env = env
        self._rows = rows
        self._outcomes = outcomes
        self._episodes: dict[_Key, _Episode] = {}
        self._order: list[_Key] = []
        self._breaks: list[int] = []
        """The rows that do not follow the one before by a step."""
        self._known_rows = 0
        self._known_outcomes = 0

    def page(self, number: int) -> Page:
        self._catch_up()
        start = number * EPISODES_PER_PAGE
        stop = start + EPISODES_PER_PAGE
        items: list[object] = [self._describe(self._episodes[key]) for key in self._order[start:stop]]
        return Page(items, stop < len(self._order), stop + _UNSETTLED_EPISODES < len(self._order))

    def _episode(self, began: int, number: int) -> _Episode:
        if (began, number) not in self._episodes:
            self._episodes[began, number] = _Episode(began, number)
            insort(self._order, (began, number))
        return self._episodes[began, number]

    def _catch_up(self) -> None:
        for outcome in self._outcomes[self._known_outcomes :]:
            self._episode(outcome.began, outcome.number).outcome = outcome
        self._known_outcomes = len(self._outcomes)
        for began, number, rows in reversed(self._new_stretches()):
            episode = self._episode(began, number)
            episode.rows = range(episode.rows.start if episode.rows else rows.start, rows.stop)
        start = max(self._known_rows, 1)
        self._breaks += (start + np.flatnonzero(np.diff(self._rows.clock[start - 1 :]) != 1)).tolist()
        self._known_rows = len(self._rows)

    def _new_stretches(self) -> list[tuple[int, int, range]]:
        """The (start, number, rows) of episodes in the new rows, newest first: a row's step tells where each began."""
        stretches = []
        last = len(self._rows) - 1
        with self._rows.opened() as row_at:
            while last >= self._known_rows:
                first = last
                if key := self._logged_at(self._rows.clock[last]) or self._key_in(row_at(last), last):
                    first = min(self._first_row(key[0], last), last)
                    stretches.append((*key, range(first, last + 1)))
                last = first - 1
        return stretches

    def _logged_at(self, global_step: int) -> _Key | None:
        """The episode whose outcome has that step. Its first and last may also be another's, and so don't count."""
        before = bisect_left(self._order, (global_step, 0))
        outcome = self._episodes[self._order[before - 1]].outcome if before else None
        is_within = outcome is not None and global_step < outcome.began + outcome.length
        return self._order[before - 1] if is_within else None

    def _key_in(self, row: CapturedRow, position: int) -> _Key | None:
        for view in row.views:
            if view.env == self._env:
                return self._rows.clock[position] - view.step, view.episode
        return None

    def _first_row(self, began: int, last: int) -> int:
        """The first new row of an episode. Of several rows at the global step `began`, the last is the reset."""
        clock = self._rows.clock
        after = bisect_right(clock, began, self._known_rows, last + 1)
        has_reset = after > self._known_rows and clock[after - 1] == began
        return after - 1 if has_reset else after

    def _describe(self, episode: _Episode) -> JsonObject:
        described: JsonObject = {"number": episode.number, "began": episode.began, "spans": self._spans(episode)}
        if outcome := episode.outcome:
            described["length"] = outcome.length
            described["return"] = shown_number(outcome.episode_return)
            described["endedBy"] = outcome.ended_by
        return described

    def _spans(self, episode: _Episode) -> list[tuple[int, int, int]]:
        """The first step, the count and the first row of each stretch of consecutive steps."""
        rows = episode.rows
        if not rows:
            return []
        breaks = self._breaks[bisect_right(self._breaks, rows.start) : bisect_left(self._breaks, rows.stop)]
        return [
            (self._rows.clock[start] - episode.began, stop - start, start)
            for start, stop in pairwise([rows.start, *breaks, rows.stop])
        ]
