"""A rank's incidents, and their recordings as rows for the player."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.display.colours import INVALID
from isaaclab_capture.display.grid import grid_cells
from isaaclab_capture.display.standard import Reading
from isaaclab_capture.report.reading import painter_for, tolerating
from isaaclab_capture.report.rows import ending
from isaaclab_capture.report.site import Site, file_identity, remembered, save, shown_number
from isaaclab_capture.storage import steps_schema as schema
from isaaclab_capture.storage.index import read_index
from isaaclab_capture.storage.png import encode_png
from isaaclab_capture.storage.run_layout import INCIDENT_VERSION, INCIDENTS_FILE
from isaaclab_capture.storage.steps_reader import StoredSteps, StoredStream, open_steps

_MOST_ELEMENTS = 64
_MOST_ENVS = 8
_VECTORS = (schema.ACTION, schema.OBSERVATION)

Values = NDArray[np.float64]
"""(T,V,D), or a slice of that."""


def _vectors(stored: StoredSteps, *names: str) -> Iterator[tuple[str, Values]]:
    """The numeric datasets at or under `names`."""
    for name, dataset in stored.under(*names).items():
        if dataset.size and dataset.dtype.kind in "biuf":
            yield name, dataset[()].astype(np.float64).reshape(*dataset.shape[:2], -1)


def _sizes(values: Values) -> Values:
    return np.where(np.isfinite(values), np.abs(values), np.inf)


def _largest(sizes: Values, count: int) -> list[int]:
    return sorted(np.argsort(-sizes, kind="stable")[:count].tolist())


def _numbers(values: Values) -> list[Any]:
    numbers: list[Any] = np.vectorize(shown_number, otypes=[object])(values).tolist()
    return numbers


class _Recording:
    """Turns an open steps file into rows, and paints its frames into `cache`."""

    def __init__(self, stored: StoredSteps, incident: JsonObject, cache: Path, site: Site) -> None:
        self._stored, self._incident, self._cache, self._site = stored, incident, cache, site
        self._at = int(np.abs(stored.global_steps - incident["step"]).argmin())
        # The recording of an exception holds every env, and those with the wildest numbers are the likely cause.
        latest = slice(max(self._at - 1, 0), self._at + 1)
        sizes = [_sizes(values[latest]).max(axis=(0, 2)) for _, values in _vectors(stored, schema.REWARD, *_VECTORS)]
        self._columns = _largest(np.max(sizes, axis=0), _MOST_ENVS)
        self._envs: list[int] = stored.env_ids[self._columns].tolist()
        self._rows = list(self._read_rows())

    def _read_rows(self) -> Iterator[JsonObject]:
        stored = self._stored
        by_env = (stored.episodes, stored.steps, stored.rewards, stored.terminated, stored.truncated)
        tables = [stored.global_steps.tolist(), (stored.is_step & stored.has_result).tolist()]
        tables += [table[:, self._columns].tolist() for table in by_env]
        for global_step, is_step, *columns in zip(*tables, strict=True):
            views = [
                (env, episode, step, shown_number(reward) if is_step else None, ending(terminated, truncated))
                for env, episode, step, reward, terminated, truncated in zip(self._envs, *columns, strict=True)
            ]
            yield {"global": global_step, "views": views, "frames": [], "values": []}

    def _paint(self, reading: Reading, grid: NDArray[np.uint8], path: Path, marked: bool) -> list[JsonObject]:
        """A frame for each env, all cut from one picture."""
        frames = []
        for view, (y, x) in enumerate(grid_cells(*reading.values.shape[:3])[1]):
            invalid = np.zeros(0, bool) if reading.invalid is None else reading.invalid[view]
            if marked and invalid.size:
                grid[y, x][invalid.any(axis=-1)] = (*INVALID, 255)[: grid.shape[-1]]
            crop = [x.start, y.start, x.stop - x.start, y.stop - y.start]
            frames.append({"src": self._site.url(path), "crop": crop, "nonfinite": int(invalid.sum())})
        save(path, encode_png(grid))
        return frames

    def _add_stream(self, number: int, stream: StoredStream) -> None:
        """A row at which the stream was not sampled holds the frames before it."""
        # In other streams, non-finite values are mostly the sky of a depth image.
        marked = (self._incident["kind"], self._incident["field"]) == ("nonfinite", stream.spec.name)
        painter = painter_for(stream.spec.name)
        held: list[Any] = [None] * len(self._envs)
        for position, row in enumerate(self._rows):
            if not stream.present[position]:
                row["frames"] += held
                continue
            reading = painter.read(stream.frames[position, self._columns])
            frames = self._paint(
                reading, painter.paint(reading).copy(), self._cache / f"{number}_{position}.png", marked
            )
            row["frames"] += frames
            held = [{**frame, "from": row["global"]} for frame in frames]

    def _add_vector(self, name: str, values: Values) -> JsonObject:
        """Of a long vector, only the elements that are largest at the incident are kept."""
        shown = _largest(_sizes(values[self._at]).max(axis=0), _MOST_ELEMENTS)
        for row, numbers in zip(self._rows, _numbers(values[..., shown]), strict=True):
            row["values"].append(numbers)
        return {"name": name, "size": values.shape[2], "elements": shown}

    def _plot(self, name: str, values: Values) -> str:
        largest = np.take_along_axis(values, _sizes(values).argmax(axis=2)[..., None], axis=2)[..., 0]
        for row, numbers in zip(self._rows, _numbers(largest), strict=True):
            row["plotted"] = numbers
        return f"{name}, largest element" if values.shape[2] > 1 else name

    def convert(self) -> JsonObject:
        """Write the pictures and rows, and return what the page needs beforehand. The offending field leads."""
        offending = self._incident["field"]
        streams = sorted(
            self._stored.streams, key=lambda s: (s.spec.name != offending, not s.spec.name.endswith("rgb"))
        )
        for number, stream in enumerate(streams):
            self._add_stream(number, stream)
        vectors = {name: values[:, self._columns] for name, values in _vectors(self._stored, *_VECTORS)}
        return {
            "count": len(self._rows),
            "at": self._at,
            "tiles": [{"stream": stream.spec.name, "env": env} for stream in streams for env in self._envs],
            "fields": [self._add_vector(name, vectors[name]) for name in sorted(vectors, key=offending.__ne__)],
            "plotted": self._plot(offending, vectors[offending]) if offending in vectors else "Reward",
            "data": self._site.data(self._cache / "rows.js", self._rows),
        }


def _convert(path: Path, incident: JsonObject, cache: Path, site: Site) -> JsonObject:
    with open_steps(path) as stored:
        return _Recording(stored, incident, cache, site).convert()


def _described(line: JsonObject) -> JsonObject:
    if line["version"] != INCIDENT_VERSION:
        raise ValueError(f"a line has version {line['version']}; a newer isaaclab-capture may read it")
    texts = {key: str(line[key]) for key in ("kind", "field", "message")}
    return {**texts, "envs": [int(env) for env in line["env_ids"]], "step": int(line["step"]), "recording": None}


def read_incidents(folder: Path, site: Site, problems: list[tuple[str, str]]) -> list[JsonObject]:
    """The incidents in `folder`. Files that can't be read are added to `problems`."""
    incidents: list[JsonObject] = []
    for line in read_index(folder / INCIDENTS_FILE) if (folder / INCIDENTS_FILE).is_file() else ():
        with tolerating(problems, INCIDENTS_FILE):
            incidents.append(incident := _described(line))
            if name := Path(line["recording"] or "").name:
                incident["file"] = name
                with tolerating(problems, name):
                    cache = site.cache(file_identity(folder / name), site.url(folder))
                    convert = partial(_convert, folder / name, incident, cache, site)
                    incident["recording"] = remembered(cache / "outline.json", convert)
    return incidents
