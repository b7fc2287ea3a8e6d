"""The rules about a field's values, applied a block at a time."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from isaaclab_capture.checks import detectors
from isaaclab_capture.checks.detectors import Array, Mask
from isaaclab_capture.datasets.pictures import as_images, may_show_sky
from isaaclab_capture.datasets.result import Finding, SampleIndex
from isaaclab_capture.datasets.stats import Signature, Tally, signature
from isaaclab_capture.datasets.tracks import REWARD, Block, Key, field_name, is_numeric

WARM_UP_FRAMES = 3


def runs(mask: Mask) -> list[tuple[int, int]]:
    """(start, length) of each run of True."""
    if not mask.any():
        return []
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), (edges[1::2] - edges[::2]).tolist(), strict=True))


class Findings:
    """Collects findings. A fault that lasts through consecutive samples of a track is one finding."""

    def __init__(self, index: SampleIndex) -> None:
        self.items: list[Finding] = []
        self._index = index
        self._latest: dict[tuple[str, Key], Finding] = {}
        self._track_start = 0

    def add(self, kind: str, field: str, sample: int, count: int, message: str) -> Finding:
        file, episode, where = self._index.locate(sample)
        self.items.append(Finding(kind, file, episode, where, sample, count, field, message))
        return self.items[-1]

    def add_mask(self, kind: str, key: Key, first: int, mask: Mask, describe: Callable[[int], str]) -> None:
        """Flag the rows of a block that starts at sample `first`. `describe` is asked about a run's first row."""
        for row, count in runs(mask):
            latest = self._latest.get((kind, key))
            if latest is not None and first + row <= (latest.sample or 0) + latest.count:
                latest.count = first + row + count - (latest.sample or 0)
            else:
                self._latest[kind, key] = self.add(kind, field_name(key), first + row, count, describe(row))

    def end_track(self, first: int, length: int, startup: bool) -> bool:
        """Drop the blank images that are no fault of their own, and tell whether some were a warm-up."""
        found = self.items[self._track_start :]
        blank = {(f.field, f.sample) for f in found if f.kind == "blank"}
        warm_up = False
        del self.items[self._track_start :]
        for finding in found:
            if finding.kind == "blank" and finding.sample is not None:
                if startup and finding.sample == first and finding.count <= min(WARM_UP_FRAMES, length // 2):
                    warm_up = True
                    continue
                state = finding.field.removeprefix("next_")
                if state != finding.field and (state, finding.sample + 1) in blank:  # the same picture, stored twice
                    continue
            self.items.append(finding)
        self._latest.clear()
        self._track_start = len(self.items)
        return warm_up


def _describe_nonfinite(values: Array, row: int) -> str:
    value = np.asarray(values[row])
    element = detectors.first_nonfinite(value) or ()
    return f"element {list(element)} is {value[element]}" if element else f"is {value}"


def _describe_blank(images: Array, row: int) -> str:
    return f"every pixel is {images[row, 0, 0].tolist()}"


class ValueRules:
    """Non-finite values, blank images, and shapes or dtypes that disagree. Keeps the statistics on the way."""

    def __init__(self, findings: Findings) -> None:
        self.tallies: defaultdict[Key, Tally] = defaultdict(Tally)
        self._findings = findings
        # Which is the odd one out is known only at the end: [first sample, count] for each field and signature.
        self._spans: defaultdict[tuple[Key, Signature], list[list[int]]] = defaultdict(list)

    def check(self, block: Block, first: int, note: Callable[[str], None]) -> None:
        for key, values in block.fields.items():
            present = block.has(key)
            self.tallies[key].add(values[present] if key in block.present else values)
            if key in block.derived:
                continue
            spans = self._spans[key, signature(values)]
            if spans and sum(spans[-1]) == first:
                spans[-1][1] += len(block)
            else:
                spans.append([first, len(block)])
            if key == REWARD and not is_numeric(values):
                self._findings.add_mask("dtype", key, first, present, lambda _: "is not a number")
            elif key != REWARD:  # a NaN reward is abnormal, and is listed there
                self._check_values(key, values, present, first, note)
        for row, key, values in block.extras:
            self._check_values(key, values, np.ones(1, dtype=bool), first + row, note)

    def _check_values(self, key: Key, values: Array, present: Mask, first: int, note: Callable[[str], None]) -> None:
        add = self._findings.add_mask
        if signature(values)[1] == "ragged" and values.ndim == 1:
            bad = np.array([isinstance(row, np.ndarray) and detectors.nonfinite_rows(row[None])[0] for row in values])
        else:
            bad = detectors.nonfinite_rows(values)
        bad &= present
        images = as_images(key, values)
        if images is not None:
            add("blank", key, first, detectors.blank_images(images) & present, partial(_describe_blank, images))
        if images is not None and bad.any() and may_show_sky(key, images):
            empty = detectors.nonfinite_images(images) & present
            add("nonfinite", key, first, empty, lambda _: "no pixel is finite")
            if (bad & ~empty).any():
                note(f"Non-finite pixels in {field_name(key)} are taken as sky, since others are finite.")
        else:
            add("nonfinite", key, first, bad, partial(_describe_nonfinite, values))

    def finish(self) -> None:
        """Flag the samples whose shape or dtype is not the field's usual one."""
        for (key, (shape, dtype)), spans in self._spans.items():
            usual_shape, usual_dtype = self.tallies[key].usual
            expected = f"most samples have {usual_shape} {usual_dtype}"
            if key[0] == "next_state" and (state := ("state", *key[1:])) in self.tallies:
                usual_shape, usual_dtype = self.tallies[state].usual
                expected = f"{field_name(state)} is {usual_shape} {usual_dtype}"
            # Python's 0 and 0.5 are stored as these two, and mean no harm.
            numbers = not shape and {dtype, usual_dtype} == {"int64", "float64"}
            if shape != usual_shape or (dtype != usual_dtype and not numbers):
                kind = "shape" if shape != usual_shape else "dtype"
                for sample, count in spans:
                    self._findings.add(kind, field_name(key), sample, count, f"is {shape} {dtype}, but {expected}")
