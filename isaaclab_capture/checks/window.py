"""What a check is given: T consecutive rows of N envs. A row is a call of `reset()` or `step()`."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from isaaclab_capture.checks.pictures.statistics import PictureStatistics
from isaaclab_capture.data.arrays import Array, Floats, HostArray, Integers, Mask, to_host
from isaaclab_capture.data.episodes import Ended
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.peaks import extremes_of, largest_magnitude, peaks_of

SAMPLE_EVERY = 16
"""Rows from one sample of a live run's pictures to the next, on average."""

SAMPLED_ENVS = 64
"""How many of the first envs stand for all, where a check needs only typical values."""

_LEADING_OF_ALL_ENVS = 2**16  # elements; quick to bring from a GPU
# The gaps that these make have no common factor, so no periodic motion is in step with the samples.
_SAMPLES_EARLY_BY = (0, 1, 3, 2, 0, 3, 1)
LONGEST_SAMPLE_GAP = SAMPLE_EVERY + 2


def is_sample_row(number: int) -> bool:
    """Whether a live run's pictures are sampled in its row `number`, counted from 0."""
    sample, row = divmod(number, SAMPLE_EVERY)
    return row == SAMPLE_EVERY - 1 - _SAMPLES_EARLY_BY[sample % len(_SAMPLES_EARLY_BY)]


def is_judged_picture(spec: FieldSpec) -> bool:
    """Ids and surfaces can go wrong only by not being finite."""
    return spec.shows_the_scene or spec.is_float


def repeats_rgb(spec: FieldSpec, others: Iterable[FieldSpec]) -> bool:
    """Whether `spec` is the `rgba` of a camera that has `rgb` too."""
    return spec.key == "rgba" and any((other.sensor, other.key) == (spec.sensor, "rgb") for other in others)


@dataclass(eq=False)
class Field:
    """The values of one field, at K of a window's T rows.

    Live, numbers are there at every row, and pictures about every 16th. The arrays belong to the run: they are valid
    only during `Check.check`, and must not be changed. A driver that has a cached property already may set it.
    """

    spec: FieldSpec
    values: Array
    """(K,N,*spec.shape). NumPy, unless the env keeps them on a GPU."""
    rows: Integers
    """(K,) positions along the window's T, ascending."""
    kept_peaks: Array | None = None
    """(T,N), where a driver keeps only `peaks` of most rows."""
    latest: Array | None = None
    """With `kept_peaks`: the (N,*spec.shape) values of the window's last row, if they are still at hand."""
    thumbnails: Mapping[int, Array] | None = None
    """Where a driver keeps a picture's recent newest frames, perhaps thinned: (N,h,w,C) by the run's row number."""
    after_reset: tuple[Integers, HostArray] | None = None
    """Of a live state: the R rows within which envs were reset, and the (R,M,D) `sample` from after that."""
    statistics: tuple[Integers, PictureStatistics] | None = None
    """With `thumbnails`: the rows of the last sample and of the frames since, and the statistics of those frames."""

    def numpy(self) -> HostArray:
        """The (K,N,*spec.shape) `values` in NumPy, read-only and maybe in the same memory. It waits for a GPU."""
        view = to_host(self.values).view()
        view.flags.writeable = False
        return view

    def only(self, chosen: Mask) -> "Field":
        """The field at those of its rows for which the (K,) `chosen` is True."""
        if chosen.all():
            return self
        positions = np.flatnonzero(chosen).tolist()
        is_unbroken = bool(positions) and positions[-1] - positions[0] == len(positions) - 1  # then it costs no copy
        values = self.values[positions[0] : positions[-1] + 1] if is_unbroken else self.values[positions]
        return replace(self, values=values, rows=self.rows[chosen])

    def at(self, row: int) -> Array | None:
        """The (N,*spec.shape) values of one of the window's rows, if there are any."""
        position = int(np.searchsorted(self.rows, row))
        if position < len(self.rows) and self.rows[position] == row:
            return self.values[position]
        is_last_row = self.kept_peaks is not None and row == len(self.kept_peaks) - 1
        return self.latest if is_last_row else None

    @cached_property
    def magnitude(self) -> float:
        """The largest of all `peaks`, for a fraction of their cost."""
        if self.kept_peaks is not None:
            return largest_magnitude(self.kept_peaks)
        if not len(self.rows):
            return 0.0
        if self.spec.is_picture:
            return largest_magnitude(self.peaks[1] if self.spec.may_show_sky else self.values)
        return float(self.magnitudes.max())

    @property
    def has_elements(self) -> bool:
        """Whether `measured` has each element. Of a picture, or a field that isn't kept, it has only the peak."""
        return self.kept_peaks is None and not self.spec.is_picture

    @cached_property
    def measured(self) -> tuple[Integers, Array]:
        """R rows, and the flattened (R,N,D) values there."""
        if self.kept_peaks is not None:
            return np.arange(len(self.kept_peaks)), self.kept_peaks[..., None]
        if self.spec.is_picture:
            return self.rows, self.peaks[1][..., None]
        return self.rows, self.values.reshape(*self.values.shape[:2], math.prod(self.spec.shape))

    @cached_property
    def extremes(self) -> tuple[Floats, Floats]:
        """The (D,) lowest and highest of `measured`, which must have rows. NaN for an element that holds one."""
        return extremes_of(self.measured[1])

    @cached_property
    def sample(self) -> HostArray:
        """(R,M,D): `measured` in the first few envs, on the host."""
        return to_host(self.measured[1][:, :SAMPLED_ENVS])

    @cached_property
    def leading(self) -> HostArray:
        """(R,N,d): the first elements of `measured` in all envs, on the host."""
        return to_host(self.leading_on_device)

    @property
    def leading_on_device(self) -> Array:
        values = self.measured[1]
        return values[..., : min(max(_LEADING_OF_ALL_ENVS // values.shape[1], 16), 256)]

    @cached_property
    def magnitudes(self) -> Floats:
        """(D,): the larger magnitude of the `extremes`."""
        low, high = self.extremes
        return np.maximum(-low, high)

    @cached_property
    def peaks(self) -> tuple[Integers, HostArray]:
        """R rows, and the (R,N) result of `peaks_of` there. Live, these may be more rows than `values` has."""
        if self.kept_peaks is not None:
            return np.arange(len(self.kept_peaks)), to_host(self.kept_peaks)
        count, num_envs = self.values.shape[:2]
        batch = self.values.reshape(count * num_envs, *self.spec.shape)
        return self.rows, to_host(peaks_of(self.spec, batch)).reshape(count, num_envs)


class MotorCounts(NamedTuple):
    """For J motors at one step, the (J,) counts of envs in which each has an effort, and is at its limit."""

    names: Sequence[str]
    driven: Integers
    at_limit: Integers


@dataclass(eq=False)
class Window:
    """T consecutive rows of N envs, which a check is shown together. A row is a call of `reset()` or `step()`."""

    first_row: int
    """How many rows of the run came before."""
    steps: Integers
    """(T,). Live, the count of `step()` calls. In a dataset it rises by one a row, and by more across a gap."""
    is_step: Mask
    """(T,): False for a call of `reset()`, which has no action or reward."""
    episode_starts: Integers
    """(T,N): when each env's episode began. It changes exactly where a new one does."""
    fields: Sequence[Field]
    ended: Ended | None = None
    """In a live run, the whole episodes that have ended in these rows."""
    motors: Sequence[MotorCounts] = ()
    """In a live run, the motors' counts at a few of its steps."""

    def __len__(self) -> int:
        return len(self.steps)

    def numbers(self, *roles: Role) -> list[Field]:
        """The fields that are not pictures, and have values in this window.

        Args:
            *roles: If any are given, only the fields with one of these roles.
        """
        return self._with_values(roles, False)

    def pictures(self, *roles: Role) -> list[Field]:
        """The fields that are pictures, and have values in this window.

        Args:
            *roles: If any are given, only the fields with one of these roles.
        """
        return self._with_values(roles, True)

    def flags(self, name: str) -> Mask | None:
        """The done flags of the window's rows.

        Args:
            name: `terminated` or `truncated`.

        Returns:
            (T,N) bool on the host, not to be changed, or None if the run has no such flags.
        """
        for field in self.fields:
            if field.spec.name == name and field.spec.role is Role.OTHER and field.spec.shape == ():
                if len(field.rows) == len(self):
                    return to_host(field.values).astype(bool, copy=False)
                flags = np.zeros(self.episode_starts.shape, bool)
                flags[field.rows] = to_host(field.values)
                return flags
        return None

    def _with_values(self, roles: tuple[Role, ...], is_picture: bool) -> list[Field]:
        found = []
        for field in self.fields:
            if len(field.rows) and field.spec.is_picture == is_picture and (not roles or field.spec.role in roles):
                found.append(field)
        return found
