"""The page of one run, or of several."""

import json
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tqdm import tqdm

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.report.capture import CaptureReport
from isaaclab_capture.report.find import Capture, Run, as_it_stands
from isaaclab_capture.report.learner import Learner
from isaaclab_capture.report.outlet import Outlet
from isaaclab_capture.report.site import Site, check_folder
from isaaclab_capture.report.steps_files import OpenSteps
from isaaclab_capture.report.verdict import describe_verdict, read_facts
from isaaclab_capture.storage.run_layout import REPORT_FOLDER, RUN_FILE

TEMPLATE = "run.html"


@dataclass
class RunReport:
    page: Path
    ranks: list[CaptureReport]
    """Each capture of each rank of each run."""


def _labels(runs: Sequence[Run]) -> list[str]:
    """The fewest last parts of their paths that tell the runs apart."""
    for depth in range(1, max(len(run.folder.parts) for run in runs) + 1):
        labels = [Path(*run.folder.parts[-depth:]).as_posix() for run in runs]
        if len(set(labels)) == len(runs):
            break
    return labels


def _title(capture: Capture, run: Run) -> list[str]:
    """What tells a capture from the others of its run."""
    parts = []
    if len({each.rank for each in run.captures}) > 1:
        parts.append(f"Rank {capture.rank}")
    if len({each.name for each in run.captures}) > 1:
        parts.append(capture.name)
    return parts


class Runs:
    """What a page shows. Each `outline` costs only what the runs have gained since the last."""

    def __init__(self, runs: Sequence[Run], outlet: Outlet) -> None:
        self.captures: dict[str, CaptureReport] = {}
        self._runs = dict(zip(_labels(runs), runs, strict=True))
        self._learners = {label: Learner(run.folder, label, outlet) for label, run in self._runs.items()}
        self._outlet = outlet
        self._steps = OpenSteps(outlet)

    def close(self) -> None:
        self._steps.close()

    def outline(self) -> JsonObject:
        """All that the page needs at first, with the addresses of the rest."""
        runs = []
        captures = []
        for label, run in self._runs.items():
            run = as_it_stands(run)
            facts = [read_facts(capture, self._outlet) for capture in run.captures]
            prefix = [label] if len(self._runs) > 1 else []
            reports = []
            for capture, own_facts in zip(run.captures, facts, strict=True):
                key = "/".join([*prefix, str(capture.rank), capture.name])
                if key not in self.captures:
                    self.captures[key] = CaptureReport(capture, run.folder, key, self._outlet, self._steps)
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
            record = json.loads(self._outlet.admit(folder / RUN_FILE).read_bytes())
            return {"task": str(record["task"]), "library": str(record["library"])}
        return {"task": folder.parent.name, "library": None}


def write_run_report(run: Run | Sequence[Run], output: StrPath | None = None) -> RunReport:
    """Write the page to `output`, by default the first run's `report` folder. The runs' own files are only read."""
    runs = [run] if isinstance(run, Run) else run
    folder = check_folder(runs[0].folder / REPORT_FOLDER if output is None else output)
    with tqdm(desc="Copying", unit=" frames", leave=False, disable=None, delay=1) as bar:
        site = Site(folder, bar)
        with closing(Runs(runs, site)) as shown:
            outline = shown.outline()
    page = site.finish(TEMPLATE, outline=outline | {"made": f"{datetime.now():%Y-%m-%d %H:%M}"})
    return RunReport(page, list(shown.captures.values()))
