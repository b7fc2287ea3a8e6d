"""The contact sheet: an incident's recording as one picture, with an env in each row and time running right."""

import sys
import textwrap

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from isaaclab_capture.data.incident import Incident
from isaaclab_capture.data.moment import Moment
from isaaclab_capture.display.annotate import BACKGROUND, AnnotatedPainter, Caption, font
from isaaclab_capture.display.standard import StandardPainter
from isaaclab_capture.monitor.recording import RecordedStream, Recording
from isaaclab_capture.storage import steps_schema as schema

# As much as fits on a laptop's screen.
_PICTURES_IN_A_ROW = 6
_ENVS = 3
_STREAMS = 2
_TABLE_ROWS = 8
_TABLE_FIELDS = 3
_TABLE_ELEMENTS = 6
_LEAST_WIDTH = 900
_LINE_LENGTH = 140
_MARGIN = 4
_ROWS_AFTER = 2


def _around(positions: list[int], moments: list[Moment], step: int, count: int) -> list[int]:
    """Up to `count` of `positions`, which end shortly after the one at `step`."""
    reaching = (index for index, position in enumerate(positions) if moments[position].global_step >= step)
    at_step = next(reaching, len(positions) - 1)
    return positions[: max(at_step + 1 + _ROWS_AFTER, count)][-count:]


def _caption(moment: Moment, view: int, mark: str | None) -> Caption:
    reward = None if moment.rewards is None else float(moment.rewards[view])
    return Caption(moment.env_ids[view], int(moment.episodes[view]), int(moment.steps[view]), reward, mark)


def _strip(recording: Recording, recorded: RecordedStream, incident: Incident) -> Image.Image:
    moments, stream = recording.moments, recorded.stream
    shown = _around(sorted(recorded.frames), moments, recording.marked_step, _PICTURES_IN_A_ROW)
    marked = next((position for position in shown if moments[position].global_step >= recording.marked_step), shown[-1])
    pictures, captions = [], []
    for view in range(min(len(recording.env_ids), _ENVS)):
        for position in shown:
            pictures.append(recorded.frames[position][view])
            captions.append(_caption(moments[position], view, incident.kind.upper() if position == marked else None))
    reading = StandardPainter(stream.sensor, stream.data_type).read(np.stack(pictures))
    pixels, _ = AnnotatedPainter(stream.name).paint(reading, captions, None, columns=len(shown))
    return Image.fromarray(pixels)


def _table_line(moment: Moment, incident: Incident, marked_step: int) -> str:
    columns = schema.columns_of(moment)
    names = [name for name in columns if name.startswith((schema.REWARD, schema.ACTION, schema.OBSERVATION))]
    names.sort(key=lambda name: (name != incident.field, name.startswith(schema.OBSERVATION)))
    cells = []
    for name in names[:_TABLE_FIELDS]:
        text = np.array2string(columns[name][0], sys.maxsize, precision=3, threshold=_TABLE_ELEMENTS)
        cells.append(f"{name} {text}")
    pointer = ">" if moment.global_step == marked_step else ""
    return f"{pointer} step {moment.global_step}: {'    '.join(cells)}".replace("\n", " ")


def _table(recording: Recording, incident: Incident) -> str:
    """The first env's numbers around the incident."""
    moments = recording.moments
    shown = _around(list(range(len(moments))), moments, recording.marked_step, _TABLE_ROWS)
    heading = f"Env {recording.env_ids[0]} by training step; the pictures count steps within the episode."
    return "\n".join(
        [heading, *(_table_line(moments[position], incident, recording.marked_step) for position in shown)]
    )


def contact_sheet(recording: Recording, incident: Incident) -> NDArray[np.uint8]:
    """A new (H,W,3) picture."""
    streams = sorted(recording.streams, key=lambda recorded: recorded.stream.name != incident.field)
    strips = [_strip(recording, recorded, incident) for recorded in streams[:_STREAMS]]
    title = textwrap.fill(f"{incident.kind}: {incident.message}", _LINE_LENGTH)
    text = f"{title}\n\n{_table(recording, incident)}"
    *_, text_height = ImageDraw.Draw(Image.new("L", (1, 1))).multiline_textbbox((0, 0), text, font())
    top = int(text_height) + 4 * _MARGIN
    width = max([_LEAST_WIDTH, *(strip.width for strip in strips)])
    sheet = Image.new("RGB", (width, top + sum(strip.height for strip in strips)), BACKGROUND)
    ImageDraw.Draw(sheet).multiline_text((_MARGIN, _MARGIN), text, "white", font())
    for strip in strips:
        sheet.paste(strip, (0, top))
        top += strip.height
    return np.asarray(sheet)
