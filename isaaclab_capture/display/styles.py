"""Painting a stream in the style that the user chose."""

import numpy as np
from numpy.typing import NDArray

from isaaclab_capture.base.json_numbers import JsonObject
from isaaclab_capture.data.arrays import HostArray
from isaaclab_capture.data.fields import Labels
from isaaclab_capture.data.moment import Moment, Stream
from isaaclab_capture.display.annotate import AnnotatedPainter, Caption
from isaaclab_capture.display.standard import StandardPainter
from isaaclab_capture.display.tones import Tone


def _captions(moment: Moment, env_ids: tuple[int, ...]) -> list[Caption]:
    columns = {env_id: column for column, env_id in enumerate(moment.env_ids)}
    return [
        Caption(
            env_id,
            int(moment.episodes[column]),
            int(moment.steps[column]),
            None if moment.rewards is None else float(moment.rewards[column]),
        )
        for env_id in env_ids
        for column in [columns.get(env_id, 0)]
    ]


class StreamPainter:
    """Paints one stream, and remembers what keeps its brightness steady from frame to frame."""

    def __init__(self, stream: Stream, style: str) -> None:
        self._data_type = stream.data_type
        self._standard = StandardPainter(stream.sensor, stream.data_type)
        self._annotated = AnnotatedPainter(stream.name) if style == "annotated" else None

    def paint(
        self,
        raw: HostArray,
        channels_per_frame: int | None,
        moment: Moment,
        env_ids: tuple[int, ...],
        labels: Labels | None,
    ) -> tuple[NDArray[np.uint8], JsonObject]:
        """The picture of (V,H,W,C) `raw`, valid until the next call, and what the index says of it."""
        reading = self._standard.read(raw, channels_per_frame)
        facts: JsonObject = {"nonfinite": reading.nonfinite, "tone": reading.tone.kind, "scale": reading.tone.scale}
        if self._annotated is None:
            return self._standard.paint(reading), facts
        pixels, shown_range = self._annotated.paint(reading, _captions(moment, env_ids), labels)
        if shown_range is not None:
            facts["range"], facts["scale"] = shown_range, shown_range[1]
        return pixels, facts

    def paint_levels(
        self, levels: HostArray, channels_per_frame: int | None, nonfinite: float, peak: float
    ) -> tuple[NDArray[np.uint8], JsonObject]:
        """`paint` in the `standard` style, from the results of `to_levels`."""
        tone = Tone("signed", 1.0) if self._data_type == "normals" else Tone("depth", peak if peak > 0 else 1.0)
        pixels = self._standard.paint(self._standard.read_levels(levels, channels_per_frame))
        return pixels, {"nonfinite": int(nonfinite), "tone": tone.kind, "scale": tone.scale}
