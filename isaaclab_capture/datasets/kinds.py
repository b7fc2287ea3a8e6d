"""The kinds of findings and notices in a dataset, and `--ignore`."""

import re
from collections.abc import Iterable

from isaaclab_capture.data.ignored import Ignored, kinds_of_checks
from isaaclab_capture.datasets.opening import Formats

_OF_FILES = {"corrupt", "discontinuity", "dtype", "gap", "length", "link", "missing", "shape", "unread", "unwritten"}
_OF_EPISODES = {"colours", "dead", "failed", "flipped", "idle", "jump", "odd_length", "swapped", "time"}


def parse_ignored(rules: str | Iterable[str], formats: Formats) -> Ignored:
    """Each of `rules` may be a comma list."""
    lists = [rules] if isinstance(rules, str) else rules
    single = [rule for text in lists for rule in text.split(",") if rule.strip()]
    return Ignored.parse(single, kinds_of_checks() | _OF_FILES | _OF_EPISODES | formats.kinds)


def is_ignored(ignored: Ignored, kind: str, field: str) -> bool:
    """A field may be named by its end, as `wrist` stands for `state/images/wrist`."""
    starts = [0, *(separator.end() for separator in re.finditer(r"[/.]", field))]
    return any(ignored.covers(kind, field[start:]) for start in starts)
