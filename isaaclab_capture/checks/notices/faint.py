"""`faint`: an image observation spans a sliver of its type's usual range."""

from collections.abc import Iterator

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import NoticeCheck
from isaaclab_capture.checks.pictures.views import Pictures, is_large
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.fields import Modality, Role
from isaaclab_capture.data.finding import Finding


class FaintCheck(NoticeCheck):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._pictures = context.shared(Pictures)

    def follow(self, window: Window) -> None:
        self._pictures.of(window)

    def notices(self) -> Iterator[Finding]:
        for spec, views in self._pictures.streams.items():
            if spec.role is Role.SENSOR or spec.modality is not Modality.COLOUR:
                continue
            span = views.high - views.low
            message = f"has only had values from {views.low:.3g} to {views.high:.3g}"
            if spec.is_float and 0 < span < THRESHOLDS.sliver_of_floats:
                yield self.notice("faint", spec, message, "Look for a second division by 255.")
            elif spec.dtype == "uint8" and is_large(spec) and 0 < span < THRESHOLDS.sliver_of_bytes:
                yield self.notice("faint", spec, message, "If it is a photo, look for floats that are cast to bytes.")
