"""A folder's captured steps, in order of time."""

import json
from abc import ABC, abstractmethod
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.report.files import CaptureFiles, Tail
from isaaclab_capture.storage.index import skim_index

GridStep = tuple[int, int]
"""The grid's episode and step, as in file names. No two rows of a folder share them."""


class View(NamedTuple):
    """One env in a row. At its step 0, the reward and the ending are those of its episode before."""

    env: int | None
    """None for the grid as a whole, where nothing is known of its envs."""
    episode: int
    step: int
    reward: float | None = None
    ending: str = ""


def ending_of(terminated: bool, truncated: bool) -> str:
    if terminated:
        return "terminated"
    return "truncated" if truncated else ""


@dataclass(slots=True)
class CapturedRow:
    """One captured reset or step."""

    place: GridStep
    global_step: int | None
    views: list[View] = field(default_factory=list)
    streams: dict[str, JsonObject] = field(default_factory=dict)
    """What the index says of each frame."""


class CapturedRows(ABC):
    """The rows of a folder of frames, which are parsed only when they are asked for."""

    clock: "array[int]"
    """(N,), never descending: each row's global step or, unless `is_timed`, a count that keeps pace with it."""
    is_timed = True

    def __len__(self) -> int:
        return len(self.clock)

    @abstractmethod
    def opened(self) -> AbstractContextManager[Callable[[int], CapturedRow]]:
        """Gives the row at a position. One that is damaged has no views and no frames."""

    def read(self, start: int, stop: int) -> Iterator[CapturedRow]:
        with self.opened() as row_at:
            yield from map(row_at, range(len(self))[start:stop])

    def position_of(self, place: GridStep) -> int:
        """The position of the first row that is not before `place`."""
        with self.opened() as row_at:
            return bisect_left(range(len(self)), place, key=lambda position: row_at(position).place)


def _view(view: JsonObject) -> View:
    reward = None if view["reward"] is None else float(view["reward"])
    ending = ending_of(view["terminated"], view["truncated"])
    return View(int(view["env"]), int(view["episode"]), int(view["step"]), reward, ending)


def _parse(text: bytes) -> CapturedRow:
    line = json.loads(text)
    streams = {name: dict(facts) for name, facts in line["streams"].items()}
    return CapturedRow(
        (int(line["episode"]), int(line["step"])), line["global_step"], list(map(_view, line["views"])), streams
    )


class IndexedRows(CapturedRows):
    """The rows of `index.jsonl`. It is skimmed once, and a line is parsed only when it is asked for."""

    def __init__(self, path: Path, files: CaptureFiles) -> None:
        self.clock = array("q")
        self.tail = Tail(path, files.output)
        self._files = files
        self._offsets = array("q")
        self._odd_lines: set[int] = set()

    def catch_up(self) -> None:
        for offset, lines in self.tail.new_blocks():
            starts, steps = skim_index(lines)
            is_row = steps >= 0
            self._offsets.frombytes((offset + starts[is_row]).tobytes())
            self.clock.frombytes(steps[is_row].tobytes())
            for start in starts[~is_row].tolist():
                self._note_odd_line(offset + start)

    @contextmanager
    def opened(self) -> Iterator[Callable[[int], CapturedRow]]:
        with self._files.output.admit(self.tail.path).open("rb") as file:
            yield partial(self._row_at, file)

    def _row_at(self, file: BinaryIO, position: int) -> CapturedRow:
        """A damaged row borrows the place of the sound one before it, so that places never descend."""
        for earlier in range(position, -1, -1):
            file.seek(self._offsets[earlier])
            try:
                row = _parse(file.readline())
            except (AttributeError, KeyError, TypeError, ValueError):
                self._note_odd_line(self._offsets[earlier])
                continue
            return row if earlier == position else CapturedRow(row.place, self.clock[position])
        return CapturedRow((0, 0), self.clock[position])

    def _note_odd_line(self, offset: int) -> None:
        self._odd_lines.add(offset)
        reason = f"{len(self._odd_lines):,} of its lines are not those of a captured step"
        self._files.unreadable[self.tail.path.name] = reason


class FoundFrame(NamedTuple):
    """A frame as its file tells of it. An event knows only its global step, and a picture's name only its step."""

    stream: str
    episode: int
    step: int | None
    global_step: int | None


class ListedRows(CapturedRows):
    """The rows of frames that no index lists, as Isaac Lab's built-in capture leaves them."""

    def __init__(self, found_frames: list[FoundFrame]) -> None:
        self._rows = sorted(_joined(found_frames), key=lambda row: row.place)
        self.is_timed = all(row.global_step is not None for row in self._rows)
        self.clock = array("q")
        began = 0
        for before, row in zip([None, *self._rows], self._rows, strict=False):
            if before is not None and before.place[0] != row.place[0]:
                began = self.clock[-1] + 1
            if not self.is_timed:
                self.clock.append(began + row.place[1])
            elif row.global_step is not None:
                self.clock.append(row.global_step)

    def opened(self) -> AbstractContextManager[Callable[[int], CapturedRow]]:
        return nullcontext(self._rows.__getitem__)


def _joined(found_frames: list[FoundFrame]) -> Iterable[CapturedRow]:
    """Gather frames into rows. Where only events tell of an episode, its first frame is taken for its reset."""
    began: dict[int, int] = {}
    for _, episode, step, global_step in found_frames:
        if global_step is not None:
            start = global_step - (step or 0)
            began[episode] = min(began.get(episode, start), start)
    rows: dict[GridStep, CapturedRow] = {}
    for stream, episode, step, global_step in found_frames:
        if step is None:
            step = (global_step or 0) - began[episode]
        if (episode, step) not in rows:
            known_step = began[episode] + step if episode in began else None
            rows[episode, step] = CapturedRow((episode, step), known_step, [View(None, episode, step)])
        rows[episode, step].streams[stream] = {}
    return rows.values()
