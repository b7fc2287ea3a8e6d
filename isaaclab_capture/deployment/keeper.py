"""Keeping the reference: the recent observations and actions of a few envs, against which a deployment is checked."""

import json
import math
from collections import deque
from pathlib import Path

import numpy as np

from isaaclab_capture.base.files import atomic_path
from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.trees import is_capturing_graph
from isaaclab_capture.deployment.reference import ATTRIBUTE, FEWEST_STEPS, REFERENCE_FILE, VERSION
from isaaclab_capture.rollout.clip import Clip, Cut
from isaaclab_capture.rollout.episodes import Row
from isaaclab_capture.rollout.pipeline import Consumer, Rollout
from isaaclab_capture.rollout.ring import Column
from isaaclab_capture.rollout.summary import Summary
from isaaclab_capture.simulators import stated
from isaaclab_capture.storage import steps_schema as schema

_STEPS = 4096  # over all of its envs
_ENVS = 16  # at most, spread over all, since terrains and commands often go by an env's number
_MOST_VALUES = 2048  # of one env's observations at one step, which makes 32 MB
_BESIDE_OBSERVATIONS = (schema.ACTION, schema.ACTION_TERMS, schema.REWARD, schema.TERMINATED, schema.TRUNCATED)


class ReferenceKeeper(Consumer):
    """Copies rows out of the ring just before it overwrites them. Only a period's end or a flush waits for a GPU."""

    def __init__(self, rollout: Rollout, period: int, folder: Path, worker: Worker) -> None:
        self._rollout = rollout
        self._period = period
        self._path = folder / REFERENCE_FILE
        self._worker = worker
        num_envs = rollout.target.num_envs
        stride = max(num_envs // _ENVS, 1)
        self._envs = range(0, num_envs, stride)[:_ENVS]
        self._depth = _STEPS // len(self._envs)
        self._period_end = (rollout.first_step // period + 1) * period
        self._uncopied: list[Row] = []
        self._cuts: deque[Cut] = deque()
        self._has_news = False
        self._unwritten: deque[Clip] = deque(maxlen=1)  # so that a stalled disk holds no more than the latest
        self._warnings = Once()
        self._stated: JsonObject = {"time_step": None, "default_pose": {}}
        try:
            self._stated["time_step"] = stated.time_step(rollout.target.env)
            self._stated["default_pose"] = stated.default_pose(rollout.target.env)
        except Exception as error:
            self.failed(error)

    def on_block(self, summary: Summary) -> None:
        self._uncopied += summary.rows
        self._has_news = True
        if summary.last_step >= self._period_end:
            self._period_end = (summary.last_step // self._period + 1) * self._period
            self._publish()
        # The next block may be two rows longer than planned, and the action after it takes a slot too.
        elif len(self._uncopied) + self._rollout.rings.plan.block_rows + 3 > self._rollout.rings.recent.depth:
            self._copy()

    def _columns(self) -> dict[str, Column]:
        columns, room = {}, _MOST_VALUES
        for key, column in self._rollout.rings.recent.columns.items():
            size = math.prod(column.form.shape)
            if key in _BESIDE_OBSERVATIONS:
                columns[key] = column
            elif column.spec.role is Role.OBSERVATION and key.startswith(schema.OBSERVATION) and size <= room:
                columns[key], room = column, room - size
        return columns

    def _copy(self) -> None:
        rows, self._uncopied = self._uncopied, []
        if not rows:
            return
        if rows[-1].number - rows[0].number >= len(rows):  # a block was lost, so earlier rows don't lead up to these
            self._cuts.clear()
            return
        self._cuts.append(Cut.of(rows, self._envs, self._columns()))
        while len(self._cuts) > 1 and rows[-1].number - self._cuts[1].first_row + 1 >= self._depth:
            self._cuts.popleft()

    def _publish(self) -> None:
        self._copy()
        self._has_news = False
        if sum(cut.episodes.size for cut in self._cuts) < FEWEST_STEPS:
            return
        clip = Cut.joined(self._cuts, self._depth).clip()
        if schema.ACTION in clip.numbers and clip.with_role(Role.OBSERVATION):
            self._unwritten.append(clip)
            self._worker.submit(self._write)

    def _write(self) -> None:
        """On the writer's thread."""
        if not self._unwritten:
            return
        try:
            clip = self._unwritten.pop()
            with atomic_path(self._path, replace=True) as partial:
                clip.save(Path(partial), {ATTRIBUTE: json.dumps(_described(clip) | self._stated)})
        except Exception as error:
            self.failed(error)

    def failed(self, error: Exception) -> None:
        self._warnings.warn(
            type(error),
            f"The reference for check-deployment, {self._path}, may be missing or old, and training goes on: "
            f"{type(error).__name__}: {error}",
        )

    def start_flush(self) -> None:
        # A signal may have interrupted a block, or a learner that captures a graph.
        if self._has_news and not self._rollout.is_busy and not is_capturing_graph():
            self._publish()

    def start_close(self, seconds: float) -> bool:
        self.start_flush()
        return True


def _described(clip: Clip) -> JsonObject:
    """The terms of each dataset, and what turns an action into the motors' targets."""
    terms = {
        clip.paths.get(spec.name, spec.name): [
            {"name": term.name, "size": term.size, "elements": list(term.element_names)} for term in spec.terms
        ]
        for spec, *_ in clip.with_role(Role.OBSERVATION, Role.ACTION)
    }
    scale, offset = _scale_and_offset(clip)
    return {"version": VERSION, "terms": terms, "action_scale": scale, "action_offset": offset}


def _scale_and_offset(clip: Clip) -> tuple[list[float], list[float]] | tuple[None, None]:
    """Each element's scale and offset, if most applied actions are `action * scale + offset`. Some are clipped."""
    raw, applied = clip.numbers[schema.ACTION], clip.numbers.get(schema.ACTION_TERMS)
    if applied is None or applied.values.shape != raw.values.shape:
        return None, None
    rows = raw.present & applied.present
    if rows.sum() < 2:
        return None, None
    given, taken = raw.values[rows].astype(float), applied.values[rows].astype(float)
    with np.errstate(all="ignore"):
        slopes = np.diff(taken, axis=0) / np.diff(given, axis=0)  # within an env, whose offset may be its own
        scale = np.median(np.nan_to_num(slopes), axis=(0, 1))
        offset = np.median(np.nan_to_num(taken - given * scale), axis=(0, 1))
        is_exact = (np.isclose(slopes, scale, rtol=1e-2).mean(axis=(0, 1)) > 0.5).all()
    return (scale.round(6).tolist(), offset.round(6).tolist()) if is_exact else (None, None)
