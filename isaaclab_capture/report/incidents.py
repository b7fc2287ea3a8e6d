"""A capture's incidents."""

import re
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.data.ignored import CRASH, EXCEPTION
from isaaclab_capture.report.reading import Reading, check_version
from isaaclab_capture.report.recordings.series import index_in
from isaaclab_capture.report.recordings.stored import Fault, StoredRecording
from isaaclab_capture.storage.run_layout import INCIDENT_VERSION, INCIDENTS_FILE

_MUTING = re.compile(r" \((To mute: .*)\)$", re.DOTALL)


def _fault(line: JsonObject) -> Fault:
    """A line from release 0.1.0 names the element only in its message."""
    field = str(line["field"])
    element = line.get("element") or index_in(str(line["message"]).removeprefix(field))
    return Fault(str(line["kind"]), field, int(line["step"]), line.get("values") or field, element)


def _described(line: JsonObject) -> JsonObject:
    check_version(line, INCIDENT_VERSION, "a line")
    message = str(line["message"])
    muting = _MUTING.search(message)
    has_culprits = line["kind"] not in (CRASH, EXCEPTION)  # whose envs are only those that were recorded
    return {
        "kind": str(line["kind"]),
        "field": str(line["field"]),
        "term": line.get("term") if has_culprits else None,
        "message": _MUTING.sub("", message),
        "muting": muting and muting[1],
        "step": int(line["step"]),
        "envs": [int(env) for env in line["env_ids"]] if has_culprits else [],
        "firstSteps": line.get("first_steps"),
        "file": Path(line["recording"] or "").name,
        "recording": None,
    }


def read_incidents(folder: Path, reading: Reading) -> list[JsonObject]:
    """Each has its `number` among the lines of the file, from 1."""
    incidents = []
    for number, line in enumerate(reading.json_lines(folder / INCIDENTS_FILE), 1):
        with reading.tolerating(INCIDENTS_FILE):
            incident = {"number": number, **_described(line)}
            incidents.append(incident)
            if incident["file"]:
                with reading.tolerating(incident["file"]):
                    incident["recording"] = StoredRecording(folder / incident["file"], reading, _fault(line)).address()
    return incidents
