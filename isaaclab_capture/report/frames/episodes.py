"""One env's episodes, with the steps of each that were captured."""

from bisect import bisect_left, bisect_right, insort
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.report.frames.returns import Outcome
from isaaclab_capture.report.frames.rows import Row, Rows
from isaaclab_capture.report.outlet import Page, shown_number

EPISODES_PER_PAGE = 2000
_UNSETTLED_EPISODES = 200  # the log and the index are written moments apart, so only the last few still change

_Key = tuple[int, int]
"""When an episode began, and its number."""


@dataclass(slots=True)
class _Episode:
    began: int
    number: int
    outcome: Outcome | None = None
    rows: range = range(0)


class EnvEpisodes:
    """Catching up looks only at what is new, and parses a row only for an episode that has no outcome yet."""

    def __init__(self, env: int | None, rows: Rows, outcomes: list[Outcome]) -> None:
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
        """From the newest back, since a row's step tells where its episode began."""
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

    def _key_in(self, row: Row, position: int) -> _Key | None:
        for view in row.views:
            if view.env == self._env:
                return self._rows.clock[position] - view.step, view.episode
        return None

    def _first_row(self, began: int, last: int) -> int:
        """Among the new ones. Of several rows at the global step `began`, the last is the reset."""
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
