"""The files in a folder of frames."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from isaaclab_capture.base.files import final_name
from isaaclab_capture.report.files import CaptureFiles
from isaaclab_capture.report.frames.rows import GridStep
from isaaclab_capture.report.output import file_version
from isaaclab_capture.storage.events import EVENT_GLOB
from isaaclab_capture.storage.run_layout import CLIP_SUFFIX, STEM_PATTERN, WANDB_CLIP_SUFFIX

_CLOCK_TICK = 20_000_000  # nanoseconds, within which a folder may change again and keep its time


@dataclass
class Listing:
    """The names in one folder."""

    names: list[str] = field(default_factory=list)
    _starts: dict[str, list[GridStep]] = field(default_factory=dict)

    def starts(self, suffix: str) -> list[GridStep]:
        """Where the finished files of a kind begin, in order."""
        if suffix not in self._starts:
            stems = (name.removesuffix(suffix) for name in self.names if name.endswith(suffix))
            matches = filter(None, map(STEM_PATTERN.fullmatch, stems))
            self._starts[suffix] = sorted((int(match[1]), int(match[2])) for match in matches)
        return self._starts[suffix]

    @cached_property
    def unfinished(self) -> "Listing":
        """The files that are being written, or that a kill left behind, by the names that they were to get."""
        hidden = [name for name in self.names if name.startswith(".")]
        return Listing(list(filter(None, map(final_name, hidden))))


class FrameFolder:
    """Lists the files in a folder of frames, and in the folders of its streams."""

    def __init__(self, path: Path, files: CaptureFiles) -> None:
        self.path = path
        self.files = files
        self.stream_folders: dict[str, str] = {}
        """The streams' folders by their names, as far as the summary has them."""
        self._listings: dict[Path, tuple[object, Listing]] = {}

    def tolerating(self, path: Path) -> AbstractContextManager[None]:
        return self.files.tolerating(os.fspath(path).removeprefix(f"{self.path}{os.sep}"))

    def folder_of(self, stream: str) -> Path:
        return self.path / self.stream_folders.get(stream, stream)

    def streams_on_disk(self) -> Iterator[tuple[str, Path]]:
        """The name and the folder of each stream that has one."""
        names = {folder: stream for stream, folder in self.stream_folders.items()}
        for folder in sorted(self.path.glob("*/*/")):
            relative = folder.relative_to(self.path).as_posix()
            yield names.get(relative, relative), folder

    def listing(self, folder: Path) -> Listing:
        """The names in `folder`, which are read again only once it has changed."""
        version = file_version(folder)
        if folder not in self._listings or self._listings[folder][0] != version:
            listing = Listing()
            with self.tolerating(folder):
                if folder.is_dir():
                    listing = Listing(os.listdir(self.files.output.admit(folder)))
            is_settled = not version or time.time_ns() - version[-1] > _CLOCK_TICK
            self._listings[folder] = (version if is_settled else None), listing
        return self._listings[folder][1]

    def event_files(self) -> list[Path]:
        return sorted(self.path / name for name in self.listing(self.path).names if fnmatch(name, EVENT_GLOB))

    def is_unfinished(self, stream: str, place: GridStep) -> bool:
        """Whether a frame lies in a clip or a steps file that has not been finished."""
        clips = self.folder_of(stream)
        for folder, suffix in ((self.path, ".hdf5"), (clips, CLIP_SUFFIX), (clips, WANDB_CLIP_SUFFIX)):
            listing = self.listing(folder)
            for start in listing.unfinished.starts(suffix):
                is_within = start <= place and start[0] == place[0]
                if is_within and not any(start < finished <= place for finished in listing.starts(suffix)):
                    return True
        return False

    def version(self) -> object:
        """A value that changes whenever a frame is added."""
        paths = [self.path, *self.event_files(), *(folder for _, folder in self.streams_on_disk())]
        return list(map(file_version, paths))
