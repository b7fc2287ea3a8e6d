"""The room that files take on a disk, which hands it out in whole blocks."""

import os

from isaaclab_capture.base.files import StrPath

BLOCK = 4096  # bytes, on ext4, XFS, Btrfs, APFS and NTFS as they come
_STAT_UNIT = 512  # of `st_blocks`, whatever the file system
_ENTRY = 128  # bytes that a name adds to its folder, whose blocks may be half empty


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
