"""`discontinuity`: a stored `next_state` is not the following sample's `state`, unless the samples are shuffled."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from isaaclab_capture.checks.detectors import changed_rows
from isaaclab_capture.data.arrays import HostArray, Mask, is_numeric
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.tracks import Block, FieldPath, field_name, next_of

_PROBED_ROWS = 256
_PROBED_BYTES = 32 * 2**20
_FEWEST_ROWS = 16  # from which the order can be told
_PROBED_ELEMENTS = 256


def _are_comparable(one: HostArray, other: HostArray) -> bool:
    return is_numeric(one) and is_numeric(other) and one.shape[1:] == other.shape[1:]


def _stored_states(block: Block) -> list[FieldPath]:
    """Those that have a stored `next_state`."""
    keys = [key for key in block.fields if key[0] == "state" and not {key, next_of(key)} & block.derived]
    keys = [key for key in keys if next_of(key) in block.fields and block.fields[key].size]
    return [key for key in keys if _are_comparable(block.fields[key], block.fields[next_of(key)])]


def _is_shuffled(blocks: list[Block], key: FieldPath) -> bool:
    """Most rows don't lead to the following one, and neighbours are no more alike than rows far apart.

    The second tells it from episodes in order whose `next_state` is wrong throughout.
    """
    if any(
        key not in _stored_states(each) or each.fields[key].shape[1:] != blocks[0].fields[key].shape[1:]
        for each in blocks
    ):
        return False
    states, following = (
        np.concatenate([each.fields[name][:_PROBED_ROWS] for each in blocks]) for name in (key, next_of(key))
    )
    follows = np.concatenate([each.follows[:_PROBED_ROWS] for each in blocks])[1:]
    if follows.sum() < _FEWEST_ROWS or changed_rows(following[:-1], states[1:])[follows].mean() <= 0.5:
        return False
    flat = states.reshape(len(states), -1)
    with np.errstate(all="ignore"):
        rows = np.nan_to_num(flat[:, :: -(-flat.shape[1] // _PROBED_ELEMENTS)].astype(np.float64))
        partners = np.random.default_rng(0).permutation(rows)
        near, far = (np.median(np.abs(gaps).sum(axis=1)) for gaps in (np.diff(rows, axis=0), rows - partners))
    return bool(near > far / 2)


def find_order(blocks: Iterator[Block]) -> tuple[bool, Iterator[Block]]:
    """Whether a track's first samples are shuffled transitions, and all its blocks again."""
    first: list[Block] = []
    rows = size = 0
    try:
        for block in blocks:
            first.append(block)
            rows += len(block)
            size += sum(values.nbytes for values in block.fields.values())
            if rows >= _PROBED_ROWS or size >= _PROBED_BYTES or not _stored_states(block):
                break
    except Exception as error:  # the samples before it still count
        blocks = _raising(error)
    keys = _stored_states(first[0]) if first else []
    return any(_is_shuffled(first, key) for key in keys), chain(iter(first), blocks)


def _raising(error: Exception) -> Iterator[Block]:
    yield from ()
    raise error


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
