"""Keeping the reference: the recent observations and actions of a few envs, against which a deployment is checked."""

import json
import math
from collections import deque
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isaaclab_capture.base.files import atomic_path
from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.messages import Once
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.data.arrays import Array, Integers
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.trees import copy_of, is_capturing_graph, to_host_together
from isaaclab_capture.deployment.reference import ATTRIBUTE, FEWEST_STEPS, REFERENCE_FILE, VERSION
from isaaclab_capture.rollout.clip import Clip, Series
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


class _Piece(NamedTuple):
    """R consecutive rows of V envs."""

    counts: Integers
    """(R,3): each row's global step, whether it is a step, and whether it has a result."""
    episodes: Integers
    began: Integers
    """(R,V)."""
    fields: dict[str, tuple[FieldSpec, list[int], Array]]
    """By key: the positions of the P rows that have it, and their (P,V,...) values, still on the ring's device."""


class ReferenceKeeper(Consumer):
    """Copies rows out of the ring just before it overwrites them. Only a period's end or a flush waits for a GPU."""

    def __init__(self, rollout: Rollout, period: int, folder: Path, worker: Worker) -> None:
        self._rollout = rollout
        self._period = period
        self._path = folder / REFERENCE_FILE
        self._worker = worker
        num_envs = rollout.target.num_envs
        stride = max(num_envs // _ENVS, 1)
        self._envs = slice(0, min(num_envs, stride * _ENVS), stride)
        self._env_ids = list(range(num_envs)[self._envs])
        self._depth = _STEPS // len(self._env_ids)
        self._period_end = (rollout.first_step // period + 1) * period
        self._uncopied: list[Row] = []
        self._pieces: deque[_Piece] = deque()
        self._rows = 0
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
        numbers = range(rows[0].number, rows[-1].number + 1)
        if len(numbers) != len(rows):  # a block was lost, so what went before it doesn't lead up to these
            self._pieces.clear()
            self._rows = 0
            return
        fields = {}
        for key, column in self._columns().items():
            if present := column.present(numbers):
                positions = [number - numbers.start for number in present]
                fields[key] = column.spec, positions, copy_of(column.take(present, self._envs))
        counts = np.array([(row.global_step, row.is_step, row.has_result) for row in rows])
        episodes = np.array([row.episodes[self._envs] for row in rows if row.episodes is not None])
        began = np.array([row.began[self._envs] for row in rows if row.began is not None])
        self._pieces.append(_Piece(counts, episodes, began, fields))
        self._rows += len(rows)
        while self._rows - len(self._pieces[0].counts) >= self._depth:
            self._rows -= len(self._pieces.popleft().counts)

    def _publish(self) -> None:
        self._copy()
        self._has_news = False
        if self._rows * len(self._env_ids) < FEWEST_STEPS:
            return
        clip = self._clip()
        if schema.ACTION in clip.numbers and clip.with_role(Role.OBSERVATION):
            self._unwritten.append(clip)
            self._worker.submit(self._write)

    def _clip(self) -> Clip:
        pieces = list(self._pieces)
        copies = iter(to_host_together([values for piece in pieces for _, _, values in piece.fields.values()]))
        numbers: dict[str, Series] = {}
        start = 0
        for piece in pieces:
            for (key, (spec, positions, _)), values in zip(piece.fields.items(), copies, strict=False):
                if key not in numbers or numbers[key].values.shape[1:] != values.shape[1:]:
                    whole = np.zeros((self._rows, *values.shape[1:]), values.dtype)
                    numbers[key] = Series(spec, whole, np.zeros(self._rows, bool))
                rows = start + np.array(positions)
                numbers[key].values[rows], numbers[key].present[rows] = values, True
            start += len(piece.counts)
        last = slice(-self._depth, None)
        counts, episodes, began = (np.concatenate(part)[last] for part in zip(*(p[:3] for p in pieces), strict=True))
        return Clip(
            env_ids=self._env_ids,
            global_steps=counts[:, 0],
            is_step=counts[:, 1] > 0,
            has_result=counts[:, 2] > 0,
            episodes=episodes,
            steps=counts[:, :1] - began,
            numbers={key: Series(spec, values[last], has[last]) for key, (spec, values, has) in numbers.items()},
            frames=[],
        )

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
