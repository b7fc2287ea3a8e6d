"""A capture's health report, for its page."""

import json
from dataclasses import dataclass
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.report.reading import tolerating
from isaaclab_capture.storage.run_layout import HEALTH_FILE, HEALTH_VERSION


@dataclass(frozen=True)
class HealthReport:
    steps: int
    notices: list[JsonObject]
    ranges: list[tuple[str, float, float]]
    """Each field's name, with its lowest and highest value."""


def read_health(folder: Path, problems: list[tuple[str, str]]) -> HealthReport | None:
    """None for a run without the checks. A file that can't be read is added to `problems`."""
    path = folder / HEALTH_FILE
    if not path.is_file():
        return None
    with tolerating(problems, HEALTH_FILE):
        stored = json.loads(path.read_bytes())
        if stored["version"] != HEALTH_VERSION:
            raise ValueError(f"it is not of version {HEALTH_VERSION}; a newer isaaclab-capture may read it")
        ranges = [(name, float(field["min"]), float(field["max"])) for name, field in stored["fields"].items()]
        return HealthReport(int(stored["steps"]), list(stored["notices"]), ranges)
    return None
