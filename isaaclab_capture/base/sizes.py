"""Byte counts as people type and read them, and the room that files take on a disk of whole blocks."""

import os
import re
from decimal import Decimal

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.errors import ConfigError

_PREFIXES = "kmgt"

BLOCK = 4096  # bytes, on ext4, XFS, Btrfs, APFS and NTFS as they come
_STAT_UNIT = 512  # of `st_blocks`, whatever the file system
_ENTRY = 128  # bytes that a name adds to its folder, whose blocks may be half empty


def parse_size(value: object) -> int:
    """Bytes in `500mb`, `1.5 GiB`, `2G` or `4096`. A GB is 10^9 bytes and a GiB 2^30."""
    text = str(value).strip().lower()
    match = re.fullmatch(r"((?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:e\+?\d\d?)?)\s*(?:([kmgt])(i?))?(?:b|bytes?)?", text)
    if not match:
        cause = "is negative" if text.startswith("-") else "is not a size"
        if "," in text:
            cause = "has a comma, which could mark decimals or thousands"
        raise ConfigError(f"{value!r} {cause}. Write it like 500MB or 1.5GiB.")
    number, prefix, binary = match.groups()
    size = Decimal(number) * (1024 if binary else 1000) ** (_PREFIXES.index(prefix) + 1 if prefix else 0)
    if not prefix and size != int(size):
        raise ConfigError(f"{value!r} is not a whole number of bytes. Add a unit, as in 1.5GB.")
    # A tiny size must not round to 0, which means "no limit".
    return max(int(size), int(size > 0))


def format_size(size: float) -> str:
    """`size` bytes in the largest decimal unit that keeps a digit before the point."""
    for unit in ("B", "kB", "MB", "GB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:.3g} TB"


def in_blocks(size: int) -> int:
    """`size` bytes, rounded up to whole blocks."""
    return -(-size // BLOCK) * BLOCK


def growth(size: int, added: int) -> int:
    """What a file of `size` bytes takes more, once `added` are appended."""
    return in_blocks(size + added) - in_blocks(size)


def room_for_file(size: int) -> int:
    """What a new file of `size` bytes will take, with its name."""
    return in_blocks(size) + _ENTRY


def allocated(status: os.stat_result) -> int:
    """What a file or a folder takes. Some file systems count its blocks only later, and Windows never does."""
    return max(getattr(status, "st_blocks", 0) * _STAT_UNIT, in_blocks(status.st_size))


def taken_by_file(path: StrPath) -> int:
    """What a file that was just written takes, with its name."""
    return allocated(os.stat(path)) + _ENTRY
