"""What the formats with a file for each window share."""

from abc import abstractmethod
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from isaaclab_capture.sinks.base import Frame, FramesLost, Sink


class WindowFile(Protocol):
    frames: int

    @property
    def size(self) -> int: ...
    def close(self) -> None: ...
    def discard(self) -> None: ...


File = TypeVar("File", bound=WindowFile)


class WindowedSink(Sink, Generic[File]):
    """Keeps files open until their window ends, and accounts for those that break on the way."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._files: dict[str, File] = {}
        self._finished_bytes = 0

    @abstractmethod
    def _key(self, frame: Frame) -> str:
        """Which of the open files takes `frame`."""

    @abstractmethod
    def _open(self, frame: Frame) -> File:
        """A new file, named after `frame`."""

    @abstractmethod
    def _append(self, file: File, frame: Frame) -> None: ...

    def write(self, frame: Frame) -> None:
        key = self._key(frame)
        if key not in self._files:
            self._files[key] = self._open(frame)
        try:
            self._append(self._files[key], frame)
        except Exception as error:
            broken = self._files.pop(key)
            broken.discard()
            raise FramesLost(broken.frames, error) from error
        finally:
            self._count()

    def end_window(self) -> None:
        lost, cause = 0, None
        while self._files:
            _, file = self._files.popitem()
            try:
                file.close()
                self._finished_bytes += file.size
            except Exception as error:
                lost, cause = lost + file.frames, error
        self._count()
        if cause is not None:
            raise FramesLost(lost, cause) from cause

    def _count(self) -> None:
        self.bytes_written = self._finished_bytes + sum(file.size for file in self._files.values())
