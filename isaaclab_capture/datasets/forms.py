"""What only stored fields can get wrong: their shapes and types. The statistics are kept on the way."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from isaaclab_capture.checks.detectors import first_nonfinite, nonfinite_rows
from isaaclab_capture.data.arrays import HostArray, Mask, is_numeric
from isaaclab_capture.data.fields import Role
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.stats import RunningStats, Signature, signature
from isaaclab_capture.datasets.tracks import REWARD, Block, FieldPath, field_name, role_of

_PYTHON_NUMBERS = {"int64", "float64"}  # what a `0` and a `0.5` are stored as, which mean no harm side by side
_VIDEO_LINES = 12  # of each frame; the statistics of all would take longer than decoding
_PICTURE_AXES = 3  # a field with fewer may list the objects of a scene


def _describe_nonfinite(values: HostArray, row: int) -> str:
    value = np.asarray(values[row])
    element = first_nonfinite(value) or ()
    return f"element {list(element)} is {value[element]}" if element else f"is {value}"


def _nonfinite_among_unusual(values: HostArray) -> Mask:
    """For values that make no (T,N,...) window of real numbers: rows of varying length, and complex ones."""
    if signature(values)[1] == "ragged" and values.ndim == 1:
        return np.array([isinstance(row, np.ndarray) and nonfinite_rows(row[None])[0] for row in values])
    return nonfinite_rows(values)


def _has_value(values: HostArray) -> Mask:
    """(n,): false for a null, which has no form."""
    if values.dtype == object and values.ndim == 1:
        return np.array([value is not None for value in values])
    return np.ones(len(values), bool)


def _difference(form: Signature, usual: Signature) -> str | None:
    """Its kind, if there is one."""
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
class _Span:
    form: Signature
    first: int
    stop: int


@dataclass
class _Forms:
    """Those of one field in one file. Which is the odd one out is known only at its end."""

    samples: Counter[Signature] = field(default_factory=Counter)
    spans: list[_Span] = field(default_factory=list)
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
        self.spans.append(_Span(form, first, first + len(block)))


class FormRules:
    """A form is surely wrong only against its own file, since another file may be of another robot."""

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
            self._findings.add_mask("dtype", field_name(key), first, present, lambda _: "is not a number")
        else:
            is_bad = _nonfinite_among_unusual(values) & present
            self._findings.add_mask("nonfinite", field_name(key), first, is_bad, partial(_describe_nonfinite, values))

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
