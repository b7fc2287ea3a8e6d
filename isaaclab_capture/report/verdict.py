"""A run's verdict for the page's banner. `status.py` judges."""

import os
from collections.abc import Sequence
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.report.find import Capture
from isaaclab_capture.report.outlet import Outlet
from isaaclab_capture.report.wording import within_run
from isaaclab_capture.status import Facts, headline, judge
from isaaclab_capture.storage.run_layout import HEALTH_FILE, INCIDENTS_FILE, PERIODS_FILE, SUMMARY_FILE


def read_facts(capture: Capture, outlet: Outlet) -> Facts:
    """Nothing is read of a capture that has a file which the page must not be shown."""
    for folder in capture.folders:
        for name in (SUMMARY_FILE, PERIODS_FILE, INCIDENTS_FILE, HEALTH_FILE):
            try:
                outlet.admit(folder / name)
            except PermissionError as error:
                reason = f"{folder / name}, which can't be read ({error})"
                return Facts(rank=capture.rank, name=capture.name, unreadable=[reason])
    return Facts.read(capture.rank, capture.name, *capture.folders)


def describe_verdict(captures: Sequence[Facts], run: Path) -> JsonObject:
    """Of all captures of the run whose folder is `run`."""
    status = judge(captures)
    return {
        **{key: status[key] for key in ("verdict", "state", "error", "kills")},
        "headline": headline(status),
        "unchecked": [reason.replace(f"{run}{os.sep}", "") for reason in status["unchecked"]],
        "checkpoint": within_run(status["checkpoint"], run),
    }
