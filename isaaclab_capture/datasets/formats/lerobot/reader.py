"""From the entries of a LeRobot dataset to tracks. A file that is missing or damaged costs only what it holds."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from isaaclab_capture.data.arrays import HostArray, is_numeric
from isaaclab_capture.data.fields import Role
from isaaclab_capture.datasets.damage import LostFile, why_lost
from isaaclab_capture.datasets.format import UNCHECKED, DatasetError, DatasetFormat
from isaaclab_capture.datasets.formats.arrow import ARROW_ERRORS, ImageFiles, to_numpy
from isaaclab_capture.datasets.formats.lerobot.catalogue import EpisodeEntry, read_entries, read_task_numbers
from isaaclab_capture.datasets.formats.lerobot.info import INFO_FILE, Info
from isaaclab_capture.datasets.formats.lerobot.parquet import Cursor, check_table, open_parquet, rows_by_episode
from isaaclab_capture.datasets.formats.lerobot.statistics import StatisticsCheck
from isaaclab_capture.datasets.tables import ArrayColumn, Table, lost_episode
from isaaclab_capture.datasets.tracks import Block, BlockReader, Track, field_name, role_of

if TYPE_CHECKING:
    from isaaclab_capture.datasets.formats.lerobot.video import CameraVideos

_NUMBER_BATCH = 1024
_PICTURE_BATCH = 16
_VIDEO_BLOCK_BYTES = 12 * 2**20  # a dozen VGA frames, over which the checks' work for each block is spread


class _TableFile:
    """An open parquet file."""

    def __init__(self, dataset: DatasetFormat, info: Info, name: str) -> None:
        self.name = name
        self.file = open_parquet(dataset.path / name)
        schema = self.file.schema_arrow
        pictures = [name for name in schema.names if name in info.features and info.features[name].dtype == "image"]
        numbers = [field.name for field in schema if field.name not in pictures and not pa.types.is_struct(field.type)]
        self.numbers = Cursor(self.file, numbers, _NUMBER_BATCH)
        self.pictures = {name: Cursor(self.file, [name], _PICTURE_BATCH) for name in pictures}

    def read_images(self, name: str, rows: range, start: int, stop: int) -> HostArray:
        """(n,) image files, with None for those that can't be read."""
        wanted = rows[start:stop]
        try:
            column = self.pictures[name].read(wanted.start, wanted.stop)[name].combine_chunks()
        except ARROW_ERRORS:
            return np.full(len(wanted), None)
        return to_numpy(column.field("bytes") if pa.types.is_struct(column.type) else column)


class LeRobotReader:
    def __init__(self, dataset: DatasetFormat, info: Info) -> None:
        self._dataset = dataset
        self._info = info
        self._entries = read_entries(dataset, info)
        self._tasks = read_task_numbers(dataset, info)
        self._statistics = StatisticsCheck(dataset, info)
        self._table: _TableFile | None = None
        self._cameras: dict[str, CameraVideos] = {}
        if info.videos:
            from isaaclab_capture.datasets.formats.lerobot import video

            for feature in info.videos:
                self._cameras[feature.name] = video.CameraVideos(dataset, feature, info.fps, self._entries)
        self._expected_rows = 0
        self._rows: list[tuple[EpisodeEntry, range]] = []

    def close(self) -> None:
        for camera in self._cameras.values():
            camera.close()
        if self._table is not None:
            self._table.file.close()

    def tracks(self) -> list[Track]:
        names = {entry.table for entry in self._entries}
        if self._info.shares_files:
            root = self._dataset.path
            names |= {file.relative_to(root).as_posix() for file in root.glob("data/*/*.parquet")}
        located = {name: self._locate(name) for name in sorted(names)}
        entries = sorted(self._entries + self._unlisted(located), key=lambda entry: entry.number)
        tracks = [self._track(entry, located[entry.table]) for entry in entries]
        if located and not any(located.values()):
            raise DatasetError(f"none of its tables can be read: {why_lost(self._dataset.path, min(located)).message}.")
        self._check_totals(entries, tracks)
        return tracks

    def _locate(self, name: str) -> dict[int | None, range] | None:
        """The rows of each episode in a table, or under None all its rows. None if it can't be read."""
        path = self._dataset.path / name
        try:
            if self._info.shares_files:
                return dict(rows_by_episode(path).items())
            with open_parquet(path) as file:
                return {None: range(file.metadata.num_rows)}
        except (*ARROW_ERRORS, KeyError, ValueError):
            return None

    def _unlisted(self, located: dict[str, dict[int | None, range] | None]) -> list[EpisodeEntry]:
        """Episodes in shared tables of which the metadata knows nothing."""
        listed = {entry.number for entry in self._entries}
        unlisted = [
            EpisodeEntry(number, None, name, {})
            for name, episodes in located.items()
            for number in episodes or ()
            if number is not None and number not in listed
        ]
        if unlisted and listed:
            message = f"lacks {len(unlisted):,} of the episodes in the tables, from episode {unlisted[0].number}"
            self._dataset.flag_overall("missing", "meta/episodes", message)
        return unlisted

    def _track(self, entry: EpisodeEntry, episodes: dict[int | None, range] | None) -> Track:
        name = str(entry.number)
        lost = partial(lost_episode, self._dataset, name)
        if episodes is None:
            return lost(why_lost(self._dataset.path, entry.table, is_shared=self._info.shares_files))
        rows = episodes.get(None) or episodes.get(entry.number)
        if not rows:
            return lost(LostFile("missing", f"has no rows in {entry.table}", entry.table))
        self._rows.append((entry, rows))
        return Track(len(rows), partial(self._open, entry, rows), "step {}".format, name, startup=entry.number == 0)

    def _check_totals(self, entries: list[EpisodeEntry], tracks: list[Track]) -> None:
        """Compare the stated totals with the listed episodes, so that a missing file is not reported twice."""
        lengths = [entry.length or track.length for entry, track in zip(entries, tracks, strict=True)]
        self._expected_rows = sum(lengths)
        totals = {
            "total_episodes": (self._info.total_episodes, len(entries)),
            "total_frames": (self._info.total_frames, sum(lengths)),
        }
        for name, (stated, counted) in totals.items():
            if stated != counted and all(lengths):
                self._dataset.flag_overall(
                    "length", name, f"is {stated:,} in {INFO_FILE}, but there are {counted:,}", cause=INFO_FILE
                )

    def _open(self, entry: EpisodeEntry, rows: range) -> BlockReader:
        table = Table(len(rows))
        if entry.length not in (None, len(rows)):
            message = f"has {len(rows):,} rows in {entry.table}, but the metadata gives a length of {entry.length}"
            self._dataset.flag("length", "episode", message)
        if entry.length is None:
            what = "is not in the metadata's list of episodes"
            self._dataset.flag(UNCHECKED, "episode", f"{what}, so its length and any shared video are not checked")
        times = None
        try:
            columns = self._numbers(entry, rows)
            self._add_table(table, entry, rows, columns)
            times = columns.get("timestamp")
        except ARROW_ERRORS:
            self._dataset.flag("corrupt", "episode", f"{entry.table} is damaged. Download it again")
        for name, clip in entry.clips.items():
            self._cameras[name].add_to(
                table, clip, times if times is not None and times.ndim == 1 and is_numeric(times) else None
            )
        if entry.clips and self._dataset.enough_pixels is None:
            table.block_bytes = _VIDEO_BLOCK_BYTES
        return partial(self._blocks, table, entry)

    def _numbers(self, entry: EpisodeEntry, rows: range) -> dict[str, HostArray]:
        """The (T,...) columns of an episode that hold no pictures."""
        if self._table is None or self._table.name != entry.table:
            if self._table is not None:
                self._table.file.close()
            self._table = _TableFile(self._dataset, self._info, entry.table)
        stored = self._table.numbers.read(rows.start, rows.stop)
        return {name: to_numpy(stored[name]) for name in stored.column_names}

    def _add_table(self, table: Table, entry: EpisodeEntry, rows: range, columns: Mapping[str, HostArray]) -> None:
        assert self._table is not None
        check_table(self._dataset, self._info, entry, columns, self._tasks)
        keys = {feature.key for feature in self._info.features.values()}
        for name, feature in self._info.features.items():
            if name in columns:
                table.add(feature.key, ArrayColumn(columns[name]), stored=keys)
            elif name in self._table.pictures:
                files = ImageFiles(len(rows), partial(self._table.read_images, name, rows))
                files.add_to(table, feature.key, self._dataset)
            elif feature.dtype != "video" and name not in self._table.file.schema_arrow.names:
                self._dataset.flag(
                    "missing", field_name(feature.key), f"is in {INFO_FILE}, but not in {entry.table}", cause=name
                )
            elif feature.dtype != "video" and role_of(feature.key) is not Role.OTHER:
                self._dataset.flag(UNCHECKED, field_name(feature.key), "holds records, which are not read")
        for name in columns.keys() - self._info.features.keys():
            self._dataset.note(f"The column {name} is not among the features, and is not read.")

    def _blocks(self, table: Table, entry: EpisodeEntry, start: int, stop: int) -> Iterator[Block]:
        is_whole = stop - start == table.length
        for block in table.blocks(start, stop):
            if is_whole:
                self._statistics.add(block)
            yield block
        if is_whole:
            self._statistics.end_episode(entry, entry.length or table.length)

    def check_whole(self) -> None:
        self._statistics.end_dataset(self._expected_rows, lambda: (self._numbers(*each) for each in self._rows))
