"""LeRobot 2.x and 3.0: parquet tables, MP4 videos, and metadata that describes both."""

from contextlib import closing
from pathlib import Path

from isaaclab_capture.base.plugins import explaining_missing_extras
from isaaclab_capture.datasets.format import DatasetError, DatasetFormat
from isaaclab_capture.datasets.formats.lerobot.info import INFO_FILE, Info
from isaaclab_capture.datasets.tracks import Track, field_name


class LeRobotFormat(DatasetFormat):
    priority = -5
    description = f"LeRobot folders, with {INFO_FILE}"
    kinds = ("index", "statistics")

    @classmethod
    def recognises(cls, path: Path) -> bool:
        """A dataset that has lost its metadata is still known by its tables, so that it isn't passed over."""
        return (path / INFO_FILE).is_file() or any(path.glob("data/chunk-[0-9]*/*.parquet"))

    @classmethod
    def holds_video(cls, path: Path) -> bool:
        try:
            return bool(Info.read(path).videos)
        except (DatasetError, OSError):  # opening it will say so
            return False

    def read_tracks(self) -> list[Track]:
        info = Info.read(self.path)
        self.layout = f"LeRobot {info.version}"
        self.period = 1 / info.fps
        self.element_names = {field_name(feature.key): feature.names for feature in info.features.values()}
        with explaining_missing_extras("Reading the LeRobot format"):
            from isaaclab_capture.datasets.formats.lerobot.reader import LeRobotReader

            self._reader = self._opened.enter_context(closing(LeRobotReader(self, info)))
        return self._reader.tracks()

    def check_whole(self) -> None:
        self._reader.check_whole()
