"""A few scalars out of a trainer's TensorBoard event files, however large those are."""

import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from isaaclab_capture.storage.checkpoints import trainer_files
from isaaclab_capture.storage.events import EVENT_GLOB, read_event, span_at

_MOST_BYTES = 2**26  # in one call of `read`: some 25,000 iterations of a legged task
_BLOCK = 2**16
_LONGEST_RECORD = 1024  # of a scalar
_LONGEST_LEAD = 48  # bytes from the start of a record to its tag
# A length below 64 KB and its checksum, and then the key of an event's wall time.
_RECORD_START = re.compile(rb"(?=..\0{6}.{4}\x09)", re.DOTALL)


class ScalarReader:
    """It searches the bytes for the tags, and decodes only the records that have one.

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
