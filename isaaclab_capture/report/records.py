"""A capture's incidents, endings and health report, as the page's data."""

import re
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.data.ignored import COLLAPSE, CRASH, EXCEPTION, rule_for
from isaaclab_capture.report.files import CaptureFiles, check_version, within_run
from isaaclab_capture.report.output import shown_number
from isaaclab_capture.report.recordings.stored import ShownFault, StoredRecording
from isaaclab_capture.storage.run_layout import (
    ENDING_VERSION,
    ENDINGS_FILE,
    HEALTH_FILE,
    HEALTH_VERSION,
    INCIDENT_VERSION,
    INCIDENTS_FILE,
)


def _element_in_old_message(line: JsonObject) -> list[int] | None:
    """Release 0.1.0 stored no `element`. Its message begins with the field and the index, such as `action[3, 1]`."""
    match = re.match(r"\[(\d+(?:, \d+)*)\]", str(line["message"]).removeprefix(str(line["field"])))
    return [int(index) for index in match[1].split(", ")] if match else None


def _fault(line: JsonObject) -> ShownFault:
    field = str(line["field"])
    element = line["element"] if "element" in line else _element_in_old_message(line)
    return ShownFault(str(line["kind"]), field, int(line["step"]), line.get("values") or field, element)


def _muting(line: JsonObject) -> str | None:
    """The advice on muting an incident, made from its keys, if its stored message ends with it."""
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


def _describe_incident(line: JsonObject, run: Path) -> JsonObject:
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


def read_incidents(folder: Path, run: Path, files: CaptureFiles) -> list[JsonObject]:
    """The incidents in `folder` of the run in `run`, each with its line's `number`, from 1."""
    incidents = []
    for number, line in enumerate(files.json_lines(folder / INCIDENTS_FILE), 1):
        with files.tolerating(INCIDENTS_FILE):
            incident = {"number": number, **_describe_incident(line, run)}
            incidents.append(incident)
            recordings = {
                "recording": incident["file"],
                "recordingBefore": Path(line.get("recording_before") or "").name,
            }
            for key, name in recordings.items():
                if name:
                    with files.tolerating(name):
                        incident[key] = StoredRecording(folder / name, files, _fault(line)).address()
    return incidents


def _describe_ending(line: JsonObject) -> JsonObject:
    check_version(line, ENDING_VERSION, "a line")
    return {
        "rule": str(line["rule"]),
        "env": int(line["env"]),
        "episode": line.get("episode"),
        "step": int(line["global_step"]),
        "length": int(line["length"]),
        "return": shown_number(float(line["return"])),
        "endedBy": str(line["ended_by"]),
        "candidates": line.get("candidates"),
        "file": Path(line["recording"]).name,
        "recording": None,
        "poster": None,
    }


def read_endings(folder: Path, files: CaptureFiles) -> list[JsonObject]:
    endings = []
    for line in files.json_lines(folder / ENDINGS_FILE):
        with files.tolerating(ENDINGS_FILE):
            ending = _describe_ending(line)
            endings.append(ending)
            with files.tolerating(ending["file"]):
                recording = StoredRecording(folder / ending["file"], files, None)
                ending["recording"] = recording.address()
                ending["poster"] = recording.poster_address()
    return endings


def read_health(folder: Path, files: CaptureFiles) -> JsonObject | None:
    """The health report, or None for a run without the checks, and before their first report."""
    stored = files.json_file(folder / HEALTH_FILE)
    with files.tolerating(HEALTH_FILE):
        if stored:
            check_version(stored, HEALTH_VERSION, "it")
            ranges = [
                (name, shown_number(float(field["min"])), shown_number(float(field["max"])))
                for name, field in stored["fields"].items()
            ]
            notices = [
                {key: notice[key] for key in ("kind", "field", "term", "message")} for notice in stored["notices"]
            ]
            commands = [
                (f"{name}[{index}]", shown_number(float(low)), shown_number(float(high)))
                for name, command in stored.get("commands", {}).items()
                for index, (low, high) in enumerate(zip(command["min"], command["max"], strict=True))
            ]
            totals = {"steps": int(stored["steps"]), "episodes": stored["episodes"]}
            return {**totals, "notices": notices, "ranges": ranges, "commands": commands}
    return None
