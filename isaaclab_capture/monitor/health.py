"""The health report: `health.json`, and its notices on the terminal."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from isaaclab_capture.base.files import write_bytes
from isaaclab_capture.base.json_numbers import JsonObject, json_number
from isaaclab_capture.base.messages import inform
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.episode_totals import EpisodeTotals
from isaaclab_capture.checks.numbers.ranges import Ranges
from isaaclab_capture.checks.pictures.history import PictureHistory
from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding
from isaaclab_capture.data.places import is_joined, term_path
from isaaclab_capture.monitor.wording import notice_sentence, with_muting
from isaaclab_capture.storage.run_layout import HEALTH_FILE, HEALTH_VERSION

_FIRST_REPORT = 500  # steps: a few episodes of most tasks, and early enough to start again
_LONGEST_PERIOD = 10_000  # steps; until then, each report comes after twice as many as the last
_FEWEST_STEPS = 32  # a shorter run says nothing about what never varies
_MOST_ELEMENTS = 4096  # whose ranges are listed for a field

_NoticeKey = tuple[str, str, str | None]


def _key(notice: Finding) -> _NoticeKey:
    return notice.kind, notice.field, notice.term


def _range(lows: list[float], highs: list[float]) -> JsonObject:
    low = min((low for low in lows if not math.isnan(low)), default=math.nan)
    high = max((high for high in highs if not math.isnan(high)), default=math.nan)
    described: JsonObject = {"min": json_number(low), "max": json_number(high)}
    if 1 < len(lows) <= _MOST_ELEMENTS:
        described["elements"] = {"min": list(map(json_number, lows)), "max": list(map(json_number, highs))}
    return described


def _ranges_of(spec: FieldSpec, low: Floats, high: Floats) -> Iterator[tuple[str, JsonObject]]:
    """A field's own, and that of each term. A raw action has no more, as its terms' names go to the applied one."""
    if not is_joined(spec):
        yield spec.name, _range(low.tolist(), high.tolist())
    elements: dict[str, list[int]] = defaultdict(list)
    for term, span in spec.spans() if spec.role is not Role.ACTION else ():
        elements[term_path(spec, term.name)] += range(span.start, span.stop)  # a term may lie in several pieces
    for path, chosen in elements.items():
        yield path, _range(low[chosen].tolist(), high[chosen].tolist())


class Health:
    """Runs on the training thread; `worker` writes the file. `ask` gives the checks' notices as they stand."""

    def __init__(self, folder: Path, context: RunContext, worker: Worker, ask: Callable[[], list[Finding]]) -> None:
        self.path = folder / HEALTH_FILE
        self.notices: list[Finding] = []
        self._worker = worker
        self._ask = ask
        self._totals = context.shared(EpisodeTotals)
        self._ranges = context.shared(Ranges)
        self._pictures = context.shared(PictureHistory)
        self._sighted: dict[_NoticeKey, Finding] = {}
        self._printed: set[_NoticeKey] = set()
        self._next_report = _FIRST_REPORT

    def add(self, notice: Finding) -> None:
        """One that a check has come upon in a window. It is printed at once, and stays in every report."""
        if _key(notice) not in self._sighted:
            self._sighted[_key(notice)] = notice
            self._print([notice], heading=None)

    def is_due(self, steps: int) -> bool:
        return steps >= self._next_report

    def report(self, steps: int, *, is_last: bool = False) -> None:
        """Write the file. The first report and the last also print the notices that have not been printed."""
        asked = self._ask() if steps >= _FEWEST_STEPS else []
        self.notices = list(({_key(notice): notice for notice in asked} | self._sighted).values())
        if is_last or (self.is_due(steps) and self._next_report == _FIRST_REPORT):
            self._print(self.notices, heading=f"Worth a look after {steps:,} steps, though it may be meant:")
        while self.is_due(steps):
            self._next_report += min(self._next_report, _LONGEST_PERIOD)
        self._worker.submit(partial(self._write, self._describe(steps)))

    def _print(self, notices: list[Finding], heading: str | None) -> None:
        new = [notice for notice in notices if _key(notice) not in self._printed]
        self._printed.update(map(_key, new))
        lines = [f"Notice ({notice.kind}): {with_muting(notice_sentence(notice), notice)}" for notice in new]
        if lines:
            inform("\n  ".join([heading, *lines] if heading else lines))

    def _describe(self, steps: int) -> JsonObject:
        totals = self._totals
        fields: JsonObject = {}
        for spec, low, high in self._ranges.of.values():
            fields.update(_ranges_of(spec, low, high))
        for spec, exposure in self._pictures.exposures.items():
            fields[spec.name] = _range([exposure.low], [exposure.high])
        notices = [
            {
                "kind": notice.kind,
                "field": notice.field,
                "term": notice.term,
                "message": with_muting(notice_sentence(notice), notice),
            }
            for notice in self.notices
        ]
        episodes = {
            "count": totals.lengths.count,
            "lengths": totals.lengths.record(with_percentiles=False),
            "returns": totals.returns.record(with_percentiles=False),
            "ended_by": {**totals.by_term, "terminated": totals.terminated, "truncated": totals.truncated},
        }
        return {"version": HEALTH_VERSION, "steps": steps, "episodes": episodes, "fields": fields, "notices": notices}

    def _write(self, report: JsonObject) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(self.path, json.dumps(report).encode() + b"\n", replace=True)
