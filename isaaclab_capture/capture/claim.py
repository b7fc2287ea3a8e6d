"""Keeping two live captures out of one folder, where they would spoil each other's files and counts."""

import itertools
import os
import sys
from contextlib import suppress
from pathlib import Path

from isaaclab_capture.base.files import writable_folder
from isaaclab_capture.base.messages import warn

if sys.platform != "win32":
    import fcntl


class Claim:
    """Holds `wanted` or, if that is held, a numbered folder beside it. Without locks (Windows), it takes it."""

    def __init__(self, wanted: Path) -> None:
        self._handle: int | None = None
        for number in itertools.count(1):
            self.folder = wanted if number == 1 else wanted.with_name(f"{wanted.name}_{number}")
            with writable_folder(self.folder):
                if self._lock():
                    break
        if self.folder != wanted:
            warn(
                f"Another capture is open in {wanted}, so this one writes to {self.folder}. Close the other env "
                "first, or give each env a log folder of its own."
            )

    def _lock(self) -> bool:
        if sys.platform != "win32":
            self._handle = os.open(self.folder, os.O_RDONLY)
            try:
                fcntl.flock(self._handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                self.release()
                return not isinstance(error, BlockingIOError)  # some network file systems have no locks
        return True

    def release(self) -> None:
        if sys.platform != "win32" and self._handle is not None:
            with suppress(OSError):
                fcntl.flock(self._handle, fcntl.LOCK_UN)  # closing isn't enough while a forked child lives
            os.close(self._handle)
            self._handle = None
