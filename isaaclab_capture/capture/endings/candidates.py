"""The recent steps of as many envs as fit the memory, at full resolution."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.capture.endings.column import Column, Track
from isaaclab_capture.capture.endings.fields import Batch, Field, FieldReader
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.arrays import Array, Integers
from isaaclab_capture.data.trees import copy_of, numpy_unless_on_gpu

_MOST_FORMS = 3  # of one field. Each change empties its ring, so a field that keeps changing is left out
_CARRIED_STEPS = 2  # the first reset and the first step, by the end of which every field has usually been seen
_TALLY_BYTES = 48  # for each env and uncounted step: its reward and flags, as they are collected and then stacked


class _Form(NamedTuple):
    field: Field
    example: Array
    """(1,...), on the env's device."""


class Candidates:
    """The first `count` envs. The memory is shared out anew whenever a field appears or changes its form.

    It covers the rings, a kept episode for each rule, and the rewards and flags of all envs.
    """

    def __init__(self, reader: FieldReader, config: CaptureConfig, num_envs: int, block_steps: int) -> None:
        self.count = 0
        self._reader = reader
        self._num_envs = num_envs
        self._memory = config.endings_memory
        self._depth = config.endings_length + block_steps
        self._kept_steps = config.endings_length * len(config.endings)
        self._tally_bytes = num_envs * block_steps * _TALLY_BYTES
        self._forms: dict[str, _Form] = {}
        self._columns: dict[str, Column] = {}
        self._changes: Counter[str] = Counter()
        self._left_out: set[str] = set()

    def memory_for(self, count: int) -> int:
        """The bytes that `count` candidates take."""
        step_bytes = sum(form.example.nbytes for form in self._forms.values())
        return self._tally_bytes + step_bytes * (self._kept_steps + count * (self._depth + _CARRIED_STEPS))

    def store(self, step: int, read: Callable[[], Iterator[Batch]]) -> None:
        """Copy what `read` gives. It is called again if the rings had to be made anew."""
        if misfits := self._store(step, read()):
            self._plan(misfits)
            self._store(step, read())

    def forget_observations(self, step: int) -> None:
        for column in self._columns.values():
            if not column.field.is_of_a_step:
                column.forget(step)

    def tracks(self, env: int, steps: Integers) -> list[Track]:
        return [column.track(env, steps) for column in self._columns.values()]

    def free(self) -> None:
        self._columns = {}

    def _store(self, step: int, batches: Iterator[Batch]) -> list[_Form]:
        misfits = []
        for field, batch in batches:
            if field.spec.name in self._left_out:
                continue
            column = self._columns.get(field.spec.name)
            if column is None or not column.store(step, batch):
                misfits.append(_Form(field, copy_of(numpy_unless_on_gpu(batch[:1]))))
        return misfits

    def _plan(self, new_forms: list[_Form]) -> None:
        for form in new_forms:
            name = form.field.spec.name
            self._forms[name] = form
            self._columns.pop(name, None)
            self._changes[name] += 1
            if self._changes[name] > _MOST_FORMS:
                self._leave_out(name, "its shape or type keeps changing")
        self._leave_out_the_largest()
        self._make_columns(self._count_that_fits())

    def _leave_out_the_largest(self) -> None:
        """Until one candidate fits."""
        needed = format_size(self.memory_for(1))
        while self._forms and self.memory_for(1) > self._memory:
            largest = max(self._forms, key=lambda name: self._forms[name].example.nbytes)
            self._leave_out(
                largest,
                f"a single candidate needs about {needed} with it. Raise --capture_endings_memory from "
                f"{format_size(self._memory)}, or lower --capture_endings_length",
            )

    def _leave_out(self, name: str, reason: str) -> None:
        del self._forms[name]
        self._columns.pop(name, None)
        self._left_out.add(name)
        self._reader.skip(name, reason)

    def _count_that_fits(self) -> int:
        if not self._forms:
            return 0
        fixed = self.memory_for(0)
        return min((self._memory - fixed) // (self.memory_for(1) - fixed), self._num_envs)

    def _make_columns(self, count: int) -> None:
        """With another count only a few steps are carried over, as old and new rings don't fit the memory together."""
        carried = {}
        if count != self.count:
            carried = {name: column.latest(_CARRIED_STEPS) for name, column in self._columns.items()}
            self.free()
            self.count = count
            self._reader.choose_envs(max(count, 1))
        for name, form in self._forms.items():
            if name not in self._columns:
                self._columns[name] = Column(form.field, form.example, self._depth, count)
                for step, values in carried.get(name, ()):
                    self._columns[name].store(step, values)
