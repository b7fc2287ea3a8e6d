"""The page of one run, or of several, with each run's verdict from `status.py`."""

import json
import os
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tqdm import tqdm

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.report.capture import CaptureReport
from isaaclab_capture.report.files import within_run
from isaaclab_capture.report.find import Capture, StoredRun, with_new_captures
from isaaclab_capture.report.learner import Learner
from isaaclab_capture.report.output import FolderOutput, Output, check_folder
from isaaclab_capture.report.steps_files import OpenSteps
from isaaclab_capture.status import Facts, headline, judge
from isaaclab_capture.storage.run_layout import (
    HEALTH_FILE,
    INCIDENTS_FILE,
    PERIODS_FILE,
    REPORT_FOLDER,
    RUN_FILE,
    SUMMARY_FILE,
)

TEMPLATE = "run.html"


def read_facts(capture: Capture, output: Output) -> Facts:
    """Read what the verdict needs of a capture, or nothing if one of its files must not be shown."""
    for folder in capture.folders:
        for name in (SUMMARY_FILE, PERIODS_FILE, INCIDENTS_FILE, HEALTH_FILE):
            try:
                output.admit(folder / name)
            except PermissionError as error:
                reason = f"{folder / name}, which can't be read ({error})"
                return Facts(rank=capture.rank, name=capture.name, unreadable=[reason])
    return Facts.read(capture.rank, capture.name, *capture.folders)


def describe_verdict(captures: Sequence[Facts], run: Path) -> JsonObject:
    """The banner's data, from all captures of the run whose folder is `run`."""
    status = judge(captures)
    return {
        **{key: status[key] for key in ("verdict", "state", "error", "kills")},
        "headline": headline(status),
        "unchecked": [reason.replace(f"{run}{os.sep}", "") for reason in status["unchecked"]],
        "checkpoint": within_run(status["checkpoint"], run),
    }


@dataclass
class RunReport:
    page: Path
    captures: list[CaptureReport]
    """Each capture of each rank of each run."""


def _labels(runs: Sequence[StoredRun]) -> list[str]:
    """The fewest last parts of their paths that tell the runs apart, and their tasks' folders if those differ."""
    fewest = 2 if len({run.folder.parent.name for run in runs}) > 1 else 1
    for depth in range(fewest, max(len(run.folder.parts) for run in runs) + 1):
        labels = [Path(*run.folder.parts[-depth:]).as_posix() for run in runs]
        if len(set(labels)) == len(runs):
            break
    return labels


def _title(capture: Capture, run: StoredRun) -> list[str]:
    """What tells a capture from the others of its run."""
    parts = []
    if len({each.rank for each in run.captures}) > 1:
        parts.append(f"Rank {capture.rank}")
    if len({each.name for each in run.captures}) > 1:
        parts.append(capture.name)
    return parts


class Runs:
    """What a page shows. Each `outline` costs only what the runs have gained since the last."""

    def __init__(self, runs: Sequence[StoredRun], output: Output) -> None:
        self.captures: dict[str, CaptureReport] = {}
        self._runs = dict(zip(_labels(runs), runs, strict=True))
        self._learners = {label: Learner(run.folder, label, output) for label, run in self._runs.items()}
        self._output = output
        self._steps = OpenSteps(output)

    def close(self) -> None:
        self._steps.close()

    def outline(self) -> JsonObject:
        """All that the page needs at first, with the addresses of the rest."""
        runs = []
        captures = []
        for label, run in self._runs.items():
            run = with_new_captures(run)
            facts = [read_facts(capture, self._output) for capture in run.captures]
            prefix = [label] if len(self._runs) > 1 else []
            reports = []
            for capture, own_facts in zip(run.captures, facts, strict=True):
                key = "/".join([*prefix, str(capture.rank), capture.name])
                if key not in self.captures:
                    self.captures[key] = CaptureReport(capture, run.folder, key, self._output, self._steps)
                reports.append(self.captures[key])
                title = " · ".join(prefix + _title(capture, run))
                captures.append({"run": label, "rank": capture.rank, "title": title, **reports[-1].outline(own_facts)})
            # The first capture is that of rank 0's training, whose process also writes the trainer's logs.
            learner = self._learners[label].address(reports[0], facts[0]) if reports else None
            status = describe_verdict(facts, run.folder)
            runs.append({"name": label, **self._about(run.folder), "status": status, "learner": learner})
        return {"runs": runs, "captures": captures}

    def _about(self, folder: Path) -> JsonObject:
        """The task and library from `run.json`. Without one, the folder above the run's often names the task."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads(self._output.admit(folder / RUN_FILE).read_bytes())
            return {"task": str(record["task"]), "library": str(record["library"])}
        return {"task": folder.parent.name, "library": None}


def write_run_report(runs: Sequence[StoredRun], output: StrPath | None = None) -> RunReport:
    """Write the page to `output`, by default the first run's `report` folder. The runs' own files are only read."""
    folder = check_folder(runs[0].folder / REPORT_FOLDER if output is None else output)
    with tqdm(desc="Copying", unit=" frames", leave=False, disable=None, delay=1) as bar:
        site = FolderOutput(folder, bar)
        with closing(Runs(runs, site)) as shown:
            outline = shown.outline()
    page = site.finish(TEMPLATE, outline=outline | {"made": f"{datetime.now():%Y-%m-%d %H:%M}"})
    return RunReport(page, list(shown.captures.values()))
