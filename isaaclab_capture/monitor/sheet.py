"""The contact sheet: an incident's recording as one picture, with an env in each row and time running right."""

import textwrap

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from isaaclab_capture.data.stream import Stream
from isaaclab_capture.display.annotate import BACKGROUND, AnnotatedPainter, Caption, font
from isaaclab_capture.display.standard import StandardPainter
from isaaclab_capture.monitor.finding import Finding
from isaaclab_capture.monitor.recording import Recording

_COLUMNS = 6
_ENVS = 3
_STREAMS = 2
_WIDTH = 900


def _around(rows: list[int], steps: NDArray[np.int64], step: int, count: int) -> list[int]:
    """Up to `count` of `rows`, which end two after the one at `step`."""
    at = next((index for index, row in enumerate(rows) if steps[row] >= step), len(rows) - 1)
    return rows[: max(at + 3, count)][-count:]


def _strip(recording: Recording, stream: Stream, finding: Finding) -> Image.Image:
    columns, frames = recording.columns, recording.frames[stream]
    steps = columns["global_step"]
    rows = _around(sorted(frames), steps, finding.step, _COLUMNS)
    marked = next((row for row in rows if steps[row] >= finding.step), rows[-1])
    places = [(row, view) for view in range(min(len(recording.env_ids), _ENVS)) for row in rows]
    captions = [
        Caption(
            recording.env_ids[view],
            int(columns["episode"][row, view]),
            int(columns["step"][row, view]),
            float(columns["reward"][row, view]) if columns["is_step"][row] else None,
            finding.kind.upper() if row == marked else None,
        )
        for row, view in places
    ]
    raw = np.stack([frames[row][view] for row, view in places])
    reading = StandardPainter(stream.sensor, stream.data_type).read(raw)
    return Image.fromarray(AnnotatedPainter(stream.name).paint(reading, captions, None, columns=len(rows))[0])


def _table(recording: Recording, finding: Finding) -> str:
    """The first env's numbers around the incident."""
    columns, steps = recording.columns, recording.columns["global_step"]
    names = [name for name in columns if name.startswith(("reward", "action", "observation"))]
    names = sorted(names, key=lambda name: (name != finding.field, name.startswith("observation")))[:3]
    lines = [f"Env {recording.env_ids[0]} by training step; the pictures count steps within the episode."]
    for row in _around(list(range(len(steps))), steps, finding.step, 8):
        values = (np.array2string(columns[name][row, 0], 10**6, 3, threshold=6) for name in names)
        cells = "    ".join(f"{name} {text}" for name, text in zip(names, values, strict=True))
        lines.append(" ".join(f"{'>' if steps[row] == finding.step else ''} step {steps[row]}: {cells}".splitlines()))
    return "\n".join(lines)


def contact_sheet(recording: Recording, finding: Finding) -> NDArray[np.uint8]:
    """A new (H,W,3) picture."""
    streams = sorted(recording.frames, key=lambda stream: stream.name != finding.field)[:_STREAMS]
    strips = [_strip(recording, stream, finding) for stream in streams]
    text = f"{textwrap.fill(f'{finding.kind}: {finding.message}', 140)}\n\n{_table(recording, finding)}"
    top = 16 + int(ImageDraw.Draw(Image.new("L", (1, 1))).multiline_textbbox((0, 0), text, font())[3])
    size = (max([_WIDTH, *(strip.width for strip in strips)]), top + sum(strip.height for strip in strips))
    sheet = Image.new("RGB", size, BACKGROUND)
    ImageDraw.Draw(sheet).multiline_text((4, 4), text, "white", font())
    for strip in strips:
        sheet.paste(strip, (0, top))
        top += strip.height
    return np.asarray(sheet)
