"""Keeping two live captures out of one folder, where they would spoil each other's files and counts."""

import itertools
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from isaaclab_capture.base.files import writable_folder
from isaaclab_capture.base.messages import warn
from isaaclab_capture.storage.run_layout import numbered

if sys.platform != "win32":
    import fcntl


class Claim:
    """Holds `folder`, unless another does. Without locks (Windows, some network file systems), it always succeeds."""

    def __init__(self, wanted: Path, number: int = 1) -> None:
        self.folder = numbered(wanted, number)
        self.number = number
        self._handle: int | None = None

    def take(self) -> bool:
        with writable_folder(self.folder):
            if sys.platform != "win32":
                self._handle = os.open(self.folder, os.O_RDONLY)
                try:
                    fcntl.flock(self._handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except OSError as error:
                    self.release()
                    return not isinstance(error, BlockingIOError)
        return True

    def release(self) -> None:
        if sys.platform != "win32" and self._handle is not None:
            with suppress(OSError):
                fcntl.flock(self._handle, fcntl.LOCK_UN)  # closing isn't enough while a forked child lives
            os.close(self._handle)
            self._handle = None


def claim_together(wanted: Sequence[Path]) -> list[Claim]:
    """Hold all of `wanted` or, if one is held, folders beside them. Those share a number, which pairs them up."""
    for number in itertools.count(1):
        claims = [Claim(folder, number) for folder in wanted]
        with ExitStack() as held:
            for claim in claims:
                held.callback(claim.release)
            if all(claim.take() for claim in claims):
                held.pop_all()
                break
    if number > 1:
        warn(
            f"Another capture is open in {wanted[0]}, so this one writes to {claims[0].folder}. The report shows "
            'both. Close the other env first, or give this one a name of its own, such as name="eval".'
        )
    return claims
