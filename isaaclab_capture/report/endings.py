"""A capture's endings."""

from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.report.outlet import shown_number
from isaaclab_capture.report.reading import Reading, check_version
from isaaclab_capture.report.recordings.stored import StoredRecording
from isaaclab_capture.storage.run_layout import ENDING_VERSION, ENDINGS_FILE


def _described(line: JsonObject) -> JsonObject:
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


def read_endings(folder: Path, reading: Reading) -> list[JsonObject]:
    endings = []
    for line in reading.json_lines(folder / ENDINGS_FILE):
        with reading.tolerating(ENDINGS_FILE):
            ending = _described(line)
            endings.append(ending)
            with reading.tolerating(ending["file"]):
                recording = StoredRecording(folder / ending["file"], reading, None)
                ending["recording"] = recording.address()
                ending["poster"] = recording.poster_address()
    return endings
