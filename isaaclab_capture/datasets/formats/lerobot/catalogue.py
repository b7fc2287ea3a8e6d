"""What the metadata of a LeRobot dataset says of each episode: its length and its files."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.datasets.damage import (
    MAX_METADATA_BYTES,
    check_episode_count,
    check_metadata_size,
    is_lfs_pointer,
    typed,
    why_lost,
)
from isaaclab_capture.datasets.format import DatasetFormat
from isaaclab_capture.datasets.formats.arrow import ARROW_ERRORS
from isaaclab_capture.datasets.formats.lerobot.info import INFO_FILE, Info, fill_path


@dataclass(frozen=True)
class VideoSegment:
    """One camera's part of an episode."""

    file: str
    start: float = 0.0
    end: float | None = None
    """Seconds. None if the file is this episode's alone."""


@dataclass(frozen=True)
class EpisodeEntry:
    """What the metadata says of one episode."""

    number: int
    length: int | None
    """None if the metadata doesn't list the episode."""
    table: str
    clips: dict[str, VideoSegment]
    """Its part of each camera's video, by the feature's name."""
    indices: range | None = None
    """What its `index` column should hold, where the loader finds the rows by that."""
    listed_in: str | None = None
    """The table under `meta/episodes` that has its row, with its statistics."""


def flag_lost(dataset: DatasetFormat, name: str) -> None:
    """Report a metadata file that can't be read."""
    kind, message, cause = why_lost(dataset.path, name, is_shared=True)
    dataset.flag_overall(kind, name, message.removeprefix(f"{name} "), cause=cause)


def json_lines(dataset: DatasetFormat, name: str) -> Iterator[tuple[int, JsonObject]]:
    """The records of a metadata file, with the offset of each. Damage is flagged."""
    if not (dataset.path / name).is_file() or is_lfs_pointer(dataset.path / name):
        flag_lost(dataset, name)
        return
    offset = 0
    damaged = []
    with (dataset.path / name).open("rb") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_METADATA_BYTES + 1), b""), 1):
            check_metadata_size(f"line {number:,} of {name}", len(line))
            try:
                record = json.loads(line)
            except ValueError:
                record = None
            if isinstance(record, dict):
                yield offset, record
            elif line.strip():
                damaged.append(number)
            offset += len(line)
    if damaged:
        dataset.flag_overall("corrupt", name, f"has damaged lines, from line {damaged[0]:,}. Download it again")


def parquet_rows(dataset: DatasetFormat, path: Path, *, without: str) -> list[JsonObject]:
    """The records of a metadata table, less the columns that begin with `without`. Damage is flagged."""
    try:
        with pq.ParquetFile(path) as file:
            columns = [name for name in file.schema_arrow.names if not name.startswith(without)]
            return list(file.read(columns).to_pylist())
    except ARROW_ERRORS:
        flag_lost(dataset, path.relative_to(dataset.path).as_posix())
        return []


def _separate_entries(dataset: DatasetFormat, info: Info) -> list[EpisodeEntry]:
    name = "meta/episodes.jsonl"
    lengths = {}
    for _, record in json_lines(dataset, name):
        number = typed(record, "episode_index", int, name)
        lengths[number] = typed(record, "length", int, f"{name}, for episode {number},")
    names = (re.fullmatch(r"episode_([0-9]{1,9})", path.stem) for path in dataset.path.glob("data/*/*.parquet"))
    numbers = {*(lengths or range(info.total_episodes)), *(int(match[1]) for match in names if match)}
    entries = []
    for number in sorted(numbers):
        place = {"episode_chunk": number // info.chunks_size, "episode_index": number}
        clips = {
            video.name: VideoSegment(fill_path(info.video_path, video_key=video.name, **place)) for video in info.videos
        }
        entries.append(EpisodeEntry(number, lengths.get(number), fill_path(info.data_path, **place), clips))
    if lengths and (unlisted := sorted(numbers - lengths.keys())):
        message = f"lacks {len(unlisted):,} of the episodes that have a table, from episode {unlisted[0]}"
        dataset.flag_overall("missing", name, message)
    return entries


def _shared_entry(info: Info, row: JsonObject, where: str) -> EpisodeEntry:
    def number(key: str) -> int:
        return int(typed(row, key, int, where))

    def file_of(template: str, prefix: str, **others: str) -> str:
        chunk, file = number(f"{prefix}/chunk_index"), number(f"{prefix}/file_index")
        return fill_path(template, chunk_index=chunk, file_index=file, **others)

    clips = {}
    for video in info.videos:
        prefix = f"videos/{video.name}"
        start, end = (typed(row, f"{prefix}/{side}_timestamp", float, where) for side in ("from", "to"))
        clips[video.name] = VideoSegment(file_of(info.video_path, prefix, video_key=video.name), start, end)
    indices = range(number("dataset_from_index"), number("dataset_to_index"))
    table = file_of(info.data_path, "data")
    return EpisodeEntry(number("episode_index"), number("length"), table, clips, indices, where)


def _shared_entries(dataset: DatasetFormat, info: Info) -> list[EpisodeEntry]:
    tables = sorted(dataset.path.glob("meta/episodes/*/*.parquet"))
    if not tables:
        dataset.flag_overall("missing", "meta/episodes", "has no table. Download it again")
    return [
        _shared_entry(info, row, path.relative_to(dataset.path).as_posix())
        for path in tables
        for row in parquet_rows(dataset, path, without="stats/")
    ]


def read_entries(dataset: DatasetFormat, info: Info) -> list[EpisodeEntry]:
    check_episode_count(INFO_FILE, info.total_episodes)
    return _shared_entries(dataset, info) if info.shares_files else _separate_entries(dataset, info)


def read_task_numbers(dataset: DatasetFormat, info: Info) -> set[int]:
    if info.shares_files:
        records = parquet_rows(dataset, dataset.path / "meta/tasks.parquet", without="__")
    else:
        records = [record for _, record in json_lines(dataset, "meta/tasks.jsonl")]
    return {
        typed(record, "task_index", int, "The list of tasks in meta/") for record in records if "task_index" in record
    }
