"""`stale_reset`: the first frames of episodes still show the episode before, so the picture jumps a step late."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.pictures.views import Pictures, StreamViews
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.finding import Finding, Severity

_ALL_ENVS = -1
_MOST_RESETS = 256  # in a window, so that thousands at once cost no more


class _Resets:
    """The first frames of one stream's episodes.

    One looks stale if it *lags*, as the next changes far more than it and than motion does, or if it *repeats* the last
    while the next moves on. Healthy frames do both now and then, so it takes a run of such resets, in one env or across
    all, that is too long to be chance at the rates which healthy frames and resets show.
    """

    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._tail: list[np.ndarray] | None = None
        self._counts = np.zeros(3, np.int64)
        """Counts of the frames within episodes that a move follows: all, those that lag, and those that repeat."""
        self._healthy = self._healthy_stale = 0
        """Resets that were fresh or that a fresh one has followed, and how many of them looked stale."""
        self._largest_move = self._largest_jump = 0.0
        """The largest change within an episode, and at a fresh reset."""
        self._moves_every_step = False
        """Until that is seen, nothing is judged: a camera that is slower than the simulation is late by design."""
        self._first_frames: dict[int, float] = {}
        """The brightness of each env's latest first frame."""
        self._runs: dict[int, dict[tuple[int, int], list[int]]] = defaultdict(dict)
        """By env, and for all: the signs of each reset since the last fresh one, by its step and env."""

    def follow(self, views: StreamViews) -> Iterator[Finding]:
        statistics, faint = views.statistics, THRESHOLDS.faint * views.white
        columns = [statistics.change, statistics.largest_change, statistics.brightness, statistics.contrast <= faint]
        columns += [views.goes_on, views.follows[:, None], views.steps]
        if self._tail is not None:
            columns = [np.concatenate(pair) for pair in zip(self._tail, columns, strict=True)]
        self._tail = [column[-2:] for column in columns]
        change, largest, brightness, is_flat, goes_on, follows, steps = columns
        at, after, later = slice(-2), slice(1, -1), slice(2, None)
        moves = largest > faint
        is_judged = follows[at] & follows[after] & follows[later] & goes_on[after] & goes_on[later]
        is_judged &= ~(is_flat[at] | is_flat[after])  # a light that goes out or comes on is no jump
        lags = change[after] > THRESHOLDS.sudden * np.maximum(change[at], views.usual_change)
        repeats = ~moves[at] & (largest[after] > THRESHOLDS.noise_peak * largest[at])
        is_ordinary = is_judged & goes_on[at]
        self._counts += [np.count_nonzero(is_ordinary & each) for each in (moves[after] | repeats, lags, repeats)]
        self._moves_every_step |= bool((is_ordinary & moves[after] & moves[later]).any())
        self._largest_move = float(change[later][is_ordinary].max(initial=self._largest_move))
        at_resets = (self._healthy_stale + 1) / (self._healthy + 1 / THRESHOLDS.first_stale_rate)
        rates = np.maximum(
            self._counts[1:] / max(self._counts[0], 1), max(at_resets, THRESHOLDS.least_stale_rate)
        ).tolist()
        frames, envs = np.nonzero(is_judged & ~goes_on[at] & self._moves_every_step)
        found = defaultdict(set)
        for frame, env in zip(frames[:_MOST_RESETS].tolist(), envs[:_MOST_RESETS].tolist(), strict=True):
            # An idle agent may be reset to the fixed start that it has never left.
            is_new_start = abs(self._first_frames.get(env, np.inf) - brightness[frame, env]) > change[frame, env]
            self._first_frames[env] = brightness[frame, env]
            signs = [sign for sign, each in enumerate((lags, repeats)) if each[frame, env]]
            reset, jump = (int(steps[frame]), env), change[frame + 1, env]
            if signs and (is_new_start or not repeats[frame, env]):
                is_glaring = jump > THRESHOLDS.sudden * max(self._largest_move, THRESHOLDS.sudden * change[frame, env])
                is_glaring &= jump < THRESHOLDS.sudden * self._largest_jump or change[frame, env] == 0
                for step, stale_env in self._add(reset, signs, rates, is_glaring=is_glaring):
                    found[step].add(stale_env)
            elif change[frame, env] > jump:
                self._largest_jump = max(self._largest_jump, change[frame, env])
                looked_stale = len(self._runs.pop(env, ()))
                self._healthy, self._healthy_stale = (
                    self._healthy + looked_stale + 1,
                    self._healthy_stale + looked_stale,
                )
                self._runs.pop(_ALL_ENVS, None)
        for step, stale in sorted(found.items()):
            message = "still shows the old episode on the first frame after a reset"
            yield Finding("stale_reset", views.spec, sorted(stale), step, message, detail="Render again after resets.")

    def _add(
        self, reset: tuple[int, int], signs: list[int], rates: list[float], *, is_glaring: bool
    ) -> list[tuple[int, int]]:
        """Add a reset that looks stale, and return all that are now known to be. In a recording, a glaring one is."""
        stale = [reset] * bool(is_glaring and self._context.is_recorded)
        for owner in (reset[1], _ALL_ENVS):
            run = self._runs[owner]
            run[reset] = signs
            # Envs that reset together may be copies of each other, and so count once.
            by_step = {step: min(rates[sign] for sign in each) for (step, _), each in run.items()}
            if math.prod(by_step.values()) < THRESHOLDS.chance:
                stale += run
                self._runs[owner] = dict(list(run.items())[-THRESHOLDS.lasting_samples :])
        return stale


class StaleResetCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._pictures = context.shared(Pictures)
        self._streams: dict[FieldSpec, _Resets] = defaultdict(lambda: _Resets(context))

    def check(self, window: Window) -> Iterator[Finding]:
        for views in self._pictures.of_scene(window):
            stream = self._streams[views.spec]
            if self.context.why_first_frames_are_stale is None:
                yield from stream.follow(views)

    def notices(self) -> Iterator[Finding]:
        """Where a setting makes first frames stale, that is said in place of any incident."""
        setting = self.context.why_first_frames_are_stale
        for spec in list(self._streams)[:1] if setting else ():
            message = "is set up to show the old episode on the first frame after a reset"
            yield Finding("stale_reset", spec, [0], 0, message, detail=setting or "", severity=Severity.NOTICE)
