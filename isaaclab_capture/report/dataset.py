"""The page of a checked dataset, with frames and a recording for each finding and abnormal sample that it lists."""

import json
import uuid
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.buffer.samples import SampleReader
from isaaclab_capture.buffer.text import describe_sample, edge_labels, name_place
from isaaclab_capture.datasets.format import DatasetError
from isaaclab_capture.datasets.result import (
    CheckResult,
    Finding,
    SamplePlace,
    describe_episodes,
    describe_others,
    episode_title,
    episodes_left_out,
    has_dense_rewards,
    has_success_rewards,
    verdict,
)
from isaaclab_capture.datasets.scan import progress_bar
from isaaclab_capture.datasets.tracks import Sample
from isaaclab_capture.report.output import FolderOutput, Output, digest, figure
from isaaclab_capture.report.recordings.samples import Flagged, SampleRecorder

_AROUND_A_FINDING = 6  # samples: enough to see how things moved before, and whether they recover
_AROUND_A_SAMPLE = 2  # fewer, since hundreds of rewards may be abnormal

MOST_SAMPLES = 500
_MOST_FINDINGS_OF_A_KIND = 50
_MOST_EPISODES = 200  # of those to drop, and of the others


class FrameStrip(NamedTuple):
    """A few frames of one camera, in order of time."""

    stream: str
    frames: list[tuple[int, JsonObject | None]]
    """Each sample's number and frame, which is None where it has no picture."""
    compared: tuple[str, JsonObject] | None = None
    """The name and the first frame of an episode to compare with."""


@dataclass
class Exhibit:
    """One finding or abnormal sample, as the page lists it."""

    key: str
    """What the page's address calls it."""
    badge: str
    subject: str
    message: str
    place: SamplePlace
    samples: range
    """Empty for a finding about a whole file, or an episode without samples."""
    recording: str | None = None
    """The address of the player's data. None without samples, or if they can't be read again."""
    strips: list[FrameStrip] = field(default_factory=list)
    comparison: str = ""
    """The numbers of this episode and of the one to compare it with, where there are no pictures."""
    also: str = ""
    others: list["Exhibit"] = field(default_factory=list)
    """Where else the same fault is, in words and as far as the page lists it."""


def _strip(recording: JsonObject, stream: str, samples: set[int]) -> FrameStrip:
    rows = [row for row in recording["rows"] if row["step"] in samples]
    frames = [next((frame for frame in row["frames"] if frame["stream"] == stream), None) for row in rows]
    return FrameStrip(stream, [(row["step"], frame) for row, frame in zip(rows, frames, strict=True)])


class ExhibitMaker:
    """Reads the samples of each exhibit again. A file that has changed costs its pictures, and not the page."""

    def __init__(self, result: CheckResult, reader: SampleReader, output: Output, *, bgr: bool) -> None:
        self._result = result
        self._output = output
        self._source = digest(uuid.uuid4())  # nothing of an earlier check is kept
        self._recorder = SampleRecorder(result, reader, output, self._source, bgr=bgr)

    def of_finding(self, key: str, finding: Finding) -> Exhibit:
        samples = range(0) if finding.sample is None else range(finding.sample, finding.sample + finding.count)
        place = SamplePlace(finding.file, finding.episode, finding.where)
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
        exhibit.recording = self._output.kept_data(self._source, exhibit.key, lambda: recording)
        exhibit.strips = [_strip(recording, stream, samples) for stream in streams]


def _most_extreme(result: CheckResult) -> list[tuple[int, float]]:
    """Abnormal samples and their rewards, in the order of their numbers. One that is not finite is the most extreme."""
    middle = 0.0 if result.bounds is None else sum(result.bounds) / 2
    with np.errstate(invalid="ignore", over="ignore"):
        distances = np.nan_to_num(np.abs(result.abnormal_rewards - middle), nan=np.inf, posinf=np.inf)
    chosen = np.sort(np.argsort(-distances, kind="stable")[:MOST_SAMPLES])
    return list(zip(result.abnormal[chosen].tolist(), result.abnormal_rewards[chosen].tolist(), strict=True))


def _first_of_each_kind(findings: list[Finding]) -> list[list[Finding]]:
    """The listed occurrences of each listed finding. All findings of a kind come before the others of any."""
    seen: Counter[str] = Counter()
    listed = []
    for finding in findings:
        seen[finding.kind] += 1
        if seen[finding.kind] <= _MOST_FINDINGS_OF_A_KIND:
            listed.append([finding])
    for occurrences in listed:
        kind = occurrences[0].kind
        occurrences += occurrences[0].others[: max(0, _MOST_FINDINGS_OF_A_KIND - seen[kind])]
        seen[kind] += len(occurrences) - 1
    return listed


def _links(exhibits: dict[str, list[Exhibit]], result: CheckResult) -> dict[tuple[str, str, str], str]:
    """By file, episode and kind, the key of the first exhibit. One about a whole file has no episode."""
    links: dict[tuple[str, str, str], str] = {}
    for exhibit in exhibits["finding"] + exhibits["notice"]:
        for each in (exhibit, *exhibit.others):
            links.setdefault((each.place.file, each.place.episode, each.badge), each.key)
    nonfinite = set(result.abnormal[~np.isfinite(result.abnormal_rewards)].tolist())
    for exhibit in exhibits["sample"]:
        if exhibit.samples[0] in nonfinite:
            links.setdefault((exhibit.place.file, exhibit.place.episode, "nonfinite"), exhibit.key)
    return links


def _lists(result: CheckResult) -> list[tuple[str, str]]:
    """What to copy into a training script, each with its title. Where each episode is a file, it is the files."""
    keep = result.keep
    if len(keep) == len(result.episodes) > 1:
        return [("Files to keep", json.dumps([file for file, episodes in keep.items() if episodes]))]
    titles = {file: f"Episodes to keep{f' of {file}' * (len(keep) > 1)}" for file in keep}
    return [(titles[file], json.dumps(episodes)) for file, episodes in keep.items()][:_MOST_EPISODES]


def _bins(result: CheckResult) -> list[JsonObject]:
    edges, counts = result.histogram.edges, result.histogram.counts
    if not counts:
        return []
    finite = result.abnormal_rewards[np.isfinite(result.abnormal_rewards)]
    abnormal = np.histogram(finite, edges)[0].tolist()
    return [
        {"low": low, "high": high, "usual": count - flagged, "abnormal": flagged}
        for (low, high), count, flagged in zip(pairwise(edge_labels(edges)), counts, abnormal, strict=True)
    ]


def _exhibits(result: CheckResult, site: FolderOutput, bgr: bool) -> dict[str, list[Exhibit]]:
    """The exhibits of the findings, the notices and the abnormal samples that the page lists."""
    listed = {"finding": _first_of_each_kind(result.findings), "notice": _first_of_each_kind(result.notices)}
    abnormal = _most_extreme(result)
    exhibits: dict[str, list[Exhibit]] = {"finding": [], "notice": [], "sample": []}
    count = len(abnormal) + sum(map(len, listed.values()))
    with closing(SampleReader(result)) as reader, progress_bar("[Save]", count, shown=True) as bar:
        evidence = ExhibitMaker(result, reader, site, bgr=bgr)
        for group, findings in listed.items():
            for number, (finding, *others) in enumerate(findings, 1):
                exhibit = evidence.of_finding(f"{group}-{number}", finding)
                exhibit.also = describe_others(finding)
                exhibit.others = [evidence.of_finding(f"{exhibit.key}-{n}", each) for n, each in enumerate(others, 2)]
                exhibits[group].append(exhibit)
                bar.update()
        for sample, reward in abnormal:
            exhibits["sample"].append(evidence.of_sample(f"sample-{sample}", sample, reward))
            bar.update()
    return exhibits


def write_dataset_report(result: CheckResult, folder: Path, *, bgr: bool = False) -> Path:
    """Write the page into a `folder` from `check_folder`, and return its path. The files are read again."""
    site = FolderOutput(folder)
    exhibits = _exhibits(result, site, bgr)
    kept = [episode for episode in result.episodes if episode.advice == "keep"]
    return site.finish(
        "dataset.html",
        result=result,
        name=Path(result.files[0].path).name,
        made=f"{datetime.now():%Y-%m-%d %H:%M}",
        bins=_bins(result),
        samples=exhibits["sample"],
        findings=exhibits["finding"],
        notices=exhibits["notice"],
        links=_links(exhibits, result),
        verdict=verdict(result),
        summary=describe_episodes(result),
        left_out=episodes_left_out(result)[:_MOST_EPISODES],
        kept=sorted(kept, key=lambda episode: not episode.notices)[:_MOST_EPISODES],
        lists=_lists(result),
        has_success_rewards=has_success_rewards(result),
        has_dense_rewards=has_dense_rewards(result),
        name_place=name_place,
        kinds=Counter(finding.kind for finding in result.findings),
    )
