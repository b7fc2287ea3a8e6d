"""A check's result as lines for a terminal."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import Any

import numpy as np

from isaaclab_capture.base.messages import printable
from isaaclab_capture.buffer.samples import SampleReader
from isaaclab_capture.datasets.format import DatasetError
from isaaclab_capture.datasets.result import (
    CheckResult,
    EpisodeRow,
    Finding,
    Histogram,
    describe_episodes,
    describe_others,
    episode_title,
    episodes_left_out,
    has_dense_rewards,
    has_success_rewards,
    verdict,
)
from isaaclab_capture.datasets.settings import DEFAULT_MAX_LINES
from isaaclab_capture.datasets.tracks import DONE, FieldPath, Sample, field_name, is_action

_SHOWN_VALUES = 16
_SHOWN_PARTS = 6
_BAR = 40
_LONGEST_LIST = 400  # characters of the episodes to keep
_LONGEST_TEXT = 40  # characters of a value that is no number
_LARGEST_PLAIN_REWARD = 1e12  # larger ones are shown with an exponent
_FLOAT_DIGITS = 17  # tell any two floats apart


def _values(value: Any) -> str:
    flat = np.ravel(value)
    shown = [
        f"{item:.4g}" if isinstance(item, float) else str(item)[:_LONGEST_TEXT]
        for item in flat[:_SHOWN_VALUES].tolist()
    ]
    return f"[{', '.join(shown + ['...'] * (len(flat) > _SHOWN_VALUES))}]"


def _listed(parts: list[str]) -> str:
    return ", ".join(parts[:_SHOWN_PARTS] + ["..."] * (len(parts) > _SHOWN_PARTS))


def _shape(row: Sample, name: str) -> str:
    if (name,) in row:
        return str(np.shape(row[name,]))
    parts = [f"{field_name(key[1:])}: {np.shape(row[key])}" for key in sorted(row) if key[0] == name]
    return f"{{{_listed(parts)}}}" if parts else "N/A"


def _action_name(key: FieldPath) -> str:
    return field_name(key[1:]) if len(key) > 1 else key[0].removeprefix("action_")


def describe_sample(row: Sample) -> str:
    """The shapes, actions and done flag of a sample."""
    keys = sorted(filter(is_action, row), key=lambda key: (_action_name(key) != "move", key))
    actions = f"[{_listed([f'{_action_name(key)}={_values(row[key])}' for key in keys])}]" if keys else "N/A"
    done = "N/A" if DONE not in row else _values(row[DONE])
    if DONE in row and np.size(row[DONE]) == 1:
        done = {"[0]": "False", "[1]": "True"}.get(done, done[1:-1])
    state, next_state = _shape(row, "state"), _shape(row, "next_state")
    return f"state_shape={state}, actions={actions}, next_state_shape={next_state}, done={done}"


def name_place(episode: str, where: str) -> str:
    """A sample's place in words, such as `demo_3, step 5` or `episode 2, row 812`."""
    if where == episode:
        return episode_title(episode)
    return where if where.startswith(episode) else f"episode {episode}, {where}"


def _place(file: str, episode: str, where: str) -> str:
    return f"{file}: {name_place(episode, where)}" if where else file


def _more(left_out: int, what: str) -> Iterator[str]:
    if left_out > 0:
        yield f"... and {left_out:,} more {what}. --json FILE lists them all."


def _abnormal_lines(result: CheckResult, limit: int) -> Iterator[str]:
    with closing(SampleReader(result)) as reader:
        for sample, reward in zip(result.abnormal[:limit].tolist(), result.abnormal_rewards, strict=False):
            try:
                details = describe_sample(reader.read(sample))
            except DatasetError:
                details = "can't be read again"
            number = f"{reward:.4f}" if abs(reward) < _LARGEST_PLAIN_REWARD else f"{reward:.4e}"
            yield f"Abnormal sample #{sample}: reward={number}, {details} ({_place(*result.locate(sample))})"
    yield from _more(len(result.abnormal) - limit, "abnormal samples")


def _finding_line(finding: Finding) -> str:
    if finding.sample is None:
        samples = ""
    elif finding.count > 1:
        samples = f"samples #{finding.sample} to #{finding.sample + finding.count - 1}, "
    else:
        samples = f"sample #{finding.sample}, "
    place = _place(finding.file, finding.episode, finding.where)
    place = "; ".join(filter(None, [place, describe_others(finding)]))
    return f"  {finding.kind}: {samples}{finding.field}: {finding.message} ({place})"


def _finding_lines(title: str, findings: list[Finding], limit: int) -> Iterator[str]:
    """The first few of each kind, so that a flood of one can't hide another."""
    kinds = Counter(finding.kind for finding in findings)
    yield f"{title}: {len(findings):,} ({', '.join(f'{count:,} {kind}' for kind, count in kinds.items())})"
    ranks: Counter[str] = Counter()
    ranked = []
    for position, finding in enumerate(findings):
        ranks[finding.kind] += 1
        if ranks[finding.kind] <= limit:
            ranked.append((ranks[finding.kind], position))
    yield from (_finding_line(findings[position]) for position in sorted(p for _, p in sorted(ranked)[:limit]))
    yield from _more(len(findings) - limit, title.split()[-1].lower())


def _aligned(rows: list[tuple[str, ...]], left: set[int]) -> Iterator[str]:
    """The lines of a table. The columns whose positions are in `left` are set to the left, and others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = enumerate(zip(row, widths, strict=True))
        yield "  ".join(cell.ljust(width) if i in left else cell.rjust(width) for i, (cell, width) in cells).rstrip()


def _episode_row(episode: EpisodeRow, *, with_file: bool) -> tuple[str, ...]:
    name = f"{episode.file}: {episode.episode}" if with_file else episode.episode
    total = "-" if episode.return_ is None else f"{episode.return_:.4g}"
    success = {None: "-", True: "yes", False: "no"}[episode.success]
    return _one_line(name), str(episode.samples), total, success, ", ".join(episode.reasons) or "not checked in full"


def _episode_lines(result: CheckResult, limit: int) -> Iterator[str]:
    yield f"Episodes: {describe_episodes(result)}"
    dropped = episodes_left_out(result)
    if dropped:
        rows = [_episode_row(episode, with_file=len(result.files) > 1) for episode in dropped[:limit]]
        table = _aligned([("Drop", "Samples", "Return", "Success", "Why"), *rows], left={0, 4})
        yield from (f"  {line}" for line in table)
        yield from _more(len(dropped) - limit, "episodes to leave out")
        if len(keep := list(result.keep.values())) == 1:
            listed = json.dumps(keep[0])
            yield f"Keep: {listed if len(listed) <= _LONGEST_LIST else f'{len(keep[0]):,}, which --json FILE lists.'}"


def _statistics(result: CheckResult, limit: int) -> Iterator[str]:
    rows: list[tuple[str, ...]] = [("Field", "Shape", "Type", "Samples", "Min", "Max", "Mean", "Std", "Non-finite")]
    for stats in result.fields[:limit]:
        figures = ("-" if value is None else f"{value:.4g}" for value in (stats.min, stats.max, stats.mean, stats.std))
        name = _one_line(stats.name)
        rows.append((name, str(stats.shape), stats.dtype, str(stats.samples), *figures, str(stats.nonfinite)))
    yield from _aligned(rows, left={0, 1, 2})
    yield from _more(len(result.fields) - limit, "fields")


def edge_labels(edges: list[float]) -> list[str]:
    """The labels of a histogram's edges, with as few digits as tell them apart."""
    for digits in range(4, _FLOAT_DIGITS + 1):
        labels = [f"{edge:.{digits}g}" for edge in edges]
        if len(set(labels)) == len(set(edges)):
            break
    return labels


def _histogram(histogram: Histogram) -> Iterator[str]:
    yield "Rewards:"
    most = max(histogram.counts)
    for (low, high), count in zip(pairwise(edge_labels(histogram.edges)), histogram.counts, strict=True):
        bar = "#" * -(-count * _BAR // most)  # rounded up, so that a lone outlier shows
        yield f"  {low:>10} to {high:>10}  {count:>{len(str(most))}}  {bar}".rstrip()


def _one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def _lines(result: CheckResult, limit: int) -> Iterator[str]:
    yield ""
    yield f"Verdict: {verdict(result)}"
    yield from _episode_lines(result, limit)
    yield ""
    yield from _statistics(result, 2 * limit)
    if result.histogram.counts:
        yield ""
        yield from _histogram(result.histogram)
    if result.findings:
        yield ""
        yield from _finding_lines("Other findings", result.findings, limit)
    if result.notices:
        yield ""
        yield from _finding_lines("Notices", result.notices, limit)
    yield ""
    if result.bounds is not None:
        yield f"[Check] Rewards from {result.bounds[0]:.4g} to {result.bounds[1]:.4g} count as usual."
    if has_success_rewards(result):
        reward = result.abnormal_rewards[0]
        yield f"[Check] Each abnormal reward is {reward:g}. If that marks success, it is no fault: use --threshold off."
    elif has_dense_rewards(result):
        share = len(result.abnormal) / result.rewards
        yield f"[Check] The threshold flags {share:.0%} of the rewards. If they are dense, try --threshold auto."
    yield from _abnormal_lines(result, limit)
    if len(result.abnormal):
        yield ""
    yield f"Total samples: {result.total}"
    if result.rewards:
        yield f"Abnormal samples: {len(result.abnormal)} ({len(result.abnormal) / result.total:.2%})"
    else:
        yield "Abnormal samples: N/A (no rewards to check)"
    if result.output is not None:
        yield f"Output saved to: {result.output}"


def format_result(result: CheckResult, *, max_lines: int = DEFAULT_MAX_LINES) -> str:
    """The text that `check-buffer` prints: the verdict, episodes, statistics, findings and totals.

    Args:
        result: From `check_buffer`. The abnormal samples that are listed are read from its files again.
        max_lines: The most lines in each list, or 0 for no limit.
    """
    limit = max_lines or result.total + len(result.episodes) + len(result.findings) + len(result.notices) + len(
        result.fields
    )
    return "\n".join(map(_one_line, _lines(result, limit))) if result.total else "Total samples: 0"
