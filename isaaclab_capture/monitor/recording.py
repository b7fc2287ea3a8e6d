"""An incident's recording: the offending envs' rows, cut from the flight recorder."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.data.stream import Stream
from isaaclab_capture.monitor.numbers import PEAK
from isaaclab_capture.monitor.ring import FrameRing, NumberRing
from isaaclab_capture.storage.steps_file import StepsFile
from isaaclab_capture.storage.stream_names import StreamNames


@dataclass(frozen=True)
class Recording:
    """Host copies that belong to the recording."""

    env_ids: list[int]
    columns: dict[str, NDArray[Any]]
    """(T,) or (T,V,...), under their names in a steps file."""
    frames: dict[Stream, dict[int, NDArray[Any]]]
    """(V,h,w,C) by the index of the row."""

    @property
    def nbytes(self) -> int:
        arrays = [*self.columns.values(), *(frame for rows in self.frames.values() for frame in rows.values())]
        return sum(array.nbytes for array in arrays)

    def save(self, path: Path, attributes: Mapping[str, str]) -> None:
        file = StepsFile(path, self.env_ids, attributes)
        try:
            for row in range(len(self.columns["global_step"])):
                file.add_row({name: np.asarray(column[row]) for name, column in self.columns.items()})
                for stream, frames in self.frames.items():
                    if row in frames:
                        file.add_frame(stream, frames[row])
            file.close()
        finally:
            file.discard()


def cut(numbers: NumberRing, images: Mapping[tuple[str, str], FrameRing], env_ids: list[int]) -> Recording:
    """Copy all checked rows of some envs."""
    rows = [row for row in numbers.rows if row.episodes is not None]
    shape = len(rows), len(env_ids)
    global_steps = np.array([row.global_step for row in rows], np.int64)
    began = np.array([row.began[env_ids] for row in rows if row.began is not None], np.int64).reshape(shape)
    episodes = np.array([row.episodes[env_ids] for row in rows if row.episodes is not None], np.int64).reshape(shape)
    fields = {name: values for name, values in numbers.extract(rows, env_ids).items() if not name.startswith(PEAK)}
    columns = {
        **fields,
        "global_step": global_steps,
        "is_step": np.array([row.is_step for row in rows], bool),
        "episode": episodes,
        "step": global_steps[:, None] - began,
        "reward": fields.get("reward", np.zeros(shape)).astype(np.float64),
        "terminated": fields.get("terminated", np.zeros(shape)).astype(bool),
        "truncated": fields.get("truncated", np.zeros(shape)).astype(bool),
    }
    index = {row.number: position for position, row in enumerate(rows)}
    frames = {
        stream: {index[number]: frame for number, frame in ring.extract(env_ids).items() if number in index}
        for stream, ring in zip(StreamNames().assign(list(images)), images.values(), strict=True)
    }
    return Recording(env_ids, columns, {stream: held for stream, held in frames.items() if held})
