"""`stale_reset`: the first frame of an episode still shows the one before."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from isaaclab_capture.data.arrays import Array, to_host
from isaaclab_capture.monitor.finding import Finding, name_envs
from isaaclab_capture.monitor.ring import FrameRing, Row


def _changes(frames: Array) -> NDArray[Any]:
    """(K,4,h,w,C) to (K,3): how much each frame differs from the next."""
    flat = frames.reshape(*frames.shape[:2], -1)
    if isinstance(flat, torch.Tensor):
        return to_host(flat.float().nan_to_num(0, 0, 0).diff(dim=1).abs().sum(dim=2))
    if flat.dtype != np.uint8:
        flat = np.where(np.isfinite(flat), flat, 0).astype(np.float32, copy=False)
    gaps = np.maximum(flat[:, 1:], flat[:, :-1]) - np.minimum(flat[:, 1:], flat[:, :-1])  # bytes stay bytes
    return np.asarray(gaps.sum(axis=2, dtype=np.uint32 if flat.dtype == np.uint8 else np.float32), np.float64)


class StaleResets:
    """A reset makes the picture jump. If the jump comes a step late, the frame at the reset was the old episode's."""

    def __init__(self, sensor: str, data_type: str, ring: FrameRing) -> None:
        self._sensor = sensor
        self._field = f"{sensor}/{data_type}"
        self._ring = ring
        self._judged = -1
        self._usual_jump = self._largest_move = 0.0
        self._streaks = np.zeros(ring.frames.shape[1], np.int64)

    def check(self, rows: Sequence[Row]) -> Iterator[Finding]:
        """Judge the resets among the checked `rows` that have a frame before and two after."""
        slots = self._ring.slots()
        cases: list[tuple[Row, NDArray[np.intp], list[int]]] = []
        for span in zip(rows, rows[1:], rows[2:], rows[3:], strict=False):
            before, reset, _, last = span
            if reset.number <= self._judged or reset.episodes is before.episodes:
                continue
            if all(row.number in slots for row in span) and span[2].is_step and last.is_step:
                env_ids = np.flatnonzero((reset.episodes != before.episodes) & (reset.episodes == last.episodes))
                cases.append((reset, env_ids, [slots[row.number] for row in span]))
        self._judged = rows[-1].number - 2
        resets = [(row, int(env_id), held) for row, env_ids, held in cases for env_id in env_ids]
        if not resets:
            return
        frames = self._ring.frames[[held for *_, held in resets], [[env_id] for _, env_id, _ in resets]]
        at_reset, after, later = _changes(frames).T
        if stale := [resets[i] for i in self._judge([env_id for _, env_id, _ in resets], at_reset, after, later)]:
            env_ids_seen = list(dict.fromkeys(env_id for _, env_id, _ in stale))
            step = stale[0][0].global_step
            message = (
                f"{self._field} still shows the old episode on the first frame after a reset in "
                f"{name_envs(env_ids_seen)}, seen at step {step}. Render again after resets."
            )
            yield Finding("stale_reset", self._field, env_ids_seen, step, message, self._sensor)

    def _judge(self, env_ids: list[int], at_reset: NDArray[Any], after: NDArray[Any], later: NDArray[Any]) -> list[int]:
        """Which of K resets were stale, from how much the picture changed at each and on the two steps after."""
        jump = float(np.sort(np.maximum(at_reset, after))[(len(after) - 1) // 2])
        self._usual_jump += (jump - self._usual_jump) * (0.1 if self._usual_jump else 1)
        self._largest_move = max(self._largest_move, float(later.max()))
        late = (after > 1.25 * at_reset) & (after > 2 * later) & (after > 0.4 * self._usual_jump)
        # A slower camera is late by design. It never changes on two steps in a row.
        late &= (at_reset > 0) | (later > 0)
        self._streaks[env_ids] = (self._streaks[env_ids] + 1) * late
        # In a coarse picture one step's motion can be as large as a jump. Then only a streak is evidence.
        # So it is for a change far larger than a jump, such as a light going out just after a reset.
        sure = ((after > 1.5 * self._largest_move) & (after < 4 * self._usual_jump)) | (self._streaks[env_ids] >= 3)
        return np.flatnonzero(late & sure).tolist()
