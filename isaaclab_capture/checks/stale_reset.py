"""`stale_reset`: the first frames of episodes still show the episode before.

A healthy reset looks late now and then, above all in a small world. So it takes a run of late ones, in one env or
across all, that is too long to be chance at the rate that the stream has shown.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.pictures.history import Footage, PictureHistory
from isaaclab_capture.checks.pictures.resets import ResetTimer, Timing
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.finding import Finding, Severity

_CONVICTING_SURPRISE = math.log(1e6)  # a long run has about this many resets
# How often a healthy reset is taken to be late, or clearly late: before any is seen, and at least.
_RATE_AT_FIRST = {False: 0.05, True: 0.01}
_LEAST_RATE = {False: 0.03, True: 0.0009}
_MOST_RATE = 0.3  # more are no longer chance, or a fault that only most resets show would count as usual
_RATE_IF_SLOW = 0.5  # of a camera that is updated at every second step
_FEWEST_FRESH = 2  # resets that a recording must have shown, for one glaring reset to be a finding


@dataclass
class _Record:
    """The resets of one env, or of all."""

    judged: int = 0
    late: int = 0
    clearly_late: int = 0
    """These three count what is known to be healthy: fresh resets, and late ones that a fresh one has followed."""
    run: list[tuple[int, int, bool]] = field(default_factory=list)
    """The step, the env and the clarity of each late reset since the last fresh one, until they are reported."""
    surprise: float = 0.0

    def rate(self, is_clear: bool) -> float:
        count = self.clearly_late if is_clear else self.late
        return (count + _RATE_AT_FIRST[is_clear]) / (self.judged + 1)

    def count_run_of(self, other: "_Record") -> None:
        self.judged += len(other.run) + 1
        self.late += len(other.run)
        self.clearly_late += sum(is_clear for _, _, is_clear in other.run)

    def end_run(self) -> None:
        self.run, self.surprise = [], 0.0


class _Stream:
    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._timer = ResetTimer()
        self._of_all = _Record()
        self._of_env: dict[int, _Record] = defaultdict(_Record)

    def follow(self, footage: Footage) -> Iterator[Finding]:
        resets = self._timer.follow(footage)
        if resets is None:
            return
        convicted: set[tuple[int, int]] = set()
        last_step = -1
        for step, env, timing in zip(*(column.tolist() for column in resets), strict=True):
            if timing == Timing.FRESH:
                self._acquit(self._of_env[env])
            elif timing >= Timing.LATE:
                convicted |= self._accuse(step, env, timing, is_new_step=step != last_step)
                last_step = step
        by_step = defaultdict(list)
        for step, env in sorted(convicted):
            by_step[step].append(env)
        for step, envs in by_step.items():
            message = "still shows the old episode on the first frame after a reset"
            yield Finding("stale_reset", footage.spec, envs, step, message, detail="Render again after resets.")

    def _acquit(self, record: _Record) -> None:
        self._of_all.count_run_of(record)
        record.count_run_of(record)
        record.end_run()
        self._of_all.end_run()

    def _accuse(self, step: int, env: int, timing: int, *, is_new_step: bool) -> set[tuple[int, int]]:
        """Returns the steps and envs of the resets that this one convicts."""
        own, is_clear = self._of_env[env], timing >= Timing.CLEARLY_LATE
        rate = max(self._of_all.rate(is_clear), own.rate(is_clear) if own.late else 0, _LEAST_RATE[is_clear])
        surprise = -math.log(min(rate, _MOST_RATE) if self._timer.changes_every_step else _RATE_IF_SLOW)
        own.surprise += surprise
        # Envs that reset together may be copies of each other, and so count once.
        self._of_all.surprise += surprise * is_new_step
        convicted = {(step, env)} if self._is_proof(timing) else set()
        for record in (own, self._of_all):
            record.run.append((step, env, is_clear))
            if record.surprise >= _CONVICTING_SURPRISE:
                convicted |= {(step, env) for step, env, _ in record.run}
                record.run = []
        return convicted

    def _is_proof(self, timing: int) -> bool:
        """In a recording each stale frame is a sample that would be trained on."""
        is_rare = self._of_all.judged >= _FEWEST_FRESH and not self._of_all.clearly_late
        is_glaring = timing == Timing.GLARINGLY_LATE and self._timer.changes_every_step
        return self._context.is_recorded and is_glaring and is_rare


class StaleResetCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._history = context.shared(PictureHistory)
        self._streams: dict[FieldSpec, _Stream] = defaultdict(lambda: _Stream(context))

    def check(self, window: Window) -> Iterator[Finding]:
        for footage in self._history.footage(window):
            stream = self._streams[footage.spec]
            if self.context.why_first_frames_are_stale is None:
                yield from stream.follow(footage)

    def notices(self) -> Iterator[Finding]:
        """Where a setting makes first frames stale, that is said in place of any incident."""
        setting = self.context.why_first_frames_are_stale
        for spec in list(self._streams)[:1] if setting else ():
            message = "is set up to show the old episode on the first frame after a reset"
            yield Finding("stale_reset", spec, [0], 0, message, detail=setting or "", severity=Severity.NOTICE)
