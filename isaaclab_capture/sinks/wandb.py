"""The `wandb` format: clips, endings and incidents, in the W&B run that the program has open."""

import html
import os
import re
import tempfile
from functools import partial
from pathlib import Path

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.plugins import import_optional
from isaaclab_capture.base.waiting import note_progress
from isaaclab_capture.data.episodes import TERMINATED, TRUNCATED
from isaaclab_capture.display.standard import StandardPainter
from isaaclab_capture.sinks.base import Ending, Frame, Incident
from isaaclab_capture.sinks.video import VideoSink
from isaaclab_capture.sinks.wandb_run import Outbox
from isaaclab_capture.storage.mp4 import Mp4Clip
from isaaclab_capture.storage.run_layout import (
    ENDINGS_FOLDER,
    FRAMES_FOLDER,
    INCIDENTS_FOLDER,
    TRAINING_CAPTURE,
    WANDB_CLIP_SUFFIX,
)
from isaaclab_capture.storage.steps_reader import StoredStream, open_steps

_ENDING_FPS = 10  # at a window's 30, the default 50 steps would be over in under two seconds
_LONGEST_ALERT_TITLE = 63


def _plain(name: str) -> str:
    """W&B makes a file's path of a key."""
    return re.sub(r"[^\w-]", "_", name)


def _film(stream: StoredStream, path: StrPath) -> None:
    painter = StandardPainter(stream.spec.sensor, stream.spec.key)
    clip = Mp4Clip(path, _ENDING_FPS)
    try:
        for row in stream.present.nonzero()[0]:
            clip.add(painter.paint(painter.read(stream.frames[row])))
            note_progress()
        clip.close()
    finally:
        clip.discard()


class WandbSink(VideoSink):
    """A window's clip is saved as the `video` format's is, and stays there. So none is lost for want of a run."""

    needs_frames = False
    _suffix = WANDB_CLIP_SUFFIX

    def __init__(self, folder: Path) -> None:
        self._wandb = import_optional("wandb", "The wandb format")
        super().__init__(folder)
        self._name = _plain(folder.name)
        self._outbox = Outbox()
        self._clip_titles: dict[str, tuple[str, str]] = {}
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def start(self) -> None:
        self._outbox.find_run()

    def idle(self) -> None:
        self._outbox.send()

    def write(self, frame: Frame) -> None:
        self._outbox.find_run()
        super().write(frame)

    def _open(self, frame: Frame) -> Mp4Clip:
        moment = frame.moment
        key = f"{FRAMES_FOLDER}/{self._name}/{frame.stream.folder}"
        caption = f"Episode {moment.episode}, from its step {moment.step}; training step {moment.global_step}"
        self._clip_titles[self._key(frame)] = key, caption
        return super()._open(frame)

    def _finished(self, key: str, file: Mp4Clip) -> None:
        self._outbox.add(partial(self._clip_values, file.path, *self._clip_titles.pop(key)))

    def end_window(self) -> None:
        try:
            super().end_window()
        finally:
            self._outbox.send()

    def ending(self, ending: Ending) -> None:
        self._outbox.add(partial(self._ending_values, ending))
        self._outbox.send()

    def incident(self, incident: Incident) -> None:
        self._outbox.add(partial(self._alert, incident))
        self._outbox.add(partial(self._incident_values, incident))
        self._outbox.send()

    def close(self) -> None:
        try:
            self._outbox.send()
            self._outbox.warn_of_unsent()
        finally:
            self._clear_scratch()

    def _section(self, title: str) -> str:
        """Named as the folder is."""
        return title if self._name == TRAINING_CAPTURE else f"{title}_{self._name}"

    def _clip_values(self, path: StrPath, key: str, caption: str) -> dict[str, object]:
        return {key: self._wandb.Video(os.fspath(path), caption=caption, format="mp4")}

    def _ending_values(self, ending: Ending) -> dict[str, object]:
        if not ending.recording.exists():  # a later episode of its period has taken its place
            return {}
        prefix = f"{self._section(ENDINGS_FOLDER)}/{_plain(ending.rule)}"
        cause = ending.ended_by if ending.ended_by in (TERMINATED, TRUNCATED) else f"ended by {ending.ended_by}"
        caption = (
            f"Env {ending.env} at training step {ending.global_step}: return {ending.episode_return:.4g} "
            f"in {ending.length} steps, {cause}"
        )
        values: dict[str, object] = {f"{prefix}/return": ending.episode_return, f"{prefix}/length": ending.length}
        if ending.robot_video is not None:
            values |= self._clip_values(ending.robot_video, f"{prefix}/robot", caption)
        self._clear_scratch()  # W&B has copied the last ending's clips by now
        self._scratch = tempfile.TemporaryDirectory()
        with open_steps(ending.recording) as steps:
            for number, stream in enumerate(steps.streams):
                path = os.path.join(self._scratch.name, f"{number}.mp4")
                _film(stream, path)
                values |= self._clip_values(path, f"{prefix}/{stream.folder}", caption)
        return values

    def _alert(self, incident: Incident) -> dict[str, object]:
        """W&B itself holds back further alerts with one title for a minute."""
        title = f"isaaclab-capture: {incident.kind}"[:_LONGEST_ALERT_TITLE]
        self._wandb.run.alert(title, incident.message, level="ERROR")
        return {}

    def _incident_values(self, incident: Incident) -> dict[str, object]:
        key = f"{self._section(INCIDENTS_FOLDER)}/{_plain(incident.kind)}"
        if incident.contact_sheet is None:
            return {f"{key}/message": self._wandb.Html(f"<p>{html.escape(incident.message)}</p>")}
        return {key: self._wandb.Image(os.fspath(incident.contact_sheet), caption=incident.message)}

    def _clear_scratch(self) -> None:
        if self._scratch is not None:
            self._scratch.cleanup()
            self._scratch = None
