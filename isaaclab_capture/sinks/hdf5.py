"""The `hdf5` format: exact raw values, with the other numbers of each step, in a file for each window."""

from isaaclab_capture.data.moment import Moment
from isaaclab_capture.sinks.base import Frame
from isaaclab_capture.sinks.windowed import WindowedSink
from isaaclab_capture.storage.run_layout import stem
from isaaclab_capture.storage.steps_file import StepsFile, room_for


class Hdf5Sink(WindowedSink[StepsFile]):
    needs_actions = True
    needs_observations = True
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
            file.add_row(frame.moment)
        assert frame.spec is not None
        file.add_frame(frame.stream, frame.spec, frame.raw)

    def room_needed(self, frames: list[Frame]) -> int:
        return room_for(self._files.get(""), frames[0].moment, [frame.raw for frame in frames])
