"""The folders of streams. What a sensor is called never leads out of the output folder."""

import hashlib
import re

from isaaclab_capture.data.moment import Stream
from isaaclab_capture.storage.run_layout import EPISODES_FILE, INDEX_FILE, PERIODS_FILE, SUMMARY_FILE

_LONGEST = 200  # bytes; most file systems allow 255
_REFUSED_BY_WINDOWS = r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(\..*)?"
_EMPTY_OR_ENDING_IN_A_DOT = r"(.*\.)?"
_OUR_FILES = [*map(re.escape, (INDEX_FILE, EPISODES_FILE, PERIODS_FILE, SUMMARY_FILE)), r"episode_\d+_step_\d+\.hdf5"]
_UNUSABLE = re.compile("|".join([_REFUSED_BY_WINDOWS, _EMPTY_OR_ENDING_IN_A_DOT, *_OUR_FILES]), re.IGNORECASE)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]


def _plain(name: str) -> str:
    return "".join(c if c.isalnum() or c in "._-" else "_" for c in name)


def _folder(name: str, taken: dict[str, str]) -> str:
    """A folder for `name` that no other name in `taken` has, even where case is ignored."""
    if name not in taken:
        folder = _plain(name)
        in_use = {other.casefold() for other in taken.values()}
        salt = name
        while folder.casefold() in in_use or _UNUSABLE.fullmatch(folder) or len(folder.encode()) > _LONGEST:
            salt = _digest(salt)
            folder = f"{_plain(name)[:40].replace('.', '_')}_{salt}"
        taken[name] = folder
    return taken[name]


class StreamNames:
    """Gives each output its `Stream`. `known` holds those of earlier runs in the folder, which keep theirs."""

    def __init__(self, known: list[Stream] | None = None) -> None:
        self.streams = {(stream.sensor, stream.data_type): stream for stream in known or ()}

    def assign(self, outputs: list[tuple[str, str]]) -> list[Stream]:
        """The streams of (sensor, data type) pairs. A name that needs no change has first claim on its folder."""
        new = [output for output in outputs if output not in self.streams]
        for sensor, data_type in sorted(new, key=lambda output: [_plain(name) != name for name in output]):
            streams = list(self.streams.values())
            sensors = {other.sensor: other.folder.split("/")[0] for other in streams}
            types = {other.data_type: other.folder.split("/")[1] for other in streams if other.sensor == sensor}
            name = f"{sensor}/{data_type}".encode(errors="backslashreplace").decode()
            if any(other.name == name for other in streams):
                name += f"_{_digest(sensor)}"
            folder = f"{_folder(sensor, sensors)}/{_folder(data_type, types)}"
            self.streams[sensor, data_type] = Stream(sensor, data_type, name, folder)
        return [self.streams[output] for output in outputs]
