"""The samples of a dataset before, in and after a finding, for the player."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.buffer.samples import SampleReader, read_picture
from isaaclab_capture.buffer.text import name_place
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.datasets.result import CheckResult
from isaaclab_capture.datasets.tracks import FieldPath, Sample, describe_field, field_name, has_numbers
from isaaclab_capture.display.standard import StandardPainter
from isaaclab_capture.report.output import Output
from isaaclab_capture.report.recordings.player_data import Kind, Numbers, Offender, describe_numbers, describe_recording
from isaaclab_capture.report.steps_files import mark_invalid
from isaaclab_capture.storage.png import encode_png

_AT_THE_START = 8  # samples of a long finding that are shown
_AT_THE_END = 4
_MOST_OFFENDERS = 8  # that are plotted at first
_KINDS = {Role.REWARD: Kind.REWARD, Role.ACTION: Kind.ACTION, Role.STATE: Kind.STATE}
_NEXT_STATE = "next_state"


@dataclass(frozen=True, kw_only=True)
class Flagged:
    """Consecutive samples with one fault."""

    kind: str
    field: str
    samples: range
    context: int
    """How many samples are shown on either side."""
    elements: tuple[int, ...] = ()
    """The field's flattened elements that are at fault."""


class SampleRecorder:
    """Makes recordings of samples. Pictures are named by their contents, since neighbours share most."""

    def __init__(self, result: CheckResult, reader: SampleReader, output: Output, source: str, *, bgr: bool) -> None:
        self._result = result
        self._reader = reader
        self._output = output
        self._source = source
        self._bgr = bgr

    def record(self, flagged: Flagged) -> tuple[JsonObject, dict[int, Sample]]:
        """The recording, and the samples that it was made of by their numbers."""
        samples: dict[int, Sample] = {}
        for stretch in self._stretches(flagged):
            samples.update(zip(stretch, self._reader.read_range(stretch), strict=True))
        specs = self._specs(samples, flagged)
        rows = [self._row(number) for number in samples]
        pictures = [key for key, spec in specs.items() if spec.is_picture]
        pictures.sort(key=lambda key: field_name(key) != flagged.field)
        for key in pictures:
            self._add_frames(rows, samples, key, flagged)
        fields = [
            _numbers(samples, key, spec, self._reader.element_names.get(spec.name, ()))
            for key, spec in specs.items()
            if not spec.is_picture
        ]
        numbers = describe_numbers(
            fields, list(samples).index(flagged.samples[-1]), _offender(fields, flagged, samples)
        )
        if flagged.kind == "discontinuity":
            numbers["plotted"] = list(dict.fromkeys(_unequal_pair(fields, samples, flagged) + numbers["plotted"]))
        streams, marked = list(map(field_name, pictures)), (flagged.samples[0], flagged.samples[-1])
        recording = describe_recording(
            axis="sample", envs=[None], streams=streams, rows=rows, marked=marked, numbers=numbers
        )
        return recording, samples

    def _stretches(self, flagged: Flagged) -> list[range]:
        """The samples to show: the fault's, without the middle of a long one, and those around it in its episode."""
        first, last = flagged.samples[0], flagged.samples[-1]
        shared = 1 if flagged.kind == "stale_reset" else 2  # parts of a place: its file, and its episode
        start, stop = first, last + 1
        while start > max(first - flagged.context, 0) and self._are_together(start - 1, first, shared):
            start -= 1
        while stop < min(last + 1 + flagged.context, self._result.total) and self._are_together(stop, last, 2):
            stop += 1
        if len(flagged.samples) <= _AT_THE_START + _AT_THE_END:
            return [range(start, stop)]
        return [range(start, first + _AT_THE_START), range(last + 1 - _AT_THE_END, stop)]

    def _are_together(self, one: int, other: int, shared: int) -> bool:
        return self._result.locate(one)[:shared] == self._result.locate(other)[:shared]

    def _specs(self, samples: dict[int, Sample], flagged: Flagged) -> dict[FieldPath, FieldSpec]:
        """The fields to show. `next_state` repeats the following `state`, unless it is at fault or nothing follows."""
        needs_next = flagged.field.startswith(_NEXT_STATE) or flagged.samples[0] + 1 not in samples
        specs: dict[FieldPath, FieldSpec] = {}
        for sample in [samples[flagged.samples[0]], *samples.values()]:
            for key, value in sample.items():
                is_repeated = key[0] == _NEXT_STATE and not needs_next and ("state", *key[1:]) in sample
                if key not in specs and not is_repeated and has_numbers(value):
                    specs[key] = describe_field(key, np.asarray(value)[None])
        return dict(sorted(specs.items(), key=lambda item: (item[0][0] == _NEXT_STATE, item[0])))

    def _row(self, number: int) -> JsonObject:
        _, episode, where = self._result.locate(number)
        return {"step": number, "place": name_place(episode, where), "views": [], "frames": []}

    def _add_frames(self, rows: list[JsonObject], samples: dict[int, Sample], key: FieldPath, flagged: Flagged) -> None:
        name = field_name(key)
        painter = StandardPainter("dataset", key[-1])
        is_marked = (flagged.kind, flagged.field) == ("nonfinite", name)
        for row, sample in zip(rows, samples.values(), strict=True):
            if (reading := read_picture(key, sample.get(key), painter, bgr=self._bgr)) is None:
                continue
            pixels = painter.paint(reading)
            if is_marked:
                mark_invalid(pixels, reading)
            png = encode_png(pixels)
            address = self._output.picture(self._source, hashlib.sha256(png).hexdigest()[:16], partial(bytes, png))
            frame = {"stream": name, "src": address, "nonfinite": reading.nonfinite, "marked": is_marked}
            row["frames"].append(frame | {"size": pixels.shape[1::-1]})


def _numbers(samples: dict[int, Sample], key: FieldPath, spec: FieldSpec, names: Sequence[str]) -> Numbers:
    """A sample in which the field has another shape is shown as lacking it."""
    values = np.zeros((len(samples), 1, *spec.shape))
    present = np.zeros(len(samples), bool)
    for row, sample in enumerate(samples.values()):
        if has_numbers(sample.get(key)) and sample[key].shape == spec.shape:
            values[row, 0] = sample[key]
            present[row] = True
    return Numbers(field_name(key), _KINDS.get(spec.role, Kind.OTHER), values, present, names)


def _offender(fields: list[Numbers], flagged: Flagged, samples: Iterable[int]) -> Offender | None:
    """The finding's elements. Values that are not finite join them."""
    for field in fields:
        if field.path == flagged.field:
            width = field.flat.shape[2]
            elements = [0] if width == 1 else [element for element in flagged.elements if element < width]
            if flagged.kind == "nonfinite":
                is_flagged = [number in flagged.samples for number in samples]
                elements += np.flatnonzero(~np.isfinite(field.flat[is_flagged, 0]).all(axis=0)).tolist()
            return Offender(field, list(dict.fromkeys(elements))[:_MOST_OFFENDERS]) if elements else None
    return None


def _unequal_pair(fields: list[Numbers], samples: dict[int, Sample], flagged: Flagged) -> list[str]:
    """The keys of the element in which a `next_state` differs most from the following `state`, in each of the two."""
    by_path = {field.path: field for field in fields}
    promised, following = by_path.get(flagged.field), by_path.get(flagged.field.removeprefix("next_"))
    row = list(samples).index(flagged.samples[0])
    if promised is None or following is None or promised.shape != following.shape or row + 1 == len(samples):
        return []
    with np.errstate(all="ignore"):
        element = int(np.abs(promised.flat[row, 0] - following.flat[row + 1, 0]).argmax())
    return [promised.key(element), following.key(element)]
