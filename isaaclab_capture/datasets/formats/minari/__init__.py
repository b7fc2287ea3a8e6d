"""Minari's Arrow storage: `data/metadata.json`, and a folder with a table for each episode."""

from pathlib import Path

from isaaclab_capture.base.plugins import explaining_missing_extras
from isaaclab_capture.datasets.damage import read_json
from isaaclab_capture.datasets.format import DatasetFormat
from isaaclab_capture.datasets.tracks import Track


def _data_folder(path: Path) -> Path | None:
    for folder in (path / "data", path):
        if (folder / "metadata.json").is_file():
            has_tables = any(next(folder.glob(f"[0-9]*/part-0.{suffix}"), None) for suffix in ("arrow", "parquet"))
            return folder if has_tables else None
    return None


class MinariArrowFormat(DatasetFormat):
    priority = -5
    description = "Minari's Arrow folders"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return _data_folder(path) is not None

    def read_tracks(self) -> list[Track]:
        with explaining_missing_extras("Reading Minari's Arrow format"):
            from isaaclab_capture.datasets.formats.minari.episodes import MinariReader

        self.layout = "Minari arrow"
        folder = _data_folder(self.path)
        assert folder is not None
        return MinariReader(self, folder, read_json(folder, "metadata.json")).tracks()
