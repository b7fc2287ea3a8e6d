"""Which envs are lit unlike the rest."""

import numpy as np

from isaaclab_capture.checks.detectors import FEWEST_ENVS, robust_outliers
from isaaclab_capture.data.arrays import Floats, HostArray, Mask

_RATIO = 1.6  # to the median; more than what is in view usually accounts for
# So few envs tell little of their spread. It then takes a larger ratio, and the rest must agree closely.
_FEW_ENVS = 8
_RATIO_AMONG_FEW = 2.0
_AGREEMENT_AMONG_FEW = 0.25
# Light changes all parts of a picture alike, whereas another place or level leaves some as they are.
_PATCH_RATIO = 1.3
_SHARE_OF_PATCHES = 0.8
_DARK_PATCH = 0.1  # of the mean brightness; such a one has no light to lose


def _beyond_ratio(values: HostArray, usual: HostArray | float, ratio: float) -> Mask:
    return np.asarray((values > ratio * usual) | (ratio * values < usual))


def brightness_of(patches: HostArray) -> Floats:
    """(N,P,C) to (N,)."""
    return np.asarray(patches.reshape(len(patches), -1).mean(axis=1), np.float64)


def median_of(values: Floats) -> float:
    return float(np.sort(values)[len(values) // 2])


def _odd_ones(values: Floats) -> Mask:
    median = median_of(values)
    is_far = _beyond_ratio(values, median, _RATIO)
    if is_far.any() and len(values) < _FEW_ENVS:
        others_agree = np.ptp(values[~is_far]) <= _AGREEMENT_AMONG_FEW * median
        is_far &= _beyond_ratio(values, median, _RATIO_AMONG_FEW) & others_agree
    if not is_far.any():
        return is_far
    # The median is added so that four envs make the five values that the detector needs.
    return is_far & robust_outliers(np.append(values, median))[:-1]


def lit_unlike_the_rest(patches: HostArray, is_shown: Mask) -> Mask:
    """(N,P,C) to (N,). Only the envs that are shown are compared."""
    is_odd = np.zeros(len(patches), bool)
    if np.count_nonzero(is_shown) < FEWEST_ENVS:
        return is_odd
    magnitudes = np.abs(patches[is_shown])  # so that a picture that is centred on 0 has a brightness too
    is_far = _odd_ones(brightness_of(magnitudes))
    if is_far.any():
        levels = magnitudes.mean(axis=2)
        usual = np.median(levels, axis=0)
        is_lit = usual > _DARK_PATCH * usual.mean()
        odd, usual = levels[is_far][:, is_lit], usual[is_lit]
        brighter, darker = (odd > _PATCH_RATIO * usual).sum(axis=1), (_PATCH_RATIO * odd < usual).sum(axis=1)
        is_far[is_far] = np.maximum(brighter, darker) >= max(_SHARE_OF_PATCHES * len(usual), 1)
    is_odd[is_shown] = is_far
    return is_odd
