"""From a path to an open dataset, through the installed formats."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from isaaclab_capture.base.plugins import load_classes, report_broken
from isaaclab_capture.datasets.damage import LFS_CAUSE, MAX_SAMPLES, is_lfs_pointer
from isaaclab_capture.datasets.format import DatasetError, DatasetFormat, NotReadError
from isaaclab_capture.datasets.tracks import Track
from isaaclab_capture.errors import CaptureError, MissingDependencyError


@contextmanager
def reading(path: str) -> Iterator[None]:
    """Name the dataset in any failure to read it."""
    try:
        yield
    except NotReadError as error:
        raise NotReadError(f"{path}: {error}") from error
    except (DatasetError, MissingDependencyError) as error:
        raise DatasetError(f"{path}: {error}") from error
    except CaptureError:
        raise
    except PermissionError as error:
        raise DatasetError(f"{path}: {error.strerror}. Check the file's permissions.") from error
    except Exception as error:  # each library has its own ways to fail on a damaged file
        raise DatasetError(
            f"{path}: reading it failed ({type(error).__name__}: {error}). If the file is damaged, copy or record it "
            "again."
        ) from error


class Formats:
    """The installed formats. One that raises when it is asked about a path costs a warning."""

    def __init__(self) -> None:
        by_name = load_classes("dataset", DatasetFormat)
        self._by_priority = sorted(by_name.items(), key=lambda item: -item[1].priority)
        self.kinds = {name for kind in by_name.values() for name in kind.kinds}

    def _first(self, accepts: Callable[[type[DatasetFormat]], bool]) -> type[DatasetFormat] | None:
        for name, kind in self._by_priority:
            try:
                if accepts(kind):
                    return kind
            except Exception as error:
                report_broken(kind, f"The {name} dataset plugin", error)
        return None

    def recognising(self, path: str) -> type[DatasetFormat] | None:
        return self._first(lambda kind: kind.recognises(Path(path)))

    def holds_video(self, path: str) -> bool:
        return self._first(lambda kind: kind.recognises(Path(path)) and kind.holds_video(Path(path))) is not None

    def _format_of(self, path: str) -> type[DatasetFormat]:
        _check_path(path)
        kind = self.recognising(path)
        if kind is None and os.path.isfile(path):
            kind = self._first(lambda kind: kind.might_read(Path(path)))
        if kind is None:
            known = "; ".join(kind.description or name for name, kind in self._by_priority if kind.is_read)
            what = "this folder has no dataset" if os.path.isdir(path) else "this is no dataset"
            raise DatasetError(f"{what} that can be read ({known}). Name the files themselves.")
        return kind

    @contextmanager
    def open(self, path: str, fields: Mapping[str, str]) -> Iterator[tuple[DatasetFormat, list[Track]]]:
        """Open a dataset with the format that recognises it. An error has the format's notes, which may explain it."""
        with reading(path):
            dataset = self._format_of(path)(Path(path), fields)
        with closing(dataset):
            try:
                with reading(path):
                    tracks = list(dataset.read_tracks())
                    _check_count(sum(track.length for track in tracks), dataset)
            except DatasetError as error:
                # A file with flagged faults is a dataset, and must not be passed over as none.
                kind = DatasetError if dataset.overall_problems else type(error)
                raise kind("\n".join([str(error), *dataset.notes])) from error
            yield dataset, tracks


def _check_path(path: str) -> None:
    """What can be wrong in any format."""
    if os.path.isdir(path):
        return
    if not os.path.exists(path):
        cause = "no file matches this pattern" if re.search(r"[*?]", path) else "no such file"
        raise DatasetError(f"{cause}. Check the path; a relative one starts at {os.getcwd()}.")
    if not os.path.isfile(path):
        raise DatasetError("this is a device or a pipe. Save the data to a file first.")
    if not os.path.getsize(path):
        raise DatasetError("the file is empty (0 bytes). Copy or record it again.")
    if is_lfs_pointer(Path(path)):
        raise DatasetError(f"this {LFS_CAUSE}.")


def _check_count(samples: int, dataset: DatasetFormat) -> None:
    if not samples and dataset.rollout() is not None:  # as when a run ends on a call of `reset()`
        dataset.note("It holds no step, and so no sample.")
    elif not samples:
        raise DatasetError(f"it has no samples (its layout is {dataset.layout}). Check that the recording took a step.")
    if samples > MAX_SAMPLES:
        raise DatasetError(f"it declares {samples:,} samples, past the limit of {MAX_SAMPLES:,} a file. Split it.")
