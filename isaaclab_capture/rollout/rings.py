"""`Rings`: what is kept of the recent rows, how it is laid out within the memory flags, and the clips cut from it."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

import numpy as np
import torch

from isaaclab_capture.base.messages import Once, inform
from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.arrays import Array, dtype_name, library_of
from isaaclab_capture.data.episodes import Episode
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.peaks import peaks_of
from isaaclab_capture.data.trees import numpy_unless_on_gpu, zeros_like
from isaaclab_capture.rollout.clip import Cut
from isaaclab_capture.rollout.episodes import Row
from isaaclab_capture.rollout.images import ImageReader
from isaaclab_capture.rollout.memory import PLANNED_SHARE, plan_memory
from isaaclab_capture.rollout.reader import CLOCK, POSES, POSES_AFTER_RESET
from isaaclab_capture.rollout.ring import Batch, Form, Ring
from isaaclab_capture.rollout.thumbnails import Thumbnails
from isaaclab_capture.rollout.windows import PEAKS
from isaaclab_capture.scene.recorded import RunScene
from isaaclab_capture.simulators.target import Target
from isaaclab_capture.storage import steps_schema as schema

_FRAMES = "frames"  # the group of the images that endings show, and the start of their keys
_FIRST_DEPTH = 5  # rows, until the first step has shown the fields
_COPIES_OF_A_CLIP = 3  # while it is cut, put in order and written
_MOST_FORMS = 8  # of one field. Each change lays the ring out anew, so a field that keeps changing is left out


class Rings:
    """The ring buffers of a run, which are laid out anew whenever a field comes or changes its form.

    `recent` has the numbers of all envs. `history` has, for the envs whose endings may be kept, their whole frames and
    any numbers that `recent` holds too briefly. `thumbnails` has the pictures of all envs, for the checks.
    `poses` lies beside `recent`, for a scene whose poses don't follow from the state.

    Args:
        skip: Is told the name of a field that can't be kept, and why.
        between_blocks: Gives the context in which the layout may change.
    """

    def __init__(
        self,
        target: Target,
        config: CaptureConfig,
        images: ImageReader,
        skip: Callable[[str, str], None],
        between_blocks: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self._target = target
        self._config = config
        self._has_checks = config.anomalies != "off"
        self._images = images
        self._skip = skip
        self._between_blocks = between_blocks
        self.recent = Ring(folds_extremes=self._has_checks)
        self.history = Ring()
        self.poses = Ring()
        self.thumbnails = Thumbnails(images, target.num_envs)
        self.scene: RunScene | None = None
        self.plan = plan_memory(config, target, {}, {}, has_pictures=False)
        self.rows: deque[Row] = deque()
        """All that any ring may have."""
        self.next_row = 0
        """The number of the row that fields are stored into."""
        self.is_settled = False
        """The first step has shown the fields, so the rings have their full depth."""
        self.whole_values: dict[str, Array] = {}
        """The env's own buffers of the current row's fields of which only the peaks are kept."""
        self.has_bad_peak = False
        """One of those is not finite, and its element can be found only while the env's buffer holds it."""
        self._forms: dict[str, Form] = {}
        self._specs: dict[str, FieldSpec] = {}
        """By key, the latest that the field's form was found to fit."""
        self._changes: Counter[str] = Counter()
        self._warnings = Once()

    # ---- Storing a row

    def store(self, group: str, batches: list[Batch]) -> None:
        """Copy the fields into the row that is being taken."""
        for batch in batches:
            if self._specs.get(batch.key) is not batch.spec:
                batches = self._add_forms(group, batches)
                break
        self.recent.store(self.next_row, batches)
        others = []
        for batch in batches:
            if batch.key not in self.recent.columns:
                others.append(batch)
        if others:
            self.history.store(self.next_row, others)
            if self._has_checks and group not in (_FRAMES, schema.STATE_AFTER_RESET):
                self._store_peaks(group, others)

    def _store_peaks(self, group: str, too_large: list[Batch]) -> None:
        floats = [batch for batch in too_large if batch.spec.is_float]
        self.store(f"{PEAKS}{group}", [peaks for batch in floats for peaks in self.peaks(batch.spec, batch.parts)])

    def peaks(self, spec: FieldSpec, parts: Sequence[Array]) -> list[Batch]:
        """Each env's largest magnitude, for a field that is checked but not kept."""
        if parts[0].shape[0] != self._target.num_envs or 0 in spec.shape:
            return []
        values = parts[0] if len(parts) == 1 else library_of(parts[0]).column_stack(parts)
        peaks = peaks_of(spec, values)
        self.whole_values[spec.name] = values
        self.has_bad_peak |= isinstance(peaks, np.ndarray) and not np.isfinite(peaks).all()  # a GPU is not waited for
        return [Batch(PEAKS + spec.name, spec, (), (peaks,))]

    def store_frames(self) -> Collection[str]:
        """Store the images that endings show, and return their names."""
        if self.next_row == 1:
            self._warn_of_renders()
        batches = {}
        for spec, values, *_ in self._images.chosen():
            if self._is_of_candidates(spec, values):
                batches[spec.name] = Batch(f"{_FRAMES}/{spec.name}", spec, spec.shape, (numpy_unless_on_gpu(values),))
        if batches:
            self.store(_FRAMES, list(batches.values()))
        return batches

    def _warn_of_renders(self) -> None:
        for camera in sorted(self._images.unrendered()):
            inform(
                f"The task has not rendered {camera} itself, so endings may cost a render at each step. "
                "--capture_env_sensors_source observation does without cameras."
            )

    def _is_of_candidates(self, spec: FieldSpec, values: Array) -> bool:
        needed = self.history.num_envs if f"{_FRAMES}/{spec.name}" in self._forms else min(self._target.num_envs, 2)
        if values.shape[0] < needed:
            self._skip(spec.name, "it has no image of its own for each env")
        return values.shape[0] >= needed

    def store_poses(self, name: str, batches: list[Batch]) -> None:
        if self._specs.get(name) is not batches[0].spec:
            batches = self._add_forms(name, batches)
        self.poses.store(self.next_row, batches)
        if name not in self.poses.columns:
            self.history.store(self.next_row, batches)

    def store_thumbnails(self) -> None:
        images = self.thumbnails.read(self.next_row)
        if images is not None:
            if self.thumbnails.add_streams(images):
                self._lay_out()
            self.thumbnails.store(self.next_row, images)

    def add_row(self, row: Row) -> None:
        """Keep `row`, whose fields have been stored, and move on to the next."""
        self.next_row += 1
        self.rows.append(row)
        if len(self.rows) > max(self.recent.depth, self.history.depth, _FIRST_DEPTH):
            self.rows.popleft()

    def extend_history(self, rows: list[int]) -> None:
        """Copy the candidates' part of a block into `history`."""
        self.history.copy_rows(self.recent, rows)
        if self.poses.columns:
            self.history.copy_rows(self.poses, rows)

    # ---- The layout

    def _add_forms(self, group: str, batches: list[Batch]) -> list[Batch]:
        """Make room for fields that are new, or that no longer fit their columns. Returns those that can be stored."""
        usable, forms = [], {}
        for batch in batches:
            key, spec, shape, parts = batch
            is_of_all_envs = group == _FRAMES or parts[0].shape[0] == self._target.num_envs
            if not is_of_all_envs and spec.role in (Role.OBSERVATION, Role.ACTION) and not spec.is_picture:
                self._skip(spec.name, "it has no row for each env")
            if self._changes[key] > _MOST_FORMS or 0 in shape or not is_of_all_envs:
                continue
            old = self._forms.get(key)
            form = _form_for(batch, group, old)
            self._changes[key] += form is not old and form.spec.role is not Role.REWARD_TERMS
            if self._changes[key] > _MOST_FORMS:
                self._skip(spec.name, "its shape or type keeps changing")
                self._specs.pop(key, None)
                continue
            usable.append(batch)
            forms[key] = form
        if any(form is not self._forms.get(key) for key, form in forms.items()):
            self._lay_out(forms)
        self._specs.update({batch.key: batch.spec for batch in usable})
        return usable

    def _lay_out(self, new_forms: dict[str, Form] | None = None) -> None:
        with self._between_blocks():
            self._forms.update(new_forms or {})
            self._plan()

    def settle(self) -> None:
        """Give the rings their full depth."""
        self.is_settled = True
        self._lay_out()

    def _plan(self) -> None:
        config, num_envs = self._config, self._target.num_envs
        frames = {key: form for key, form in self._forms.items() if form.group == _FRAMES}
        numbers = {key: form for key, form in self._forms.items() if form.group != _FRAMES}
        self.plan = plan = plan_memory(
            config, self._target, numbers, frames, has_pictures=bool(self.thumbnails.streams)
        )
        depth, history_depth = plan.depth, plan.history_depth
        if not self.is_settled:
            depth, history_depth, plan.block_rows = _FIRST_DEPTH, _FIRST_DEPTH, 2
        kept = {key: form for key, form in numbers.items() if key in plan.kept}
        self.recent.lay_out(depth, num_envs, {key: form for key, form in kept.items() if key != POSES})
        self.poses.lay_out(depth, num_envs, {key: form for key, form in kept.items() if key == POSES})
        history = {key: form for key, form in self._forms.items() if key in plan.history and _is_recorded(key)}
        self.history.lay_out(history_depth, plan.candidates, history)
        if self._has_checks:
            self.thumbnails.lay_out(plan.for_thumbnails)
            if POSES in numbers and POSES not in kept:
                self._warnings.warn(
                    POSES,
                    f"Incidents lack the robot, since the poses of {num_envs} envs don't fit "
                    f"{format_size(config.memory)}. To have it, raise --capture_anomalies_memory.",
                )
        if config.endings:
            self._images.rendered_envs = sorted({*range(max(plan.candidates, 1)), *config.env_ids(num_envs)})

    def left_out_of_incidents(self) -> list[str]:
        """The fields that are too large for the recordings of incidents."""
        too_large = (form for key, form in self._forms.items() if form.group != _FRAMES and key not in self.plan.kept)
        return [
            form.spec.name
            for form in too_large
            if form.spec.name not in (schema.STATE_AFTER_RESET, POSES, POSES_AFTER_RESET)
        ]

    def left_out_of_endings(self) -> dict[str, str]:
        """Why endings lack a field, by its name."""
        return {
            self._forms[key].spec.name: f"a single candidate needs about {format_size(needed)} with it. Raise "
            f"--capture_endings_memory from {format_size(self._config.endings_memory)}, or lower "
            "--capture_endings_length"
            for key, needed in self.plan.too_large_for_endings.items()
        }

    def free(self) -> None:
        for ring in (self.recent, self.history, self.poses, self.thumbnails.frames, self.thumbnails.samples):
            ring.lay_out(0, 0, {})
        self.rows.clear()
        self.scene = None

    # ---- Clips

    def recent_rows(self) -> list[Row]:
        """Those that `recent` may have, as far as they have been counted."""
        return [row for row in self.rows if row.episodes is not None and row.number > self.next_row - self.recent.depth]

    def cut_recent(self, env_ids: list[int]) -> Cut:
        """All that is kept of any envs."""
        kept = {**self.recent.columns, **self.poses.columns}
        columns = {key: column for key, column in kept.items() if _is_recorded(key)}
        cut, frames = Cut.of(self.recent_rows(), env_ids, columns), self.thumbnails.excerpts(env_ids)
        return replace(cut, frames=frames, stride=self.thumbnails.stride, scene=self._scene_of(columns))

    def envs_in_one_clip(self) -> int:
        """How many envs `cut_recent` can take within the checks' memory."""
        held = sum(ring.nbytes for ring in (self.recent, self.poses, self.thumbnails.frames, self.thumbnails.samples))
        room = int(self._config.memory * (1 - PLANNED_SHARE)) // 2
        return max(room * self._target.num_envs // (_COPIES_OF_A_CLIP * max(held, 1)), 1)

    def cut_ending(self, episode: Episode) -> Cut:
        """The last steps of an episode of one of the candidates, with their whole frames."""
        env, began = episode.env, episode.global_step - episode.length
        first_step = max(episode.global_step - self._config.endings_length + 1, began)
        by_step = {  # of several resets in a row, the last counts
            row.global_step: row
            for row in self.rows
            if row.global_step >= first_step
            and self.next_row - self.history.depth < row.number <= episode.row
            and row.has_result
            and (row.reset_mask is None or row.reset_mask[env])
        }
        kept = {**self.recent.columns, **self.poses.columns, **self.history.columns}
        left_out = {*self.plan.too_large_for_endings}
        left_out.update(column.spec.name for column in kept.values() if column.form.group == _FRAMES)
        columns = {key: column for key, column in kept.items() if _is_recorded(key) and key not in left_out}
        cut = Cut.of(list(by_step.values()), range(env, env + 1), columns)
        return replace(
            cut,
            numbers=[(key, excerpt) for key, excerpt in cut.numbers if columns[key].form.group != _FRAMES],
            frames=[excerpt for key, excerpt in cut.numbers if columns[key].form.group == _FRAMES],
            scene=self._scene_of(columns),
        )

    def _scene_of(self, columns: Collection[str]) -> RunScene | None:
        """None if there was no memory for its poses."""
        return None if POSES in self._forms and POSES not in columns else self.scene


def _is_recorded(key: str) -> bool:
    return key != CLOCK and not key.startswith(PEAKS)


def _form_for(batch: Batch, group: str, old: Form | None) -> Form:
    """`old`, if its column can take the batch, and else a form that can take both."""
    part, spec = batch.parts[0], batch.spec
    like = zeros_like(part, (0,))
    if batch.shape == spec.shape and dtype_name(like.dtype) != spec.dtype:  # flags and terms are cast
        like = like.astype(spec.dtype) if isinstance(like, np.ndarray) else like.to(getattr(torch, spec.dtype))
    if old is None or type(old.like) is not type(like) or (old.shape, old.spec.terms) != (batch.shape, spec.terms):
        return Form(spec, batch.shape, like, group)
    # As when a reward is an integer now and then.
    both = old.like + like if old.like.dtype != like.dtype else like
    if both.dtype == old.like.dtype and old.spec.shape == spec.shape:
        return old
    return Form(replace(spec, dtype=dtype_name(both.dtype)), batch.shape, both, group)
