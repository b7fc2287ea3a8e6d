"""What the readers of frames and of incident recordings share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import h5py

from isaaclab_capture.base.errors import CaptureError
from isaaclab_capture.display.standard import StandardPainter
from isaaclab_capture.storage.steps_file import FORMAT, FORMAT_VERSION


@contextmanager
def tolerating(problems: list[tuple[str, str]], name: str) -> Iterator[None]:
    """One damaged file costs only its own frames. A report that can't be written is still an error."""
    try:
        yield
    except CaptureError:
        raise
    except Exception as error:
        problems.append((name, str(error) or type(error).__name__))


def open_steps(path: Path) -> h5py.File:
    file = h5py.File(path, "r", locking=False)
    if (file.attrs.get("format"), file.attrs.get("format_version")) != (FORMAT, FORMAT_VERSION):
        file.close()
        raise ValueError(f"it is not a steps file of version {FORMAT_VERSION}; a newer isaaclab-capture may read it")
    return file


def stored_streams(file: h5py.File) -> Iterator[tuple[str, str, list[int]]]:
    """Each stream of a steps file: its name, its dataset, and the rows that have it."""
    for sensor, group in file.get("frames", {}).items():
        for data_type, dataset in group.items():
            present = file.get(f"present/{sensor}/{data_type}")
            rows = range(len(dataset)) if present is None else present[()].nonzero()[0].tolist()
            yield dataset.attrs["name"], dataset.name, list(rows)


def painter_for(stream: str) -> StandardPainter:
    sensor, _, data_type = stream.rpartition("/")
    return StandardPainter(sensor.partition("/")[0], data_type)
