"""What a check found, and its verdict. Samples are numbered from 0, across the files in the order given."""

import re
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import asdict, dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.base.json_numbers import JsonObject, json_number
from isaaclab_capture.base.messages import counted, list_briefly
from isaaclab_capture.datasets.format import UNCHECKED
from isaaclab_capture.datasets.settings import Threshold

JSON_FORMAT = "isaaclab-capture-check"
_LARGE_SHARE = 0.2  # of the rewards
_MOST_NAMED = 8  # episodes; it keeps a finding to a line


class SamplePlace(NamedTuple):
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
    # The flattened elements of the field that are at fault, where that is known.
    elements: tuple[int, ...] = ()
    # A sample to compare with: of a healthy episode, or of the one that this is a copy of.
    reference: int | None = None
    # The same fault in other episodes or files.
    others: tuple["Finding", ...] = ()
    # Findings of one kind are joined if this is equal; or without it, their field and message.
    cause: Hashable = None

    @classmethod
    def overall(cls, kind: str, file: str, field: str, message: str, cause: Hashable = None) -> "Finding":
        """A finding about a whole file, which has no episode and no sample."""
        return cls(kind, file, "", "", None, 0, field, message, cause=cause)

    @property
    def occurrences(self) -> tuple["Finding", ...]:
        """This finding, and the `others` of the same cause."""
        return self, *self.others

    def to_json(self) -> JsonObject:
        own = {name: value for name, value in vars(self).items() if name != "cause"}
        return own | {"elements": list(self.elements), "others": [other.to_json() for other in self.others]}


def episode_title(episode: str) -> str:
    """An episode's name in a sentence, such as `demo_3` or `episode 3`."""
    return f"episode {episode}" if episode[:1].isdigit() else episode


@dataclass(slots=True)
class EpisodeRow:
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
    # The kinds of its notices.
    notices: tuple[str, ...] = ()

    @property
    def advice(self) -> Literal["keep", "drop", "unchecked"]:
        """What to do with the episode. It is `keep` only if all of it was checked."""
        if self.reasons:
            return "drop"
        return "unchecked" if UNCHECKED in self.notices or not self.samples else "keep"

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


setattr(EpisodeRow, "return", property(lambda episode: episode.return_))  # a keyword can't name a field


def _as_listed(episodes: list[EpisodeRow]) -> list[int] | list[str]:
    """The episodes to keep: by number as LeRobot and Minari know them, or else by name as robomimic does."""
    kept = [episode.episode for episode in episodes if episode.advice == "keep"]
    if all(re.fullmatch(r"(episode_)?[0-9]+", episode.episode) for episode in episodes):
        return [int(name.removeprefix("episode_")) for name in kept]
    return kept


@dataclass(frozen=True)
class FieldStats:
    """The statistics of one field over all its elements. They leave out what is not finite, and may be None."""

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
    """The histogram of the finite rewards: `counts[i]` lie from `edges[i]` to `edges[i + 1]`. Empty without any."""

    edges: list[float] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)


@dataclass
class FileResult:
    """The result for one dataset. If reading failed on the way, `error` is set and the samples before it count."""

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

    def locate(self, sample: int) -> SamplePlace:
        track = bisect_right(self._firsts, sample) - 1
        first, (file, episode, where) = self._firsts[track], self._tracks[track]
        if episode is None:
            episode = str(bisect_right(self.episode_starts, sample) - bisect_right(self.episode_starts, first))
        return SamplePlace(file, episode, where(sample - first))


@dataclass(eq=False)
class CheckResult:
    """The outcome of `check_buffer`. It holds no open file and no sample: `read_samples` fetches those again.

    Samples are numbered from 0, across the files in the order given.
    """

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
    episodes: list[EpisodeRow] = field(default_factory=list, repr=False)

    @property
    def total(self) -> int:
        """The number of samples that were read, over all files."""
        return sum(file.samples for file in self.files)

    @property
    def rewards(self) -> int:
        """How many samples have a reward. With none, an empty `abnormal` says nothing."""
        return sum(file.rewards for file in self.files)

    @property
    def errors(self) -> list[str]:
        """A message for each file that could not be read in full."""
        return [file.error for file in self.files if file.error]

    @property
    def keep(self) -> dict[str, list[int] | list[str]]:
        """By the path of each dataset that has episodes, those to train on: as numbers, or else by their names."""
        by_file: dict[str, list[EpisodeRow]] = {}
        for episode in self.episodes:
            by_file.setdefault(episode.file, []).append(episode)
        return {file: _as_listed(episodes) for file, episodes in by_file.items()}

    @property
    def ok(self) -> bool:
        """All was checked, no reward is abnormal, and nothing else was found: what `--strict` asks for."""
        return not (self.has_faults or self.has_unchecked)

    @property
    def has_faults(self) -> bool:
        """Whether a file could not be read, a reward is abnormal, or there is a finding."""
        return bool(self.errors or len(self.abnormal) or self.findings)

    @property
    def has_unchecked(self) -> bool:
        """Whether data that is trained on was left out, or a check has failed."""
        return any(notice.kind == UNCHECKED for notice in self.notices)

    def locate(self, sample: int) -> SamplePlace:
        """Find where a sample is stored.

        Args:
            sample: Its number, from 0 up to `total`.

        Returns:
            Its `file`, its `episode`, and `where` it is in that, such as `demo_3, step 5`.
        """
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
            "findings": [finding.to_json() for finding in self.findings],
            "notices": [notice.to_json() for notice in self.notices],
            "episodes": [episode.to_json() for episode in self.episodes],
            "drop": [episode.to_json() for episode in self.episodes if episode.drop],
            "unchecked": [episode.to_json() for episode in self.episodes if episode.advice == "unchecked"],
            "keep": self.keep,
            "fields": [asdict(stats) for stats in self.fields],
            "histogram": asdict(self.histogram),
        }


def episodes_left_out(result: CheckResult) -> list[EpisodeRow]:
    """The episodes not to keep. Those with samples come first, since a broken download may lack thousands."""
    left_out = (episode for episode in result.episodes if episode.advice != "keep")
    return sorted(left_out, key=lambda episode: (not episode.samples, not episode.drop))


def describe_others(finding: Finding) -> str:
    """Where else a finding occurs, such as "also in episodes 8, 9, 10". Empty if nowhere."""
    files = {other.file for other in finding.others} - {finding.file}
    if files:
        return f"also in {counted(len(files), 'more file')}"
    episodes = list(dict.fromkeys(other.episode for other in finding.others if other.episode != finding.episode))
    fields = [other.field for other in finding.others if other.field != finding.field]
    places = [list_briefly(fields, 2)] if fields else []
    if episodes := list(filter(None, episodes)):
        places.append(f"{'episodes' if len(episodes) > 1 else 'episode'} {list_briefly(episodes, _MOST_NAMED)}")
    is_same = all(set(other.elements) == set(finding.elements) for other in finding.others) or bool(fields)
    return f"{'also' if is_same else 'these or other elements'} in {', and in '.join(places)}" if places else ""


def verdict(result: CheckResult) -> str:
    if not result.total:
        return "nothing could be read, so nothing was checked."
    counts = {
        "read error": len(result.errors),
        "finding": len(result.findings),
        "abnormal reward": len(result.abnormal),
    }
    found = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    advice = Counter(episode.advice for episode in result.episodes)
    episodes = counted(len(result.episodes), "episode")
    sentences = [f"{found}." if found else f"no fault was found{' in what was checked' * bool(advice['unchecked'])}."]
    if advice["drop"]:
        sentences.append(f"Drop or mend {advice['drop']:,} of {episodes}.")
    if advice["unchecked"]:
        sentences.append(f"Not checked in full: {advice['unchecked']:,} of {episodes}.")
    if result.notices:
        sentences.append(f"Worth a look: {counted(len(result.notices), 'notice')}.")
    return " ".join(sentences)


def describe_episodes(result: CheckResult) -> str:
    """A sentence with the episodes' count, lengths and success rate."""
    if result.total and not result.episodes:
        return "none, since the samples are shuffled transitions."
    lengths = [episode.samples for episode in result.episodes if episode.samples]
    text = f"{len(lengths):,}"
    if lengths and min(lengths) == max(lengths):
        text += f", of {counted(lengths[0], 'sample')}"
    elif lengths:
        text += f", of {min(lengths):,} to {max(lengths):,} samples (median {np.median(lengths):,.0f})"
    if empty := len(result.episodes) - len(lengths):
        text += f", and {empty:,} without any"
    outcomes = [episode.success for episode in result.episodes if episode.success is not None]
    if not outcomes:
        return f"{text}. Success is not recorded."
    return f"{text}. Success: {sum(outcomes):,} of {len(outcomes):,} ({np.mean(outcomes):.0%})."


def has_success_rewards(result: CheckResult) -> bool:
    """Whether the abnormal rewards look like marks of success: one positive value, which other steps don't get."""
    rewards = result.abnormal_rewards
    return 0 < len(rewards) < result.rewards and bool(0 < rewards.min() == rewards.max() < np.inf)


def has_dense_rewards(result: CheckResult) -> bool:
    """Whether a fixed threshold flags so many rewards that they are more likely dense than abnormal."""
    return isinstance(result.threshold, float) and len(result.abnormal) > max(2, _LARGE_SHARE * result.rewards)
