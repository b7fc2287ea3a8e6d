"""One small reader per layout, and the choice between them."""

from collections.abc import Mapping

from isaaclab_capture.datasets.format import DatasetError
from isaaclab_capture.datasets.hdf5.file import Hdf5File, names_in
from isaaclab_capture.datasets.hdf5.layouts import public
from isaaclab_capture.datasets.hdf5.layouts.base import Layout
from isaaclab_capture.datasets.hdf5.layouts.d3rlpy import read_d3rlpy
from isaaclab_capture.datasets.hdf5.layouts.frames import read_frames
from isaaclab_capture.datasets.hdf5.layouts.named import contents, read_named
from isaaclab_capture.datasets.hdf5.layouts.steps import read_steps

_READERS = (
    read_steps,
    read_frames,
    public.read_demos,
    public.read_minari,
    public.read_maniskill,
    public.read_d4rl,
    public.read_aloha,
    public.read_robotwin,
)


def _recognise(hdf5: Hdf5File) -> Layout | None:
    for read in _READERS:
        if (layout := read(hdf5)) is not None:
            return layout
    return None


def read_layout(hdf5: Hdf5File, fields: Mapping[str, str]) -> Layout:
    """A file that lacks the named `fields` may still be in a known layout."""
    if (known := read_d3rlpy(hdf5)) is not None:
        if fields:
            hdf5.note("A named field would be that of one episode alone, so this file is read by its layout.")
        return known
    if fields:
        try:
            return read_named(hdf5, fields)
        except DatasetError:
            if (known := _recognise(hdf5)) is None:
                raise
            hdf5.note("The named fields are not all in this file, so it is read by its layout.")
            return known
    if (known := _recognise(hdf5)) is not None:
        return known
    if names_in(hdf5.file):
        raise DatasetError(f"its layout is not a known one. {contents(hdf5)}")
    raise DatasetError("it has no samples: it holds no group or dataset. Check that the recording ran.")
