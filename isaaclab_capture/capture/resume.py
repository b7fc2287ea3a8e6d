"""What an earlier run left in a folder, so that the next one goes on from there."""

import json
import os
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.sizes import allocated
from isaaclab_capture.capture.ledger import FORMAT_VERSION
from isaaclab_capture.data.moment import Stream
from isaaclab_capture.errors import OutputError
from isaaclab_capture.storage.events import EVENT_GLOB, read_event, record_spans
from isaaclab_capture.storage.index import read_index
from isaaclab_capture.storage.journal import last_line
from isaaclab_capture.storage.run_layout import (
    ENDINGS_FILE,
    INCIDENTS_FILE,
    INDEX_FILE,
    PERIODS_FILE,
    STEM_PATTERN,
    SUMMARY_FILE,
    TAG_PATTERN,
)
from isaaclab_capture.storage.run_state import RUNNING


@dataclass
class Earlier:
    episode: int = 0
    global_step: int = 0
    size: int = 0
    """Bytes in the folder, without the summary."""
    disk_usage: int = 0
    """The same in whole disk blocks, with the folders."""
    summary: JsonObject = field(default_factory=dict)

    @property
    def was_killed(self) -> bool:
        if "run" in self.summary:
            return bool(self.summary["run"]["state"] == RUNNING)
        return not self.summary.get("at_rest", True)

    @property
    def streams(self) -> list[Stream]:
        return [Stream(**stream) for stream in self.summary.get("streams", ())]

    def add_file(self, status: os.stat_result) -> None:
        self.size += status.st_size
        self.disk_usage += allocated(status)

    def reach(self, episode: int, global_step: int) -> None:
        self.episode = max(self.episode, episode)
        self.global_step = max(self.global_step, global_step)


def read_summary(folder: Path) -> JsonObject:
    """The folder's `summary.json`, or {} if there is none to read."""
    try:
        summary: JsonObject = json.loads((folder / SUMMARY_FILE).read_bytes())
    except (OSError, ValueError):
        return {}
    if summary.get("format_version", 0) > FORMAT_VERSION:
        raise OutputError(
            f"{folder} was written in format version {summary['format_version']}, and this release knows "
            f"{FORMAT_VERSION}. Update isaaclab-capture, or use another folder."
        )
    return summary


def survey(folder: Path) -> Earlier:
    """Every kind of file is asked: a kill leaves the summary behind the rest, and Isaac Lab writes none."""
    earlier = Earlier(summary=read_summary(folder))
    summary = earlier.summary
    earlier.reach(summary.get("episode", 0), summary.get("global_step", 0))
    for parent, _, names in os.walk(folder):
        earlier.disk_usage += allocated(os.stat(parent))
        for name in names:
            if name != SUMMARY_FILE:
                with suppress(FileNotFoundError):  # a live capture has just renamed it
                    earlier.add_file(os.lstat(os.path.join(parent, name)))
            if match := STEM_PATTERN.match(name):
                earlier.reach(int(match[1]), int(match[2]))
    if (index := folder / INDEX_FILE).is_file():
        for line in read_index(index, summary.get("index_bytes", 0)):
            earlier.reach(line["episode"], line["global_step"])
    for name, key in ((PERIODS_FILE, "last_step"), (ENDINGS_FILE, "global_step"), (INCIDENTS_FILE, "step")):
        line = last_line(folder / name)
        earlier.reach(line.get("episode", 0), line.get(key, 0))
    for path in folder.glob(EVENT_GLOB):
        with path.open("rb") as file:
            for span in deque(record_spans(file), maxlen=2):
                event = read_event(file, span)
                for value in event.summary.value if event else ():
                    if event and (match := TAG_PATTERN.fullmatch(value.tag)):
                        earlier.reach(int(match[2]), event.step)
    return earlier
