"""The pictures of a run, prepared once for all checks."""

from collections import Counter
from typing import NamedTuple

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.pictures.conduct import Conduct
from isaaclab_capture.checks.pictures.exposure import Exposure
from isaaclab_capture.checks.pictures.film import Film, FilmMaker, RecentRows, Timeline
from isaaclab_capture.checks.pictures.looks import Looks, Onlooker
from isaaclab_capture.checks.pictures.witness import WitnessReader
from isaaclab_capture.checks.window import Field, Window, repeats_rgb
from isaaclab_capture.data.fields import FieldSpec, Role


class Footage(NamedTuple):
    """What a window brings of a stream that shows the scene."""

    spec: FieldSpec
    film: Film
    timeline: Timeline
    exposure: Exposure


def _are_equal(one: Field, other: Field) -> bool:
    if type(one.values) is not type(other.values) or one.values.shape != other.values.shape:
        return False
    return one.spec.dtype == other.spec.dtype and bool((one.values == other.values).all())  # type: ignore[union-attr]


def _copies(fields: list[Field]) -> dict[FieldSpec, FieldSpec]:
    """Each observation that is the only one to repeat some camera's output, with that output."""
    cameras = [field for field in fields if field.spec.role is Role.SENSOR]
    observations = [field for field in fields if field.spec.role is not Role.SENSOR]
    pairs = [(copy.spec, camera.spec) for copy in observations for camera in cameras if _are_equal(copy, camera)]
    repeats = Counter(camera for _, camera in pairs)
    return {copy: camera for copy, camera in pairs if repeats[camera] == 1}


class PictureHistory:
    """Get it from `RunContext.shared`. Its methods may be given a window any number of times."""

    def __init__(self, context: RunContext) -> None:
        self.exposures: dict[FieldSpec, Exposure] = {}
        self.conduct = Conduct()
        self._num_envs = len(context.env_ids)
        self._doubt = context.doubt
        self._reader = WitnessReader(self._num_envs)
        self._rows = RecentRows()
        self._film_makers: dict[FieldSpec, FilmMaker] = {}
        self._onlookers: dict[FieldSpec, Onlooker] = {}
        self._first_row = -1
        self._looks: list[Looks] = []
        self._footage: list[Footage] = []

    def looks(self, window: Window) -> list[Looks]:
        """Those of each stream that has any in `window`, but for an observation that only repeats a camera."""
        self._follow(window)
        return self._looks

    def footage(self, window: Window) -> list[Footage]:
        """That of repeating observations too, since between two looks they may differ from their camera."""
        self._follow(window)
        return self._footage

    def _follow(self, window: Window) -> None:
        if window.first_row == self._first_row:
            return
        self._first_row = window.first_row
        self._looks, self._footage = [], []
        self._rows.follow(window)
        # Ids and surfaces can go wrong only by not being finite.
        fields = [field for field in window.pictures() if field.spec.shows_the_scene or field.spec.is_float]
        if fields or self._film_makers:
            self._reader.follow(window)
            if self._reader.has_no_state:
                self.conduct.follow(window)
        if fields:
            specs = [field.spec for field in fields]
            self._take(window, [field for field in fields if not repeats_rgb(field.spec, specs)])

    def _take(self, window: Window, fields: list[Field]) -> None:
        timeline = self._rows.timeline()
        copies = _copies(fields)
        for field in sorted(fields, key=lambda field: field.spec.role is not Role.SENSOR):
            spec = field.spec
            if spec not in self._film_makers:
                self._film_makers[spec] = FilmMaker()
                self.exposures[spec] = Exposure(spec)
            film = self._film_makers[spec].film(window, field)
            if spec in copies:
                self._onlookers.pop(spec, None)
                self.exposures[spec].adopt(self.exposures[copies[spec]])
            else:
                if spec not in self._onlookers:
                    self._onlookers[spec] = Onlooker(self.exposures[spec], self._num_envs)
                looks = self._onlookers[spec].look(window, field, film, timeline, self._reader)
                self._looks.append(looks)
                if looks.may_be_stuck:
                    self._doubt(spec)
            if spec.shows_the_scene:
                self._footage.append(Footage(spec, film, timeline, self.exposures[spec]))
