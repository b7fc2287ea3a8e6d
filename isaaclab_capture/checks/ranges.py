"""The lowest and highest value of each element of a run's numbers."""

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.data.fields import CHAIN, FieldSpec, Role


class Ranges:
    """Get it from `RunContext.shared`. `follow` may be given a window any number of times."""

    def __init__(self, context: RunContext) -> None:
        self.of: dict[str, tuple[FieldSpec, Floats, Floats]] = {}
        """By the field's name, with (D,) arrays. An element's NaN costs it that window, and may leave it NaN."""
        self.rows = 0
        self._first_row = -1

    def follow(self, window: Window) -> None:
        if window.first_row == self._first_row:
            return
        self._first_row, self.rows = window.first_row, window.first_row + len(window.steps)
        for field in window.numbers(*CHAIN):
            low, high = field.extremes
            key = field.spec.name
            if field.spec.role is Role.SIMULATOR_STATE:  # which comes as several vectors
                key += f"/{field.spec.terms[0].name}"
            known = self.of.get(key)
            if known is not None and known[1].shape == low.shape:
                low, high = np.fmin(known[1], low), np.fmax(known[2], high)
            self.of[key] = field.spec, low, high
