"""The statistics that a LeRobot dataset stores: 2.0 for all episodes, 2.1 for each, and 3.0 both."""

import json
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.datasets.arrow import ARROW_ERRORS
from isaaclab_capture.datasets.format import DatasetFormat
from isaaclab_capture.datasets.lerobot.catalogue import episode_tables, json_lines
from isaaclab_capture.datasets.lerobot.info import Info

_OF_EPISODES = "meta/episodes_stats.jsonl"
_OF_ALL = "meta/stats.json"


class Figures(NamedTuple):
    file: str
    by_feature: JsonObject
    """Such as `{"action": {"mean": [...]}}`. Empty if none are stored."""


_NONE = Figures("", {})


class StoredStatistics:
    """An episode's are read when they are needed, since they take kilobytes."""

    def __init__(self, dataset: DatasetFormat, info: Info) -> None:
        self._dataset = dataset
        self._has_lines = info.version == "2.1"
        self._offsets: dict[int, int] = {}
        self._tables: dict[int, Path] = {}
        self._last_table: tuple[Path, pa.Table] | None = None
        if self._has_lines:
            lines = json_lines(dataset, _OF_EPISODES)
            self._offsets = {record["episode_index"]: at for at, record in lines if "episode_index" in record}
        for path in episode_tables(dataset.path):
            with suppress(*ARROW_ERRORS, KeyError), pq.ParquetFile(path) as file:  # the catalogue flags it
                self._tables |= dict.fromkeys(file.read(["episode_index"])["episode_index"].to_pylist(), path)

    def of_episode(self, number: int) -> Figures:
        if number in self._offsets:
            with (self._dataset.path / _OF_EPISODES).open("rb") as file:
                file.seek(self._offsets[number])
                return Figures(_OF_EPISODES, json.loads(file.readline()).get("stats", {}))
        if self._offsets:
            self._dataset.flag("statistics", "episode", f"has no line in {_OF_EPISODES}. Compute them again")
        elif number in self._tables:
            return self._from_table(self._tables[number], number)
        return _NONE

    def _from_table(self, path: Path, number: int) -> Figures:
        name = path.relative_to(self._dataset.path).as_posix()
        if self._last_table is None or self._last_table[0] != path:
            try:
                with pq.ParquetFile(path) as file:
                    self._last_table = path, file.read()
            except ARROW_ERRORS:
                self._dataset.flag_overall("corrupt", name, "has damaged statistics. Download it again")
                self._tables = {other: table for other, table in self._tables.items() if table != path}
                return _NONE
        table = self._last_table[1]
        (row,) = table.slice(pc.index(table["episode_index"], number).as_py(), 1).to_pylist()
        by_feature: defaultdict[str, JsonObject] = defaultdict(dict)
        for column, value in row.items():
            if column.startswith("stats/") and value is not None:
                feature, _, figure = column.removeprefix("stats/").rpartition("/")
                by_feature[feature][figure] = value
        return Figures(name, by_feature)

    def of_all(self) -> Figures:
        if self._has_lines:
            return _NONE
        try:
            return Figures(_OF_ALL, json.loads((self._dataset.path / _OF_ALL).read_bytes()))
        except FileNotFoundError:
            self._dataset.flag_overall("missing", _OF_ALL, "is missing. Download it again")
        except ValueError:
            self._dataset.flag_overall("corrupt", _OF_ALL, "is damaged. Download it again")
        return _NONE
