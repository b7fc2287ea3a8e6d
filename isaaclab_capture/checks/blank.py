"""`blank`: a view has one colour, or one with only noise on it, or is nearly black."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.pictures.empty import EmptyViews
from isaaclab_capture.checks.pictures.views import Pictures, StreamViews
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.finding import Finding


def _describe(views: StreamViews, position: int, env: int) -> str:
    statistics = views.statistics
    if statistics.spread[position, env] == 0:
        colour = np.round(statistics.sketches[position, env, 0, 0].astype(float), 4)
        return f"has the value [{', '.join(f'{channel:g}' for channel in colour)}] in every pixel"
    return (
        f"shows nothing, with values from {statistics.low[position, env]:.3g} to {statistics.high[position, env]:.3g}"
    )


class BlankCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._pictures = context.shared(Pictures)
        self._streams: dict[FieldSpec, EmptyViews] = defaultdict(lambda: EmptyViews(context, "blank", _describe))

    def check(self, window: Window) -> Iterator[Finding]:
        for views in self._pictures.of_scene(window):
            yield from self._streams[views.spec].follow(views, views.blank)

    def finish(self) -> Iterator[Finding]:
        for stream in self._streams.values():
            yield from stream.finish()
