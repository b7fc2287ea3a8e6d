"""Finding a frame's picture in each format. Nothing is listed or read but what the given rows need."""

import os
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import takewhile
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.plugins import import_optional
from isaaclab_capture.report.frames.folder import FrameFolder
from isaaclab_capture.report.frames.rows import CapturedRow, CapturedRows, FoundFrame, GridStep
from isaaclab_capture.report.output import digest, file_identity
from isaaclab_capture.report.steps_files import indexed_tone
from isaaclab_capture.storage.event_search import tagged_events
from isaaclab_capture.storage.events import read_event
from isaaclab_capture.storage.run_layout import CLIP_SUFFIX, TAG_PATTERN, WANDB_CLIP_SUFFIX, stem, tag

_IDENTIFYING_BYTES = 64  # of an event file, which hold the time that it was begun
_REMEMBERED_CLIPS = 1024


@dataclass(slots=True)
class FrameLookup:
    """A frame to look for. `found` is what a page needs to show it: its address `src`, and `at` in a clip."""

    position: int
    row: CapturedRow
    stream: str
    found: JsonObject | None = None


class Format(ABC):
    """Finds frames in the files of one sink."""

    name: str

    def __init__(self, folder: FrameFolder) -> None:
        self._folder = folder
        self._files = folder.files
        self._output = folder.files.output

    @abstractmethod
    def find(self, frames: list[FrameLookup], rows: CapturedRows) -> None:
        """Set `found` in those of `frames` that it has. They are in order of time."""

    @abstractmethod
    def found_frames(self) -> Iterator[FoundFrame]:
        """Every frame that it has. This stands in for the index of a folder without one."""


def _by_window(frames: list[FrameLookup], starts: list[GridStep]) -> dict[GridStep, list[FrameLookup]]:
    """Group frames by the file that may hold them: the last of the sorted `starts` before each in its episode."""
    windows: dict[GridStep, list[FrameLookup]] = {}
    for frame in frames:
        after = bisect_right(starts, frame.row.place)
        if after and starts[after - 1][0] == frame.row.place[0]:
            windows.setdefault(starts[after - 1], []).append(frame)
    return windows


class PngFiles(Format):
    name = "file"

    def find(self, frames: list[FrameLookup], rows: CapturedRows) -> None:
        folders = {stream: self._folder.folder_of(stream) for stream in {frame.stream for frame in frames}}
        folders = {stream: folder for stream, folder in folders.items() if folder.is_dir()}
        for frame in frames:
            if frame.stream in folders:
                path = folders[frame.stream] / f"{stem(*frame.row.place)}.png"
                with self._folder.tolerating(path):
                    if path.is_file():
                        frame.found = {"src": self._output.file(path)}

    def found_frames(self) -> Iterator[FoundFrame]:
        for stream, folder in self._folder.streams_on_disk():
            for episode, step in self._folder.listing(folder).starts(".png"):
                yield FoundFrame(stream, episode, step, None)


@lru_cache(_REMEMBERED_CLIPS)
def _clip_length(path: Path, identity: object) -> int:
    with import_optional("av", "Showing video clips").open(os.fspath(path), format="mp4") as clip:
        return int(clip.streams.video[0].frames)


class Clips(Format):
    name = "video"
    _suffix = CLIP_SUFFIX

    def find(self, frames: list[FrameLookup], rows: CapturedRows) -> None:
        for stream in dict.fromkeys(frame.stream for frame in frames):
            folder = self._folder.folder_of(stream)
            own = [frame for frame in frames if frame.stream == stream]
            for start, within in _by_window(own, self._folder.listing(folder).starts(self._suffix)).items():
                path = folder / f"{stem(*start)}{self._suffix}"
                with self._folder.tolerating(path):
                    self._find_in_clip(path, rows.position_of(start), within, rows)

    def _length(self, path: Path) -> int:
        return _clip_length(self._output.admit(path), file_identity(path))

    def _find_in_clip(self, path: Path, first_row: int, frames: list[FrameLookup], rows: CapturedRows) -> None:
        """Find each frame's place in a clip. A dropped step has no frame there, so the rows are counted."""
        length = self._length(path)
        address = self._output.file(path)
        wanted = {frame.position: frame for frame in frames}
        at = 0
        for position, row in enumerate(rows.read(first_row, frames[-1].position + 1), first_row):
            if at == length:
                return
            if position in wanted:
                wanted[position].found = {"src": address, "at": at}
            at += frames[0].stream in row.streams

    def found_frames(self) -> Iterator[FoundFrame]:
        for stream, folder in self._folder.streams_on_disk():
            for episode, first in self._folder.listing(folder).starts(self._suffix):
                path = folder / f"{stem(episode, first)}{self._suffix}"
                with self._folder.tolerating(path):
                    yield from (FoundFrame(stream, episode, first + at, None) for at in range(self._length(path)))


class WandbClips(Clips):
    name = "wandb"
    _suffix = WANDB_CLIP_SUFFIX


class _DamagedRecord(ValueError):
    pass


class Events(Format):
    name = "tensorboard"

    def __init__(self, folder: FrameFolder) -> None:
        super().__init__(folder)
        self._damaged: dict[Path, set[int]] = {}

    def find(self, frames: list[FrameLookup], rows: CapturedRows) -> None:
        timed = [(frame.row.global_step, frame) for frame in frames if frame.row.global_step is not None]
        wanted = {(step, tag(frame.stream, frame.row.place[0])): frame for step, frame in timed}
        for path in self._folder.event_files() if timed else ():
            with self._folder.tolerating(path), self._output.admit(path).open("rb") as file:
                source = digest(path.name, file.read(_IDENTIFYING_BYTES))
                events = takewhile(lambda event: event.step <= timed[-1][0], tagged_events(file, timed[0][0]))
                for step, event_tag, span in events:
                    if frame := wanted.get((step, event_tag)):
                        with suppress(_DamagedRecord):
                            address = self._output.picture(source, str(span[0]), partial(self._png, path, span))
                            frame.found = {"src": address}

    def _png(self, path: Path, span: tuple[int, int]) -> bytes:
        with self._output.admit(path).open("rb") as file:
            event = read_event(file, span)
        if event is None:
            damaged = self._damaged.setdefault(path, set())
            damaged.add(span[0])
            self._files.unreadable[path.name] = f"{len(damaged):,} of its records fail their checksum"
            raise _DamagedRecord("its record fails its checksum")
        return bytes(event.summary.value[0].image.encoded_image_string)

    def found_frames(self) -> Iterator[FoundFrame]:
        for path in self._folder.event_files():
            with self._folder.tolerating(path), self._output.admit(path).open("rb") as file:
                for event in tagged_events(file):
                    if match := TAG_PATTERN.fullmatch(event.tag):
                        yield FoundFrame(match[1], int(match[2]), None, event.step)


class StepsFiles(Format):
    name = "hdf5"

    def _starts(self) -> list[GridStep]:
        return self._folder.listing(self._folder.path).starts(".hdf5")

    def find(self, frames: list[FrameLookup], rows: CapturedRows) -> None:
        for start, within in _by_window(frames, self._starts()).items():
            path = self._folder.path / f"{stem(*start)}.hdf5"
            with self._folder.tolerating(path):
                self._find_in_file(path, start, within)

    def _find_in_file(self, path: Path, start: GridStep, frames: list[FrameLookup]) -> None:
        source = digest(self._files.name, file_identity(path))
        stored = self._files.steps.read(path)
        steps = (start[1] + stored.global_steps - stored.global_steps[0]).tolist()
        row_of_step = {step: row for row, step in enumerate(steps)}
        numbers = {stream.spec.name: number for number, stream in enumerate(stored.streams)}
        for frame in frames:
            row, number = row_of_step.get(frame.row.place[1]), numbers.get(frame.stream)
            if row is not None and number is not None and stored.streams[number].present[row]:
                tone = indexed_tone(frame.row.streams[frame.stream])
                paint = partial(self._files.steps.png, path, number, row, tone, None, False)
                frame.found = {"src": self._output.picture(source, f"{number}_{row}", paint)}

    def found_frames(self) -> Iterator[FoundFrame]:
        for episode, first in self._starts():
            path = self._folder.path / f"{stem(episode, first)}.hdf5"
            with self._folder.tolerating(path):
                stored = self._files.steps.read(path)
                for stream in stored.streams:
                    for global_step in stored.global_steps[stream.present].tolist():
                        step = first + global_step - int(stored.global_steps[0])
                        yield FoundFrame(stream.spec.name, episode, step, global_step)


FORMATS: tuple[type[Format], ...] = (PngFiles, Clips, WandbClips, Events, StepsFiles)
"""A frame comes from the first that has it, so that only what a browser can't show is copied."""
