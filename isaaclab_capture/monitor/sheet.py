"""The contact sheet: an incident's recording as one picture, with an env in each row and time running right."""

import textwrap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from isaaclab_capture.data.arrays import Integers
from isaaclab_capture.data.moment import Moment
from isaaclab_capture.display.annotate import BACKGROUND, AnnotatedPainter, Caption, font
from isaaclab_capture.display.standard import StandardPainter
from isaaclab_capture.monitor.table import TableColumn, table_of, worst_position
from isaaclab_capture.rollout.clip import Clip, Frames
from isaaclab_capture.scene.painter import RobotPainter
from isaaclab_capture.sinks.base import Incident

# As much as fits on a laptop's screen.
_PICTURES_IN_A_ROW = 6
_ENVS = 3
_STREAMS = 2
_TABLE_ROWS = 8
_LEAST_WIDTH = 900
_LINE_LENGTH = 140
_MARGIN = 4
_ROWS_AFTER = 2
_ROBOT_ROWS_BEFORE = (16, 6, 1, 0)  # neighbouring steps look alike, so they thin out away from the fault
_ROBOTS_IN_A_ROW = len(_ROBOT_ROWS_BEFORE) + 1
_GAP = 20
_LINE_HEIGHT = 15
_HEADING_LINES = 2
_HEADING = "#a8b0bc"
_OUT = "#ff6b6b"


class Recording(NamedTuple):
    """The clip of an incident."""

    clip: Clip
    marked_step: int
    """Where the fault shows best."""


def _around(positions: list[int], steps: Integers, step: int, count: int) -> list[int]:
    """Up to `count` of `positions`, which end shortly after the one at `step`."""
    reaching = (index for index, position in enumerate(positions) if steps[position] >= step)
    at_step = next(reaching, len(positions) - 1)
    return positions[: max(at_step + 1 + _ROWS_AFTER, count)][-count:]


def _table_rows(recording: Recording, incident: Incident) -> list[int]:
    """The rows around the fault's start or, if it goes on growing, some from there up to its worst."""
    steps = recording.clip.global_steps
    shown = _around(list(range(len(steps))), steps, recording.marked_step, _TABLE_ROWS)
    if (worst := worst_position(recording.clip, incident)) <= shown[-1]:
        return shown
    marked = int(np.searchsorted(steps, recording.marked_step))
    before = range(max(marked - _ROWS_AFTER, 0), marked)
    return sorted({*before, *np.linspace(marked, worst, _TABLE_ROWS - len(before)).round().astype(int).tolist()})


def _caption(moment: Moment, view: int, mark: str | None) -> Caption:
    reward = None if moment.rewards is None else float(moment.rewards[view])
    return Caption(moment.env_ids[view], int(moment.episodes[view]), int(moment.steps[view]), reward, mark)


def _strip(recording: Recording, frames: Frames, incident: Incident) -> Image.Image:
    clip, steps, spec = recording.clip, recording.clip.global_steps, frames.spec
    shown = _around(sorted(frames.by_position), steps, recording.marked_step, _PICTURES_IN_A_ROW)
    marked = next((position for position in shown if steps[position] >= recording.marked_step), shown[-1])
    pictures, captions = [], []
    for view in range(min(len(clip.env_ids), _ENVS)):
        for position in shown:
            pictures.append(frames.by_position[position][view])
            captions.append(
                _caption(clip.moment(position), view, incident.kind.upper() if position == marked else None)
            )
    reading = StandardPainter(spec.sensor, spec.key).read(np.stack(pictures))
    pixels, _ = AnnotatedPainter(spec.name).paint(reading, captions, None, columns=len(shown))
    return Image.fromarray(pixels)


def _robot_strip(recording: Recording, incident: Incident) -> Image.Image | None:
    """The first env's robot up to the fault, with the body of an offending joint in red."""
    clip, steps = recording.clip, recording.clip.global_steps
    marked = min(int(np.searchsorted(steps, recording.marked_step)), len(steps) - 1)
    playback = clip.playback(0, marked)
    if playback is None:
        return None
    body = playback.geometry.scene.body_of(clip.label(incident.values, incident.element))
    painter = RobotPainter(playback, _LEAST_WIDTH // _ROBOTS_IN_A_ROW, body)
    before = {max(marked - back, 0) for back in _ROBOT_ROWS_BEFORE}
    shown = sorted({*before, min(marked + _ROWS_AFTER, len(steps) - 1)})
    captions = [f"{'> ' * (row == marked)}step {steps[row]}" for row in shown]
    return Image.fromarray(np.hstack(list(map(painter.paint, shown, captions))))


def _text_size(text: str) -> tuple[int, int]:
    *_, width, height = ImageDraw.Draw(Image.new("L", (1, 1))).multiline_textbbox((0, 0), text, font())
    return int(width), int(height)


def _paragraph(text: str) -> Image.Image:
    width, height = _text_size(text)
    picture = Image.new("RGB", (width + 2 * _MARGIN, height + 4 * _MARGIN), BACKGROUND)
    ImageDraw.Draw(picture).multiline_text((_MARGIN, _MARGIN), text, "white", font())
    return picture


def _table(columns: list[TableColumn]) -> Image.Image:
    widths = [max(_text_size(text)[0] for text in (column.heading, *column.cells)) + _GAP for column in columns]
    height = (_HEADING_LINES + len(columns[0].cells) + 1) * _LINE_HEIGHT
    picture = Image.new("RGB", (sum(widths) + _MARGIN, height), BACKGROUND)
    draw, right = ImageDraw.Draw(picture), _MARGIN - _GAP
    for column, width in zip(columns, widths, strict=True):
        right += width
        heading = column.heading.split("\n")[-_HEADING_LINES:]
        lines = [("", _HEADING)] * (_HEADING_LINES - len(heading)) + [(line, _HEADING) for line in heading]
        lines += [
            (cell, _OUT if is_out else "white") for cell, is_out in zip(column.cells, column.stands_out, strict=True)
        ]
        for number, (line, colour) in enumerate(lines):
            draw.text((right, number * _LINE_HEIGHT), line, colour, font(), anchor="ra")
    return picture


def contact_sheet(recording: Recording, incident: Incident) -> NDArray[np.uint8]:
    """A new (H,W,3) picture."""
    clip = recording.clip
    title = textwrap.fill(f"{incident.kind}: {incident.message}", _LINE_LENGTH)
    legend = f"Env {clip.env_ids[0]} by training step. Of each field, the element that stands out most."
    if clip.frames:
        legend += " The pictures count steps within the episode."
    shown = _table_rows(recording, incident)
    streams = sorted(clip.frames, key=lambda frames: frames.spec.name != incident.field)
    parts = [_paragraph(f"{title}\n\n{legend}"), _table(table_of(clip, recording.marked_step, incident, shown))]
    parts += [_strip(recording, frames, incident) for frames in streams[:_STREAMS]]
    if clip.scene is not None:
        with clip.scene.tolerating():
            parts += filter(None, [_robot_strip(recording, incident)])
    width = max([_LEAST_WIDTH, *(part.width for part in parts)])
    sheet = Image.new("RGB", (width, sum(part.height for part in parts)), BACKGROUND)
    top = 0
    for part in parts:
        sheet.paste(part, (0, top))
        top += part.height
    return np.asarray(sheet)
