"""Datasets in formats that are known, but not read. Each is named, so that none is passed over without a word."""

import re
from pathlib import Path

from isaaclab_capture.datasets.format import DatasetFormat, NotReadError
from isaaclab_capture.datasets.tracks import Track

_PICKLE = "a pickle, such as SB3's replay buffer. Loading one can run any code, so it is never read"
_PICKLE_STARTS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
_BY_NAME = {
    r"\.(pkl|pickle)(\.\w+)?$": _PICKLE,
    r"\.tfrecords?(-[0-9]+-of-[0-9]+)?$": "a TFRecord file, as of RLDS, which is not read",
    r"\.(bag|db3|mcap)$": "a ROS bag or an MCAP log, which is not read",
    r"\.(parquet|arrow)$": "a table outside any LeRobot or Minari dataset, whose metadata may be missing",
}
# By a file that marks the folder.
_FOLDERS = {
    "features.json": "an RLDS (TensorFlow Datasets) folder, which is not read",
    "state.json": "a folder of Hugging Face Datasets, which is not read",
}


def _what_it_is(path: Path) -> str | None:
    if path.is_dir():
        marks = [name for name in _FOLDERS if (path / name).is_file() and (path / "dataset_info.json").is_file()]
        return _FOLDERS[marks[0]] if marks else None
    return next((what for pattern, what in _BY_NAME.items() if re.search(pattern, path.name, re.IGNORECASE)), None)


class UnreadFormat(DatasetFormat):
    priority = -9
    is_read = False

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return _what_it_is(path) is not None

    @classmethod
    def might_read(cls, path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(2) in _PICKLE_STARTS

    def read_tracks(self) -> list[Track]:
        what = _what_it_is(self.path) or _PICKLE
        raise NotReadError(f"this is {what}. Save its arrays as npz or HDF5 to check them.")
