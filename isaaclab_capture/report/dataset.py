"""The page of a checked dataset."""

from collections import Counter
from contextlib import closing
from datetime import datetime
from itertools import pairwise
from pathlib import Path

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.buffer.fetch import SampleReader
from isaaclab_capture.buffer.text import edge_labels, name_place
from isaaclab_capture.datasets.progress import progress_bar
from isaaclab_capture.datasets.result import CheckResult, Episode, Finding
from isaaclab_capture.datasets.verdict import describe_episodes, episodes_to_drop, has_success_rewards, verdict
from isaaclab_capture.report.evidence import Evidence, Exhibit
from isaaclab_capture.report.site import Site

MOST_SAMPLES = 500
_MOST_FINDINGS_OF_A_KIND = 50
_MOST_EPISODES = 200  # of those to drop, and of the others


def _most_extreme(result: CheckResult) -> list[tuple[int, float]]:
    """Abnormal samples and their rewards, in the order of their numbers. One that is not finite is the most extreme."""
    middle = 0.0 if result.bounds is None else sum(result.bounds) / 2
    with np.errstate(invalid="ignore", over="ignore"):
        distances = np.nan_to_num(np.abs(result.abnormal_rewards - middle), nan=np.inf, posinf=np.inf)
    chosen = np.sort(np.argsort(-distances, kind="stable")[:MOST_SAMPLES])
    return list(zip(result.abnormal[chosen].tolist(), result.abnormal_rewards[chosen].tolist(), strict=True))


def _first_of_each_kind(findings: list[Finding]) -> list[Finding]:
    seen: Counter[str] = Counter()
    listed = []
    for finding in findings:
        seen[finding.kind] += 1
        if seen[finding.kind] <= _MOST_FINDINGS_OF_A_KIND:
            listed.append(finding)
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


def _exhibits(result: CheckResult, site: Site, bgr: bool) -> dict[str, list[Exhibit]]:
    """Of the findings, the notices and the abnormal samples that the page lists."""
    listed = {"finding": _first_of_each_kind(result.findings), "notice": _first_of_each_kind(result.notices)}
    abnormal = _most_extreme(result)
    exhibits: dict[str, list[Exhibit]] = {"finding": [], "notice": [], "sample": []}
    count = len(abnormal) + sum(map(len, listed.values()))
    with closing(SampleReader(result)) as reader, progress_bar("[Save]", count, shown=True) as bar:
        evidence = Evidence(result, reader, site, bgr=bgr)
        for group, findings in listed.items():
            for number, finding in enumerate(findings, 1):
                exhibits[group].append(evidence.of_finding(f"{group}-{number}", finding))
                bar.update()
        for sample, reward in abnormal:
            exhibits["sample"].append(evidence.of_sample(f"sample-{sample}", sample, reward))
            bar.update()
    return exhibits


def write_dataset_report(result: CheckResult, folder: Path, *, bgr: bool = False) -> Path:
    """Write the page into a `folder` from `check_folder`, and return its path. The files are read again."""
    site = Site(folder)
    exhibits = _exhibits(result, site, bgr)
    return site.finish(
        "dataset.html",
        result=result,
        name=Path(result.files[0].path).name,
        made=f"{datetime.now():%Y-%m-%d %H:%M}",
        bins=_bins(result),
        samples=exhibits["sample"],
        findings=exhibits["finding"],
        notices=exhibits["notice"],
        first_findings={exhibit.place[:2]: exhibit.key for exhibit in reversed(exhibits["finding"])},
        verdict=verdict(result),
        summary=describe_episodes(result),
        episodes=_listed_episodes(result),
        has_success_rewards=has_success_rewards(result),
        name_place=name_place,
        kinds=Counter(finding.kind for finding in result.findings),
    )
