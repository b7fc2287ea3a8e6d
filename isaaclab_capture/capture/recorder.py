"""The writer thread's side: a snapshot becomes pictures, files and a line in the index."""

import errno
import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from isaaclab_capture.base import waiting
from isaaclab_capture.base.files import append_whole, writable_folder
from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.plugins import load_plugin
from isaaclab_capture.capture.disk_space import DiskSpace
from isaaclab_capture.capture.ledger import SUMMARY_SECONDS, Ledger, save_summary
from isaaclab_capture.capture.periods import EpisodeFiles
from isaaclab_capture.capture.recovery import leftovers, settled
from isaaclab_capture.capture.resume import Earlier, read_summary, survey
from isaaclab_capture.capture.snapshot import Snapshot
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.display.styles import StreamPainter
from isaaclab_capture.sinks.base import Ending, Frame, FramesLost, Incident, Sink
from isaaclab_capture.sinks.windowed import WindowedSink, frame_id
from isaaclab_capture.storage import drop_causes
from isaaclab_capture.storage.index import INCOMPLETE, index_line
from isaaclab_capture.storage.journal import mend
from isaaclab_capture.storage.run_layout import INDEX_FILE, SUMMARY_FILE
from isaaclab_capture.storage.run_state import RunState
from isaaclab_capture.storage.stream_names import StreamNames

_OBSERVATIONS = "observations"  # no stream's name, as those have a slash


class Recorder:
    """Owns a folder of frames. Making one fails at once if the folder can't be written; nothing else does."""

    def __init__(self, folder: Path, config: CaptureConfig, limit: int, elsewhere: Earlier, run: RunState) -> None:
        self._run = run
        self.folder = folder
        self.sinks: dict[str, Sink] = {name: load_plugin("sink", name)(folder) for name in config.formats}
        self._config = config
        self._painters: dict[str, StreamPainter] = {}
        self._forms: dict[str, object] = {}
        self._window = 0
        self._keeping = False
        self._saved: JsonObject = {}
        self._saved_at = 0.0
        self._has_open_files = any(isinstance(sink, WindowedSink) for sink in self.sinks.values())
        self._closed = False
        with writable_folder(folder):
            self.ledger = Ledger(self._recover())
            self._index_bytes = mend(folder / INDEX_FILE)
            self.earlier = survey(folder)
            self.earlier.reach(elsewhere.episode, elsewhere.global_step)
            self.last_window_start: int | None = self.earlier.summary.get("last_window_start")
            self.position = (self.earlier.episode, self.earlier.global_step)
            """The run's episode and global step, which the training thread sets. The writer may be far behind it."""
            self._names = StreamNames(self.earlier.streams)
            self.disk_space = DiskSpace(folder, config, limit, self.earlier, self._index_bytes, self.sinks.values())
            self._update_summary()
        self._written_step = self.earlier.global_step
        self.disk_space.plan_next_window(self._written_step)

    def _recover(self) -> JsonObject:
        """Remove what an earlier run left unfinished, and return its summary with those frames counted."""
        unfinished = leftovers(self.folder)
        summary = settled(self.folder, read_summary(self.folder), unfinished)
        for path in unfinished:
            path.unlink(missing_ok=True)
        return summary

    @property
    def episode_files(self) -> EpisodeFiles:
        return self.disk_space.episode_files

    def write(self, snapshot: Snapshot) -> None:
        """Settle each of the snapshot's frames in the ledger, whatever happens."""
        self.ledger.is_at_rest = False
        settled_after = self.ledger.frames_settled + len(snapshot.images)
        try:
            self._write(snapshot)
        except Exception:
            self.ledger.writing.dropped[drop_causes.WRITE_ERROR] += settled_after - self.ledger.frames_settled
            raise
        if time.monotonic() - self._saved_at > SUMMARY_SECONDS:
            self.checkpoint()

    def _write(self, snapshot: Snapshot) -> None:
        moment = snapshot.moment
        if snapshot.window != self._window:
            self._start_window(snapshot)
        if not self._keeping:
            self.ledger.writing.steps_skipped += 1
            self.ledger.frames_skipped += len(snapshot.images)
        elif waiting.must_drop_backlog():
            self.ledger.writing.dropped[drop_causes.INTERRUPTED] += len(snapshot.images)
            self.ledger.warnings.warn(
                drop_causes.INTERRUPTED,
                f"A signal left {waiting.BACKLOG_SECONDS:g} s for writing, so the frames that are still queued are "
                "dropped; summary.json counts them.",
            )
        else:
            self._written_step = moment.global_step
            self._note_form(_OBSERVATIONS, {key: values.shape for key, values in moment.observations.items()})
            frames, facts = self._paint(snapshot)
            if frames:
                self._store(frames, facts)

    def _start_window(self, snapshot: Snapshot) -> None:
        self.end_window()
        self._window = snapshot.window
        self._keeping = self.disk_space.start_window(snapshot.window_start)
        if self._keeping:
            self.last_window_start = snapshot.window_start
        else:
            self.ledger.writing.windows_skipped += 1

    def _paint(self, snapshot: Snapshot) -> tuple[list[Frame], dict[str, JsonObject]]:
        """The frames that can be shown, and what the index says of each."""
        known = len(self._names.streams)
        streams = self._names.assign([(image.spec.sensor, image.spec.key) for image in snapshot.images])
        frames, facts = [], {}
        for stream, image in zip(streams, snapshot.images, strict=True):
            try:
                raw = image.spec.channels_last(image.unpack(image.buffer))
                if stream.name not in self._painters:
                    self._painters[stream.name] = StreamPainter(stream, self._config.style)
                painter, channels = self._painters[stream.name], image.spec.channels_per_panel
                if image.statistics is None:
                    pixels, its_facts = painter.paint(raw, channels, snapshot.moment, image.env_ids, image.labels)
                else:
                    pixels, its_facts = painter.paint_levels(raw, channels, *image.statistics.array[0].tolist())
            except Exception as error:
                self.ledger.writing.dropped[drop_causes.UNSHOWABLE] += 1
                self.ledger.skip_output(stream.name, str(error))
                continue
            facts[stream.name] = its_facts
            if len(raw) != len(snapshot.moment.env_ids):  # as when one `render()` stands for all envs
                its_facts["views"] = len(raw)
            frames.append(Frame(snapshot.moment, stream, raw, pixels, image.spec))
            self._note_form(stream.name, (raw.shape, raw.dtype))
        if len(self._names.streams) > known:
            self.checkpoint()  # the folders that names were given must survive a kill
        return frames, facts

    def _note_form(self, name: str, form: object) -> None:
        """A clip or a dataset can't change its form midway, so a change ends the open files."""
        if self._forms.setdefault(name, form) != form:
            self._forms[name] = form
            self._end_files()

    def _store(self, frames: list[Frame], facts: dict[str, JsonObject]) -> None:
        line = index_line(frames[0].moment, facts)
        if not self.disk_space.admits(frames, len(line)):
            self.ledger.writing.dropped[drop_causes.OVER_BUDGET] += len(frames)
            return
        self._restore_folder()
        saved = {}
        for frame in frames:
            name = frame.stream.name
            successes = [self._attempt(sink.write, frame) for sink in self.sinks.values()]
            if all(successes):
                saved[name] = facts[name]
                self.ledger.frames_written += 1
                if self._has_open_files:
                    self.ledger.in_open_files.add(frame_id(frame))
            else:
                self.ledger.writing.dropped[drop_causes.WRITE_ERROR] += 1
                if any(successes):
                    saved[name] = {**facts[name], INCOMPLETE: True}
        if saved != facts:
            line = index_line(frames[0].moment, saved)
        if saved and self._attempt(append_whole, self.folder / INDEX_FILE, line):
            self._index_bytes += len(line)
            self.disk_space.count_step(len(line))

    def _restore_folder(self) -> None:
        if not self.folder.is_dir():
            self.folder.mkdir(parents=True)
            self._index_bytes = 0
            self.failed(OSError(errno.ENOENT, "The folder vanished with the frames in it, and is made anew"))

    def _attempt(self, action: Callable[..., None], *arguments: object) -> bool:
        try:
            action(*arguments)
        except Exception as error:
            self.failed(error)
            return False
        finally:
            waiting.note_progress()
        return True

    def failed(self, error: Exception) -> None:
        if isinstance(error, FramesLost):
            self.ledger.take_back(error)
            self._saved_at = 0.0  # after a kill, only the summary could tell of this loss
        self.ledger.note_error(
            self.ledger.writing,
            error,
            f"Frames can't be saved in {self.folder} just now. Training goes on, summary.json counts what is lost, "
            "and writing resumes once the folder can be written.",
        )

    def _tell_sinks(self, what: str, call: Callable[[Sink], None]) -> None:
        """For the calls that store no frame, and so lose none if they fail."""
        for name, sink in self.sinks.items():
            try:
                call(sink)
            except Exception as error:
                self.ledger.note_error(
                    self.ledger.writing, error, f"The {name} format failed {what}. Training goes on."
                )

    def start(self) -> None:
        self._tell_sinks("to start", lambda sink: sink.start())

    def announce(self, incident: Incident) -> None:
        self._tell_sinks("to take an incident", lambda sink: sink.incident(incident))

    def announce_ending(self, ending: Ending) -> None:
        self._tell_sinks("to take an ending", lambda sink: sink.ending(ending))

    def idle(self) -> None:
        self._tell_sinks("while it was idle", lambda sink: sink.idle())
        self.checkpoint()

    def close(self) -> None:
        self._end_files()
        self._closed = True
        self._tell_sinks("to close", lambda sink: sink.close())
        self.ledger.is_at_rest = True
        self.checkpoint()

    def _end_files(self) -> None:
        if self._closed:  # a signal's flush may follow the close
            return
        for sink in self.sinks.values():
            self._attempt(sink.end_window)
        self.ledger.in_open_files.clear()

    def end_window(self) -> None:
        self._end_files()
        self.disk_space.plan_next_window(self._written_step)

    def flush(self) -> None:
        """Give everything its final name. An open window goes on in new files."""
        self._end_files()
        self.ledger.is_at_rest = True
        self.checkpoint()

    def checkpoint(self) -> None:
        with self._tolerating_summary_errors():
            self._restore_folder()
            self._update_summary()

    def save_summary(self) -> None:
        """`checkpoint` for another thread than the writer's."""
        with self._tolerating_summary_errors():
            self._update_summary()

    @contextmanager
    def _tolerating_summary_errors(self) -> Iterator[None]:
        """A failure is reported, but is no loss: the next summary makes up for it."""
        try:
            yield
        except OSError as error:
            self.ledger.warnings.warn((type(error), error.errno), f"Can't update summary.json: {error}.")

    def summary(self) -> JsonObject:
        return self.ledger.summary(
            list(self._names.streams.values()),
            bytes_written=self.disk_space.bytes_written(),
            disk_usage=self.disk_space.disk_usage(),
            max_size=self._config.max_size,
            formats=list(self._config.formats),
            style=self._config.style,
            episode=self.position[0],
            global_step=self.position[1],
            index_bytes=self._index_bytes,
            last_window_start=self.last_window_start,
            **self.episode_files.losses(),
            run=self._run.record(),
        )

    def _update_summary(self) -> None:
        self._saved_at = time.monotonic()
        summary = self.summary()
        if summary != self._saved:
            self.disk_space.reserve_for_summary(len(json.dumps(summary, indent=2)))
            save_summary(self.folder / SUMMARY_FILE, summary)
            self._saved = summary
