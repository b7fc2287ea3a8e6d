"""The learner's side of a run: the trainer's own curves and its checkpoints, along the steps of training."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.report.capture import CaptureReport
from isaaclab_capture.report.learner_events import ScalarReader, Tags, installed_tags
from isaaclab_capture.report.output import Output, digest, file_version, shown_number
from isaaclab_capture.status import Facts
from isaaclab_capture.storage.checkpoints import Checkpoint, checkpoints

_LAST_UPDATE_SECONDS = 60  # after the last step, in which a trainer may still log and save

_STRETCHES = 200  # of a curve, each of which keeps up to three points


def steps_at(times: Floats, periods: Sequence[JsonObject], run: JsonObject | None) -> Floats:
    """The training step at each of (T,) wall times, or NaN for one outside the captured training.

    Args:
        periods: Lines of `periods.jsonl`. Between their times, the pace is taken to be even.
        run: The record of the latest process, from a summary.
    """
    timed = [period for period in periods if math.isfinite(period["time"])]
    known = [(period["time"], period["last_step"]) for period in timed]
    first_step = timed[0]["first_step"] - 1 if timed else max((period["last_step"] for period in periods), default=0)
    if run is not None:
        # No step was taken between two processes, nor while the learner was being built.
        before = max((step for time, step in known if time < run["opened"]), default=first_step)
        known += [(time, before) for time in {run["opened"], run.get("first_stepped") or run["opened"]}]
        if run["steps"] > max(step for _, step in known):
            known.append((max(run["updated"], max(known)[0]), run["steps"]))
    if len(known) < 2:
        return np.full(len(times), np.nan)
    clock, steps = np.array(sorted(known), float).T
    if first_step < steps[0] < steps[1]:  # an earlier process, whose start is not recorded
        start = clock[0] - (steps[0] - first_step) * (clock[1] - clock[0]) / (steps[1] - steps[0])
        clock, steps = np.r_[start, clock], np.r_[first_step, steps]
    placed = np.interp(times, clock, np.maximum.accumulate(steps), left=np.nan)
    return np.where(times <= clock[-1] + _LAST_UPDATE_SECONDS, placed, np.nan)


def _extremes(values: Floats) -> list[int]:
    """The indices of the ends, and in each stretch of the lowest, the highest, and the first that is not finite."""
    kept = {0, len(values) - 1}
    for stretch in np.array_split(np.arange(len(values)), min(_STRETCHES, len(values))):
        is_finite = np.isfinite(values[stretch])
        kept.update(stretch[~is_finite][:1].tolist())
        if len(finite := stretch[is_finite]):
            kept.update(finite[[values[finite].argmin(), values[finite].argmax()]].tolist())
    return sorted(kept)


def _points(by_time: dict[float, float], place: Callable[[Floats], Floats]) -> list[tuple[float, float | str]]:
    """A curve as (step, value). Empty without a finite value, as for skrl's deviation of discrete actions."""
    times, values = np.array(sorted(by_time.items())).reshape(-1, 2).T
    steps = place(times)
    steps, values = steps[np.isfinite(steps)], values[np.isfinite(steps)]
    if not np.isfinite(values).any():
        return []
    return [(round(float(steps[index]), 1), shown_number(values[index])) for index in _extremes(values)]


class Learner:
    """The trainer's curves and checkpoints of the run in `folder`, which the page calls `label`."""

    def __init__(self, folder: Path, label: str, output: Output) -> None:
        self._folder = folder
        self._name = f"{digest(label)}_learner"
        self._output = output

    @cached_property
    def _tags(self) -> Tags:
        return installed_tags()

    @cached_property
    def _reader(self) -> ScalarReader:
        return ScalarReader(tag for tags in self._tags.values() for tag in tags)

    def address(self, capture: CaptureReport, facts: Facts) -> str | None:
        """The address of the curves, or None without any. They are placed along the steps by `capture`'s times."""
        files = []
        for path in ScalarReader.files_in(self._folder):
            with suppress(PermissionError):
                files.append(self._output.admit(path))
        saved = checkpoints(self._folder)
        if not files and not saved:
            return None
        version = digest(*map(file_version, files), saved, capture.periods_version, facts.steps)
        return self._output.data(version, self._name, partial(self._describe, files, saved, capture, facts))

    def _describe(self, files: list[Path], saved: list[Checkpoint], capture: CaptureReport, facts: Facts) -> JsonObject:
        place = partial(steps_at, periods=capture.period_lines(), run=facts.run)
        steps = place(np.array([checkpoint.time for checkpoint in saved]))
        marks = [
            {"step": round(step), "name": Path(checkpoint.path).relative_to(self._folder).as_posix()}
            for checkpoint, step in zip(saved, steps.tolist(), strict=True)
            if np.isfinite(step)
        ]
        if not files:
            return {"curves": {}, "isSampled": False, "checkpoints": marks}
        self._reader.read(files)
        curves = {}
        for quantity, tags in self._tags.items():
            for tag in tags:
                if quantity not in curves and (points := _points(self._reader.scalars[tag], place)):
                    curves[quantity] = {"tag": tag, "points": points}
        return {"curves": curves, "isSampled": self._reader.is_sampled, "checkpoints": marks}
