"""The health report: `health.json`, and its notices on the terminal."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from isaaclab_capture.base.files import write_bytes
from isaaclab_capture.base.json_numbers import JsonObject, json_number
from isaaclab_capture.base.messages import inform
from isaaclab_capture.base.worker import Worker
from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.pictures.views import Pictures
from isaaclab_capture.checks.scales import Ranges
from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.data.describe import COMMAND_WORDS, has_word
from isaaclab_capture.data.episodes import EpisodeTotals
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding
from isaaclab_capture.data.places import is_joined, term_path
from isaaclab_capture.monitor.incidents import subject, with_muting
from isaaclab_capture.storage.run_layout import HEALTH_FILE, HEALTH_VERSION

_FIRST_REPORT = 500  # steps: a few episodes of most tasks, and early enough to start again
_FEWEST_STEPS = 32  # a shorter run says nothing about what never varies
_MOST_ELEMENTS = 4096  # whose ranges are listed for a field

_NoticeKey = tuple[str, str, str | None]


def _sentence(notice: Finding) -> str:
    # The term of a notice about episodes is what ends them, and no part of them.
    about = notice.field if notice.spec.role is Role.OTHER and not notice.spec.shape else subject(notice)
    return with_muting(f"{about} {notice.message}. {notice.detail}".rstrip(), notice)


def _key(notice: Finding) -> _NoticeKey:
    return notice.kind, notice.field, notice.term


def _range(lows: Floats, highs: Floats) -> JsonObject:
    described: JsonObject = {
        "min": json_number(float(np.fmin.reduce(lows))),
        "max": json_number(float(np.fmax.reduce(highs))),
    }
    if 1 < len(lows) <= _MOST_ELEMENTS:
        described["elements"] = {
            "min": list(map(json_number, lows.tolist())),
            "max": list(map(json_number, highs.tolist())),
        }
    return described


def _ranges_of(spec: FieldSpec, low: Floats, high: Floats) -> Iterator[tuple[str, JsonObject]]:
    """A field's own, and that of each term. A raw action has no more, as its terms' names go to the applied one."""
    if not is_joined(spec):
        yield spec.name, _range(low, high)
    elements: dict[str, list[int]] = defaultdict(list)
    for term, span in spec.spans() if spec.role is not Role.ACTION and not spec.is_picture else ():
        elements[term_path(spec, term.name)] += range(span.start, span.stop)  # a term may lie in several pieces
    for path, chosen in elements.items():
        yield path, _range(low[chosen], high[chosen])


def _commands(extremes: list[tuple[FieldSpec, Floats, Floats]], paths: Collection[str]) -> JsonObject:
    """The range of each element of the commands in the state or, failing any, of observation terms of that name."""
    stated: JsonObject = {}
    observed: JsonObject = {}
    for spec, low, high in extremes:
        for term, span in () if spec.is_picture else spec.spans():
            if spec.role is Role.SIMULATOR_STATE and term.name in paths:
                found = stated
            elif spec.role is Role.OBSERVATION and has_word(term.name, COMMAND_WORDS):
                found = observed
            else:
                continue
            lows, highs = (list(map(json_number, bounds[span].tolist())) for bounds in (low, high))
            found.setdefault(term.name, {"field": term_path(spec, term.name), "min": lows, "max": highs})
    return stated or observed


def _stored_notices(path: Path) -> dict[_NoticeKey, JsonObject]:
    """The notices of the earlier runs in the folder, which stay in the report."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(path.read_bytes())["notices"]
        return {(each["kind"], each["field"], each["term"]): {**each, "is_from_earlier_run": True} for each in stored}
    return {}


class Health:
    """Gathers the health report on the training thread. `worker` writes the file."""

    def __init__(
        self,
        folder: Path,
        context: RunContext,
        worker: Worker,
        ask: Callable[[], list[Finding]],
        commands: Collection[str],
    ) -> None:
        """`ask` gives the checks' notices as they stand, and `commands` are paths in the simulator's state."""
        self._commands = commands
        self._num_envs = len(context.env_ids)
        self.path = folder / HEALTH_FILE
        self.notices: list[Finding] = []
        self._worker = worker
        self._ask = ask
        self.totals = EpisodeTotals(with_percentiles=False)
        self._earlier = _stored_notices(self.path)
        self._ranges = context.shared(Ranges)
        self._pictures = context.shared(Pictures)
        self._from_windows: dict[_NoticeKey, Finding] = {}
        self._printed: set[_NoticeKey] = set()

    def add(self, notice: Finding) -> None:
        """Add a notice that a check has yielded for a window. It is printed at once, and stays in every report."""
        if _key(notice) not in self._from_windows:
            self._from_windows[_key(notice)] = notice
            self._print([notice], heading=None)

    def report(self, steps: int, *, is_last: bool = False) -> None:
        """Write the file. After a few episodes, and at the end, also print the new notices."""
        asked = self._ask() if steps >= _FEWEST_STEPS else []
        self.notices = list(({_key(notice): notice for notice in asked} | self._from_windows).values())
        if is_last or steps >= _FIRST_REPORT:
            self._print(self.notices, heading=f"Worth a look after {steps:,} steps, though it may be meant:")
        self._worker.submit(partial(self._write, self._describe(steps), self._extremes()))

    def _print(self, notices: list[Finding], heading: str | None) -> None:
        new = [notice for notice in notices if _key(notice) not in self._printed]
        self._printed.update(map(_key, new))
        lines = [f"Notice ({notice.kind}): {_sentence(notice)}" for notice in new]
        if lines:
            inform("\n  ".join([heading, *lines] if heading else lines))

    def _describe(self, steps: int) -> JsonObject:
        totals = self.totals
        notices = [
            {
                "kind": notice.kind,
                "field": notice.field,
                "term": notice.term,
                "message": _sentence(notice),
                **({"env_ids": notice.envs} if len(notice.envs) < self._num_envs else {}),
            }
            for notice in self.notices
        ]
        current = set(map(_key, self.notices))
        notices += [notice for key, notice in self._earlier.items() if key not in current]
        episodes = {
            "count": totals.lengths.count,
            "lengths": totals.lengths.record(),
            "returns": totals.returns.record(),
            "ended_by": dict(totals.ended_by),
            "nonfinite_returns": totals.nonfinite_returns,
        }
        return {"version": HEALTH_VERSION, "steps": steps, "episodes": episodes, "notices": notices}

    def _extremes(self) -> list[tuple[FieldSpec, Floats, Floats]]:
        streams = self._pictures.streams.items()
        return [
            *self._ranges.of.values(),
            *((spec, np.array([each.low]), np.array([each.high])) for spec, each in streams),
        ]

    def _write(self, report: JsonObject, extremes: list[tuple[FieldSpec, Floats, Floats]]) -> None:
        report["fields"] = {name: described for field in extremes for name, described in _ranges_of(*field)}
        report["commands"] = _commands(extremes, self._commands)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(self.path, json.dumps(report).encode() + b"\n", replace=True)
