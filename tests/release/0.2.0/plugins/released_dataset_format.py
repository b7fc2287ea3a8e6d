import json
from functools import partial

import numpy as np

from isaaclab_capture.datasets import DatasetFormat, episode_track


class NpyFolders(DatasetFormat):
    description = "folders with a steps.json"

    @classmethod
    def recognises(cls, path):
        return (path / "steps.json").is_file()

    def read_tracks(self):
        self.layout = "npy folders"
        lengths = json.loads((self.path / "steps.json").read_bytes())
        episodes = sorted(folder for folder in self.path.iterdir() if folder.name in lengths)
        return [episode_track(folder.name, lengths[folder.name], partial(self.load, folder)) for folder in episodes]

    def load(self, folder):
        names = {"state/camera": "rgb", "state/joints": "qpos", "action": "action", "reward": "reward"}
        return {field: np.load(folder / f"{name}.npy", mmap_mode="r") for field, name in names.items()}
