"""The page of a run."""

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
from isaaclab_capture.report.find import Rank, Run
from isaaclab_capture.report.incidents import read_incidents
from isaaclab_capture.report.pictures import Gatherer
from isaaclab_capture.report.reading import tolerating
from isaaclab_capture.report.rows import EpisodeStep, PageRow, PageRows, segments
from isaaclab_capture.report.site import Site, check_folder
from isaaclab_capture.storage.run_layout import INDEX_FILE, REPORT_FOLDER, RUN_FILE

_ROWS_PER_FILE = 500


@dataclass
class RankReport:
    """What one rank captured, and what it did not."""

    number: int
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
    ranks: list[RankReport]


def _reel(number: int, rows: list[tuple[EpisodeStep, PageRow]], site: Site) -> JsonObject:
    streams = list(dict.fromkeys(stream for _, row in rows for stream in row.frames))
    files: list[str] = []
    for start in range(0, len(rows), _ROWS_PER_FILE):
        part = [
            {"global": row.global_step, "step": step, "views": row.views, "frames": list(map(row.frames.get, streams))}
            for (_, step), row in rows[start : start + _ROWS_PER_FILE]
        ]
        files.append(site.data(site.folder / "data" / f"rank{number}_{len(files)}.js", part))
    return {
        "rank": number,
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


def _read_rank(rank: Rank, site: Site, bar: "tqdm[Any]") -> RankReport:
    report, rows, index = RankReport(rank.number, read_summary(rank.frames)), PageRows(), rank.frames / INDEX_FILE
    if index.is_file():
        with tolerating(rows.unreadable, INDEX_FILE):
            report.indexed = True
            report.summary_behind = index.stat().st_size > report.summary.get("index_bytes", 0)
            rows.read_index(index)
    if rank.frames.is_dir():
        names = {stream["folder"]: stream["name"] for stream in report.summary.get("streams", ())}
        with tolerating(rows.unreadable, rank.frames.name):
            (gatherer := Gatherer(rank.frames, names, rows, site, bar)).gather()
            report.unfinished = gatherer.unfinished
    ordered = rows.in_order()
    report.incidents = [
        {**found, "rank": rank.number} for found in read_incidents(rank.incidents, site, rows.unreadable)
    ]
    _place(report.incidents, ordered)
    report.formats, report.frames, report.unreadable = dict(rows.formats), rows.formats.total(), rows.unreadable
    report.missing = sum(len(row.frames) for _, row in ordered) - report.frames
    report.episodes = len({episode for (episode, _), _ in ordered})
    report.reel = _reel(rank.number, ordered, site) if ordered else None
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
        ranks = [_read_rank(rank, site, bar) for rank in run.ranks]
    incidents = sorted((found for rank in ranks for found in rank.incidents), key=lambda found: found["step"])
    page = site.finish(
        "run.html",
        name=run.folder.name,
        made=f"{datetime.now():%Y-%m-%d %H:%M}",
        ranks=ranks,
        incidents=incidents,
        reels=[rank.reel for rank in ranks if rank.reel],
        **_about(run.folder),
    )
    return RunReport(page, ranks)
