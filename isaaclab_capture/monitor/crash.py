"""A program that ends on an exception from outside `step()`, as a learner with NaN weights does."""

import sys
import threading
import traceback
from typing import NamedTuple

import numpy as np

from isaaclab_capture.checks.peaks import extremes_of
from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.data.fields import Role
from isaaclab_capture.monitor.number_ring import NumberRing, Row, Slots

# On its way through a `finally`, any other exception may be one that the program expects, as for a pruned trial.
_FAILURES = (ArithmeticError, AssertionError, RuntimeError, ValueError)
_SESSION = "isaaclab_capture.session"
_FEWEST_ROWS = 8  # to compare the later half of with the earlier
_GROWN = 5  # times; the largest of many ordinary values hardly doubles


def ending_exception() -> Exception | None:
    """The one from outside `step()` that the env is being closed on, if any. Ctrl-C and `exit()` are none."""
    is_exiting = not threading.main_thread().is_alive() and not hasattr(sys, "ps1")
    error = getattr(sys, "last_value", None) if is_exiting else sys.exc_info()[1]
    if not isinstance(error, Exception if is_exiting else _FAILURES):
        return None
    cause: BaseException | None = error
    while cause is not None:
        if not isinstance(cause, Exception) or _came_from_step(cause):
            return None
        cause = cause.__context__
    assert isinstance(error, Exception)
    return error


def _came_from_step(error: Exception) -> bool:
    """Then it has an incident of its own."""
    return any(frame.f_globals.get("__name__") == _SESSION for frame, _ in traceback.walk_tb(error.__traceback__))


class _Growth(NamedTuple):
    factor: float
    sentence: str


def _largest(slots: Slots, rows: list[Row]) -> Floats:
    """(D,): the magnitude of each element in any env."""
    largest = np.zeros(slots.values[0, 0].reshape(-1).shape)
    for row in rows:
        block = slots.block([row])
        low, high = extremes_of(block.reshape(*block.shape[:2], -1))
        largest = np.fmax(largest, np.fmax(-low, high))
    return largest


def _growth(slots: Slots, rows: list[Row]) -> _Growth:
    earlier, later = _largest(slots, rows[: len(rows) // 2]), _largest(slots, rows[len(rows) // 2 :])
    factors = np.divide(later, earlier, out=np.zeros(len(later)), where=(earlier > 0) & (later >= earlier.max()))
    element = int(factors.argmax())
    index = tuple(map(int, np.unravel_index(element, tuple(slots.values.shape[2:]))))
    name = slots.spec.name + slots.spec.name_element(index)
    sentence = f"{name} was growing: in {len(rows)} steps its largest magnitude went from {earlier[element]:.3g}"
    return _Growth(float(factors[element]), f"{sentence} to {later[element]:.3g}.")


def describe_growth(ring: NumberRing) -> str | None:
    """The element that has grown most while the ring has held it, if any has markedly."""
    rows = [row for row in ring.rows if row.is_step]
    kept = [slots for slots in (*ring.fields.values(), *ring.outcomes.values()) if slots.spec.role is not Role.OTHER]
    if len(rows) < _FEWEST_ROWS or not kept:
        return None
    most = max(_growth(slots, rows) for slots in kept)
    return most.sentence if most.factor >= _GROWN else None
