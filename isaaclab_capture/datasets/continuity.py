"""`discontinuity`: a stored `next_state` is not the following sample's `state`."""

import numpy as np

from isaaclab_capture.checks.detectors import changed_rows
from isaaclab_capture.data.arrays import HostArray, Mask, is_numeric
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.tracks import Block, FieldPath, field_name, next_of


def _are_comparable(one: HostArray, other: HostArray) -> bool:
    return is_numeric(one) and is_numeric(other) and one.shape[1:] == other.shape[1:]


class ContinuityRule:
    """Takes the blocks of one file, in order."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._before: Block | None = None

    def check(self, block: Block, first: int) -> None:
        for key in block.fields:
            if key[0] == "state" and not {key, next_of(key)} & block.derived:
                self._check_field(block, first, key)
        self._before = block

    def _check_field(self, block: Block, first: int, key: FieldPath) -> None:
        is_broken = self._differs_from_before(block, key) & block.follows & block.has(key)
        message = f"is not the {field_name(key)} of the following sample, though no episode ends here"
        self._findings.add_mask("discontinuity", field_name(next_of(key)), first - 1, is_broken, lambda _: message)

    def _differs_from_before(self, block: Block, key: FieldPath) -> Mask:
        """(n,): whether each sample's `key` differs from the `next_state` of the one before it."""
        differs = np.zeros(len(block), bool)
        states, following, before = block.fields[key], next_of(key), self._before
        if before is not None and following in before.fields and block.follows[0]:
            last = before.fields[following][-1:]
            if _are_comparable(last, states):
                differs[0] = before.has(following)[-1] and changed_rows(last, states[:1])[0]
        if len(block) > 1 and following in block.fields and _are_comparable(block.fields[following], states):
            differs[1:] = block.has(following)[:-1] & changed_rows(block.fields[following][:-1], states[1:])
        return differs
