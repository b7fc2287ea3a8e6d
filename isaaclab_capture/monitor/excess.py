"""How far out one env's values are, beside what the ring holds of all envs. It is evidence, and raises no alarm."""

import numpy as np

from isaaclab_capture.data.arrays import Floats, HostArray
from isaaclab_capture.data.fields import FieldSpec

_USUAL_SHARE = 0.9  # of the earlier values; the rest may already be the fault's
_LEAST_USUAL = 1.0  # actions and states are in units in which 1 is not much, and a thing at rest has no scale


def usual_magnitudes(spec: FieldSpec, values: HostArray) -> Floats:
    """(T,V,...) to the flattened (D,), from the earlier half of the rows. For a counter it is infinite."""
    earlier = np.abs(values[: max(len(values) // 2, 1)].astype(np.float64))
    magnitudes = np.nan_to_num(earlier.reshape(len(earlier) * values.shape[1], -1), nan=0, posinf=0)
    usual = np.asarray(np.quantile(magnitudes, _USUAL_SHARE, axis=0))
    usual[spec.counters] = np.inf
    return usual


def excess(values: HostArray, usual: Floats, least_usual: float = _LEAST_USUAL) -> Floats:
    """(T,D): how many times its `usual` magnitude each of the (T,...) values is. NaN counts as infinite."""
    with np.errstate(over="ignore"):
        ratios = np.abs(values.reshape(len(values), -1).astype(np.float64)) / np.maximum(usual, least_usual)
    return np.where(np.isnan(ratios), np.inf, ratios)
