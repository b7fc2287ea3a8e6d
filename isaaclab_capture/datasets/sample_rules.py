"""The rules that judge stored samples one by one: abnormal rewards, `discontinuity`, and wrong shapes and dtypes."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from isaaclab_capture.checks import detectors
from isaaclab_capture.checks.detectors import changed_rows, first_nonfinite, nonfinite_rows
from isaaclab_capture.data.arrays import Floats, HostArray, Mask, is_numeric
from isaaclab_capture.data.fields import Role
from isaaclab_capture.datasets.findings import Findings, stretches_of
from isaaclab_capture.datasets.result import CheckResult
from isaaclab_capture.datasets.settings import Threshold
from isaaclab_capture.datasets.stats import RunningStats, Signature, histogram, signature
from isaaclab_capture.datasets.tracks import REWARD, Block, FieldPath, field_name, has_numbers, next_of, role_of

_PROBED_ROWS = 256
_PROBED_BYTES = 32 * 2**20
_FEWEST_ROWS = 16  # from which the order can be told
_PROBED_ELEMENTS = 256

_PYTHON_NUMBERS = {"int64", "float64"}  # what a `0` and a `0.5` are stored as, which mean no harm side by side
_VIDEO_LINES = 12  # of each frame; the statistics of all would take longer than decoding
_PICTURE_AXES = 3  # a field with fewer may list the objects of a scene


def _largest_part(parts: HostArray) -> Floats:
    """(n, parts) to (n,): the largest in size, and NaN before all."""
    with np.errstate(over="ignore", invalid="ignore"):  # a long double, or a signalling NaN
        exact = parts.astype(np.float64)
    return np.asarray(exact[np.arange(len(exact)), np.abs(exact).argmax(axis=1)])


class RewardRule:
    """Finds the abnormal samples, keeping ten bytes for each. Of a reward with several parts, the largest counts."""

    def __init__(self, threshold: Threshold) -> None:
        self._threshold = threshold
        self._rewards = array("d")
        self._has_reward = bytearray()
        self._flagged = bytearray()

    def add(self, block: Block) -> int:
        """Take the rewards of a block, and return how many of its samples have one."""
        rewards = np.zeros(len(block))
        has_reward, flagged = np.zeros((2, len(block)), bool)
        for key, values in block.fields.items():
            if key[0] != "reward" or not has_numbers(values):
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


def _are_comparable(one: HostArray, other: HostArray) -> bool:
    return is_numeric(one) and is_numeric(other) and one.shape[1:] == other.shape[1:]


def _stored_states(block: Block) -> list[FieldPath]:
    """The state fields of a block that have a stored `next_state`."""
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
    """`discontinuity`: a stored `next_state` is not the following `state`. It takes one file's blocks in order."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._before: Block | None = None

    def check(self, block: Block, first: int) -> None:
        for key in block.fields:
            if key[0] == "state" and not {key, next_of(key)} & block.derived:
                is_broken = self._differs_from_before(block, key) & block.follows & block.has(key)
                message = f"is not the {field_name(key)} of the following sample, though no episode ends here"
                self._findings.add_mask("discontinuity", field_name(next_of(key)), first - 1, is_broken, message)
        self._before = block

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


def _describe_nonfinite(value: HostArray) -> str:
    element = first_nonfinite(value) or ()
    return f"element {list(element)} is {value[element]}" if element else f"is {value}"


def _nonfinite_among_unusual(values: HostArray) -> Mask:
    """(n,): the rows with a NaN or an infinity, among ragged or complex values, which the checks don't get."""
    if signature(values)[1] == "ragged" and values.ndim == 1:
        return np.array([isinstance(row, np.ndarray) and nonfinite_rows(row[None])[0] for row in values])
    return nonfinite_rows(values)


def _has_value(values: HostArray) -> Mask:
    """(n,): false for a null, which has no form."""
    if values.dtype == object and values.ndim == 1:
        return np.array([value is not None for value in values])
    return np.ones(len(values), bool)


def _difference(form: Signature, usual: Signature) -> str | None:
    """The kind of finding, `shape` or `dtype`, if `form` differs from the `usual` one."""
    shape, dtype = form
    usual_shape, usual_dtype = usual
    if shape != usual_shape:
        return "shape"
    are_python_numbers = not shape and {dtype, usual_dtype} == _PYTHON_NUMBERS
    return None if dtype == usual_dtype or are_python_numbers else "dtype"


def _may_vary_by_scene(key: FieldPath, form: Signature, usual: Signature) -> bool:
    """Another scene has other objects, but the same robot and the same cameras."""
    is_of_scene = role_of(key) in (Role.STATE, Role.OTHER)
    return is_of_scene and form[0] != usual[0] and 0 < len(form[0]) == len(usual[0]) < _PICTURE_AXES


def _state_of(key: FieldPath) -> FieldPath:
    """The field whose form it should have: for a part of `next_state` that of `state`, and else its own."""
    return ("state", *key[1:]) if key[0] == "next_state" else key


def _wording(form: Signature, whose: str, usual: Signature) -> str:
    return f"is {form[0]} {form[1]}, but {whose} {usual[0]} {usual[1]}"


@dataclass
class _FormSpan:
    form: Signature
    first: int
    stop: int


@dataclass
class _Forms:
    """The shapes and dtypes that one field has in one file. Which is the odd one is known only at the file's end."""

    samples: Counter[Signature] = field(default_factory=Counter)
    spans: list[_FormSpan] = field(default_factory=list)
    varies_within_episode: bool = False

    @property
    def usual(self) -> Signature:
        return self.samples.most_common(1)[0][0]

    def extend(self, form: Signature, block: Block, first: int) -> None:
        last = self.spans[-1] if self.spans else None
        if last is not None and last.form == form and last.stop == first:
            last.stop += len(block)
            return
        if last is not None and last.form != form and block.follows[0]:
            self.varies_within_episode = True
        self.spans.append(_FormSpan(form, first, first + len(block)))


class FormRules:
    """`shape` and `dtype`, and each field's statistics. Between files they are notices: robots may differ."""

    def __init__(self, findings: Findings) -> None:
        self.stats: defaultdict[FieldPath, RunningStats] = defaultdict(RunningStats)
        self._findings = findings
        self._in_file: defaultdict[FieldPath, _Forms] = defaultdict(_Forms)
        # For each field and form: a sample of each file in which that is the usual one.
        self._files: defaultdict[tuple[FieldPath, Signature], list[int]] = defaultdict(list)

    def check(self, block: Block, first: int) -> None:
        forms = {}
        for key, values in block.fields.items():
            present = block.has(key)
            if key not in block.derived:
                self._check_unusual(key, values, present, first)
            is_known = present & _has_value(values)
            known = values if is_known.all() else values[is_known]
            if len(known):
                shape, dtype = signature(known)
                forms[key] = block.full_shapes.get(key, shape), dtype
                self.stats[key].add(known, forms[key], shape[0] // _VIDEO_LINES | 1 if key in block.full_shapes else 1)
                self._in_file[key].samples[forms[key]] += len(known)
        for key, form in forms.items():
            if key not in block.derived:
                self._in_file[key].extend(form, block, first)
                self._in_file[key].varies_within_episode |= form != forms.get(_state_of(key), form)
        for row, key, values in block.extras:
            self._check_unusual(key, values, np.ones(1, bool), first + row)

    def _check_unusual(self, key: FieldPath, values: HostArray, present: Mask, first: int) -> None:
        if is_numeric(values):
            return
        if key == REWARD:
            self._findings.add_mask("dtype", field_name(key), first, present, "is not a number")
        else:
            for start, stop in stretches_of(_nonfinite_among_unusual(values) & present):
                message = _describe_nonfinite(np.asarray(values[start]))
                self._findings.add_span("nonfinite", field_name(key), first + start, first + stop - 1, message)

    def end_file(self) -> None:
        """Flag the samples whose shape or dtype is not the field's usual one in this file."""
        for key, forms in self._in_file.items():
            model = _state_of(key) if _state_of(key) in self._in_file else key
            usual = self._in_file[model].usual
            whose = "most samples have" if model == key else f"{field_name(model)} is"
            for span in forms.spans:
                if kind := _difference(span.form, usual):
                    message = _wording(span.form, whose, usual)
                    finding = self._findings.placed(kind, field_name(key), span.first, span.stop - span.first, message)
                    is_meant = _may_vary_by_scene(key, span.form, usual) and not forms.varies_within_episode
                    self._findings.add(finding, is_certain=not is_meant)
            if forms.spans:
                self._files[key, forms.usual].append(forms.spans[0].first)
        self._in_file.clear()

    def finish(self) -> None:
        """Name the files in which a field has another form than in the others."""
        for (key, form), samples in self._files.items():
            usual = self.stats[key].usual
            if kind := _difference(form, usual):
                message = _wording(form, "most samples of all files have", usual)
                for sample in samples:
                    self._findings.notice_overall(kind, field_name(key), sample, message)
