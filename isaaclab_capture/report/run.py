"""The page of a run."""

import itertools
import json
from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from tqdm import tqdm

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.capture.resume import read_summary
from isaaclab_capture.report.find import Capture, Run
from isaaclab_capture.report.health import HealthReport, read_health
from isaaclab_capture.report.incidents import read_incidents
from isaaclab_capture.report.pictures import Gatherer
from isaaclab_capture.report.reading import tolerating
from isaaclab_capture.report.rows import EpisodeStep, PageRow, PageRows, segments
from isaaclab_capture.report.site import Site, check_folder
from isaaclab_capture.storage.run_layout import INDEX_FILE, REPORT_FOLDER, RUN_FILE

_ROWS_PER_FILE = 500


@dataclass
class CaptureReport:
    """What one capture saved, and what it did not."""

    number: int
    """What the page's addresses call it. The first capture of a rank has the rank's."""
    title: str
    """What tells it from the run's other captures; empty if there are none."""
    summary: JsonObject
    indexed: bool = False
    frames: int = 0
    """Those with a picture."""
    missing: int = 0
    """Frames that the index lists, but that no finished file has."""
    unfinished: int = 0
    summary_behind: bool = False
    episodes: int = 0
    formats: dict[str, int] = field(default_factory=dict)
    unreadable: list[tuple[str, str]] = field(default_factory=list)
    incidents: list[JsonObject] = field(default_factory=list)
    health: HealthReport | None = None
    reel: JsonObject | None = None
    """What the player needs before it loads any row; None without rows."""

    @property
    def losses(self) -> int:
        """How many entries the page has for what was left out."""
        counts = (self.missing, self.summary.get("windows_skipped"), self.summary.get("errors"))
        lists = (self.unreadable, self.summary.get("dropped_by_cause", ()), self.summary.get("skipped_outputs", ()))
        return sum(map(bool, counts)) + sum(map(len, lists))


@dataclass
class RunReport:
    page: Path
    ranks: list[CaptureReport]
    """Each capture of each rank."""


def _reel(report: CaptureReport, rows: list[tuple[EpisodeStep, PageRow]], site: Site) -> JsonObject:
    streams = list(dict.fromkeys(stream for _, row in rows for stream in row.frames))
    files: list[str] = []
    for start in range(0, len(rows), _ROWS_PER_FILE):
        part = [
            {"global": row.global_step, "step": step, "views": row.views, "frames": list(map(row.frames.get, streams))}
            for (_, step), row in rows[start : start + _ROWS_PER_FILE]
        ]
        files.append(site.data(site.folder / "data" / f"rank{report.number}_{len(files)}.js", part))
    return {
        "rank": report.number,
        "title": report.title,
        "tiles": [{"stream": stream} for stream in streams],
        "files": files,
        "rowsPerFile": _ROWS_PER_FILE,
        "segments": segments(rows),
    }


def _place(incidents: list[JsonObject], rows: list[tuple[EpisodeStep, PageRow]]) -> None:
    """Give each incident the row of its step or, if that was not captured, the nearest one."""
    timed = [(row.global_step, position) for position, (_, row) in enumerate(rows) if row.global_step is not None]
    for incident in incidents if timed else ():
        after = bisect_left(timed, (incident["step"], 0))
        around = timed[max(after - 1, 0) : after + 1]
        distance, position = min((abs(step - incident["step"]), position) for step, position in around)
        incident.update(row=position, captured=not distance)


def _title(capture: Capture, run: Run) -> str:
    parts = []
    if len({each.rank for each in run.captures}) > 1:
        parts.append(f"Rank {capture.rank}")
    if len({each.name for each in run.captures}) > 1:
        parts.append(capture.name)
    return " · ".join(parts)


def _numbers(captures: list[Capture]) -> list[int]:
    spare = itertools.count(max(capture.rank for capture in captures) + 1)
    numbers: list[int] = []
    for capture in captures:
        numbers.append(next(spare) if capture.rank in numbers else capture.rank)
    return numbers


def _read_capture(capture: Capture, number: int, title: str, site: Site, bar: "tqdm[Any]") -> CaptureReport:
    report = CaptureReport(number, title, read_summary(capture.frames))
    rows, index = PageRows(), capture.frames / INDEX_FILE
    if index.is_file():
        with tolerating(rows.unreadable, INDEX_FILE):
            report.indexed = True
            has_queue = report.summary.get("unsettled", {}).get("queued", 0) > 0
            report.summary_behind = has_queue or index.stat().st_size > report.summary.get("index_bytes", 0)
            rows.read_index(index)
    if capture.frames.is_dir():
        names = {stream["folder"]: stream["name"] for stream in report.summary.get("streams", ())}
        with tolerating(rows.unreadable, capture.frames.name):
            (gatherer := Gatherer(capture.frames, names, rows, site, bar)).gather()
            report.unfinished = gatherer.unfinished
    ordered = rows.in_order()
    incidents = read_incidents(capture.incidents, site, rows.unreadable)
    report.incidents = [{**found, "rank": number, "capture": title} for found in incidents]
    _place(report.incidents, ordered)
    report.health = read_health(capture.incidents, rows.unreadable)
    report.formats, report.frames, report.unreadable = dict(rows.formats), rows.formats.total(), rows.unreadable
    report.missing = sum(len(row.frames) for _, row in ordered) - report.frames
    report.episodes = len({episode for (episode, _), _ in ordered})
    report.reel = _reel(report, ordered, site) if ordered else None
    return report


def _about(folder: Path) -> JsonObject:
    """The task and library from `run.json`. Without one, the folders above the run's often name them."""
    about = {"task": folder.parent.name, "library": None}
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads((folder / RUN_FILE).read_bytes())
        about = {"task": record["task"], "library": record["library"]}
    return about


def write_run_report(run: Run, output: StrPath | None = None) -> RunReport:
    """Write the page to `output`, by default the run's `report` folder. The run's own files are only read."""
    site = Site(check_folder(run.folder / REPORT_FOLDER if output is None else output))
    with tqdm(desc="Copying", unit=" frames", leave=False, disable=None, delay=1) as bar:
        captures = [
            _read_capture(capture, number, _title(capture, run), site, bar)
            for capture, number in zip(run.captures, _numbers(run.captures), strict=True)
        ]
    incidents = sorted((found for each in captures for found in each.incidents), key=lambda found: found["step"])
    page = site.finish(
        "run.html",
        name=run.folder.name,
        made=f"{datetime.now():%Y-%m-%d %H:%M}",
        captures=captures,
        ranks=len({capture.rank for capture in run.captures}),
        incidents=incidents,
        reels=[capture.reel for capture in captures if capture.reel],
        **_about(run.folder),
    )
    return RunReport(page, captures)
