"""What the readers of frames and of incident recordings share."""

from collections.abc import Iterator
from contextlib import contextmanager

from isaaclab_capture.base.errors import CaptureError
from isaaclab_capture.display.standard import StandardPainter


@contextmanager
def tolerating(problems: list[tuple[str, str]], name: str) -> Iterator[None]:
    """One damaged file costs only its own frames. A report that can't be written is still an error."""
    try:
        yield
    except CaptureError:
        raise
    except Exception as error:
        problems.append((name, str(error) or type(error).__name__))


def painter_for(stream: str) -> StandardPainter:
    sensor, _, data_type = stream.rpartition("/")
    return StandardPainter(sensor.partition("/")[0], data_type)
