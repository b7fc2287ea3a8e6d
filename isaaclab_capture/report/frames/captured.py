"""A folder of frames, followed as it grows."""

from collections import Counter
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.report.frames.folder import FrameFolder
from isaaclab_capture.report.frames.formats import FORMATS
from isaaclab_capture.report.frames.reel import Reel, is_logged
from isaaclab_capture.report.frames.returns import Outcomes
from isaaclab_capture.report.frames.rows import IndexedRows, ListedRows
from isaaclab_capture.report.outlet import digest
from isaaclab_capture.report.reading import Reading
from isaaclab_capture.storage.run_layout import EPISODES_FILE, INDEX_FILE


class CapturedFrames:
    """`name` sets its addresses apart."""

    def __init__(self, path: Path, reading: Reading, name: str) -> None:
        self.index = IndexedRows(path / INDEX_FILE, reading)
        self.outcomes = Outcomes(path / EPISODES_FILE, reading)
        self._reading = reading
        self._name = name
        self._folder = FrameFolder(path, reading)
        self._indexed = Reel(name, self.index, self._folder, self.outcomes)
        self._listed: Reel | None = None
        self._listed_version: object = None

    def is_replaced(self) -> bool:
        return self.index.tail.is_replaced() or self.outcomes.tail.is_replaced()

    @property
    def tally(self) -> Counter[str]:
        return self._indexed.tally + (self._listed.tally if self._listed else Counter())

    def reels(self, summary: JsonObject) -> list[JsonObject]:
        """Catch up, and outline the rows of the index, and then those from before there was one."""
        reels = []
        with self._reading.tolerating(INDEX_FILE):
            self._folder.homes = {stream["name"]: stream["folder"] for stream in summary.get("streams", ())}
            self.index.catch_up()
            self.outcomes.catch_up()
            self.outcomes.add_up(self.index, is_logged=is_logged(summary))
            if len(self.index):
                reels.append(self._indexed.outline(summary))
        with self._reading.tolerating(self._folder.path.name):
            self._list_unindexed()
            if self._listed is not None:
                reels.append(self._listed.outline(summary))
        return reels

    def _list_unindexed(self) -> None:
        """Isaac Lab's built-in capture keeps no index, and a run may go on in its folder."""
        first_indexed = next(self.index.read(0, 1)).place[0] if len(self.index) else None
        version = first_indexed or self._folder.version()
        if version == self._listed_version:
            return
        self._listed, self._listed_version = None, version
        if first_indexed is not None and first_indexed <= 1:
            return
        sightings = [sighting for kind in FORMATS for sighting in kind(self._folder).sightings()]
        if first_indexed is not None:
            sightings = [sighting for sighting in sightings if sighting.episode < first_indexed]
        if sightings:
            name = f"{self._name}_listed{digest(len(sightings))}"
            self._listed = Reel(name, ListedRows(sightings), self._folder, self.outcomes)
