"""`blank`: a view has one colour, or one with only noise on it, or is nearly black."""

from collections import defaultdict
from collections.abc import Iterator

from isaaclab_capture.checks.base import Check, RunContext
from isaaclab_capture.checks.pictures.empty_views import EmptyViews
from isaaclab_capture.checks.pictures.history import PictureHistory
from isaaclab_capture.checks.pictures.looks import Looks
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.fields import FieldSpec
from isaaclab_capture.data.finding import Finding


def _describe(looks: Looks, position: int, env: int) -> str:
    picture = looks.thumbnails[position, env]
    if (picture == picture[0, 0]).all():
        return f"has the value {picture[0, 0].tolist()} in every pixel"
    colours = picture[..., :3]
    return f"shows nothing, with values from {colours.min():.3g} to {colours.max():.3g}"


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
