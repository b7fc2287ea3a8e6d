"""A capture's incidents."""

from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.data.ignored import COLLAPSE, CRASH, EXCEPTION, rule_for
from isaaclab_capture.report.outlet import shown_number
from isaaclab_capture.report.reading import Reading, check_version
from isaaclab_capture.report.recordings.series import index_in
from isaaclab_capture.report.recordings.stored import Fault, StoredRecording
from isaaclab_capture.report.wording import within_run
from isaaclab_capture.storage.run_layout import INCIDENT_VERSION, INCIDENTS_FILE


def _fault(line: JsonObject) -> Fault:
    """A line from release 0.1.0 names the element only in its message."""
    field = str(line["field"])
    element = line.get("element") or index_in(str(line["message"]).removeprefix(field))
    return Fault(str(line["kind"]), field, int(line["step"]), line.get("values") or field, element)


def _muting(line: JsonObject) -> str | None:
    """The advice with which the message ends, if it does."""
    for path in (f"{line['field']}/{line.get('term')}", str(line["field"])):
        advice = f"To mute: --capture_anomalies_ignore {rule_for(line['kind'], path)}"
        if str(line["message"]).endswith(f" ({advice})"):
            return advice
    return None


def _collapse(line: JsonObject) -> JsonObject | None:
    if "returns" not in line:
        return None
    returns = line["returns"]
    moved = [
        {key: move[key] for key in ("kind", "name", "step")}
        | {key: shown_number(float(move[key])) for key in ("before", "after")}
        for move in line["moved"]
    ]
    return {
        "best": shown_number(float(returns["best"])),
        "bestStep": int(returns["best_step"]),
        "now": shown_number(float(returns["now"])),
        "nowStep": int(returns["now_step"]),
        "moved": moved,
    }


def _described(line: JsonObject, run: Path) -> JsonObject:
    check_version(line, INCIDENT_VERSION, "a line")
    muting = _muting(line)
    has_culprits = line["kind"] not in (CRASH, EXCEPTION, COLLAPSE)  # whose envs are only those that were recorded
    return {
        "kind": str(line["kind"]),
        "field": str(line["field"]),
        "term": line.get("term") if has_culprits else None,
        "message": str(line["message"]).removesuffix(f" ({muting})"),
        "muting": muting,
        "step": int(line["step"]),
        "envs": [int(env) for env in line["env_ids"]] if has_culprits else [],
        "firstSteps": line.get("first_steps"),
        "file": Path(line["recording"] or "").name,
        "recording": None,
        "recordingBefore": None,
        "count": int(line.get("count", 1)),
        "suspect": line.get("suspect"),
        "checkpoint": within_run(line.get("checkpoint"), run),
        "collapse": _collapse(line),
    }


def read_incidents(folder: Path, run: Path, reading: Reading) -> list[JsonObject]:
    """Each has its `number` among the lines of the file, from 1. `run` is the run's own folder."""
    incidents = []
    for number, line in enumerate(reading.json_lines(folder / INCIDENTS_FILE), 1):
        with reading.tolerating(INCIDENTS_FILE):
            incident = {"number": number, **_described(line, run)}
            incidents.append(incident)
            files = {"recording": incident["file"], "recordingBefore": Path(line.get("recording_before") or "").name}
            for key, name in files.items():
                if name:
                    with reading.tolerating(name):
                        incident[key] = StoredRecording(folder / name, reading, _fault(line)).address()
    return incidents
