"""What a check is given: T consecutive rows of N envs. A row is a call of `reset()` or `step()`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from isaaclab_capture.checks.peaks import largest_magnitude, peaks_of
from isaaclab_capture.data.arrays import Array, HostArray, Integers, Mask, to_host
from isaaclab_capture.data.fields import FieldSpec, Role

LOOK_EVERY = 16
"""Rows from one look at the pictures of a live run to the next. A look costs about as much as copying them."""

_LONGEST_THUMBNAIL_SIDE = 256  # enough to keep a thin pole, and quick to compare


def is_look_row(number: int) -> bool:
    """Whether a live run is looked at in its row `number`, counted from 0."""
    return number % LOOK_EVERY == LOOK_EVERY - 1


@dataclass(eq=False)
class Field:
    """One field, at K of a window's rows. Live, numbers are there at every row, and pictures at every look."""

    spec: FieldSpec
    values: Array
    """(K,N,*spec.shape). NumPy, unless the env keeps them on a GPU."""
    rows: Integers
    """(K,) positions along the window's T, ascending."""
    kept_peaks: Array | None = None
    """(T,N), where a driver keeps only `peaks` of most rows."""
    latest: Array | None = None
    """With `kept_peaks`: the (N,*spec.shape) values of the window's last row, if they are still at hand."""
    kept_thumbnail: Callable[[int], Array | None] | None = None
    """Where a driver keeps thumbnails itself."""

    def numpy(self) -> HostArray:
        """`values` on the host, read-only. It waits for a GPU."""
        view = to_host(self.values).view()
        view.flags.writeable = False
        return view

    def only(self, chosen: Mask) -> "Field":
        """The same, without the rows for which the (K,) `chosen` is False."""
        if chosen.all():
            return self
        return replace(self, values=self.values[np.flatnonzero(chosen).tolist()], rows=self.rows[chosen])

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
        return largest_magnitude(self.peaks[1] if self.spec.may_show_sky else self.values)

    @cached_property
    def peaks(self) -> tuple[Integers, HostArray]:
        """R rows, and the (R,N) result of `peaks_of` there. Live, these may be more rows than `values` has."""
        if self.kept_peaks is not None:
            return np.arange(len(self.kept_peaks)), to_host(self.kept_peaks)
        count, num_envs = self.values.shape[:2]
        batch = self.values.reshape(count * num_envs, *self.spec.shape)
        return self.rows, to_host(peaks_of(self.spec, batch)).reshape(count, num_envs)

    def thumbnail(self, row: int) -> Array | None:
        """A picture's (N,h,w,C) newest frame at one of the window's rows, perhaps with only every n-th pixel.

        Live, the main stream of a camera that the task reads has one for every row since the look before, and a few
        more; those before the window have a negative `row`. That of a look stays valid for two more looks.
        """
        if self.kept_thumbnail is not None:
            return self.kept_thumbnail(row)
        pictures = self.at(row)
        if pictures is None:
            return None
        frames = self.spec.newest_frame(pictures)
        stride = -(-max(frames.shape[1:3]) // _LONGEST_THUMBNAIL_SIDE)
        return frames[:, ::stride, ::stride]


@dataclass(eq=False)
class Window:
    first_row: int
    """How many rows of the run came before."""
    steps: Integers
    """(T,). Live, the count of `step()` calls. In a dataset it rises by one a row, and by more across a gap."""
    is_step: Mask
    """(T,): False for a call of `reset()`, which has no action or reward."""
    episode_starts: Integers
    """(T,N): when each env's episode began. It changes exactly where a new one does."""
    fields: Sequence[Field]

    def __len__(self) -> int:
        return len(self.steps)

    def numbers(self, *roles: Role) -> list[Field]:
        """The fields that are no pictures and have values here; if `roles` are given, only those."""
        return [field for field in self._with_values(roles) if not field.spec.is_picture]

    def pictures(self, *roles: Role) -> list[Field]:
        """The pictures that have values here; if `roles` are given, only those."""
        return [field for field in self._with_values(roles) if field.spec.is_picture]

    def _with_values(self, roles: tuple[Role, ...]) -> list[Field]:
        return [field for field in self.fields if len(field.rows) and (not roles or field.spec.role in roles)]
