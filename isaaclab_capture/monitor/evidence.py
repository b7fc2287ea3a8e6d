"""The folder of incidents: `incidents.jsonl`, recordings, contact sheets and TensorBoard events."""

import json
import textwrap
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.types_pb2 import DT_STRING

from isaaclab_capture.base.files import writable_folder, write_bytes
from isaaclab_capture.monitor.finding import Finding
from isaaclab_capture.monitor.recording import Recording
from isaaclab_capture.monitor.sheet import contact_sheet
from isaaclab_capture.storage.events import EventFile, add_image
from isaaclab_capture.storage.png import encode_png
from isaaclab_capture.storage.run_layout import INCIDENT_VERSION, INCIDENTS_FILE

DISK_LIMIT = 10**9
_EXTRA_BYTES = 4 * 10**6  # for a recording's own structure, and for its contact sheet twice


class Evidence:
    """`reserve` is for the training thread, and the methods that write are for the worker's."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with writable_folder(folder):
            log = folder / INCIDENTS_FILE
            self._earlier = log.read_bytes().splitlines() if log.exists() else []
            self._size = sum(path.stat().st_size for path in folder.iterdir())
        self._number = len(self._earlier)
        self._records: dict[Finding, dict[str, Any]] = {}
        self._events = EventFile(folder)

    def reserve(self, kind: str, recording: Recording) -> str | None:
        """An unused name for a recording, or None if the disk limit leaves no room for it."""
        if self._size + recording.nbytes + _EXTRA_BYTES > DISK_LIMIT:
            return None
        self._size += recording.nbytes + _EXTRA_BYTES
        while True:
            self._number += 1
            if not any(self.folder.glob(f"incident_{self._number:04d}_*")):
                return f"incident_{self._number:04d}_{kind}.hdf5"

    def add(self, finding: Finding, recording: Recording, name: str | None) -> None:
        """Write all there is of an incident. Its line is kept even if the rest fails."""
        record = self._records[finding] = {
            "version": INCIDENT_VERSION,
            "kind": finding.kind,
            "field": finding.field,
            "env_ids": sorted(finding.env_ids),
            "step": finding.step,
            "message": finding.message,
            "recording": None,
            "contact_sheet": None,
        }
        self.folder.mkdir(parents=True, exist_ok=True)
        event = _text_event(finding)
        try:
            if name is not None:
                sheet = name.replace(".hdf5", ".png")
                complete = {**record, "recording": name, "contact_sheet": sheet}
                recording.save(self.folder / name, {"incident": json.dumps(complete)})
                record["recording"] = name
                pixels = contact_sheet(recording, finding)
                png = encode_png(pixels)
                add_image(event, f"incident_sheets/{finding.kind}", pixels.shape, png)
                write_bytes(self.folder / sheet, png)
                record["contact_sheet"] = sheet
        finally:
            self._write_log()
            self._events.add(event)

    def widen(self, finding: Finding, env_ids: list[int]) -> None:
        """Note that a fault has spread to more envs."""
        self._records[finding]["env_ids"] = env_ids
        self._write_log()

    def _write_log(self) -> None:
        lines = [*self._earlier, *(json.dumps(record).encode() for record in self._records.values())]
        write_bytes(self.folder / INCIDENTS_FILE, b"\n".join(lines) + b"\n", replace=True)


def _text_event(finding: Finding) -> Event:
    event = Event(step=finding.step)
    value = event.summary.value.add(tag=f"incidents/{finding.kind}")
    value.metadata.plugin_data.plugin_name = "text"
    value.tensor.dtype = DT_STRING
    # Indented, since TensorBoard reads Markdown and a sensor's name must stay text.
    value.tensor.string_val.append(textwrap.indent(finding.message, "    ").encode(errors="backslashreplace"))
    event.summary.value.add(tag="incidents/envs", simple_value=len(finding.env_ids))
    return event
