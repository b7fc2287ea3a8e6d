"""Finding each frame's picture, in whichever format has it. Only what a browser can't show is copied."""

import os
from bisect import bisect_left
from contextlib import AbstractContextManager
from functools import partial
from itertools import chain, count, islice, takewhile
from pathlib import Path
from typing import Any

from tqdm import tqdm

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.base.plugins import import_optional
from isaaclab_capture.report.reading import painter_for, tolerating
from isaaclab_capture.report.rows import EpisodeStep, PageRows
from isaaclab_capture.report.site import Site, as_json, digest, file_identity, remembered, save
from isaaclab_capture.storage.events import EVENT_GLOB, read_event, record_spans
from isaaclab_capture.storage.png import encode_png
from isaaclab_capture.storage.run_layout import STEM_PATTERN, TAG_PATTERN
from isaaclab_capture.storage.steps_reader import open_steps


def _key(name: str) -> EpisodeStep | None:
    match = STEM_PATTERN.fullmatch(name.rpartition(".")[0])
    return (int(match[1]), int(match[2])) if match else None


def _clip_length(path: Path) -> int:
    with import_optional("av", "Showing video clips").open(os.fspath(path)) as clip:
        return int(clip.streams.video[0].frames)


def _outline(path: Path) -> JsonObject:
    with open_steps(path) as stored:
        streams = [[each.spec.name, each.folder, each.present.nonzero()[0].tolist()] for each in stored.streams]
        return {"global_steps": stored.global_steps.tolist(), "streams": streams}


class Gatherer:
    """Adds the pictures of one folder of frames to `rows`. `names` has the streams' names by their folders."""

    def __init__(self, folder: Path, names: dict[str, str], rows: PageRows, site: Site, bar: "tqdm[Any]") -> None:
        self._folder, self._names, self._rows, self._site, self._bar = folder, names, rows, site, bar
        self.unfinished = 0
        """Files that are still being written, or that a kill left behind."""

    def gather(self) -> None:
        self._list(self._folder)
        for folder in sorted(self._folder.glob("*/*/")):
            with self._tolerating(folder):
                self._add_stream_folder(folder)
        for path in sorted(self._folder.glob(EVENT_GLOB)):
            with self._tolerating(path):
                self._add_events(path)
        for path in sorted(self._folder.glob("*.hdf5")):
            if key := _key(path.name):
                with self._tolerating(path):
                    self._add_steps_file(path, key)

    def _tolerating(self, path: Path) -> AbstractContextManager[None]:
        return tolerating(self._rows.unreadable, path.relative_to(self._folder).as_posix())

    def _list(self, folder: Path) -> list[str]:
        names = os.listdir(folder)
        self.unfinished += sum(name.startswith(".") and name.endswith(".part") for name in names)
        return names

    def _add_stream_folder(self, folder: Path) -> None:
        relative = folder.relative_to(self._folder).as_posix()
        stream, base = self._names.get(relative, relative), self._site.url(folder)
        clips = []
        for name in self._list(folder):
            if (key := _key(name)) and name.endswith(".png"):
                self._rows.add(key, stream, "file", src=f"{base}/{name}")
            elif key and name.endswith(".mp4"):
                clips.append((key, name))
        # A clip has no frame for a step that was dropped, so only the index can place the ones after it.
        listed = sorted(key for key, row in self._rows.by_key.items() if stream in row.frames) if clips else []
        for first, name in sorted(clips):
            if self._rows.lacks(first, stream):
                with self._tolerating(folder / name):
                    self._add_clip(folder / name, stream, first, listed)

    def _add_clip(self, path: Path, stream: str, first: EpisodeStep, listed: list[EpisodeStep]) -> None:
        known = self._site.cache("clips") / f"{digest(stream, file_identity(path))}.json"
        length, start = remembered(known, partial(_clip_length, path)), bisect_left(listed, first)
        keys = list(takewhile(lambda key: key[0] == first[0], listed[start : start + length])) or [first]
        beyond = ((first[0], step) for step in count(keys[-1][1] + 1))  # a live run is ahead of the index we read
        address = self._site.url(path)
        for position, key in enumerate(islice(chain(keys, beyond), length)):
            if self._rows.lacks(key, stream):
                self._rows.add(key, stream, "video", src=address, at=position)

    def _add_events(self, path: Path) -> None:
        """Event files only grow, so the list of their frames is kept, and extended."""
        with path.open("rb") as file:
            cache = self._site.cache(path.name, file.read(64))
            known = remembered(cache / "frames.json", lambda: {"end": 0, "damaged": 0, "frames": []})
            end = known["end"]
            for span in record_spans(file, end):
                event, known["end"] = read_event(file, span), sum(span)
                known["damaged"] += event is None
                for place, value in enumerate(event.summary.value if event else ()):
                    if event and value.HasField("image") and (match := TAG_PATTERN.fullmatch(value.tag)):
                        known["frames"].append([match[1], int(match[2]), event.step, *span, place])
            if known["end"] > end:
                save(cache / "frames.json", as_json(known))
            copied, base = set(os.listdir(cache)), self._site.url(cache)
            for stream, episode, global_step, start, size, place in known["frames"]:
                key, name = self._rows.key_at(episode, global_step), f"{start}_{place}.png"
                if self._rows.lacks(key, stream):
                    if name not in copied and (event := read_event(file, (start, size))):
                        save(cache / name, event.summary.value[place].image.encoded_image_string)
                        self._bar.update()
                    self._rows.add(key, stream, "tensorboard", src=f"{base}/{name}")
            if known["damaged"]:
                raise ValueError(f"{known['damaged']:,} of its records fail their checksum")

    def _add_steps_file(self, path: Path, first: EpisodeStep) -> None:
        cache = self._site.cache(os.path.relpath(self._folder, self._site.folder), file_identity(path))
        outline = remembered(cache / "outline.json", partial(_outline, path))
        steps = outline["global_steps"]
        keys = [(first[0], first[1] + step - steps[0]) for step in steps]
        copied, base = set(os.listdir(cache)), self._site.url(cache)
        for number, (stream, _, rows) in enumerate(outline["streams"]):
            wanted = {row: f"{number}_{row}.png" for row in rows if self._rows.lacks(keys[row], stream)}
            if new := [row for row, name in wanted.items() if name not in copied]:
                with open_steps(path) as stored:
                    painter, frames = painter_for(stream), stored.streams[number].frames
                    for row in new:
                        save(cache / wanted[row], encode_png(painter.paint(painter.read(frames[row]))))
                        self._bar.update()
            for row, name in wanted.items():
                self._rows.add(keys[row], stream, "hdf5", src=f"{base}/{name}")
