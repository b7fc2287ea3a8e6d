"""The flight recorder's numbers: the recent rows of all envs, on the device that they came from."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from isaaclab_capture.checks.peaks import lowest_and_highest
from isaaclab_capture.data.arrays import Array, HostArray, Integers, Mask, dtype_name, to_host
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.trees import zeros_like
from isaaclab_capture.monitor.row_extremes import RowExtremes
from isaaclab_capture.storage import steps_schema as schema


@dataclass(eq=False, slots=True)
class Row:
    """A call of `reset()` or `step()`."""

    number: int
    global_step: int
    reset_mask: Mask | None = None
    """(N,) for a reset, and None for a step."""
    has_result: bool = True
    """False for a step that raised, which has only its action."""
    resets_within: bool = False
    """The env has reset some of its batch within the step, so there is a state from before that and one from after."""
    episodes: Integers | None = None
    episode_starts: Integers | None = None
    """With `episodes`, (N,) and known once the row has been checked."""

    @property
    def is_step(self) -> bool:
        return self.reset_mask is None

    def has(self, role: Role) -> bool:
        if role in (Role.OBSERVATION, Role.SIMULATOR_STATE):
            return self.has_result
        return self.is_step and (self.has_result or role is Role.ACTION)


class Slots:
    """One field as (depth,N,...). Row r lies in slot `r % depth`, and a batch ends at the last slot if not before."""

    def __init__(self, spec: FieldSpec, like: Array, depth: int, num_envs: int) -> None:
        self.spec = spec
        self.values = zeros_like(like, (depth, num_envs, *like.shape[1:]))
        self._depth = depth
        self._form: object = like.shape, like.dtype
        self._row_extremes = None if spec.name == schema.STATE_AFTER_RESET else RowExtremes.if_worthwhile(like, depth)

    def store(self, number: int, batch: Array) -> bool:
        """False if `batch` has another shape or is from another library, and so needs new slots."""
        if (batch.shape, batch.dtype) != self._form:
            is_same_library = isinstance(batch, np.ndarray) == isinstance(self.values, np.ndarray)
            if not is_same_library or batch.shape[1:] != self.values.shape[2:]:
                return False
            self._widen(batch)  # as when a reward is an integer now and then
            self._form = batch.shape, batch.dtype
            self._row_extremes = None
        slot = number % self._depth
        if self._row_extremes is not None:  # first, since the copy would push the batch out of the cache
            self._row_extremes.store(slot, batch)  # type: ignore[arg-type]
        self.values[slot] = batch  # type: ignore[assignment]
        return True

    def _widen(self, batch: Array) -> None:
        if isinstance(self.values, np.ndarray):
            self.values = self.values.astype(np.promote_types(self.values.dtype, to_host(batch).dtype), copy=False)
        elif isinstance(batch, torch.Tensor):
            with torch.inference_mode(False):
                self.values = self.values.to(torch.promote_types(self.values.dtype, batch.dtype))
        self.spec = replace(self.spec, dtype=dtype_name(self.values.dtype))

    def clear(self, number: int) -> None:
        self.values[number % self._depth] = 0

    def block(self, rows: Sequence[Row]) -> Array:
        """A view of consecutive rows of one batch."""
        return self.values[self._slots_of(rows)]

    def extremes(self, rows: Sequence[Row]) -> tuple[Array, Array]:
        """The (D,) lowest and highest values in a `block`, on its device."""
        if self._row_extremes is not None:
            return self._row_extremes.over(self._slots_of(rows))
        block = self.block(rows)
        return lowest_and_highest(block.reshape(*block.shape[:2], -1))

    def _slots_of(self, rows: Sequence[Row]) -> slice:
        start = rows[0].number % self._depth
        return slice(start, start + len(rows))

    def of_env(self, rows: Sequence[Row], env: int) -> HostArray:
        """A (T,...) copy on the host."""
        return to_host(self.values[:, env])[[row.number % self._depth for row in rows]]

    def extract(self, rows: Sequence[Row], env_ids: list[int]) -> HostArray:
        """A (T,V,...) copy on the host."""
        return to_host(self.values[:, env_ids][[row.number % self._depth for row in rows]])


class NumberRing:
    """The dicts are by the field's name."""

    def __init__(self, num_envs: int) -> None:
        self.num_envs = num_envs
        self.depth = 0
        """With `allowance`, the bytes for `fields`, it is set before anything is stored."""
        self.allowance = 0
        self.rows: deque[Row] = deque()
        self.fields: dict[str, Slots] = {}
        """Actions, observations, terms and the state."""
        self.peaks: dict[str, Slots] = {}
        """(N,) a row, for the fields that are not kept whole."""
        self.outcomes: dict[str, Slots] = {}
        """The reward and the two done flags."""

    @property
    def observation_with_sky(self) -> str | None:
        """The name of one whose pixels may rightly be infinite, so that no check says if they are."""
        specs = (slots.spec for slots in self.peaks.values())
        with_sky = (spec for spec in specs if spec.role is Role.OBSERVATION and spec.is_float and spec.may_show_sky)
        return next((spec.name for spec in with_sky), None)

    def add(self, row: Row) -> None:
        """Complete a row. The oldest is let go early, since the next action is about to take its slot."""
        self.rows.append(row)
        if len(self.rows) >= self.depth:
            self.rows.popleft()

    def store_field(self, spec: FieldSpec, number: int, batch: Array) -> bool:
        """Copy (N,...) values into a row. False if the field doesn't fit."""
        slots = self.fields.get(spec.name)
        if slots is not None and slots.spec.terms == spec.terms and slots.store(number, batch):
            return True
        self.fields.pop(spec.name, None)
        used = sum(other.values.nbytes for other in self.fields.values())
        if used + batch.nbytes * self.depth > self.allowance:
            return False
        self.peaks.pop(spec.name, None)
        self.fields[spec.name] = self._new_slots(spec, number, batch)
        return True

    def state_after(self, rows: Sequence[Row], env_ids: list[int]) -> HostArray:
        """A (T,V,S) copy on the host: the state that the next action was applied to."""
        states = self.fields[schema.STATE].extract(rows, env_ids)
        after_reset = self.fields.get(schema.STATE_AFTER_RESET)
        if after_reset is not None and after_reset.spec.shape == states.shape[2:]:
            resets = np.array([row.resets_within for row in rows])
            states[resets] = after_reset.extract(rows, env_ids)[resets]
        return states

    def store_peaks(self, spec: FieldSpec, number: int, peaks: Array) -> None:
        slots = self.peaks.get(spec.name)
        if slots is None or not slots.store(number, peaks):
            slots = self.peaks[spec.name] = self._new_slots(spec, number, peaks)
        slots.spec = spec

    def store_outcome(self, name: str, role: Role, number: int, values: Array) -> None:
        slots = self.outcomes.get(name)
        if slots is None or not slots.store(number, values):
            self.outcomes[name] = self._new_slots(describe_vector(name, role, (), values.dtype), number, values)

    def _new_slots(self, spec: FieldSpec, number: int, batch: Array) -> Slots:
        slots = Slots(spec, batch, self.depth, self.num_envs)
        slots.store(number, batch)
        return slots

    @property
    def nbytes(self) -> int:
        return sum(slots.values.nbytes for kept in (self.fields, self.peaks, self.outcomes) for slots in kept.values())

    def clear(self, row: Row) -> None:
        """Zero what the env's call did not give."""
        for slots in self.outcomes.values():
            slots.clear(row.number)
        for slots in (*self.fields.values(), *self.peaks.values()):
            if not row.has(slots.spec.role):
                slots.clear(row.number)
