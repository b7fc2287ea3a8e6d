"""Faults to plant in a trace. Each changes a copy in place, in the rows from `start` of the envs in `envs`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from benchmarks.zoo.traces import Trace

Plant = Callable[[Trace, int, np.ndarray], None]


class Fault(NamedTuple):
    plant: Plant
    kinds: tuple[str, ...]
    """That count as finding it. Dimming one env makes an `outlier`, and dimming all a `shift`."""
    needs: str
    """`picture`, `photo` (a picture that holds no symbols), `state`, `continuous actions` or nothing."""


def pictures_of(trace: Trace) -> np.ndarray | None:
    return next((values for values in trace.observations.values() if values.ndim >= 4), None)


def state_of(trace: Trace) -> np.ndarray | None:
    return next((values for values in trace.observations.values() if values.ndim == 3), None)


def offers(trace: Trace) -> set[str]:
    pictures = pictures_of(trace)
    has = {
        "": True,
        "picture": pictures is not None,
        "photo": pictures is not None and pictures.shape[3] >= 32,
        "state": state_of(trace) is not None,
        "continuous actions": trace.actions.dtype.kind == "f",
    }
    return {name for name, is_there in has.items() if is_there}


def _level(pictures: np.ndarray) -> float:
    """One step of a byte."""
    return 1 if pictures.dtype == np.uint8 else 1 / 255


def _retouching(change: Callable[[np.ndarray], np.ndarray]) -> Plant:
    def plant(trace, start, envs):
        pictures = pictures_of(trace)
        pictures[start:, envs] = change(pictures[start:, envs])

    return plant


def _nearly_black(pictures):
    return np.abs(pictures) // (100 * _level(pictures)) * _level(pictures)


def _without_lower_half(pictures):
    has_channels_first = pictures.ndim == 5 and pictures.shape[2] < pictures.shape[4]
    lines = np.moveaxis(pictures, 3 if has_channels_first else 2, 0)
    lines[len(lines) // 2 :] = 0
    return pictures


def _overflowing(pictures):
    return (pictures + 160.0 * _level(pictures)) % (256 * _level(pictures))


def _freeze(trace, start, envs):
    pictures = pictures_of(trace)
    pictures[start:, envs] = pictures[start, envs]


def _duplicate(trace, start, envs):
    pictures = pictures_of(trace)
    pictures[start:, envs] = pictures[start:, envs[0] - 1, None]


def _flicker(trace, start, envs):
    pictures_of(trace)[start::10, envs] = 0


def _stale(trace, start, envs):
    pictures = pictures_of(trace)
    for row, env in np.argwhere(trace.begins):
        if row >= start and env in envs:
            pictures[row, env] = pictures[row - 1, env]


def _setting(values_of: Callable[[Trace], np.ndarray], times_peak: float) -> Plant:
    def plant(trace, start, envs):
        values = values_of(trace)
        value = times_peak * (np.abs(values[:start]).max() or 1)
        values.reshape(*values.shape[:2], -1)[start, envs, -1] = value

    return plant


def _blow_ups(trace, start, envs):
    """Penalties of unlike sizes, in the envs by turns."""
    peak = np.abs(trace.rewards[:start]).max() or 1
    for turn, size in enumerate([1320, 370, 2910, 640, 4150, 870]):
        trace.rewards[start + 12 * turn, envs[turn % len(envs)]] = -size * peak


def _diverging(values_of: Callable[[Trace], np.ndarray]) -> Plant:
    def plant(trace, start, envs):
        values = values_of(trace)
        growth = -np.abs(values[:start]).mean() * 1.1 ** np.arange(1, 91)
        values.reshape(*values.shape[:2], -1)[start : start + 90, envs, -1] = growth[:, None]

    return plant


def _rewards_of(trace: Trace) -> np.ndarray:
    return trace.rewards


_LIGHT = ("outlier", "shift")
FAULTS = {
    "Black": Fault(_retouching(np.zeros_like), ("blank",), "picture"),
    "Nearly black": Fault(_retouching(_nearly_black), ("blank",), "photo"),
    "Frozen": Fault(_freeze, ("frozen",), "picture"),
    "Another env's view": Fault(_duplicate, ("duplicate",), "picture"),
    "One step in ten black": Fault(_flicker, ("flicker",), "picture"),
    "Stale first frames": Fault(_stale, ("stale_reset",), "picture"),
    "Dimmed to a third": Fault(_retouching(lambda pictures: pictures / 3), _LIGHT, "photo"),
    "Lower half lost": Fault(_retouching(_without_lower_half), _LIGHT, "photo"),
    "Bytes overflow": Fault(_retouching(_overflowing), _LIGHT, "photo"),
    "NaN in the state": Fault(_setting(state_of, np.nan), ("nonfinite",), "state"),
    "NaN reward": Fault(_setting(_rewards_of, np.nan), ("nonfinite",), ""),
    "Spike in the state": Fault(_setting(state_of, 1e4), ("spike",), "state"),
    "Rewards blow up": Fault(_blow_ups, ("spike",), ""),
    "The state diverges": Fault(_diverging(state_of), ("spike",), "state"),
    "An action diverges": Fault(_diverging(lambda trace: trace.actions), ("spike",), "continuous actions"),
}
