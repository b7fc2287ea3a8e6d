"""The one verdict on a run, for its closing lines, the report and `isaaclab-capture status`. It needs no torch."""

import json
import math
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.messages import counted
from isaaclab_capture.storage import run_state
from isaaclab_capture.storage.checkpoints import unless_rewritten
from isaaclab_capture.storage.journal import last_line
from isaaclab_capture.storage.run_layout import (
    HEALTH_FILE,
    INCIDENTS_FILE,
    PERIODS_FILE,
    SUMMARY_FILE,
    TRAINING_CAPTURE,
)

STATUS_VERSION = 1
OK, PROBLEM, UNKNOWN = "ok", "problem", "unknown"

_FEWEST_STEPS = 32  # before which no number has a scale, and no picture has been judged
_MOST_STEPS_BEHIND = 1000  # summaries are saved seconds apart
_MOST_LISTED = 5
_PAUSE_SECONDS = 5
_WORST_FIRST = (
    run_state.CRASHED,
    run_state.STOPPED,
    run_state.KILLED,
    run_state.INTERRUPTED,
    run_state.RUNNING,
    run_state.FINISHED,
)
_STATE_WORDS = {
    run_state.RUNNING: "is running, at step {step:,}",
    run_state.FINISHED: "finished after {steps}",
    run_state.CRASHED: "crashed after {steps}",
    run_state.STOPPED: "was stopped by the checks at step {step:,}",
    run_state.INTERRUPTED: "was interrupted by a signal after {steps}",
    run_state.KILLED: "was killed, after at least {steps}",
    None: "reached step {step:,}, and how it ended is not recorded",
}


@dataclass(kw_only=True)
class Facts:
    """The records of one capture of one rank, from which a run is judged: read from its files, or from a live run."""

    rank: int = 0
    name: str = TRAINING_CAPTURE
    summaries: list[JsonObject] = field(default_factory=list)
    """The `summary.json` of each of its folders that has one."""
    incidents: list[JsonObject] = field(default_factory=list)
    health: JsonObject = field(default_factory=dict)
    last_period: JsonObject = field(default_factory=dict)
    unreadable: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, rank: int, name: str, frames: Path, incidents: Path, endings: Path) -> "Facts":
        """Read a capture's files. A missing one is passed over, and a damaged one is listed in `unreadable`.

        Args:
            rank: The rank that wrote the capture.
            name: The capture's name, such as `train`.
            frames: Its folder of frames.
            incidents: Its folder of incidents.
            endings: Its folder of endings.
        """
        facts = cls(rank=rank, name=name)
        for folder in (frames, endings, incidents):
            facts.summaries += facts._read(folder / SUMMARY_FILE, lambda record: Facts(summaries=[record]))
            with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):  # it only adds the terms
                if (line := last_line(folder / PERIODS_FILE))["last_step"] > facts.last_period.get("last_step", 0):
                    describe(judge([Facts(last_period=line)]))
                    facts.last_period = line
        facts.incidents = facts._read(incidents / INCIDENTS_FILE, lambda record: Facts(incidents=[record]))
        facts.health = next(iter(facts._read(incidents / HEALTH_FILE, lambda record: Facts(health=record))), {})
        return facts

    def _read(self, path: Path, alone: Callable[[JsonObject], "Facts"]) -> list[JsonObject]:
        """The records of a file that can each be judged `alone`. If there are others, it is noted as unreadable."""
        records = []
        try:
            stored = path.read_bytes()
            for record in map(json.loads, stored.splitlines() if path.suffix == ".jsonl" else [stored]):
                if record.get("version", record.get("format_version")) > 1:
                    raise ValueError("a newer release wrote it")
                describe(judge([alone(record)]))
                records.append(record)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            self.unreadable.append(f"{path}, which can't be read ({getattr(error, 'strerror', None) or error})")
        return records

    @property
    def run(self) -> JsonObject | None:
        """The record of the latest process that has written here. Release 0.2.0 and earlier left none."""
        records = [summary["run"] for summary in self.summaries if "run" in summary]
        return max(
            records,
            key=lambda record: (record["opened"], record["updated"], record["state"] != run_state.RUNNING),
            default=None,
        )

    @property
    def steps(self) -> int:
        """The latest training step that any record names."""
        known = [summary.get("global_step", 0) for summary in self.summaries]
        known += [(self.run or {}).get("steps", 0), self.health.get("steps", 0), self.last_period.get("last_step", 0)]
        return int(max(known))

    @property
    def checks(self) -> JsonObject | None:
        """The `checks` record of a summary, if the latest process had the checks on."""
        for summary in self.summaries:
            if "checks" in summary and self.run and summary["run"]["opened"] == self.run["opened"]:
                return dict(summary["checks"], global_step=summary["global_step"])
        return None

    def gaps(self) -> Iterator[str]:
        """What was not checked, where that leaves the verdict as it is."""
        if (checks := self.checks) is None or self.run is None:
            return
        yield from checks["unchecked"]
        earlier = checks["global_step"] - checks.get("steps_in_all", math.inf)
        if earlier > _MOST_STEPS_BEHIND // 2 and not checks["failures"]:
            yield f"{earlier:,} steps from before a resume"
        if (waiting := self.steps - checks["global_step"]) > 0 and time.time() - self.run["stepped"] > _PAUSE_SECONDS:
            yield f"the last {counted(waiting, 'step')}, which wait for the rest of their block"

    def why_not_judged(self) -> Iterator[str]:
        """What was not checked, where that makes the verdict `unknown`."""
        yield from self.unreadable
        if self.unreadable:
            return
        if self.run is None:
            yield "perhaps anything, as no record says how far the checks ran. Releases up to 0.2.0 kept none"
        elif self.checks is None:
            yield "everything, as the checks were off. Train with --capture_auto"
        else:
            yield from self.checks["failures"]
            if minutes := run_state.idle_minutes(self.run):
                yield f"the last {minutes:,} minutes, in which it has taken no step. It may hang"
            if self.checks["steps"] < _FEWEST_STEPS:
                yield f"most faults, as the checks have seen only {counted(self.checks['steps'], 'step')}"
            elif (
                self.steps - self.checks["global_step"] > _MOST_STEPS_BEHIND and self.run["state"] != run_state.RUNNING
            ):
                yield f"the steps after {self.checks['global_step']:,}, of which the checks left no record"


def judge(captures: Sequence[Facts], *, is_of_all_ranks: bool = True) -> JsonObject:
    """Give the verdict on a run.

    Args:
        captures: The records of each capture of each rank. The incidents of all count; the rest goes by training's.
        is_of_all_ranks: False for a process that knows only its own rank, so that the others are not missed.

    Returns:
        What `status --json` prints.
    """
    training = [facts for facts in captures if facts.name == TRAINING_CAPTURE] or list(captures)
    latest = max((facts.run for facts in training if facts.run), key=lambda run: run["opened"], default={})
    # A run may be resumed on fewer ranks, which leaves the others' folders as they were.
    training = [facts for facts in training if not facts.run or facts.run.get("ranks") == latest.get("ranks")]
    runs = [facts.run for facts in training if facts.run]
    states = {run_state.state_now(run) for run in runs}
    incidents: list[JsonObject] = [
        line | {"rank": facts.rank, "capture": facts.name} for facts in captures for line in facts.incidents
    ]
    incidents.sort(key=lambda line: (line["capture"] != TRAINING_CAPTURE, line["step"]))
    if not runs and any(line["kind"] == "crash" for line in incidents):
        states = {run_state.CRASHED}
    state = next((each for each in _WORST_FIRST if each in states), None)

    def of_ranks(reasons: list[tuple[int, str]]) -> list[str]:
        """A reason that not all ranks have is told with its rank."""
        everywhere = {reason for _, reason in reasons if sum(other == reason for _, other in reasons) >= len(training)}
        return list(dict.fromkeys(each if each in everywhere else f"in rank {rank}, {each}" for rank, each in reasons))

    doubts = of_ranks([(facts.rank, reason) for facts in training for reason in facts.why_not_judged()])
    gaps = of_ranks([(facts.rank, gap) for facts in training for gap in facts.gaps()])
    if is_of_all_ranks and (absent := max((run.get("ranks", 1) for run in runs), default=0) - len(training)) > 0:
        gaps.append(f"{counted(absent, 'rank')}, of which nothing was captured here")
    if not training:
        doubts = ["everything, as nothing was captured. Train with --capture_auto"]
    verdict = UNKNOWN if doubts else OK
    if incidents or state in (run_state.CRASHED, run_state.KILLED):
        verdict = PROBLEM
    notices = {notice["message"]: notice for facts in captures for notice in facts.health.get("notices", ())}
    first = incidents[0] if incidents else {}
    return {
        "version": STATUS_VERSION,
        "state": state,
        "verdict": verdict,
        "steps": max((facts.steps for facts in training), default=0),
        "updated": max((run["updated"] for run in runs), default=None),
        "error": next((run["error"] for run in runs if run["error"]), None),
        "kills": max((summary.get("kills", 0) for facts in training for summary in facts.summaries), default=0),
        "incidents": incidents,
        "notices": list(notices.values()),
        "unchecked": [*doubts, *gaps],
        "checkpoint": unless_rewritten(first.get("checkpoint"), first.get("time", 0)),
        "terms": next((facts.last_period.get("terms", {}) for facts in training), {}),
    }


def headline(status: JsonObject) -> str:
    """One line with the verdict, from the result of `judge`."""
    run = "the run " + _STATE_WORDS[status["state"]].format(
        step=status["steps"], steps=counted(status["steps"], "step")
    )
    if status["verdict"] == OK and status["notices"]:
        return f"OK: {run}, with no incident but {counted(len(status['notices']), 'notice')}."
    if status["verdict"] == OK:
        return f"OK: {run}, and the checks have found nothing wrong."
    if status["verdict"] == UNKNOWN:
        return f"Unknown: {run}, but it can't be judged."
    return f"Problem: {run}{', with ' + counted(len(status['incidents']), 'incident') if status['incidents'] else ''}."


def _first_sentence(message: str) -> str:
    return re.split(r"(?<=\.) (?=[A-Z(])", message, maxsplit=1)[0]


def _briefly(lines: list[str], noun: str) -> list[str]:
    more = [f"... and {counted(len(lines) - _MOST_LISTED, f'more {noun}')}"] * (len(lines) > _MOST_LISTED)
    return [*lines[:_MOST_LISTED], *more]


def describe(status: JsonObject, *, lists_notices: bool = True) -> str:
    """The text that `status` prints, from the result of `judge`: the headline, and a line for each thing to know."""
    incidents = []
    for line in status["incidents"]:
        where = "".join(
            [f", rank {line['rank']}"] * bool(line["rank"])
            + [f", {line['capture']}"] * (line["capture"] != TRAINING_CAPTURE)
        )
        times = f", {line['count']:,} times" if line.get("count", 1) > 1 else ""
        incidents.append(f"Incident ({line['kind']}{where}{times}): {_first_sentence(line['message'])}")
    lines = [headline(status), *_briefly(incidents, "incident")]
    if status["error"]:
        lines.append(f"It ended on {status['error']}")
    if status["checkpoint"]:
        lines.append(f"The last checkpoint from before the trouble: {status['checkpoint']}")
    if status["kills"]:
        lines.append(f"It was killed {counted(status['kills'], 'time')} before, and resumed.")
    if lists_notices:
        notices = [f"Notice ({each['kind']}): {_first_sentence(each['message'])}" for each in status["notices"]]
        lines += _briefly(notices, "notice")
    largest = sorted(status["terms"].items(), key=lambda item: -abs(float(item[1]["mean"])))[:_MOST_LISTED]
    if largest:
        lines.append(
            "Largest reward terms, for a step of the last period: "
            + ", ".join(f"{name} {float(term['mean']):+.3g}" for name, term in largest)
        )
    if status["unchecked"]:
        lines.append(f"Not checked: {'; '.join(status['unchecked'])}.")
    return "\n  ".join(lines)
