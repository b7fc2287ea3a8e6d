"""The folder of incidents: `incidents.jsonl`, recordings, contact sheets and TensorBoard events."""

import json
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.types_pb2 import DT_STRING

from isaaclab_capture.base.files import final_name, writable_folder, write_bytes
from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.worker import Job, TryAgain
from isaaclab_capture.data.ignored import CRASH, EXCEPTION
from isaaclab_capture.monitor.sheet import Recording, contact_sheet
from isaaclab_capture.rollout.clip import Clip
from isaaclab_capture.sinks.base import Incident
from isaaclab_capture.storage.checkpoints import newest_checkpoint
from isaaclab_capture.storage.events import EventFile, add_image
from isaaclab_capture.storage.png import encode_png
from isaaclab_capture.storage.run_layout import HEALTH_FILE, INCIDENT_VERSION, INCIDENTS_FILE, SUMMARY_FILE

DISK_LIMIT = 10**9  # a fault that comes and goes for days must not fill the disk
_SHEET_BYTES = 2 * 10**5  # a usual contact sheet, and its copy for TensorBoard
_MOST_WAITING_BYTES = 64 * 10**6  # of recordings that are kept in memory for a disk that is full
_SET_BY_THE_WRITER = ("recording", "recording_before", "contact_sheet", "checkpoint")
_NUMBERED_FILE = re.compile(r"incident_(\d+)_")


@dataclass(frozen=True, kw_only=True)
class IncidentLine(Incident):
    """An incident with all that its line in `incidents.jsonl` has."""

    time: float
    count: int = 1
    suspect: str | None = None
    checkpoint: str | None = None
    recording_before: Path | None = None
    further_keys: Mapping[str, object]

    def record(self) -> JsonObject:
        return {
            "version": INCIDENT_VERSION,
            "kind": self.kind,
            "field": self.field,
            "term": self.term,
            "env_ids": self.env_ids,
            "step": self.step,
            "first_steps": self.first_steps,
            "message": self.message,
            "recording": self.recording and self.recording.name,
            "values": self.values,
            "element": self.element,
            "contact_sheet": self.contact_sheet and self.contact_sheet.name,
            "time": self.time,
            "count": self.count,
            "suspect": self.suspect,
            "checkpoint": self.checkpoint,
            **({"recording_before": self.recording_before.name} if self.recording_before else {}),
            **self.further_keys,
        }


@dataclass
class _Unsaved:
    """What is still to be written of an incident, besides its line."""

    recording: Recording | None
    path: Path | None
    event: Event
    before: Clip | None = None


class IncidentFiles:
    """Writes the folder of incidents. `reserve` is for the training thread, and the rest for the worker's.

    `listeners` are told of each incident once all that can be saved of it is. What a full disk refuses is kept, and the
    worker tries again.
    """

    def __init__(self, folder: Path, listeners: Sequence[Callable[[IncidentLine], None]]) -> None:
        self.folder = folder
        with writable_folder(folder):
            log = folder / INCIDENTS_FILE
            self._earlier_lines = log.read_bytes().splitlines() if log.exists() else []
            _remove_unfinished(folder)
            sizes = {path.name: path.stat().st_size for path in folder.iterdir()}
        self._reserved = sum(sizes.values())
        self._overestimate = 0
        """What the saved files take less than was reserved for them. Each thread adds to one of the two."""
        # Found now, since `reserve` must not wait for the disk.
        self._taken_numbers = {int(match[1]) for match in map(_NUMBERED_FILE.match, sizes) if match}
        self._unsaved: dict[int, _Unsaved] = {}
        self._listeners = listeners
        self._last_file_number = len(self._earlier_lines)
        self._incidents: dict[int, IncidentLine] = {}
        self._lines_written = 0
        self._events = EventFile(folder)

    def reserve(self, kind: str, recording: Recording, before: Clip | None = None) -> str | None:
        """An unused name for a recording, or None if the disk limit leaves no room. A crash always has room."""
        needed = recording.clip.nbytes + _SHEET_BYTES + (before.nbytes if before else 0)
        if kind not in (CRASH, EXCEPTION) and self._reserved - self._overestimate + needed > DISK_LIMIT:
            return None
        self._reserved += needed
        self._last_file_number += 1
        while self._last_file_number in self._taken_numbers:
            self._last_file_number += 1
        return f"incident_{self._last_file_number:04d}_{kind}.hdf5"

    def add(
        self,
        number: int,
        incident: IncidentLine,
        recording: Recording | None,
        name: str | None,
        began_at: float,
        before: Clip | None = None,
    ) -> None:
        """Write all there is of an incident. Its line is kept even if the rest fails."""
        self._incidents[number] = replace(incident, checkpoint=newest_checkpoint(self.folder.parent, before=began_at))
        unsaved = self._unsaved[number] = _Unsaved(None, None, _text_event(incident))
        waiting_bytes = sum(other.recording.clip.nbytes for other in self._unsaved.values() if other.recording)
        if name is not None:
            unsaved.recording, unsaved.path, unsaved.before = recording, self.folder / name, before
        try:
            self._save()
        finally:
            if waiting_bytes > _MOST_WAITING_BYTES:
                unsaved.recording = None
            for tell in self._listeners:
                tell(self._incidents[number])

    def update(self, number: int, incident: IncidentLine) -> None:
        """Note that a fault has spread, or come back."""
        files = {name: getattr(self._incidents[number], name) for name in _SET_BY_THE_WRITER}
        self._incidents[number] = replace(incident, **files)
        self._save()

    def _save(self) -> None:
        """Write whatever is not on disk yet. One part's failure costs no other."""
        parts: list[Job] = [partial(self._save_unsaved, number) for number in self._unsaved]
        parts.append(self._write_log)
        errors = []
        for part in parts:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                part()
            except Exception as error:
                errors.append(error)
        if errors:
            raise TryAgain(self._save, errors[0])

    def _save_unsaved(self, number: int) -> None:
        unsaved = self._unsaved[number]
        # Taken out, since any failure but the disk's would only come back.
        recording, unsaved.recording = unsaved.recording, None
        if recording is not None and unsaved.path is not None:
            try:
                if unsaved.before is not None:
                    path = unsaved.path.with_stem(f"{unsaved.path.stem}_before")
                    unsaved.before.save(path)
                    self._incidents[number], unsaved.before = (
                        replace(self._incidents[number], recording_before=path),
                        None,
                    )
                self._save_files(number, recording, unsaved.path, unsaved.event)
            except OSError:
                unsaved.recording = recording
                raise
        self._events.add(unsaved.event)
        del self._unsaved[number]

    def _save_files(self, number: int, recording: Recording, path: Path, event: Event) -> None:
        incident = self._incidents[number]
        sheet_path = path.with_suffix(".png")
        complete = replace(incident, recording=path, contact_sheet=sheet_path)
        if incident.recording is None:
            recording.clip.save(path, {"incident": _line(complete)})
            self._incidents[number] = replace(incident, recording=path)
        pixels = contact_sheet(recording, incident)
        png = encode_png(pixels)
        write_bytes(sheet_path, png)
        add_image(event, f"incident_sheets/{incident.kind}", pixels.shape, png)
        self._incidents[number] = complete
        self._overestimate += recording.clip.nbytes + _SHEET_BYTES - path.stat().st_size - 2 * len(png)

    def records(self) -> list[JsonObject]:
        """The incidents of all runs in the folder, as far as the worker has taken them. Any thread may ask."""
        earlier = []
        for line in self._earlier_lines:
            with suppress(ValueError):
                earlier.append(json.loads(line))
        return [*earlier, *(incident.record() for incident in list(self._incidents.values()))]

    def lost(self) -> int:
        """How many of this run's incidents are not on disk whole."""
        return len(self._unsaved.keys() | set(self._incidents).difference(range(self._lines_written + 1)))

    def _write_log(self) -> None:
        lines = [*self._earlier_lines, *(_line(incident).encode() for incident in self._incidents.values())]
        write_bytes(self.folder / INCIDENTS_FILE, b"\n".join(lines) + b"\n", replace=True)
        self._lines_written = len(self._incidents)


def _remove_unfinished(folder: Path) -> None:
    """Remove what a kill left of incidents' files."""
    for path in folder.glob(".*"):
        name = final_name(path.name) or ""
        if name in (INCIDENTS_FILE, HEALTH_FILE, SUMMARY_FILE) or _NUMBERED_FILE.match(name):
            path.unlink(missing_ok=True)


def _line(incident: IncidentLine) -> str:
    return json.dumps(incident.record())


def _text_event(incident: Incident) -> Event:
    event = Event(step=incident.step)
    value = event.summary.value.add(tag=f"incidents/{incident.kind}")
    value.metadata.plugin_data.plugin_name = "text"
    value.tensor.dtype = DT_STRING
    # Indented, since TensorBoard reads Markdown and a sensor's name must stay text.
    value.tensor.string_val.append(textwrap.indent(incident.message, "    ").encode(errors="backslashreplace"))
    event.summary.value.add(tag="incidents/envs", simple_value=len(incident.env_ids))
    return event
