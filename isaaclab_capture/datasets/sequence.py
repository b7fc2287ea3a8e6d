"""The rules that compare a sample with the one before it in its episode."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from isaaclab_capture.checks import detectors
from isaaclab_capture.checks.detectors import Array, Mask
from isaaclab_capture.datasets.pictures import as_images
from isaaclab_capture.datasets.rules import Findings
from isaaclab_capture.datasets.tracks import Block, Key, field_name, is_action, is_numeric, is_state, next_of

# An image is frozen if it stays through this many moving steps, and over twice as long as its camera usually holds one.
FROZEN_STEPS = 7


@dataclass
class _Hold:
    """An image that is repeated: the first sample to repeat it, how many do, and how many of those moved."""

    sample: int
    repeats: int = 0
    moving: int = 0


class SequenceRules:
    """`next_state` that is not the next `state`, and frozen images, in one file."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._before: Block | None = None
        self._holds: dict[Key, _Hold] = {}
        self._suspects: list[tuple[Key, _Hold]] = []
        # For each camera, how often it showed an image for so many samples before it showed another.
        self._periods: defaultdict[Key, Counter[int]] = defaultdict(Counter)

    def _compare(
        self, block: Block, earlier: Key, later: Key, test: Callable[[Array, Array], Mask]
    ) -> tuple[Mask, Mask]:
        """Test each sample's `later` against the `earlier` of the one before: which pairs exist, and which pass."""
        paired, passed = np.zeros((2, len(block)), dtype=bool)
        values, before = block.fields[later], self._before
        if before is not None and earlier in before.fields and block.follows[0]:
            last = before.fields[earlier][-1:]
            if is_numeric(last) and last.shape[1:] == values.shape[1:]:
                paired[0], passed[0] = before.has(earlier)[-1], test(last, values[:1])[0]
        previous = block.fields.get(earlier)
        if len(block) > 1 and previous is not None and is_numeric(previous) and previous.shape == values.shape:
            paired[1:], passed[1:] = block.has(earlier)[:-1], test(previous[:-1], values[1:])
        paired &= block.follows & block.has(later)
        return paired, passed & paired

    def check(self, block: Block, first: int) -> None:
        for key, values in block.fields.items():
            if key in block.derived or not is_numeric(values):
                continue
            if key[0] == "state" and next_of(key) not in block.derived:
                self._check_continuity(block, first, key)
            state = ("state", *key[1:])
            stored_twice = key[0] == "next_state" and state in block.fields and state not in block.derived
            if not stored_twice and (images := as_images(key, values)) is not None:
                self._follow_camera(block, first, key, images)
        self._before = block

    def _check_continuity(self, block: Block, first: int, key: Key) -> None:
        _, broken = self._compare(block, next_of(key), key, detectors.changed_rows)
        message = f"is not the {field_name(key)} of the following sample, though no episode ends here"
        self._findings.add_mask("discontinuity", next_of(key), first - 1, broken, lambda _: message)

    def _moving(self, block: Block) -> Mask:
        """Which samples should look unlike the one before: by the state if it has numbers, else by the action."""
        vectors = [key for key, values in block.fields.items() if is_numeric(values) and as_images(key, values) is None]
        witnesses = [key for key in vectors if is_state(key)] or [key for key in vectors if is_action(key)]
        moving = np.full(len(block), not witnesses)
        for key in witnesses:
            moving |= self._compare(block, key, key, detectors.changed_rows)[1]
        return moving

    def _follow_camera(self, block: Block, first: int, key: Key, images: Array) -> None:
        paired, same = self._compare(block, key, key, detectors.identical_rows)
        if not same.any() and key not in self._holds:
            self._periods[key][1] += int(paired.sum())
            return
        # A blank or empty image is a finding already.
        moving = self._moving(block) & ~detectors.blank_images(images) & ~detectors.nonfinite_images(images)
        for row, (pair, repeat, moved) in enumerate(zip(paired.tolist(), same.tolist(), moving.tolist(), strict=True)):
            if repeat:
                hold = self._holds.setdefault(key, _Hold(first + row))
                hold.repeats += 1
                hold.moving += moved
                continue
            repeats = self._release(key)
            if pair:  # a hold that the episode's end cut short says nothing about the camera's period
                self._periods[key][repeats + 1] += 1

    def _release(self, key: Key) -> int:
        hold = self._holds.pop(key, _Hold(0))
        if hold.moving >= FROZEN_STEPS:
            self._suspects.append((key, hold))
        return hold.repeats

    def finish(self) -> None:
        for key in list(self._holds):
            self._release(key)
        for key, hold in self._suspects:
            others = sorted((self._periods[key] - Counter([hold.repeats + 1])).items())
            times = np.cumsum([count for _, count in others])
            usual = others[int(np.searchsorted(times, times[-1] / 2))][0] if others else 1
            if hold.repeats + 1 > 2 * usual:
                message = "the image repeats the one before, while the state or action changes"
                self._findings.add("frozen", field_name(key), hold.sample, hold.repeats, message)
