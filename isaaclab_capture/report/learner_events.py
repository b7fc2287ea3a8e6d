"""The trainer's scalars in TensorBoard event files of any size, and their tags, which adapters declare.

An adapter's `LEARNER_TAGS` are read from its source, since importing it needs torch and its RL library.
"""

import ast
import importlib.util
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from importlib.machinery import PathFinder
from importlib.metadata import entry_points
from pathlib import Path

from isaaclab_capture.base.plugins import report_broken
from isaaclab_capture.storage.checkpoints import trainer_files
from isaaclab_capture.storage.events import EVENT_GLOB, read_event, span_at

_MOST_BYTES = 2**26  # in one call of `read`: some 25,000 iterations of a legged task
_BLOCK = 2**16
_LONGEST_RECORD = 1024  # of a scalar
_LONGEST_LEAD = 48  # bytes from the start of a record to its tag
# A length below 64 KB and its checksum, and then the key of an event's wall time.
_RECORD_START = re.compile(rb"(?=..\0{6}.{4}\x09)", re.DOTALL)

Tags = dict[str, list[str]]
"""By quantity, the tags under which it may be logged. Of several in one run, the first counts."""

QUANTITIES = ("value_loss", "action_std", "entropy", "learning_rate")
_NAME = "LEARNER_TAGS"


class ScalarReader:
    """Reads the scalars of some tags, by searching the bytes for those and decoding only their records.

    So it can start anywhere in a file, and a damaged record costs no other.
    """

    def __init__(self, tags: Iterable[str]) -> None:
        self.scalars: dict[str, dict[float, float]] = {tag: {} for tag in tags}
        """For each tag, the values by their wall time."""
        self.is_sampled = False
        """Whether parts of the files were passed over."""
        self._offsets: dict[Path, int] = {}

    @staticmethod
    def files_in(run: Path) -> list[Path]:
        return sorted(path for path in trainer_files(run) if fnmatch(path.name, EVENT_GLOB) and path.is_file())

    def read(self, paths: Sequence[Path]) -> None:
        """Take what the files have gained. Of more than `_MOST_BYTES`, evenly spaced blocks and each file's end."""
        added = {}
        for path in paths:
            with suppress(OSError):
                size, offset = path.stat().st_size, self._offsets.get(path, 0)
                if size != offset:
                    # The last record may have been unfinished.
                    added[path] = max(offset - _LONGEST_RECORD, 0) if offset < size else 0, size
        left = _MOST_BYTES
        # From the smallest, so that a huge file costs the others nothing.
        for number, (path, (start, stop)) in enumerate(sorted(added.items(), key=lambda item: item[1][1] - item[1][0])):
            stride = max(math.ceil((stop - start) * (len(added) - number) / max(left, _BLOCK)), 1)
            left -= (stop - start) // stride
            self.is_sampled |= stride > 1
            with suppress(OSError), path.open("rb") as file:
                for offset in sorted({*range(start, stop, stride * _BLOCK), max(stop - _BLOCK, start)}):
                    file.seek(offset)
                    self._take(file.read(_BLOCK + _LONGEST_RECORD))
                self._offsets[path] = stop

    def _take(self, block: bytes) -> None:
        file = io.BytesIO(block)
        for tag, values in self.scalars.items():
            for place in _places(block, tag.encode()):
                starts = _RECORD_START.finditer(block, max(place - _LONGEST_LEAD, 0), place)
                span = next(filter(None, (span_at(file, start.start(), len(block)) for start in starts)), None)
                event = span and read_event(file, span)
                for value in event.summary.value if event else ():
                    numbers = [value.simple_value] if value.HasField("simple_value") else value.tensor.float_val
                    if event and value.tag == tag and len(numbers) == 1:
                        values[event.wall_time] = numbers[0]


def _places(block: bytes, text: bytes) -> Iterator[int]:
    place = -1
    while (place := block.find(text, place + 1)) >= 0:
        yield place


def _source(module: str) -> bytes:
    """A module's source, or nothing if it has none. Not even the packages round it are imported."""
    name, *parts = module.split(".")
    spec = importlib.util.find_spec(name)
    for part in parts:
        spec = spec and PathFinder.find_spec(part, spec.submodule_search_locations or [])
    return Path(spec.origin).read_bytes() if spec and spec.origin and spec.origin.endswith(".py") else b""


def _assigned(statement: ast.stmt) -> ast.expr | None:
    match statement:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if name == _NAME:
            return value
    return None


def declared_tags(module: str) -> Tags:
    """The `LEARNER_TAGS` of the adapter `module`, which may have none. A wrong form raises a `ValueError`."""
    value = next(filter(None, map(_assigned, reversed(ast.parse(_source(module)).body))), None)
    if value is None:
        return {}
    try:
        declared = dict(ast.literal_eval(value))
    except (ValueError, TypeError):
        raise ValueError(f"{module}.{_NAME} must be a dict that is written out, with no names or calls in it") from None
    for quantity, tags in declared.items():
        if quantity not in QUANTITIES:
            raise ValueError(f"{module}.{_NAME} has the key {quantity!r}, which is none of {', '.join(QUANTITIES)}")
        if not (isinstance(tags, list | tuple) and tags and all(isinstance(tag, str) and tag for tag in tags)):
            raise ValueError(f"{module}.{_NAME}[{quantity!r}] is {tags!r}, and must be a list of tags")
    return {quantity: list(tags) for quantity, tags in declared.items()}


def installed_tags() -> Tags:
    """The tags of all adapters together, since a stock trainer's run does not say which library made it."""
    found: Tags = {quantity: [] for quantity in QUANTITIES}
    for entry in sorted(entry_points(group="isaaclab_capture.adapters"), key=lambda entry: entry.name):
        try:
            for quantity, tags in declared_tags(entry.module).items():
                found[quantity] += tags
        except (OSError, SyntaxError, ValueError) as error:
            report_broken((entry.value, _NAME), f"The {entry.name} adapter's list of tags", error)
    return found
