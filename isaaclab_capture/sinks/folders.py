"""The folders of the formats that file each stream by itself."""

import os
from pathlib import Path

from isaaclab_capture.base.sizes import BLOCK
from isaaclab_capture.data.moment import Stream

_NEW_FOLDERS = 2 * BLOCK  # the sensor's and the data type's; each file pays for their growth


class StreamFolders:
    """Makes them under `root`, and counts the disk blocks that they take."""

    def __init__(self, root: Path) -> None:
        self.taken = 0
        self._root = root
        self._known: dict[str, str] = {}

    def make(self, stream: Stream) -> str:
        folder = self._known.get(stream.folder) or os.path.join(self._root, stream.folder)
        if not os.path.isdir(folder):
            os.makedirs(folder, exist_ok=True)
            self.taken += _NEW_FOLDERS
        self._known[stream.folder] = folder
        return folder

    def room_needed(self, stream: Stream) -> int:
        return 0 if stream.folder in self._known else _NEW_FOLDERS
