"""The `annotated` style: captions over the views, and a key under them."""

import math
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from isaaclab_capture.data.fields import Labels
from isaaclab_capture.display import colours
from isaaclab_capture.display.colours import Colour, Range
from isaaclab_capture.display.grid import grid_shape
from isaaclab_capture.display.standard import Reading
from isaaclab_capture.display.tones import Tone

_LEAST_WIDTH = 176  # pixels that a caption needs; smaller views are enlarged by a whole factor
_MOST_HEIGHT = 1024  # that a view is enlarged to, so that it fits on a screen
_LINE = 15
_GAP = 4
_FAINT = 1 / 16  # of a type's usual range
_LEAST_SYMBOLS = 3
_KEY_LINES = 3
_LONGEST_TITLE = 40  # characters that fit on the narrowest picture
_LONGEST_LABEL = 26
_SWATCH_WIDTH = 14
_COLOUR_BAR = 135  # pixels: 128 colours, and a gap on either side
_ROOM_FOR_MORE = 60  # pixels for "+12 more" on the key's last line
GRID_MARGINS = _GAP, (1 + _KEY_LINES) * _LINE + _GAP
"""Pixels around each view with its caption, and those of the key under the grid."""
BACKGROUND: Colour = (22, 24, 28)
_TEXT: Colour = (232, 234, 238)
_MUTED: Colour = (160, 166, 176)
_MARK: Colour = (255, 176, 32)


class Caption(NamedTuple):
    env: int
    episode: int
    step: int
    reward: float | None
    mark: str | None = None
    """A word that highlights the view; step 0 gets "RESET" unless another is given."""


@cache
def font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(12)


@lru_cache(maxsize=2048)
def _word(text: str) -> Image.Image:
    """A word's mask. Rasterising text is slow and holds the GIL, and most words recur."""
    mask = Image.new("L", (math.ceil(font().getlength(text)) + 1, _LINE))
    ImageDraw.Draw(mask).text((0, 0), text, fill=255, font=font())
    return mask


def _width(text: str) -> int:
    return sum(_word(word).width + 3 for word in text.split())


def _write(canvas: Image.Image, x: int, y: int, text: str, colour: Colour = _TEXT) -> int:
    """Draw one line, and return where it ends."""
    for word in text.split():
        canvas.paste(colour, (x, y), _word(word))
        x += _word(word).width + 3
    return x


def _shortened(name: str, most: int = _LONGEST_LABEL) -> str:
    """The end of a long name, such as a prim path, says the most."""
    return name if len(name) <= most else f"...{name[3 - most :]}"


class AnnotatedPainter:
    """Paints one stream. The picture's size depends on the shape alone, so that it can go into a video."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._range: Range | None = None
        self._brightest = 0.0

    def paint(
        self, reading: Reading, captions: list[Caption], labels: Labels | None, columns: int | None = None
    ) -> tuple[NDArray[np.uint8], Range | None]:
        """A new (H',W',3) picture, and the range of values that its colours span, where they have one."""
        views, keys = self._colour(reading, labels)
        count, height, width, _ = views.shape
        zoom = max(min(-(-_LEAST_WIDTH // width), _MOST_HEIGHT // height), 1)
        rows, columns = (-(-count // columns), columns) if columns else grid_shape(count)
        cell = (max(width * zoom + reading.panels - 1, _LEAST_WIDTH) + _GAP, height * zoom + 2 * _LINE + 2 + _GAP)
        size = (
            max(columns * cell[0] + _GAP, 2 * _LEAST_WIDTH),
            rows * cell[1] + sum(GRID_MARGINS),
        )
        canvas = Image.new("RGB", size, BACKGROUND)
        for index, (view, caption) in enumerate(zip(views, captions, strict=True)):
            picture = Image.fromarray(view).resize((width * zoom, height * zoom), Image.Resampling.NEAREST)
            picture = _parted(picture, reading.panels)
            _draw_view(canvas, _GAP + index % columns * cell[0], _GAP + index // columns * cell[1], picture, caption)
        self._draw_key(canvas, rows * cell[1] + _GAP, reading, keys)
        return np.asarray(canvas), self._range

    def _colour(self, reading: Reading, labels: Labels | None) -> tuple[NDArray[np.uint8], list[tuple[Colour, str]]]:
        values = reading.values
        if reading.tone.kind == "depth":
            self._range = colours.depth_range(values[..., 0], self._range)
            views = colours.colour_depth(values[..., 0], self._range or (0.0, 1.0))
            empty = values <= 0 if reading.invalid is None else (values <= 0) & ~reading.invalid
            keys = [(colours.NO_HIT, "no hit (0)")] if empty.any() else []
        elif reading.tone.kind == "motion":
            self._range = colours.motion_range(values, self._range)
            views, keys = colours.colour_motion(values, self._range), list(colours.MOTION_KEYS)
        else:
            views, keys = colours.colour_plain(self._brightened(reading)), colours.legend(reading, labels)
        if reading.invalid is not None:
            views[reading.invalid.any(axis=-1)] = colours.INVALID
            keys.insert(0, (colours.INVALID, "NaN or inf"))
        return views, keys

    def _brightened(self, reading: Reading) -> Reading:
        """Symbols, and images that have been divided twice, would be black on their type's usual scale."""
        kind, scale = reading.tone
        self._range = None
        if kind != "linear" or scale is None:
            return reading
        self._brightest = max(self._brightest, float(reading.values[..., :3].max()))
        least = _LEAST_SYMBOLS if scale > 1 else 0  # fewer levels are the noise of a dark camera
        if not least < self._brightest < _FAINT * scale:
            return reading
        self._range = 0.0, self._brightest
        return replace(reading, tone=Tone("linear", self._brightest))

    def _draw_key(self, canvas: Image.Image, y: int, reading: Reading, keys: list[tuple[Colour, str]]) -> None:
        x = _write(canvas, _GAP, y, _shortened(self._title, _LONGEST_TITLE))
        _write(canvas, x + 6, y, self._scale_text(reading), _MUTED)
        x, y, last_line = _GAP, y + _LINE, y + _KEY_LINES * _LINE
        if reading.tone.kind == "depth" and self._range:
            # Integer depth is in a unit of the sensor's own, often millimetres.
            unit = " m" if reading.values.dtype.kind == "f" else ""
            x = _write(canvas, x, y, f"{self._range[0]:.3g}{unit}")
            canvas.paste(Image.fromarray(colours.DEPTH_COLOURS[None, ::2].repeat(9, axis=0)), (x + 2, y + 3))
            x = _write(canvas, x + _COLOUR_BAR, y, f"{self._range[1]:.3g}{unit}") + 8
        for index, (colour, name) in enumerate(keys):
            name = _shortened(name)
            spare = _ROOM_FOR_MORE if y == last_line else 0
            if x + _SWATCH_WIDTH + _width(name) + spare > canvas.width:
                if y == last_line:
                    _write(canvas, x, y, f"+{len(keys) - index} more", _MUTED)
                    return
                x, y = _GAP, y + _LINE
            ImageDraw.Draw(canvas).rectangle((x, y + 3, x + 9, y + 12), colour, _MUTED)
            x = _write(canvas, x + _SWATCH_WIDTH, y, name) + 8

    def _scale_text(self, reading: Reading) -> str:
        kind, scale = reading.tone
        if kind == "motion" and self._range:
            return f"full colour at {self._range[1]:.2g}"
        if kind == "linear" and self._range:
            return f"brightened: 0 to {self._range[1]:.2g}"
        if kind == "signed":
            return f"-{scale:.3g} to {scale:.3g}"
        if kind == "hdr":
            return f"tone-mapped for {scale:.3g}"
        return f"0 to {scale:g}" if kind == "linear" and reading.values.dtype != np.uint8 else ""


def _parted(picture: Image.Image, panels: int) -> Image.Image:
    """With a line between frames that lie side by side."""
    if panels == 1:
        return picture
    width = picture.width // panels
    return Image.fromarray(np.insert(np.asarray(picture), range(width, picture.width, width), _MUTED, axis=1))


def _draw_view(canvas: Image.Image, x: int, y: int, picture: Image.Image, caption: Caption) -> None:
    top = y + 2 * _LINE + 2
    canvas.paste(picture, (x, top))
    _write(canvas, _write(canvas, x, y, f"env {caption.env}") + 6, y, f"episode {caption.episode}", _MUTED)
    end = _write(canvas, x, y + _LINE, f"step {caption.step}")
    if caption.reward is not None:
        _write(canvas, end + 6, y + _LINE, f"reward {caption.reward:.3g}", _MUTED)
    if mark := caption.mark or ("RESET" if caption.step == 0 else None):
        draw = ImageDraw.Draw(canvas)
        draw.rectangle((x, top, x + picture.width - 1, top + picture.height - 1), outline=_MARK, width=2)
        draw.rectangle((x, top, x + _width(mark) + 4, top + _LINE), _MARK)
        _write(canvas, x + 4, top + 1, mark, BACKGROUND)
