"""Finding the images of some steps in an event file of any size, without reading the rest."""

import os
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from isaaclab_capture.storage.events import RECORD_HEAD, span_at

_EVENT_HEAD = 1024  # bytes that are read of an event: enough for the longest tag
_SEARCH_BLOCK = 2**14  # bytes; about a frame
_VARINT = rb"[\x80-\xff]{0,9}[\x00-\x7f]"
# The start of an event with a summary: its time, its step unless that is 0, and the size of its first value's tag.
_SUMMARY = re.compile(rb"\x09.{8}(?:\x10(%b))?\x2a%b\x0a%b\x0a(%b)" % ((_VARINT,) * 4), re.DOTALL)
# What may be a record: the upper half of a length under 4 GB, a checksum, and the field of the event's time.
_RECORD = re.compile(rb"(?=\x00{4}.{4}\x09)", re.DOTALL)


class Tagged(NamedTuple):
    step: int
    tag: str
    span: tuple[int, int]
    """For `read_event`, which tests the checksum."""


def _number(varint: bytes) -> int:
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(varint))


def _next_span(file: BinaryIO, start: int, end: int) -> tuple[int, int] | None:
    """The first whole record from `start` on, which may lie within another or within damage."""
    if span := span_at(file, start, end):
        return span
    for block_start in range(start, end, _SEARCH_BLOCK):
        file.seek(block_start + 4)  # the lower half of the length may be anything
        for match in _RECORD.finditer(file.read(_SEARCH_BLOCK + RECORD_HEAD.size)):
            if span := span_at(file, block_start + match.start(), end):
                return span
    return None


def _tagged_from(file: BinaryIO, start: int, end: int) -> Iterator[Tagged]:
    while span := _next_span(file, start, end):
        file.seek(span[0] + RECORD_HEAD.size)
        head = file.read(min(_EVENT_HEAD, span[1]))
        if match := _SUMMARY.match(head):
            tag = head[match.end() : match.end() + _number(match[2])]
            yield Tagged(_number(match[1] or b""), tag.decode(errors="replace"), span)
        start = sum(span)


def tagged_events(file: BinaryIO, first_step: int = 0) -> Iterator[Tagged]:
    """The events with a summary, from `first_step` on. Their steps must ascend, as those of captured frames do."""
    low = 0
    high = end = file.seek(0, os.SEEK_END)
    while high - low > _SEARCH_BLOCK:
        middle = (low + high) // 2
        found = next(_tagged_from(file, middle, end), None)
        if found is None or found.step >= first_step:
            high = middle
        else:
            low = sum(found.span)
    return (found for found in _tagged_from(file, low, end) if found.step >= first_step)
