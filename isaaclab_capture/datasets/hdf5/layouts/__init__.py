"""One small reader per layout, and the choice between them."""

from collections.abc import Mapping

from isaaclab_capture.datasets.hdf5.layouts import public
from isaaclab_capture.datasets.hdf5.layouts.frames import read_frames
from isaaclab_capture.datasets.hdf5.layouts.named import contents, read_named
from isaaclab_capture.datasets.hdf5.layouts.steps import read_steps
from isaaclab_capture.datasets.hdf5.source import MAX_SAMPLES, DatasetError, Source, names_in

_READERS = (
    read_steps,
    read_frames,
    public.read_demos,
    public.read_minari,
    public.read_maniskill,
    public.read_d4rl,
    public.read_aloha,
)


def _recognise(source: Source) -> public.Layout | None:
    return next(filter(None, (read(source) for read in _READERS)), None)


def read_layout(source: Source, fields: Mapping[str, str]) -> public.Layout:
    """The name of the file's layout, and its tracks. A file that lacks the named `fields` may still be a known one."""
    if fields:
        try:
            layout = read_named(source, fields)
        except DatasetError:
            if (known := _recognise(source)) is None:
                raise
            source.note("The named fields are not all in this file, so it is read by its layout.")
            layout = known
    elif (known := _recognise(source)) is not None:
        layout = known
    elif names_in(source.file):
        raise DatasetError(f"its layout is not a known one. {contents(source)}")
    else:
        raise DatasetError("it has no samples: it holds no group or dataset. Check that the recording ran.")
    samples = sum(track.length for track in layout[1])
    if not samples:
        raise DatasetError(f"it has no samples (its layout is {layout[0]}). Check that the recording took a step.")
    if samples > MAX_SAMPLES:
        raise DatasetError(f"it declares {samples:,} samples, past the limit of {MAX_SAMPLES:,} a file. Split it.")
    return layout
