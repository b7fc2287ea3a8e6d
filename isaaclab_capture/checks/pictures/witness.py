"""What is known of each env besides its pictures, and whether that has clearly changed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from isaaclab_capture.checks.detectors import changed_rows
from isaaclab_capture.checks.window import Field, Window, is_sample_row
from isaaclab_capture.data.arrays import Floats, Integers, Mask, to_host
from isaaclab_capture.data.fields import Role

# Of each env, and of all: enough for a vote, quick to read back from a GPU, and small to keep.
_MOST_VALUES = 256
_FEWEST_VALUES = 16
_MOST_OF_ALL_ENVS = 2**17
_LARGEST_VALUE = 1e30  # so that sums of distances stay finite
_CLEAR_MOVE_ROWS = 4  # a value has clearly moved if it usually takes this many rows to go so far
_CLEAR_MOVE_WITHOUT_PACE = 0.1  # metres or radians, which any camera that is meant to see the robot would show
# A value that drifts moves less in one row than this share of its move between looks. Noise moves just as far.
_DRIFT_SHARE = 0.6


def values_at(fields: Sequence[Field], rows: Integers, num_envs: int) -> Floats:
    """A new (K,N,D) array of the first elements of `fields`. What is missing or wild is 0."""
    parts = [np.empty((len(rows), num_envs, 0))]
    room = min(max(_MOST_OF_ALL_ENVS // num_envs, _FEWEST_VALUES), _MOST_VALUES)
    for field in fields:
        positions = np.minimum(np.searchsorted(field.rows, rows), len(field.rows) - 1)
        span = field.values[positions[0] : positions[-1] + 1]
        flat = to_host(span.reshape(len(span), num_envs, -1)[..., :room])[positions - positions[0]]
        flat[field.rows[positions] != rows] = 0
        parts.append(flat)
        room -= flat.shape[-1]
        if not room:
            break
    with np.errstate(over="ignore", invalid="ignore"):
        values = np.concatenate(parts, axis=2, dtype=np.float64, casting="unsafe")
    values[~(np.abs(values) < _LARGEST_VALUE)] = 0
    return values


@dataclass(frozen=True)
class Witness:
    """The envs at K looks, by their observations that aren't pictures or, without any, by their rewards."""

    values: Floats
    """(K,N,D)."""
    earlier_values: Floats
    """The same, at the look before each."""
    is_reward: bool
    drifts: Mask
    """(D,): which values drift as a pose does, rather than jump about as noise or an echo of the action does."""
    pace: Floats | None
    """(D,): how far each value moves in a row while the picture is changing. None until it has changed."""

    def clearly_differ(self, one: Floats, other: Floats) -> Mask:
        """(M,D) twice to (M,): half of the values that have a vote are far apart."""
        gaps = np.abs(other - one)
        if self.pace is None or not self.pace.any():
            votes = gaps.max(axis=0) > 0
            is_far = gaps > _CLEAR_MOVE_WITHOUT_PACE
        else:
            votes = self.pace > 0
            is_far = gaps > _CLEAR_MOVE_ROWS * self.pace
        if (votes & self.drifts).any():
            votes &= self.drifts
        half_are_far = 2 * is_far[:, votes].sum(axis=1) >= max(votes.sum(), 1)
        return np.asarray(half_are_far & changed_rows(one, other))


class WitnessReader:
    """Reads the witness out of a run's windows, and learns which of its values drift."""

    def __init__(self, num_envs: int) -> None:
        self._num_envs = num_envs
        self._window: Window | None = None
        self._fields: list[Field] | None = None
        self._read: dict[tuple[int, ...], Floats] = {}
        self._is_reward = True
        self._before_look = self._at_look = np.empty((num_envs, 0))
        self._episode_starts: Integers | None = None
        self._moved_in_a_row = self._moved_between_looks = np.zeros(0)

    def follow(self, window: Window) -> None:
        """Take in the next window. It reads the row of each live look, and the one before."""
        self._window = window
        self._fields = None
        self._read = {}
        is_look = [is_sample_row(window.first_row + row) for row in range(len(window) + 1)]
        rows = [row for row in range(len(window)) if is_look[row] or is_look[row + 1]]
        if not rows:
            return
        for row, values in zip(rows, self.read(np.array(rows)), strict=True):
            if is_look[row]:
                self._read[row,] = values[None]
                self._learn(values, window.episode_starts[row])
            else:
                self._before_look = values

    def _learn(self, values: Floats, episode_starts: Integers) -> None:
        if values.shape[1] != len(self._moved_in_a_row):
            self._moved_in_a_row = self._moved_between_looks = np.zeros(values.shape[1])
        elif values.shape == self._before_look.shape == self._at_look.shape:
            same_episode = episode_starts == self._episode_starts
            self._moved_in_a_row = self._moved_in_a_row + np.abs(values - self._before_look)[same_episode].sum(axis=0)
            moved = np.abs(values - self._at_look)[same_episode].sum(axis=0)
            self._moved_between_looks = self._moved_between_looks + moved
        self._at_look, self._episode_starts = values, episode_starts

    def read(self, rows: Integers) -> Floats:
        """(K,N,D) at some rows of the latest window. The array is shared: never write to it."""
        key = tuple(rows.tolist())
        if key not in self._read:
            self._read[key] = values_at(self._witnesses(), rows, self._num_envs)
        return self._read[key]

    @property
    def has_no_state(self) -> bool:
        """In the latest window."""
        self._witnesses()
        return self._is_reward

    def _witnesses(self) -> list[Field]:
        assert self._window is not None
        if self._fields is None:
            numbers = self._window.numbers(Role.OBSERVATION, Role.STATE)
            state = [field for field in numbers if field.kept_peaks is None]
            self._is_reward = not state
            self._fields = state or self._window.numbers(Role.REWARD)
        return self._fields

    def witness(self, values: Floats, earlier_values: Floats, pace: Floats | None) -> Witness:
        drifts = self._moved_in_a_row < _DRIFT_SHARE * self._moved_between_looks
        if len(drifts) != values.shape[2]:
            drifts = np.zeros(values.shape[2], bool)
        return Witness(values, earlier_values, self._is_reward, drifts, pace)


class Pace:
    """How far the witness moves when a picture changes, since a move within a pixel leaves no trace.

    It is the mean over the stretch between two spaced looks, of the liveliest stretch so far.
    """

    def __init__(self, width: int) -> None:
        self.width = width
        self._liveliest: Floats | None = None
        self._total: Floats | float = 0.0
        self._count = 0

    def add(self, speeds: Floats) -> None:
        """Take in the (M,D) distances a row of M changes of the picture."""
        self._total = self._total + speeds.sum(axis=0)
        self._count += len(speeds)

    def end_stretch(self) -> None:
        self._liveliest = self.value
        self._total, self._count = 0.0, 0

    @property
    def value(self) -> Floats | None:
        if not self._count:
            return self._liveliest
        mean = np.asarray(self._total / self._count)
        return mean if self._liveliest is None else np.maximum(self._liveliest, mean)
