"""`blank`: all pixels of a view have one colour."""

from collections import defaultdict
from collections.abc import Iterator

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.empty_views import EmptyViews
from isaaclab_capture.checks.looks import Looks, PictureHistory
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.finding import Finding


def _describe(looks: Looks, position: int, env: int) -> str:
    colour = looks.probe[position, env, 0, 0].tolist()
    return f"has the value {colour} in every pixel"


class BlankCheck(Check):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._history = context.shared(PictureHistory)
        self._streams: dict[FieldSpec, EmptyViews] = defaultdict(lambda: EmptyViews(context, "blank", _describe))

    def check(self, window: Window) -> Iterator[Finding]:
        for looks in self._history.looks(window):
            if looks.spec.shows_the_scene:
                yield from self._streams[looks.spec].follow(looks, looks.blank)

    def finish(self) -> Iterator[Finding]:
        for stream in self._streams.values():
            yield from stream.finish()
