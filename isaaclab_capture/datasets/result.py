"""What a check found. Samples are numbered from 0, across the files in the order given."""

from array import array
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.base.json_numbers import JsonObject, json_number
from isaaclab_capture.datasets.settings import Threshold

JSON_FORMAT = "isaaclab-capture-check"


class Place(NamedTuple):
    """Where a sample is stored."""

    file: str
    # A group's name, such as `demo_3`; or, where only done flags part the episodes, a count from 0.
    episode: str
    # Such as `frame_000049`, `demo_3, step 5` or `row 812`.
    where: str


@dataclass
class Finding:
    """A fault other than an abnormal reward, in one field of `count` consecutive samples. The first is described."""

    # Such as nonfinite or frozen; docs/buffer-check.md lists them.
    kind: str
    file: str
    episode: str
    where: str
    # None in an episode that has no samples, and for the dataset as a whole, whose `episode` is empty.
    sample: int | None
    count: int
    field: str
    message: str

    @classmethod
    def overall(cls, kind: str, file: str, field: str, message: str) -> "Finding":
        return cls(kind, file, "", "", None, 0, field, message)


def episode_title(episode: str) -> str:
    """Such as `demo_3` or `episode 3`."""
    return f"episode {episode}" if episode[:1].isdigit() else episode


@dataclass(slots=True)
class Episode:
    """A row of the table of episodes."""

    file: str
    episode: str
    first_sample: int
    samples: int = 0
    # The sum of its rewards, or None without any. JSON and `getattr` know it as `return`.
    return_: float | None = None
    # None unless the dataset says.
    success: bool | None = None
    findings: int = 0
    # The kinds of the findings that make it unfit to train on.
    reasons: tuple[str, ...] = ()

    @property
    def drop(self) -> bool:
        return bool(self.reasons)

    def to_json(self) -> JsonObject:
        return {
            "file": self.file,
            "episode": self.episode,
            "first_sample": self.first_sample,
            "samples": self.samples,
            "return": None if self.return_ is None else json_number(self.return_),
            "success": self.success,
            "findings": self.findings,
            "drop": self.drop,
            "reasons": list(self.reasons),
        }


setattr(Episode, "return", property(lambda episode: episode.return_))  # a keyword can't name a field


@dataclass(frozen=True)
class FieldStats:
    """One field, over all its elements. The four figures leave non-finite values out, and are None without any."""

    name: str
    # The samples that have the field, and its most common shape and dtype in one of them.
    samples: int
    shape: tuple[int, ...]
    dtype: str
    nonfinite: int
    min: float | None
    max: float | None
    mean: float | None
    std: float | None


@dataclass(frozen=True)
class Histogram:
    """Of the finite rewards: `counts[i]` lie from `edges[i]` to `edges[i + 1]`. Both are empty without any."""

    edges: list[float] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)


@dataclass
class FileResult:
    """One input. If reading failed part of the way, `error` is set and the samples before that point count."""

    path: str
    first_sample: int
    layout: str | None = None
    samples: int = 0
    # How many of the samples have a reward.
    rewards: int = 0
    # How the file was read, and things that are unusual but healthy.
    notes: list[str] = field(default_factory=list)
    error: str | None = None


class SampleIndex:
    """Finds a sample's place, without keeping a record per sample."""

    def __init__(self) -> None:
        self._firsts: list[int] = []
        self._tracks: list[tuple[str, str | None, Callable[[int], str]]] = []
        self.episode_starts = array("q")

    def add_track(self, first: int, file: str, episode: str | None, where: Callable[[int], str]) -> None:
        self._firsts.append(first)
        self._tracks.append((file, episode, where))

    def track_starts(self, first: int, last: int) -> list[int]:
        """The samples after `first`, up to `last`, that begin a track."""
        return sorted(set(self._firsts[bisect_right(self._firsts, first) : bisect_right(self._firsts, last)]))

    def locate(self, sample: int) -> Place:
        track = bisect_right(self._firsts, sample) - 1
        first, (file, episode, where) = self._firsts[track], self._tracks[track]
        if episode is None:
            episode = str(bisect_right(self.episode_starts, sample) - bisect_right(self.episode_starts, first))
        return Place(file, episode, where(sample - first))


@dataclass(eq=False)
class CheckResult:
    """The outcome of `check_buffer`. It holds no open file and no sample: `read_samples` fetches those again."""

    threshold: Threshold
    # The `fields` that the check was given.
    named_fields: dict[str, str] = field(default_factory=dict)
    files: list[FileResult] = field(default_factory=list)
    # The samples that the reward rule flags, ascending, and their rewards: (A,) each.
    abnormal: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    abnormal_rewards: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    # With the threshold `auto`: the range of usual rewards, ends included.
    bounds: tuple[float, float] | None = None
    # In order of their samples.
    findings: list[Finding] = field(default_factory=list)
    fields: list[FieldStats] = field(default_factory=list)
    histogram: Histogram = field(default_factory=Histogram)
    # The export, if one was written.
    output: str | None = None
    index: SampleIndex = field(default_factory=SampleIndex, repr=False)
    # What is worth a look, and may well be meant. It never fails a check.
    notices: list[Finding] = field(default_factory=list)
    episodes: list[Episode] = field(default_factory=list, repr=False)

    @property
    def total(self) -> int:
        return sum(file.samples for file in self.files)

    @property
    def rewards(self) -> int:
        """How many samples have a reward. With none, an empty `abnormal` says nothing."""
        return sum(file.rewards for file in self.files)

    @property
    def errors(self) -> list[str]:
        return [file.error for file in self.files if file.error]

    @property
    def ok(self) -> bool:
        """Every file was read, no reward is abnormal, and nothing else was found: what `--strict` asks for."""
        return not (self.errors or len(self.abnormal) or self.findings)

    def locate(self, sample: int) -> Place:
        if not 0 <= sample < self.total:
            raise IndexError(f"There is no sample {sample}: the check saw {self.total}.")
        return self.index.locate(sample)

    def to_json(self) -> JsonObject:
        """Everything, as `--json` writes it. A reward that is not finite is the text `nan`, `inf` or `-inf`."""
        abnormal = zip(self.abnormal.tolist(), self.abnormal_rewards.tolist(), strict=True)
        return {
            "format": JSON_FORMAT,
            "format_version": 1,
            "ok": self.ok,
            "total_samples": self.total,
            "samples_with_reward": self.rewards,
            "abnormal_count": len(self.abnormal) if self.rewards else None,
            "threshold": self.threshold,
            "bounds": self.bounds and [json_number(bound) for bound in self.bounds],
            "output": self.output,
            "files": [asdict(file) for file in self.files],
            "abnormal": [
                {
                    "sample": sample,
                    **self.index.locate(sample)._asdict(),
                    "field": "reward",
                    "reward": json_number(reward),
                }
                for sample, reward in abnormal
            ],
            "findings": [vars(finding).copy() for finding in self.findings],
            "notices": [vars(notice).copy() for notice in self.notices],
            "episodes": [episode.to_json() for episode in self.episodes],
            "drop": [episode.to_json() for episode in self.episodes if episode.drop],
            "fields": [asdict(stats) for stats in self.fields],
            "histogram": asdict(self.histogram),
        }
