"""Reading a deployment's log, from a CSV or an npz file, as far as it is needed."""

import csv
import math
import os
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice, product
from typing import IO

import numpy as np
from numpy.lib import format as npy

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.messages import list_briefly
from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.errors import ConfigError

OBSERVATION, ACTION, TIME, WARM_UP = "observation", "action", "time", "warmup"
_USUAL_NAMES = {
    OBSERVATION: re.compile(r"(policy_|actor_)?(obs|observations?)"),
    ACTION: re.compile(r"(policy_|raw_)?(act|actions?)"),
    TIME: re.compile(r"t|((sim|wall|date)_?)?(time|timestamp|stamp)s?([_ (\[].*)?"),
    WARM_UP: re.compile(r"(is_)?warm_?up"),
}
_NUMBERED = re.compile(r"(.*?)[_ .\[/-]?(\d+)\]?")
_MOST_VALUES = 2_000_000  # of the observation and action, which is ten minutes of a quadruped
_MOST_ROWS = 30_000
_LONGEST_LINE = 2**20
_TITLE_LINES = 50
WHAT_TO_LOG = (
    "Log the vector that the policy is given and its raw answer. In the loop: "
    "rows.append((obs.copy(), action.copy())). After it: "
    'np.savez("log.npz", observation=[row[0] for row in rows], action=[row[1] for row in rows])'
)


@dataclass(frozen=True)
class Log:
    """T steps of a deployed policy."""

    observation: Floats
    """(T,D)."""
    action: Floats
    """(T,A): the policy's raw answer to each."""
    time: Floats | None = None
    """(T,), in any unit."""
    first_row: int = 0
    """The rows of the warm-up that went before."""

    def period(self, time_step: float | None) -> float | None:
        """A step's length by the log's times, in training's steps. Its unit is the one that brings them closest."""
        if self.time is None or time_step is None or len(self.time) < 2:
            return None
        span = min(len(self.time) - 1, 10)  # over which a coarse clock has ticked
        spans = self.time[span:] - self.time[:-span]
        step = float(np.median(spans[np.isfinite(spans)])) / span if np.isfinite(spans).any() else 0
        if not 0 < step < np.inf or step == 1:  # it only counts the steps
            return None
        return float(step / time_step / 1000 ** round(math.log(step / time_step, 1000)))


def read_log(path: StrPath, fields: Mapping[str, str]) -> Log:
    """Read a log. `fields` has the names of its arrays or columns by role, where they are not usual ones."""
    name = os.fspath(path)
    try:
        with open(path, "rb") as file:
            start = file.read(8)
        if start.startswith(b"PK"):
            arrays = _read_npz(name, fields)
        elif start.startswith((b"\x93NUMPY", b"\x89HDF", b"\x80", b"\x1f\x8b", b"PAR1")):
            raise ConfigError(f"{name} is neither a CSV nor an npz file. {WHAT_TO_LOG}")
        else:
            arrays = _read_csv(name, fields, "utf-16" if start[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except ConfigError:
        raise
    except OSError as error:
        raise ConfigError(f"Can't read {name}: {error.strerror or error}. Name the log's CSV or npz file.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, csv.Error) as error:
        raise ConfigError(f"{name} is damaged, or is not a CSV or an npz file ({error}). Save it again.") from error
    rows = min(len(values) for values in arrays.values())
    observation, action = arrays[OBSERVATION][:rows], arrays[ACTION][:rows]
    # Until the policy has taken over, its action stays as it is.
    is_warming = np.r_[(action[1:] == action[:-1]).all(axis=1), False][:rows] | ~action.any(axis=1)
    if WARM_UP in arrays:
        is_warming |= arrays[WARM_UP][:rows, 0] > 0
    first = int(is_warming.argmin()) if rows and np.ptp(action, axis=0).any() else 0
    time = arrays[TIME][first:rows, 0] if TIME in arrays else None
    return Log(observation[first:], action[first:], time, first)


def _choose(names: Iterable[str], fields: Mapping[str, str]) -> dict[str, str]:
    """By role, the first of `names` that the user gave, or else that is usual."""
    chosen: dict[str, str] = {}
    for name, (role, usual) in product(names, _USUAL_NAMES.items()):
        if name == fields[role].rstrip("_*") if role in fields else usual.fullmatch(name.lower()):
            chosen.setdefault(role, name)
    return chosen


def _require(path: str, chosen: Mapping[str, str], names: Iterable[str], fields: Mapping[str, str]) -> None:
    for role in dict.fromkeys([OBSERVATION, ACTION, *fields]):
        if role not in chosen:
            has = f"It has {list_briefly(names, 12) or 'nothing'}."
            if role in fields:
                raise ConfigError(f"{path} has no {fields[role]}, which --fields names as the {role}. {has}")
            raise ConfigError(
                f"{path} has no {role}. {has} If one of those is the whole {role}, add --fields {role}=NAME. "
                f"Single readings won't do, since the mistakes lie in how they are put together. {WHAT_TO_LOG}"
            )


def _read_npz(path: str, fields: Mapping[str, str]) -> dict[str, Floats]:
    with zipfile.ZipFile(path) as archive:
        names = [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]
        if not names:
            raise ConfigError(f"{path} is an archive without arrays. If it is a spreadsheet, save it as CSV.")
        chosen = _choose(names, fields)
        _require(path, chosen, names, fields)
        arrays, lengths = {}, {}
        for role, name in chosen.items():
            with archive.open(f"{name}.npy") as stream:
                try:
                    arrays[role], lengths[role] = _first_rows(stream, f"{name} in {path}")
                except ConfigError:
                    if role in (OBSERVATION, ACTION, *fields):
                        raise
    if abs(lengths[OBSERVATION] - lengths[ACTION]) > 1:
        raise ConfigError(
            f"{path} has {lengths[OBSERVATION]:,} observations and {lengths[ACTION]:,} actions. Save a row of each for "
            "each control step."
        )
    return {role: values for role, values in arrays.items() if abs(lengths[role] - lengths[ACTION]) <= 1}


def _first_rows(stream: IO[bytes], name: str) -> tuple[Floats, int]:
    """(T,D) values, and the number of all rows. NumPy's own reader would load them all."""
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, is_by_column, dtype = read_header(stream)
    width = math.prod(shape[1:])
    if dtype.kind not in "fiub" or not shape or not 0 < width <= _MOST_VALUES // 100:
        raise ConfigError(
            f"{name} is {dtype} of shape {shape}, and not a vector of numbers for each step. {WHAT_TO_LOG}"
        )
    rows = min(shape[0], _MOST_ROWS, _MOST_VALUES // width)
    if is_by_column and rows < shape[0]:
        raise ConfigError(f"{name} is in Fortran order, and too long to read whole. Save its first {rows:,} rows.")
    values = np.frombuffer(stream.read(rows * width * dtype.itemsize), dtype)
    values = values.reshape((rows, *shape[1:]), order="F" if is_by_column else "C")
    return values.reshape(rows, width).astype(float), shape[0]


def _columns(header: Sequence[str]) -> dict[str, list[tuple[int, int]]]:
    """By the name without a number: the number and the position of each column."""
    found = defaultdict(list)
    for position, cell in enumerate(header):
        cell = cell.strip("# \t'")
        match = _NUMBERED.fullmatch(cell)
        found[match[1] if match else cell].append((int(match[2]) if match else 0, position))
    return found


def _find_header(path: str, lines: Iterator[str], fields: Mapping[str, str]) -> tuple[int, str, list[str]]:
    """The first line that names observations and actions: its number, its delimiter and its cells."""
    widest: list[str] = []
    for number, line in enumerate(islice(lines, _TITLE_LINES), 1):
        for delimiter in ",;\t| ":
            header = next(csv.reader([line.lstrip("# ").rstrip()], delimiter=delimiter, skipinitialspace=True), [])
            columns = _columns(header)
            if {OBSERVATION, ACTION} <= _choose(columns, fields).keys() and len(header) > len(columns):
                return number, delimiter, header
            if len(header) > len(widest) and delimiter != " ":
                widest = header
    if all(re.fullmatch(r"[-+\d.,e\s]*|nan", cell) for cell in widest):
        raise ConfigError(f"{path} has no header. Name its columns obs_0, obs_1, ... and action_0, action_1, ...")
    columns = _columns(widest)
    _require(path, _choose(columns, fields), (name[:40] for name in columns), fields)
    raise ConfigError(f"{path} has one column for the observation. Give each value its own: obs_0, obs_1, ...")


def _read_csv(path: str, fields: Mapping[str, str], encoding: str) -> dict[str, Floats]:
    with open(path, encoding=encoding, errors="replace") as file:
        lines = iter(partial(file.readline, _LONGEST_LINE), "")
        header_line, delimiter, header = _find_header(path, lines, fields)
        columns = _columns(header)
        chosen = _choose(columns, fields)
        _require(path, chosen, columns, fields)
        positions = {role: _in_order(path, name, columns[name]) for role, name in chosen.items()}
        wanted = positions[OBSERVATION] + positions[ACTION]
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows, values, problem = [], [], None
        for row in islice(reader, min(_MOST_ROWS, _MOST_VALUES // len(wanted))):
            if not "".join(row).strip() or row[0].startswith("# ") or row[: len(header)] == header:
                continue
            if problem is not None:  # only the last line may be torn
                raise problem
            try:
                values.append(_numbers(row, header, wanted))
                rows.append(row)
            except ValueError as error:
                problem = ConfigError(f"Line {header_line + reader.line_num:,} of {path} {error}.")
        if problem is not None and not rows:
            raise problem
    table = np.array(values).reshape(len(values), len(wanted))
    arrays = dict(zip((OBSERVATION, ACTION), np.hsplit(table, [len(positions[OBSERVATION])]), strict=True))
    for role in positions.keys() - arrays.keys():
        arrays[role] = np.array([_time_or_flag(row, positions[role][0]) for row in rows]).reshape(-1, 1)
    return arrays


def _in_order(path: str, name: str, columns: list[tuple[int, int]]) -> list[int]:
    numbers, positions = zip(*sorted(columns), strict=True)
    for expected, number in enumerate(numbers, numbers[0]):
        if number != expected:
            problem = f"two columns {name}_{number}" if number < expected else f"no column {name}_{expected}"
            raise ConfigError(f"{path} has {problem}. Give each value one column, numbered without a gap.")
    return list(positions)


def _numbers(row: list[str], header: list[str], wanted: list[int]) -> list[float]:
    if len(row) <= max(wanted) or "".join(row[len(header) :]).strip():
        raise ValueError(f"has {len(row)} cells, and the header {len(header)}. Mend or remove that line")
    found = []
    for position in wanted:
        try:
            found.append(float(row[position].replace(",", ".")))
        except ValueError:
            raise ValueError(f"has {row[position][:40]!r} as {header[position]}. Write a number there") from None
    return found


def _time_or_flag(row: list[str], position: int) -> float:
    """NaN for what is neither, since the check can do without both."""
    cell = row[position].strip().upper().replace(",", ".") if position < len(row) else ""
    with suppress(ValueError):
        return float({"TRUE": 1, "FALSE": 0}.get(cell, cell))
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(cell.removesuffix("Z")).timestamp()
    return math.nan
