"""The `hdf5` format: exact raw values, with actions, rewards and done flags, in a file for each window."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.data.moment import Moment
from isaaclab_capture.sinks.base import Frame
from isaaclab_capture.sinks.windowed import WindowedSink
from isaaclab_capture.storage.run_layout import stem
from isaaclab_capture.storage.steps_file import StepsFile, room_for


def row_of(moment: Moment) -> dict[str, NDArray[Any]]:
    """A moment's small values under their names in a steps file."""
    is_step = moment.rewards is not None
    return {
        "global_step": np.asarray(moment.global_step, np.int64),
        "is_step": np.asarray(is_step),
        "episode": moment.episodes,
        "step": moment.steps,
        "reward": np.zeros(len(moment.env_ids)) if moment.rewards is None else moment.rewards.astype(np.float64),
        "terminated": moment.terminated,
        "truncated": moment.truncated,
        **{f"action/{key}" if key else "action": action for key, action in moment.actions.items()},
    }


class Hdf5Sink(WindowedSink[StepsFile]):
    needs_actions = True
    _moment: Moment | None = None

    def _key(self, frame: Frame) -> str:
        return ""

    def _open(self, frame: Frame) -> StepsFile:
        self._moment = None
        moment = frame.moment
        return StepsFile(self.folder / f"{stem(moment.episode, moment.step)}.hdf5", moment.env_ids)

    def _append(self, file: StepsFile, frame: Frame) -> None:
        if frame.moment is not self._moment:
            self._moment = frame.moment
            file.add_row(row_of(frame.moment))
        file.add_frame(frame.stream, frame.raw)

    def room_needed(self, frames: list[Frame]) -> int:
        return room_for(self._files.get(""), row_of(frames[0].moment), [frame.raw for frame in frames])
