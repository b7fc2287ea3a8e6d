"""Faults that last over several looks: `blank`, `nonfinite`, `frozen`, `duplicate` and `outlier` views."""

from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.checks.detectors import Mask, robust_outliers
from isaaclab_capture.monitor.finding import Finding, name_envs
from isaaclab_capture.monitor.looks import Look
from isaaclab_capture.monitor.ring import FrameRing

LOOK_EVERY = 16
# Looks in a row that must show a fault. Warm-up frames and slower cameras end sooner.
_EMPTY_LOOKS = 3
_ODD_LOOKS = 4
_STILL_LOOKS = 5

_LIGHT_RATIO = 1.6
_FEW_ENVS = 8


def _changed_at_an_edge(before: NDArray[Any], after: NDArray[Any]) -> Mask:
    """Two (K,h,w,C) to (K,): what differs is small, and its centre lies in the picture's outer quarter."""
    changed = ((before != after) & ((before == before) | (after == after))).any(axis=-1)
    _, height, width = changed.shape
    count = changed.sum(axis=(1, 2))
    offsets = [changed.sum(axis=2) @ np.linspace(-1, 1, height), changed.sum(axis=1) @ np.linspace(-1, 1, width)]
    return np.asarray((np.abs(offsets).max(axis=0) > count / 2) & (4 * count < height * width))


class ViewChecks:
    """The looks at one stream. `kinds` are the faults that mean something for its data type."""

    def __init__(self, sensor: str, data_type: str, kinds: frozenset[str], ring: FrameRing) -> None:
        self.sensor = sensor
        self.field = f"{sensor}/{data_type}"
        self.kinds = kinds
        self.looks: deque[Look] = deque(maxlen=_STILL_LOOKS)
        self._odd: deque[Mask] = deque(maxlen=_ODD_LOOKS)
        self._usual_move: NDArray[np.float64] | None = None
        self._has_changed: Mask | bool = False
        self._ring = ring
        self._left_in = np.full(ring.frames.shape[1], -1)
        """For an env whose robot has left the view, the step at which that episode began."""

    def check(self, look: Look) -> Iterator[Finding]:
        if self.looks and self.looks[-1].state.values.shape != look.state.values.shape:
            self.looks.clear()
            self._usual_move = None
        self.looks.append(look)
        self._calibrate()
        self._note_departures()
        yield from self._empty()
        if "frozen" in self.kinds:
            yield from self._frozen()
        if "duplicate" in self.kinds:
            yield from self._duplicates()
        if "outlier" in self.kinds:
            yield from self._outliers()

    def _last(self, count: int) -> list[Look]:
        return list(self.looks)[-count:] if len(self.looks) >= count else []

    def finding(self, kind: str, env_ids: list[int], first: Look, text: str) -> Finding:
        step = max(first.step, 1)
        message = f"In {name_envs(env_ids)}, {self.field} {text}. First seen at step {step}."
        return Finding(kind, self.field, env_ids, step, message, self.sensor)

    def _found(self, kind: str, found: Mask, first: Look, text: str) -> Iterator[Finding]:
        found = found & (self._left_in != self.looks[-1].state.began)
        if found.any():
            yield self.finding(kind, np.flatnonzero(found).tolist(), first, text)

    def _note_departures(self) -> None:
        """A robot that drives out of view leaves a still or empty picture too. That excuses it until the next reset."""
        if not (looks := self._last(3)) or not self._ring.stride:
            return
        same = looks[2].prints == looks[1].prints
        self._left_in[~same] = -1
        if env_ids := np.flatnonzero(same & (looks[1].prints != looks[0].prints)).tolist():
            left = _changed_at_an_edge(self._ring.look_back(2, env_ids), self._ring.look_back(0, env_ids))
            self._left_in[env_ids] = np.where(left, looks[0].state.began[env_ids], -1)

    def _empty(self) -> Iterator[Finding]:
        if (looks := self._last(_EMPTY_LOOKS)) and (looks[-1].blank | looks[-1].nonfinite).any():
            nonfinite = np.all([look.nonfinite for look in looks], axis=0)
            yield from self._found("nonfinite", nonfinite, looks[0], "has no finite pixel")
            if "blank" in self.kinds:
                blank = np.all([look.blank for look in looks], axis=0)
                yield from self._found("blank", blank, looks[0], "has one value in every pixel")

    def _calibrate(self) -> None:
        """Learn how far the state moves when the image does, since a move within a pixel leaves no trace."""
        if looks := self._last(2):
            before, now = looks
            changed = before.prints != now.prints
            self._has_changed = self._has_changed | changed
            if (alive := changed & (before.state.began == now.state.began)).any():
                move = np.abs(now.state.values[alive] - before.state.values[alive]).mean(axis=0)
                self._usual_move = move if self._usual_move is None else np.maximum(self._usual_move, move)

    def _frozen(self) -> Iterator[Finding]:
        if not (looks := self._last(_STILL_LOOKS)) or (looks[-1].prints != looks[0].prints).all():
            return
        now, state = looks[-1], looks[-1].state
        still = np.all([look.prints == now.prints for look in looks], axis=0) & ~now.blank & ~now.nonfinite
        if not still.any():
            return
        values = np.stack([look.state.values[still] for look in looks])
        moved = still.copy()
        moved[still] = state.differ(values.min(axis=0), values.max(axis=0), self._usual_move)
        if state.is_reward:
            # A reward can vary while nothing moves, or never vary at all. A reset is the better evidence.
            restarted = still & (state.began != looks[0].state.began)
            moved = (moved & (restarted | state.smooth.any())) | (restarted & self._has_changed)
        yield from self._found("frozen", moved, looks[1], "stays exactly the same while the env moves on")

    def moving_prints(self) -> NDArray[np.int64] | None:
        """(N, looks) fingerprints, and zeros for an env whose image hardly changes: backgrounds are often alike."""
        if not (looks := self._last(_ODD_LOOKS)):
            return None
        prints = np.stack([look.prints for look in looks], axis=1)
        empty = np.any([look.blank | look.nonfinite for look in looks], axis=0)
        prints[(np.count_nonzero(np.diff(prints, axis=1), axis=1) < 2) | empty] = 0
        return prints

    @property
    def first_odd_look(self) -> Look:
        return self.looks[-_ODD_LOOKS]

    def _duplicates(self) -> Iterator[Finding]:
        latest = self.looks[-1].prints.tolist()
        if len(set(latest)) == len(latest) or (prints := self.moving_prints()) is None:
            return
        _, firsts, groups = np.unique(prints, axis=0, return_index=True, return_inverse=True)
        twin = firsts[groups.reshape(-1)]
        copies = np.flatnonzero((twin != np.arange(len(twin))) & prints.any(axis=1))
        if not len(copies):
            return
        looks = self._last(_ODD_LOOKS)
        states = [look.state for look in looks]
        now, twins = states[-1], twin[copies]
        apart = np.any([now.differ(s.values[copies], s.values[twins], self._usual_move) for s in states], axis=0)
        if now.is_reward:
            apart |= np.all([state.began[copies] != state.began[twins] for state in states], axis=0)
        if pairs := [(int(copy), int(twin[copy])) for copy in copies[apart]]:
            env_ids = list(dict.fromkeys(env_id for pair in pairs for env_id in pair))
            finding = self.finding("duplicate", env_ids, looks[0], "is the same although the states differ")
            copied, originals = (name_envs(set(side)) for side in zip(*pairs, strict=True))
            finding.message += f" The pixels of {copied} are those of {originals}."
            yield finding

    def _outliers(self) -> Iterator[Finding]:
        now = self.looks[-1]
        odd = np.zeros(len(now.prints), bool)
        lit = ~now.blank & ~now.nonfinite
        if now.brightness is not None and lit.sum() >= 4:
            values = now.brightness[lit]
            median = float(np.sort(values)[len(values) // 2])
            far = (values > _LIGHT_RATIO * median) | (_LIGHT_RATIO * values < median)
            if far.any() and len(values) < _FEW_ENVS:  # so few tell little of their spread, unless they agree
                far &= ((values > 2 * median) | (2 * values < median)) & (np.ptp(values[~far]) <= 0.1 * median)
            if far.any():  # The median is added so that four envs make the five values that the detector needs.
                odd[lit] = far & robust_outliers(np.append(values, median))[:-1]
        self._odd.append(odd)
        if not odd.any() or not self._last(_ODD_LOOKS) or now.brightness is None:
            return
        if (lasting := np.all(self._odd, axis=0)).any():
            text = f"is lit unlike the rest (mean {now.brightness[lasting][0]:.3g} against {median:.3g})"
            yield from self._found("outlier", lasting, self.first_odd_look, text)
