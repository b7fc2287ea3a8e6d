"""What the formats with a file for each window share."""

from abc import abstractmethod
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from isaaclab_capture.base.sizes import room_for_file
from isaaclab_capture.sinks.base import Frame, FramesLost, Sink

FrameId = tuple[str, int, int]


def frame_id(frame: Frame) -> FrameId:
    return frame.stream.name, frame.moment.episode, frame.moment.step


class FilesLost(FramesLost):
    """Says which frames are lost, since another format may lose the same."""

    def __init__(self, frames: set[FrameId], cause: BaseException) -> None:
        super().__init__(len(frames), cause)
        self.frames = frames


class WindowFile(Protocol):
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
        self._contents: dict[str, set[FrameId]] = {}
        self._finished_bytes = 0
        self._finished_usage = 0
        self._usage = 0

    @abstractmethod
    def _key(self, frame: Frame) -> str:
        """Which of the open files takes `frame`."""

    @abstractmethod
    def _open(self, frame: Frame) -> File:
        """A new file, named after `frame`."""

    @abstractmethod
    def _append(self, file: File, frame: Frame) -> None: ...

    def _finished(self, key: str, file: File) -> None:
        """Called once a file has its final name."""

    def write(self, frame: Frame) -> None:
        key = self._key(frame)
        if key not in self._files:
            self._files[key] = self._open(frame)
            self._contents[key] = set()
        try:
            self._append(self._files[key], frame)
            self._contents[key].add(frame_id(frame))
        except Exception as error:
            self._files.pop(key).discard()
            raise FilesLost(self._contents.pop(key), error) from error
        finally:
            self._count()

    def end_window(self) -> None:
        lost: set[FrameId] = set()
        cause = None
        while self._files:
            key, file = self._files.popitem()
            contents = self._contents.pop(key)
            try:
                file.close()
                self._finished_bytes += file.size
                self._finished_usage += room_for_file(file.size)
                self._finished(key, file)
            except Exception as error:
                lost |= contents
                cause = error
        self._count()
        if cause is not None:
            raise FilesLost(lost, cause) from cause

    def disk_usage(self) -> int:
        return self._usage

    def _count(self) -> None:
        sizes = [file.size for file in self._files.values()]
        self.bytes_written = self._finished_bytes + sum(sizes)
        self._usage = self._finished_usage + sum(map(room_for_file, sizes))
