"""The recording of an incident or an ending, for the player."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import h5py
import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.data.arrays import Mask
from isaaclab_capture.display.grid import grid_cells
from isaaclab_capture.display.tones import Tone
from isaaclab_capture.report.files import CaptureFiles
from isaaclab_capture.report.frames.rows import View, ending_of
from isaaclab_capture.report.frames.sequence import shown_view
from isaaclab_capture.report.output import digest, file_identity, shown_number
from isaaclab_capture.report.recordings.player_data import (
    Kind,
    Numbers,
    Offender,
    describe_numbers,
    describe_recording,
    flat_element,
)
from isaaclab_capture.report.recordings.robot import RecordedRobot
from isaaclab_capture.scene.playback import episode_starts
from isaaclab_capture.storage import steps_schema as schema
from isaaclab_capture.storage.steps_reader import StoredSteps

_MOST_ENVS = 8  # as many as are recorded of most incidents
# By the start of a dataset's path. The first that fits counts.
_KINDS = {
    schema.REWARD: Kind.REWARD,
    schema.REWARD_TERMS: Kind.REWARD_TERM,
    schema.ACTION_TERMS: Kind.APPLIED_ACTION,
    schema.TERMS: Kind.OTHER,
    schema.ACTION: Kind.ACTION,
    schema.STATE: Kind.STATE,
    schema.OBSERVATION: Kind.OBSERVATION,
}


@dataclass(frozen=True)
class ShownFault:
    """What a recording is to show."""

    kind: str
    field: str
    step: int
    values: str
    """The path of the offending dataset."""
    element: list[int] | None


def _rows_with(stored: StoredSteps, path: str, kind: Kind) -> Mask:
    """(T,): the rows that have a field. A reset has no action or reward, and a step that raised only its action."""
    present = stored.is_step if kind is Kind.ACTION else stored.has_result
    if kind not in (Kind.STATE, Kind.OBSERVATION):
        present = present & stored.is_step
    marks = stored.under(schema.PRESENT).get(f"{schema.PRESENT}/{path}")
    return present if marks is None else present & marks[()].astype(bool)


def _numbers(stored: StoredSteps, columns: list[int]) -> Iterator[Numbers]:
    names = stored.under(schema.NAMES)
    for path, dataset in stored.under(*_KINDS).items():
        if dataset.size and dataset.dtype.kind in "biuf":
            kind = next(kind for start, kind in _KINDS.items() if f"{path}/".startswith(f"{start}/"))
            labels: h5py.Dataset | None = names.get(f"{schema.NAMES}/{path}")
            values = dataset[()][:, columns].astype(np.float64)
            texts = () if labels is None else labels.asstr(errors="replace")[()].tolist()
            yield Numbers(path, kind, values, _rows_with(stored, path, kind), texts)


def _columns(stored: StoredSteps) -> list[int]:
    """The places of the envs to show.

    Release 0.1.0 recorded all for an exception, whose likely cause is the wildest.
    """
    columns = list(range(len(stored.env_ids)))
    if len(columns) <= _MOST_ENVS:
        return columns
    sizes = np.zeros(len(columns))
    for field in _numbers(stored, columns):
        latest = np.nan_to_num(np.abs(field.flat[-2:]), nan=np.inf, posinf=np.inf)
        sizes = np.maximum(sizes, latest.max(axis=(0, 2)))
    wildest: list[int] = np.argsort(-sizes, kind="stable")[:_MOST_ENVS].tolist()
    return wildest


def _places(steps: list[int]) -> list[float]:
    """Where each row lies on the axis. A reset has the step of the row before it, and is put between two steps."""
    places: list[float] = []
    for step in steps:
        places.append((places[-1] + step + 1) / 2 if places and places[-1] >= step else step)
    return places


class StoredRecording:
    """The steps file of an incident, along the steps of training, or without a `fault` of an ending."""

    def __init__(self, path: Path, files: CaptureFiles, fault: ShownFault | None) -> None:
        self._path = path
        self._files = files
        self._fault = fault
        self._robot = RecordedRobot(path, files)
        self._source = digest(files.name, file_identity(path), fault, self._robot.source)

    def address(self) -> str:
        return self._files.output.kept_data(self._source, "rows", self._describe)

    def poster_address(self) -> str:
        return self._files.output.kept_data(self._source, "poster", self._poster)

    def _poster(self) -> str | None:
        """The address of the last picture of the leading stream or, without one, of the robot."""
        stored = self._files.steps.read(self._path)
        for number in self._stream_numbers(stored)[:1]:
            row = int(np.flatnonzero(stored.streams[number].present)[-1])
            paint = partial(self._files.steps.png, self._path, number, row, None, [0], False)
            return self._files.output.picture(self._source, "poster", paint)
        png = self._robot.poster()
        return None if png is None else self._files.output.picture(self._source, "poster", partial(bytes, png))

    def _stream_numbers(self, stored: StoredSteps) -> list[int]:
        """The offending stream leads, and then those in colour."""
        names = [stream.spec.name for stream in stored.streams]
        offending = self._fault and self._fault.field
        return sorted(range(len(names)), key=lambda n: (names[n] != offending, not names[n].endswith("rgb")))

    def _describe(self) -> JsonObject:
        stored = self._files.steps.read(self._path)
        columns = _columns(stored)
        rows = list(self._rows(stored, columns))
        numbers = self._stream_numbers(stored)
        for number in numbers:
            self._add_frames(rows, stored, number, columns)
        marked = self._marked_row(stored)
        fields = list(_numbers(stored, columns))
        offender, first = self._offender(fields), columns[0]
        labels = [
            offender.field.name(offender.field.own_offenders(view, offender.elements)[0]) if offender else ""
            for view in range(len(columns))
        ]
        starts = episode_starts(
            stored.is_step, stored.steps[:, first], (stored.terminated | stored.truncated)[:, first]
        )
        return describe_recording(
            axis="step" if self._fault is None else "training step",
            envs=stored.env_ids[columns].tolist(),
            streams=[stored.streams[number].spec.name for number in numbers],
            rows=rows,
            marked=(rows[marked]["step"], rows[marked]["step"]),
            robot=self._robot.describe(columns, marked, labels),
            numbers=describe_numbers(fields, self._last_informative_row(len(rows), marked), offender, starts),
        )

    def _marked_row(self, stored: StoredSteps) -> int:
        """The nearest to the fault or, for one in a stream, the first from there that has a picture of its own."""
        if self._fault is None:
            return len(stored.global_steps) - 1
        nearest = int(np.abs(stored.global_steps - self._fault.step).argmin())
        pictured = (stream.present[nearest:] for stream in stored.streams if stream.spec.name == self._fault.field)
        return nearest + int(next(pictured, np.ones(1)).argmax())

    def _last_informative_row(self, count: int, marked: int) -> int:
        """The last row that shows what moved: a spike builds up after its mark, and a NaN soon spreads to all."""
        return count - 1 if self._fault is not None and self._fault.kind == "spike" else marked

    def _offender(self, fields: list[Numbers]) -> Offender | None:
        for field in fields:
            if self._fault is not None and field.path == self._fault.values:
                element = flat_element(field, self._fault.element)
                return None if element is None else Offender(field, [element])
        return None

    def _rows(self, stored: StoredSteps, columns: list[int]) -> Iterator[JsonObject]:
        steps = stored.steps[:, 0] if self._fault is None else stored.global_steps
        for row, place in enumerate(_places(steps.tolist())):
            views = [self._view(stored, row, column) for column in columns] if stored.has_result[row] else []
            described = {"step": place, "global": int(stored.global_steps[row]), "frames": []}
            if not stored.has_result[row]:
                described["note"] = "step() raised, so this step has only its action"
            yield described | {"views": list(map(shown_view, views))}

    def _view(self, stored: StoredSteps, row: int, column: int) -> View:
        return View(
            env=int(stored.env_ids[column]),
            episode=int(stored.episodes[row, column]),
            step=int(stored.steps[row, column]),
            reward=float(stored.rewards[row, column]) if stored.is_step[row] else None,
            ending=ending_of(stored.terminated[row, column], stored.truncated[row, column]),
        )

    def _add_frames(self, rows: list[JsonObject], stored: StoredSteps, number: int, columns: list[int]) -> None:
        """A row without a frame, as between those that were sampled, holds the one before and says so."""
        stream = stored.streams[number]
        painter = self._files.steps.painter(self._path, number)
        present = np.flatnonzero(stream.present).tolist()
        steady_tone = [painter.read(row, columns).tone for row in present][-1]
        held: list[JsonObject] = []
        for position, row in enumerate(rows):
            if stream.present[position]:
                frames = self._frames(stored, number, position, columns, steady_tone)
                row["frames"] += frames
                held = [{**frame, "from": int(row["step"])} for frame in frames]
            elif stored.has_result[position]:
                row["frames"] += held

    def _frames(self, stored: StoredSteps, number: int, row: int, columns: list[int], tone: Tone) -> list[JsonObject]:
        """A frame for each env, all cut from one picture. Depth has its own range in each, as in a capture."""
        stream = stored.streams[number]
        reading = self._files.steps.painter(self._path, number).read(row, columns)
        # In other streams, values that are not finite are mostly the sky of a depth image.
        is_marked = self._fault is not None and (self._fault.kind, self._fault.field) == ("nonfinite", stream.spec.name)
        tone = reading.tone if tone.kind == "depth" else tone
        paint = partial(self._files.steps.png, self._path, number, row, tone, columns, is_marked)
        shared: JsonObject = {
            "stream": stream.spec.name,
            "src": self._files.output.picture(self._source, f"{number}_{row}", paint),
            "marked": is_marked,
        }
        if tone.kind == "depth" and tone.scale is not None:
            shared["white"] = shown_number(tone.scale)
        if self._fault is not None:
            shared["stride"] = int(stream.frames.attrs.get("stride", 0))  # 0: the file does not say
        frames = []
        for view, (y, x) in enumerate(grid_cells(*reading.values.shape[:3])[1]):
            nonfinite = 0 if reading.invalid is None else int(reading.invalid[view].sum())
            crop = [x.start, y.start, x.stop - x.start, y.stop - y.start]
            frames.append({**shared, "env": int(stored.env_ids[columns[view]]), "crop": crop, "nonfinite": nonfinite})
        return frames
