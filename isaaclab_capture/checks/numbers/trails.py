"""One env's recent values of a field, reaching back before the window."""

from dataclasses import dataclass

import numpy as np

from isaaclab_capture.checks.window import Field, Window
from isaaclab_capture.data.arrays import Floats, HostArray, to_host

_LONGEST = 96  # rows; about what the flight recorder keeps


@dataclass(frozen=True)
class Trail:
    values: Floats
    """(R,D), with 0 for what is not finite."""
    last_step: int

    def magnitudes(self, element: int) -> Floats:
        return np.abs(self.values[:, element])

    def step(self, position: int) -> int:
        return max(self.last_step - (len(self.values) - 1 - position), 0)


class Trails:
    """Follows one field. Where the driver keeps no earlier rows, this does."""

    def __init__(self) -> None:
        self._kept: HostArray | None = None

    def up_to(self, window: Window, field: Field, row: int, env: int) -> Trail | None:
        """None if the field has no value up to the window's `row`."""
        rows, measured = field.measured
        stop = int(np.searchsorted(rows, row, side="right"))
        if not stop:
            return None
        parts = [to_host(measured[max(stop - _LONGEST, 0) : stop, env])]
        if field.earlier is not None:
            parts.insert(0, field.earlier(env).reshape(-1, measured.shape[2]))
        elif self._kept is not None:
            parts.insert(0, self._kept[:, env])
        values = np.concatenate(parts).astype(np.float64)[-_LONGEST:]
        return Trail(np.where(np.isfinite(values), values, 0), int(window.steps[rows[stop - 1]]))

    def keep(self, field: Field) -> None:
        """Call it when the window is done."""
        if field.earlier is None:
            earlier = [] if self._kept is None else [self._kept]
            self._kept = np.concatenate([*earlier, to_host(field.measured[1][-_LONGEST:])])[-_LONGEST:]
