"""A capture's health report."""

from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.report.outlet import shown_number
from isaaclab_capture.report.reading import Reading, check_version
from isaaclab_capture.storage.run_layout import HEALTH_FILE, HEALTH_VERSION


def read_health(folder: Path, reading: Reading) -> JsonObject | None:
    """None for a run without the checks, and before their first report."""
    stored = reading.json_file(folder / HEALTH_FILE)
    with reading.tolerating(HEALTH_FILE):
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
