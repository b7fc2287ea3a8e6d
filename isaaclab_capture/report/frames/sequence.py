"""A folder's frames for the player: each env's episodes, and the rows with their pictures, a page at a time."""

from collections import Counter
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.display.annotate import GRID_MARGINS
from isaaclab_capture.display.grid import BORDER
from isaaclab_capture.report.files import CaptureFiles
from isaaclab_capture.report.frames.episodes import EnvEpisodes, Outcomes
from isaaclab_capture.report.frames.folder import FrameFolder
from isaaclab_capture.report.frames.formats import FORMATS, FrameLookup, StepsFiles
from isaaclab_capture.report.frames.rows import CapturedRow, CapturedRows, IndexedRows, ListedRows, View
from isaaclab_capture.report.output import Page, digest, shown_number
from isaaclab_capture.storage.index import INCOMPLETE
from isaaclab_capture.storage.run_layout import EPISODES_FILE, INDEX_FILE

ROWS_PER_PAGE = 250
# Why a frame that the index lists has no picture.
UNFINISHED = "unfinished"
UNWRITTEN = "unwritten"
OTHER_FORMAT = "other_format"
GONE = "gone"
_RENDER = "render/rgb"
_SAMPLED_ROWS = 32  # from which the envs and streams are gathered, which a resumed run may change


def shown_view(view: View) -> list[object]:
    reward = None if view.reward is None else shown_number(view.reward)
    return [view.env, view.episode, view.step, reward, view.ending]


def is_logged(summary: JsonObject) -> bool:
    """Whether a folder's last run kept `episodes.jsonl`, which release 0.1.0 did not."""
    return "episode_lines_dropped" in summary


class FrameSequence:
    """Rows that are played one after another. `name` is part of each of their addresses."""

    def __init__(self, name: str, rows: CapturedRows, folder: FrameFolder, outcomes: Outcomes) -> None:
        self.rows = rows
        self._name = name
        self._folder = folder
        self._outcomes = outcomes
        self._formats = [kind(folder) for kind in FORMATS]
        self._summary: JsonObject = {}
        self._episodes: dict[int | None, EnvEpisodes] = {}
        self._streams: dict[str, None] = {}
        self._counts: dict[int, Counter[str]] = {}

    @property
    def counts(self) -> Counter[str]:
        """How many frames of the pages so far each format has, and how many are missing for each reason."""
        return sum(self._counts.values(), Counter())

    def outline(self, summary: JsonObject) -> JsonObject:
        self._summary = summary
        output = self._folder.files.output
        for number in self._pages_to_recheck():
            self._page_of_rows(number)
        rows = output.pages(f"{self._name}_rows", self._page_of_rows)
        last = len(self.rows) - 1
        with self.rows.opened() as row_at:
            for position in [*range(0, last, last // _SAMPLED_ROWS + 1), last]:
                self._note(row_at(position))
        envs = [
            {"env": env, "episodes": output.pages(f"{self._name}_env{env}", episodes.page)}
            for env, episodes in self._episodes.items()
        ]
        return {
            "rows": rows,
            "rowsPerPage": ROWS_PER_PAGE,
            "count": len(self.rows),
            "envs": envs,
            "streams": list(self._streams),
            "isTimed": self.rows.is_timed,
        }

    def _pages_to_recheck(self) -> list[int]:
        """The pages that lacked a file which may have been finished since, or just as it was looked for."""
        newest = max(self._counts, default=0)
        return [
            number
            for number, counts in self._counts.items()
            if counts[UNFINISHED] or (counts[GONE] and number >= newest - 1)
        ]

    def _note(self, row: CapturedRow) -> None:
        self._streams.update(dict.fromkeys(row.streams))
        for view in row.views:
            if view.env not in self._episodes:
                self._episodes[view.env] = EnvEpisodes(view.env, self.rows, self._outcomes.of_env[view.env])

    def _page_of_rows(self, number: int) -> Page:
        start = number * ROWS_PER_PAGE
        rows = list(self.rows.read(start, start + ROWS_PER_PAGE))
        by_row = [[FrameLookup(at, row, stream) for stream in row.streams] for at, row in enumerate(rows, start)]
        counts = self._counts[number] = Counter()
        lacking = [frame for frames in by_row for frame in frames]
        for form in self._formats:
            if lacking:
                form.find(lacking, self.rows)
            for frame in lacking:
                if frame.found is not None:
                    frame.found |= self._caption(frame, is_repainted=isinstance(form, StepsFiles))
                    counts[form.name] += 1
            lacking = [frame for frame in lacking if frame.found is None]
        for frame in lacking:
            frame.found = {"missing": self._why_missing(frame)}
            counts[frame.found["missing"]] += 1
        items: list[object] = []
        for row, frames in zip(rows, by_row, strict=True):
            self._note(row)
            shown = [{"stream": frame.stream, **(frame.found or {})} for frame in frames]
            items.append({"global": row.global_step, "views": list(map(shown_view, row.views)), "frames": shown})
        has_more = start + ROWS_PER_PAGE < len(self.rows)
        return Page(items, has_more, is_settled=has_more and not lacking)

    def _caption(self, frame: FrameLookup, *, is_repainted: bool) -> JsonObject:
        facts = frame.row.streams[frame.stream]
        caption: JsonObject = {}
        if facts.get("nonfinite"):
            caption["nonfinite"] = facts["nonfinite"]
        if facts.get("tone") == "depth" and "range" not in facts:  # the annotated style draws its own key
            caption["white"] = shown_number(facts["scale"])
        # One `render()` may stand for all envs, which release 0.1.0 did not note.
        may_be_single = "views" in facts or (frame.stream == _RENDER and not is_logged(self._summary))
        if len(frame.row.views) > 1 and not may_be_single:
            is_annotated = self._summary.get("style") == "annotated" and not is_repainted
            caption["margins"] = GRID_MARGINS if is_annotated else (BORDER, 0)
        return caption

    def _why_missing(self, frame: FrameLookup) -> str:
        if self._folder.is_unfinished(frame.stream, frame.row.place):
            return UNFINISHED
        if frame.row.streams[frame.stream].get(INCOMPLETE):
            return UNWRITTEN
        formats = self._summary.get("formats")
        if formats and not any(form.name in formats for form in self._formats):
            return OTHER_FORMAT
        return GONE


class CapturedFrames:
    """Follows a folder of frames as it grows. `name` is part of each of its addresses."""

    def __init__(self, path: Path, files: CaptureFiles, name: str) -> None:
        self.index = IndexedRows(path / INDEX_FILE, files)
        self.outcomes = Outcomes(path / EPISODES_FILE, files)
        self._files = files
        self._name = name
        self._folder = FrameFolder(path, files)
        self._indexed = FrameSequence(name, self.index, self._folder, self.outcomes)
        self._listed: FrameSequence | None = None
        self._listed_version: object = None

    def is_replaced(self) -> bool:
        return self.index.tail.is_replaced() or self.outcomes.tail.is_replaced()

    @property
    def counts(self) -> Counter[str]:
        return self._indexed.counts + (self._listed.counts if self._listed else Counter())

    def sequences(self, summary: JsonObject) -> list[JsonObject]:
        """Catch up, and outline the rows of the index, and then those from before there was one."""
        sequences = []
        with self._files.tolerating(INDEX_FILE):
            self._folder.stream_folders = {stream["name"]: stream["folder"] for stream in summary.get("streams", ())}
            self.index.catch_up()
            self.outcomes.catch_up()
            self.outcomes.add_up(self.index, is_logged=is_logged(summary))
            if len(self.index):
                sequences.append(self._indexed.outline(summary))
        with self._files.tolerating(self._folder.path.name):
            self._list_unindexed()
            if self._listed is not None:
                sequences.append(self._listed.outline(summary))
        return sequences

    def _list_unindexed(self) -> None:
        """List frames from before the index. Isaac Lab's capture keeps none, and a run may go on in its folder."""
        first_indexed = next(self.index.read(0, 1)).place[0] if len(self.index) else None
        version = first_indexed or self._folder.version()
        if version == self._listed_version:
            return
        self._listed, self._listed_version = None, version
        if first_indexed is not None and first_indexed <= 1:
            return
        found_frames = [found for kind in FORMATS for found in kind(self._folder).found_frames()]
        if first_indexed is not None:
            found_frames = [found for found in found_frames if found.episode < first_indexed]
        if found_frames:
            name = f"{self._name}_listed{digest(len(found_frames))}"
            self._listed = FrameSequence(name, ListedRows(found_frames), self._folder, self.outcomes)
