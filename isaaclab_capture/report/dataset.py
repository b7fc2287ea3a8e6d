"""The page of a checked dataset."""

import hashlib
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from pathlib import Path

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.datasets.fetch import SampleReader
from isaaclab_capture.datasets.format import DatasetError
from isaaclab_capture.datasets.frames import SampleFrame, frames_around
from isaaclab_capture.datasets.progress import progress_bar
from isaaclab_capture.datasets.result import CheckResult, Episode, Place, SampleFinding
from isaaclab_capture.datasets.text import describe_sample, edge_labels, name_place
from isaaclab_capture.datasets.verdict import describe_episodes, episodes_to_drop, has_success_rewards, verdict
from isaaclab_capture.report.site import Site, save
from isaaclab_capture.storage.png import encode_png

MOST_SAMPLES = 500
_MOST_FINDINGS_OF_A_KIND = 50
_MOST_EPISODES = 200  # of those to drop, and of the others


@dataclass
class _Sample:
    number: int
    reward: float
    place: Place
    details: str = "It can't be read again."
    frames: list[JsonObject] = field(default_factory=list)


class _Pictures:
    """Named by their contents, since neighbouring samples share most of their frames."""

    def __init__(self, site: Site, folder: Path) -> None:
        self._site, self._folder = site, folder

    def add(self, frame: SampleFrame) -> JsonObject:
        png = encode_png(frame.pixels)
        path = self._folder / f"{hashlib.sha256(png).hexdigest()[:16]}.png"
        if not path.exists():
            save(path, png)
        height, width, _ = frame.pixels.shape
        return {"src": self._site.url(path), "sample": frame.sample, "field": frame.field, "size": (width, height)}


def _most_extreme(result: CheckResult) -> list[_Sample]:
    """In the order of their numbers. A reward that is not finite is the most extreme."""
    middle = 0.0 if result.bounds is None else sum(result.bounds) / 2
    with np.errstate(invalid="ignore", over="ignore"):
        distances = np.nan_to_num(np.abs(result.abnormal_rewards - middle), nan=np.inf, posinf=np.inf)
    chosen = np.sort(np.argsort(-distances, kind="stable")[:MOST_SAMPLES])
    pairs = zip(result.abnormal[chosen].tolist(), result.abnormal_rewards[chosen].tolist(), strict=True)
    return [_Sample(number, reward, result.locate(number)) for number, reward in pairs]


def _fill(samples: list[_Sample], result: CheckResult, pictures: _Pictures, bgr: bool) -> None:
    # A file that changed since the check costs the rest of the pictures, and not the page.
    with suppress(DatasetError), closing(SampleReader(result)) as reader:
        around = frames_around(result, (sample.number for sample in samples), bgr=bgr)
        with progress_bar("[Save]", len(samples), shown=True) as bar:
            for sample, (_, frames) in zip(samples, around, strict=True):
                sample.details = describe_sample(reader.read(sample.number))
                sample.frames = [pictures.add(frame) for frame in frames]
                bar.update()


def _illustrated(
    findings: list[SampleFinding], result: CheckResult, pictures: _Pictures, bgr: bool
) -> list[tuple[SampleFinding, list[JsonObject]]]:
    """The first of each kind, with a picture of the field if it is an image."""
    seen: Counter[str] = Counter()
    listed: list[tuple[SampleFinding, list[JsonObject]]] = []
    for finding in findings:
        seen[finding.kind] += 1
        if seen[finding.kind] <= _MOST_FINDINGS_OF_A_KIND:
            listed.append((finding, []))
            with suppress(DatasetError):
                samples = [] if finding.sample is None else [finding.sample]
                for _, frames in frames_around(result, samples, context=0, bgr=bgr):
                    listed[-1][1].extend(pictures.add(frame) for frame in frames if frame.field == finding.field)
    return listed


def _listed_episodes(result: CheckResult) -> list[Episode]:
    kept = [episode for episode in result.episodes if not episode.drop]
    return episodes_to_drop(result)[:_MOST_EPISODES] + kept[:_MOST_EPISODES]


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


def write_dataset_report(result: CheckResult, folder: Path, *, bgr: bool = False) -> Path:
    """Write the page into a `folder` from `check_folder`, and return its path. The files are read again."""
    site, made = Site(folder), datetime.now()
    pictures, samples = _Pictures(site, site.cache(made)), _most_extreme(result)
    _fill(samples, result, pictures, bgr)
    return site.finish(
        "dataset.html",
        result=result,
        name=Path(result.files[0].path).name,
        made=f"{made:%Y-%m-%d %H:%M}",
        bins=_bins(result),
        samples=samples,
        findings=_illustrated(result.findings, result, pictures, bgr),
        notices=_illustrated(result.notices, result, pictures, bgr),
        verdict=verdict(result),
        summary=describe_episodes(result),
        episodes=_listed_episodes(result),
        has_success_rewards=has_success_rewards(result),
        name_place=name_place,
        kinds=Counter(finding.kind for finding in result.findings),
    )
