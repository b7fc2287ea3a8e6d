"""The reward rule: which samples are *abnormal*."""

from array import array

import numpy as np

from isaaclab_capture.checks import detectors
from isaaclab_capture.data.arrays import Floats, HostArray, is_numeric
from isaaclab_capture.datasets.result import CheckResult
from isaaclab_capture.datasets.settings import Threshold
from isaaclab_capture.datasets.stats import histogram
from isaaclab_capture.datasets.tracks import Block


def _largest_part(parts: HostArray) -> Floats:
    """(n, parts) to (n,): the largest in size, and NaN before all."""
    with np.errstate(over="ignore", invalid="ignore"):  # a long double, or a signalling NaN
        exact = parts.astype(np.float64)
    return np.asarray(exact[np.arange(len(exact)), np.abs(exact).argmax(axis=1)])


class RewardRule:
    """Keeps ten bytes for each sample. Of a reward with several parts, such as one per agent, the largest counts."""

    def __init__(self, threshold: Threshold) -> None:
        self._threshold = threshold
        self._rewards = array("d")
        self._has_reward = bytearray()
        self._flagged = bytearray()

    def add(self, block: Block) -> int:
        """Returns how many of the block's samples have a reward."""
        rewards = np.zeros(len(block))
        has_reward, flagged = np.zeros((2, len(block)), bool)
        for key, values in block.fields.items():
            if key[0] != "reward" or not is_numeric(values) or not values.size:
                continue
            parts, present = values.reshape(len(block), -1), block.has(key)
            largest = _largest_part(parts)
            is_larger = np.isnan(largest) | (np.abs(largest) > np.abs(rewards))
            rewards = np.where(present & is_larger, largest, rewards)
            has_reward |= present
            if self._threshold == "off":
                flagged |= ~np.isfinite(largest) & present
            elif self._threshold != "auto":
                flagged |= detectors.beyond_threshold(parts, self._threshold).any(axis=1) & present
        self._rewards.frombytes(rewards.tobytes())
        self._has_reward += has_reward.tobytes()
        self._flagged += flagged.tobytes()
        return int(has_reward.sum())

    def finish(self, result: CheckResult) -> None:
        rewards = np.array(self._rewards)
        has_reward = np.array(self._has_reward, bool)
        flagged = np.array(self._flagged, bool)
        if self._threshold == "auto" and has_reward.any():
            result.bounds = detectors.robust_bounds(rewards[has_reward])
            flagged[has_reward] = detectors.robust_outliers(rewards[has_reward])
        result.abnormal = np.flatnonzero(flagged).astype(np.int64)
        result.abnormal_rewards = rewards[flagged]
        result.histogram = histogram(rewards[has_reward])
