"""What a dataset's page shows of a finding or an abnormal sample: a strip of frames, and a recording to play."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.buffer.fetch import SampleReader
from isaaclab_capture.buffer.text import describe_sample
from isaaclab_capture.datasets.format import DatasetError
from isaaclab_capture.datasets.result import CheckResult, Finding, Place, episode_title
from isaaclab_capture.datasets.tracks import Sample
from isaaclab_capture.report.outlet import Outlet, digest
from isaaclab_capture.report.recordings.samples import Flagged, SampleRecorder
from isaaclab_capture.report.wording import figure

_AROUND_A_FINDING = 6  # samples: enough to see how things moved before, and whether they recover
_AROUND_A_SAMPLE = 2  # fewer, since hundreds of rewards may be abnormal


class Strip(NamedTuple):
    """One camera through time."""

    stream: str
    frames: list[tuple[int, JsonObject | None]]
    """Each with its sample. None where that has no picture."""
    compared: tuple[str, JsonObject] | None = None
    """The name and the first frame of an episode to compare with."""


@dataclass
class Exhibit:
    key: str
    """What the page's address calls it."""
    badge: str
    subject: str
    message: str
    place: Place
    samples: range
    """Empty for a finding about a whole file, or an episode without samples."""
    recording: str | None = None
    """Its address. None also if the samples can't be read again."""
    strips: list[Strip] = field(default_factory=list)
    comparison: str = ""
    """The numbers of this episode and of the one to compare it with, where there are no pictures."""
    also: str = ""
    others: list["Exhibit"] = field(default_factory=list)
    """Where else the same fault is, in words and as far as the page lists it."""


def _strip(recording: JsonObject, stream: str, samples: set[int]) -> Strip:
    rows = [row for row in recording["rows"] if row["step"] in samples]
    frames = [next((frame for frame in row["frames"] if frame["stream"] == stream), None) for row in rows]
    return Strip(stream, [(row["step"], frame) for row, frame in zip(rows, frames, strict=True)])


class Evidence:
    """A file that has changed since the check costs its pictures, and not the page."""

    def __init__(self, result: CheckResult, reader: SampleReader, outlet: Outlet, *, bgr: bool) -> None:
        self._result = result
        self._outlet = outlet
        self._source = digest(uuid.uuid4())  # nothing of an earlier check is kept
        self._recorder = SampleRecorder(result, reader, outlet, self._source, bgr=bgr)

    def of_finding(self, key: str, finding: Finding) -> Exhibit:
        samples = range(0) if finding.sample is None else range(finding.sample, finding.sample + finding.count)
        place = Place(finding.file, finding.episode, finding.where)
        exhibit = Exhibit(key, finding.kind, finding.field, finding.message, place, samples)
        if not samples:
            return exhibit
        flagged = Flagged(
            kind=finding.kind,
            field=finding.field,
            samples=samples,
            context=_AROUND_A_FINDING,
            elements=finding.elements,
        )
        with suppress(DatasetError):
            recording, read = self._recorder.record(flagged)
            streams = [name for name in recording["streams"] if finding.field in (name, f"next_{name}")]
            if finding.kind == "duplicate" and finding.reference is not None:
                streams = [name for name in recording["streams"] if not name.startswith("next_")]
            self._add(exhibit, recording, streams, {samples[0] - 1, samples[0], samples[-1], samples[-1] + 1})
            if finding.reference is not None:
                self._compare(exhibit, finding.reference, streams, read[samples[0]])
        return exhibit

    def _compare(self, exhibit: Exhibit, reference: int, streams: list[str], own: Sample) -> None:
        """Put the first frame of another episode beside each of the exhibit's strips."""
        flagged = Flagged(kind="reference", field=exhibit.subject, samples=range(reference, reference + 1), context=0)
        recording, read = self._recorder.record(flagged)
        file, episode, _ = self._result.locate(reference)
        name = episode_title(episode) + (f" of {file}" if file != exhibit.place.file else "")
        frames = {frame["stream"]: (name, frame) for frame in recording["rows"][0]["frames"]}
        exhibit.strips = [strip._replace(compared=frames.get(strip.stream)) for strip in exhibit.strips]
        if not streams:
            exhibit.comparison = (
                f"This begins with {describe_sample(own)}; {name} with {describe_sample(read[reference])}."
            )

    def of_sample(self, key: str, sample: int, reward: float) -> Exhibit:
        samples = range(sample, sample + 1)
        place = self._result.locate(sample)
        exhibit = Exhibit(key, f"reward {figure(reward)}", f"#{sample}", "It can't be read again.", place, samples)
        with suppress(DatasetError):
            flagged = Flagged(kind="abnormal", field="reward", samples=samples, context=_AROUND_A_SAMPLE)
            recording, read = self._recorder.record(flagged)
            exhibit.message = describe_sample(read[sample])
            self._add(exhibit, recording, recording["streams"], set(read))
        return exhibit

    def _add(self, exhibit: Exhibit, recording: JsonObject, streams: list[str], samples: set[int]) -> None:
        exhibit.recording = self._outlet.kept_data(self._source, exhibit.key, lambda: recording)
        exhibit.strips = [_strip(recording, stream, samples) for stream in streams]
