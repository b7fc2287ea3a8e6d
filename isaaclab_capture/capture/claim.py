"""Keeping two live captures out of one folder, where they would spoil each other's files and counts."""

import itertools
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from isaaclab_capture.base.files import writable_folder
from isaaclab_capture.base.messages import warn
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.storage.run_layout import ENDINGS_FOLDER, INCIDENTS_FOLDER, CaptureFolders, numbered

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


def _claim_together(wanted: Sequence[Path]) -> list[Claim]:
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


class Place(NamedTuple):
    folder: Path
    claim: Claim | None
    """None if nothing is written there."""


def claim_folders(config: CaptureConfig, folders: CaptureFolders, on_failure: ExitStack) -> list[Place]:
    """The places of the frames, the endings and the incidents. A folder that repeats another gets a subfolder."""
    paths = [Path(folders.frames).absolute()]  # because Hydra and others change the working directory later
    for folder, name in ((folders.endings, ENDINGS_FOLDER), (folders.incidents, INCIDENTS_FOLDER)):
        path = Path(folder).absolute()
        while os.path.realpath(path) in map(os.path.realpath, paths):
            path /= name
        paths.append(path)
    is_written = (config.saves_frames, bool(config.endings), config.anomalies != "off")
    claims = _claim_together([path for path, written in zip(paths, is_written, strict=True) if written])
    for claim in claims:
        on_failure.callback(claim.release)
    number = claims[0].number
    return [
        Place(numbered(path, number), claims.pop(0) if written else None)
        for path, written in zip(paths, is_written, strict=True)
    ]
