"""HDF5 files, in any of the known layouts or with fields that the user names."""

from collections.abc import Mapping
from pathlib import Path

from isaaclab_capture.datasets.format import DatasetError, DatasetFormat, RecordedRollout
from isaaclab_capture.datasets.formats.hdf5 import public
from isaaclab_capture.datasets.formats.hdf5.file import Hdf5File, names_in
from isaaclab_capture.datasets.formats.hdf5.frames import read_frames
from isaaclab_capture.datasets.formats.hdf5.named import contents, read_named
from isaaclab_capture.datasets.formats.hdf5.steps import read_steps
from isaaclab_capture.datasets.formats.hdf5.tables import RecognisedLayout
from isaaclab_capture.datasets.tracks import Track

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


def _recognise(hdf5: Hdf5File) -> RecognisedLayout | None:
    for read in _READERS:
        if (layout := read(hdf5)) is not None:
            return layout
    return None


def read_layout(hdf5: Hdf5File, fields: Mapping[str, str]) -> RecognisedLayout:
    """A file that lacks the named `fields` may still be in a known layout."""
    if (known := public.read_d3rlpy(hdf5)) is not None:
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


class Hdf5Format(DatasetFormat):
    priority = -10
    description = ".hdf5, .h5 or .hdf files"

    _hdf5: Hdf5File | None = None
    _rollout: RecordedRollout | None = None

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return path.name.lower().endswith((".hdf5", ".h5", ".hdf")) and not path.is_dir()

    @classmethod
    def might_read(cls, path: Path) -> bool:
        return True  # HDF5 files go by many names

    def read_tracks(self) -> list[Track]:
        self._hdf5 = Hdf5File(self)
        self.layout, tracks, self._rollout = read_layout(self._hdf5, self.fields)
        return tracks

    def rollout(self) -> RecordedRollout | None:
        return self._rollout

    def close(self) -> None:
        if self._hdf5 is not None:
            self._hdf5.file.close()
