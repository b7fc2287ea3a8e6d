"""HDF5 files, in any of the known layouts or with fields that the user names."""

from pathlib import Path

from isaaclab_capture.datasets.format import DatasetFormat, Rollout
from isaaclab_capture.datasets.hdf5.file import Hdf5File
from isaaclab_capture.datasets.hdf5.layouts import read_layout
from isaaclab_capture.datasets.tracks import Track


class Hdf5Format(DatasetFormat):
    priority = -10
    description = ".hdf5, .h5 or .hdf files"

    _hdf5: Hdf5File | None = None
    _rollout: Rollout | None = None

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

    def rollout(self) -> Rollout | None:
        return self._rollout

    def close(self) -> None:
        if self._hdf5 is not None:
            self._hdf5.file.close()
