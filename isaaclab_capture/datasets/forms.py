"""What only stored fields can get wrong: their shapes and types. The statistics are kept on the way."""

from collections import defaultdict
from functools import partial

import numpy as np

from isaaclab_capture.checks.detectors import first_nonfinite, nonfinite_rows
from isaaclab_capture.data.arrays import HostArray, Mask, is_numeric
from isaaclab_capture.datasets.findings import Findings
from isaaclab_capture.datasets.stats import RunningStats, Signature, signature
from isaaclab_capture.datasets.tracks import REWARD, Block, FieldPath, field_name

_PYTHON_NUMBERS = {"int64", "float64"}  # what a `0` and a `0.5` are stored as, which mean no harm side by side
_VIDEO_LINE_STEP = 37  # the statistics of all lines would take longer than decoding; 37 is in step with no codec


def _describe_nonfinite(values: HostArray, row: int) -> str:
    value = np.asarray(values[row])
    element = first_nonfinite(value) or ()
    return f"element {list(element)} is {value[element]}" if element else f"is {value}"


def _nonfinite_among_unusual(values: HostArray) -> Mask:
    """For values that make no (T,N,...) window of real numbers: rows of varying length, and complex ones."""
    if signature(values)[1] == "ragged" and values.ndim == 1:
        return np.array([isinstance(row, np.ndarray) and nonfinite_rows(row[None])[0] for row in values])
    return nonfinite_rows(values)


class FormRules:
    def __init__(self, findings: Findings) -> None:
        self.stats: defaultdict[FieldPath, RunningStats] = defaultdict(RunningStats)
        self._findings = findings
        # Which is the odd one out is known only at the end: [first sample, count] for each field and signature.
        self._spans: defaultdict[tuple[FieldPath, Signature], list[list[int]]] = defaultdict(list)

    def check(self, block: Block, first: int, *, is_video: bool = False) -> None:
        for key, values in block.fields.items():
            present = block.has(key)
            line_step = _VIDEO_LINE_STEP if is_video and values.ndim == 4 and values.dtype == np.uint8 else 1
            self.stats[key].add(values[present] if key in block.present else values, line_step)
            if key in block.derived:
                continue
            spans = self._spans[key, signature(values)]
            if spans and sum(spans[-1]) == first:
                spans[-1][1] += len(block)
            else:
                spans.append([first, len(block)])
            self._check_unusual(key, values, present, first)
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

    def finish(self) -> None:
        """Flag the samples whose shape or dtype is not the field's usual one."""
        for (key, (shape, dtype)), spans in self._spans.items():
            (usual_shape, usual_dtype), whose = self._usual(key)
            are_python_numbers = not shape and {dtype, usual_dtype} == _PYTHON_NUMBERS
            if shape != usual_shape:
                kind = "shape"
            elif dtype != usual_dtype and not are_python_numbers:
                kind = "dtype"
            else:
                continue
            message = f"is {shape} {dtype}, but {whose} {usual_shape} {usual_dtype}"
            for sample, count in spans:
                self._findings.add(self._findings.placed(kind, field_name(key), sample, count, message))

    def _usual(self, key: FieldPath) -> tuple[Signature, str]:
        state = ("state", *key[1:])
        if key[0] == "next_state" and state in self.stats:
            return self.stats[state].usual, f"{field_name(state)} is"
        return self.stats[key].usual, "most samples have"
