"""Some rows of some envs, with their names, terms and state. An incident's recording is one, and so is an ending."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isaaclab_capture.base.waiting import note_progress
from isaaclab_capture.data.arrays import HostArray, Integers, Mask
from isaaclab_capture.data.episodes import Episode
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.moment import Moment
from isaaclab_capture.data.places import element_labels, is_joined
from isaaclab_capture.data.trees import to_host_together
from isaaclab_capture.rollout.episodes import Row
from isaaclab_capture.rollout.reader import POSES, POSES_AFTER_RESET
from isaaclab_capture.rollout.ring import Column, Excerpt
from isaaclab_capture.scene.model import Motion
from isaaclab_capture.scene.playback import Playback, episode_starts, playback
from isaaclab_capture.scene.recorded import RunScene
from isaaclab_capture.storage import steps_schema as schema
from isaaclab_capture.storage.steps_file import DatasetPaths, StepsFile, room_for, room_for_dataset
from isaaclab_capture.storage.stream_names import StreamNames

_OF_EVERY_ROW = (Role.OBSERVATION, Role.SIMULATOR_STATE)  # a reset has these alone
_IN_MOMENTS = (schema.REWARD, schema.TERMINATED, schema.TRUNCATED)
_MOTION = (schema.BODY_POSITION, schema.BODY_QUATERNION, schema.VARIED_SHAPES)
_AFTER_RESET = {schema.STATE: schema.STATE_AFTER_RESET, POSES: POSES_AFTER_RESET}


class Series(NamedTuple):
    """One field of numbers."""

    spec: FieldSpec
    values: HostArray
    """(T,V,...), and 0 where they are not `present`."""
    present: Mask
    """(T,)."""


class Frames(NamedTuple):
    """One stream of images."""

    spec: FieldSpec
    by_position: dict[int, HostArray]
    """(V,h,w,C), for the rows that have them."""
    stride: int | None
    """Thumbnails have every n-th pixel of the stream's. None for whole frames."""


class _Dataset(NamedTuple):
    group: str
    name: str
    values: HostArray
    labels: Sequence[str]
    present: Mask | None
    """None if it has every row that such a field can have."""


@dataclass(frozen=True, eq=False)
class Clip:
    """T rows of V envs, in host copies that nothing changes, so that any thread may hold it."""

    env_ids: list[int]
    global_steps: Integers
    is_step: Mask
    has_result: Mask
    """These three are (T,). A step that raised has no result, only its action."""
    episodes: Integers
    steps: Integers
    """(T,V): each env's own episode, and its step within that."""
    numbers: dict[str, Series]
    """By their key in the ring."""
    frames: list[Frames]
    scene: RunScene | None = None
    poses: Series | None = None
    """What `Simulator.poses` gave, if anything."""

    @property
    def nbytes(self) -> int:
        """At most what its file takes, without the scene's."""
        images = [frames for stream in self.frames for frames in stream.by_position.values()]
        rows = len(self.global_steps)
        return self._room_for_numbers + room_for(None, self.moment(0), images) + 64 * rows * len(self.env_ids)

    def with_role(self, *roles: Role) -> list[Series]:
        """The numbers of those roles, without the state after a reset."""
        found = (series for series in self.numbers.values() if series.spec.role in roles)
        return [series for series in found if series.spec.name != schema.STATE_AFTER_RESET]

    def outcome(self, name: str) -> HostArray:
        """(T,V) `reward`, `terminated` or `truncated`, which are 0 before any step."""
        dtype = float if name == schema.REWARD else bool
        return self.numbers[name].values if name in self.numbers else np.zeros(self.steps.shape, dtype)

    def moment(self, position: int) -> Moment:
        return Moment(
            global_step=int(self.global_steps[position]),
            episode=int(self.episodes[position, 0]),
            step=int(self.steps[position, 0]),
            env_ids=tuple(self.env_ids),
            episodes=self.episodes[position],
            steps=self.steps[position],
            rewards=self.outcome(schema.REWARD)[position] if self.is_step[position] else None,
            terminated=self.outcome(schema.TERMINATED)[position],
            truncated=self.outcome(schema.TRUNCATED)[position],
        )

    @cached_property
    def paths(self) -> dict[str, str]:
        """Where each field or term lies in the file, by its plain path such as `terms/reward/alive`."""
        paths = DatasetPaths()
        found = {f"{group}/{name}": paths.of(group, name) for group, name, *_ in self._datasets()}
        return found | {path: path for path in (*found.values(), schema.REWARD) if path not in found}

    def label(self, path: str | None, element: Sequence[int]) -> str:
        """The name of one element of the dataset at a `path` of the file, or "" if it has none."""
        for group, name, values, labels, _ in self._datasets():
            if labels and self.paths[f"{group}/{name}"] == path and len(element) == values.ndim - 2:
                return labels[int(np.ravel_multi_index(tuple(element), values.shape[2:])) if element else 0]
        return ""

    def save(self, path: Path, attributes: Mapping[str, str] | None = None, free_space: float = math.inf) -> bool:
        """Write it as a steps file. False, and no file, if that might take more than `free_space` bytes.

        The first to have a scene also writes that, beside its own folder, if it fits what is left.
        """
        streams = StreamNames().assign([(stream.spec.sensor, stream.spec.key) for stream in self.frames])
        if self.scene and self._motion:
            attributes = {**(attributes or {}), schema.SCENE: self.scene.name}
        file = StepsFile(path, self.env_ids, attributes)
        try:
            for position in range(len(self.global_steps)):
                moment = self.moment(position)
                images = [each.by_position[position] for each in self.frames if position in each.by_position]
                if file.size + room_for(file, moment, images) + self._room_for_numbers > free_space:
                    return False
                file.add_row(moment)
                for stream, (spec, by_position, stride) in zip(streams, self.frames, strict=True):
                    if position in by_position:
                        file.add_frame(stream, spec, by_position[position], stride)
                note_progress()
            for group, name, values, labels, present in self._datasets():
                file.add_dataset(group, name, values, labels, present)
            if not self.has_result.all():
                file.add_dataset(schema.HAS_RESULT, "", self.has_result)
            if self.scene and self._motion:
                motion, present = self._motion
                for name, poses in zip(_MOTION, motion, strict=True):
                    if poses is not None:
                        group, _, key = name.partition("/")
                        file.add_dataset(group, key, poses, present=None if present.all() else present)
                file.add_names(schema.BODIES, self.scene.scene.bodies)
                self.scene.save_for(path, free_space - file.size - self._room_for_numbers)
            file.close()
        finally:
            file.discard()
        return True

    @cached_property
    def _motion(self) -> tuple[Motion, Mask] | None:
        """The bodies' poses, and the (T,) rows that have them. Working them out is for a writer's thread."""
        if self.scene is None:
            return None
        states = self.with_role(Role.SIMULATOR_STATE)
        known = {path: (values, series.present) for series in states for path, values in _terms(series)}
        if not all(path in known for path in self.scene.scene.state):  # it was too large, and a warning has said so
            return None
        given = {path: known[path] for path in self.scene.scene.state}
        if self.poses is not None:
            given |= {path: (values, self.poses.present) for path, values in _terms(self.poses)}
        motion = self.scene.locate({path: values for path, (values, _) in given.items()}, self.env_ids)
        if motion is None:
            return None
        present = np.all([self.has_result, *(rows for _, rows in given.values())], axis=0)
        motion.position[~present] = motion.quaternion[~present] = 0
        return motion, present

    def playback(self, view: int, row: int) -> Playback | None:
        """The robot of one env, with any varied shapes as they are at `row`. It is for a writer's thread."""
        if self.scene is None or self._motion is None:
            return None
        is_done = self.outcome(schema.TERMINATED) | self.outcome(schema.TRUNCATED)
        starts = episode_starts(self.is_step, self.steps[:, view], is_done[:, view])
        return playback(self.scene.geometry, self._motion[0], view, self._motion[1], starts, row)

    @cached_property
    def _room_for_numbers(self) -> int:
        room = sum(room_for_dataset(dataset.values, dataset.labels) for dataset in self._datasets())
        if self.scene is not None:
            names = self.scene.scene.bodies
            room += self.scene.motion_bytes(*self.steps.shape) + len(_MOTION) * room_for_dataset(self.is_step, names)
        return room

    def _datasets(self) -> Iterator[_Dataset]:
        for spec, values, present in self.numbers.values():
            if spec.name in _IN_MOMENTS:
                continue
            expected = self.is_step if spec.role is Role.ACTION else self.has_result
            if spec.role not in _OF_EVERY_ROW:
                expected = expected & self.is_step
            # A part of the reward that `info` has not shown yet was 0.
            gaps = present if (expected & ~present).any() and spec.role is not Role.REWARD_TERMS else None
            if not is_joined(spec):
                group = spec.name.partition("/")[0]
                yield _Dataset(group, spec.key, values, element_labels(spec) if spec.terms else (), gaps)
                continue
            if spec.role is Role.SIMULATOR_STATE and not spec.is_float:
                values = values.astype(np.float64)
            for term, (_, own) in zip(spec.terms, _terms(Series(spec, values, present)), strict=True):
                yield _Dataset(spec.name, term.name, own, term.element_names, gaps)


@dataclass(frozen=True)
class Cut:
    """A clip whose fields are still on the ring's device. Only `clip` and `ending` wait for a GPU."""

    env_ids: list[int]
    rows: Integers
    """(T,4): each row's number and global step, whether it is a step, and whether it has a result."""
    episodes: Integers
    began: Integers
    """(T,V), as a `Row` has them."""
    numbers: list[tuple[str, Excerpt]]
    """With their keys. A field may come in several excerpts."""
    frames: Sequence[Excerpt] = ()
    stride: int | None = None
    scene: RunScene | None = None

    @classmethod
    def of(cls, rows: Sequence[Row], envs: range | list[int], columns: Mapping[str, Column]) -> "Cut":
        """Copy some envs at `rows`, which must have been counted. A range of envs is quicker than a list."""
        index = slice(envs.start, envs.stop, envs.step) if isinstance(envs, range) else envs
        numbers = [row.number for row in rows]
        return cls(
            list(envs),
            np.array([(row.number, row.global_step, row.is_step, row.has_result) for row in rows]),
            np.array([row.episodes[index] for row in rows if row.episodes is not None]),
            np.array([row.began[index] for row in rows if row.began is not None]),
            [(key, column.excerpt(numbers, index)) for key, column in columns.items()],
        )

    @classmethod
    def joined(cls, cuts: Sequence["Cut"], most_rows: int) -> "Cut":
        """The last rows of consecutive cuts of the same envs, with their numbers alone."""
        tables = zip(*((cut.rows, cut.episodes, cut.began) for cut in cuts), strict=True)
        rows, episodes, began = (np.concatenate(table)[-most_rows:] for table in tables)
        return cls(cuts[0].env_ids, rows, episodes, began, [each for cut in cuts for each in cut.numbers])

    @property
    def first_row(self) -> int:
        return int(self.rows[0, 0])

    @property
    def last_step(self) -> int:
        return int(self.rows[-1, 1])

    def clip(self) -> Clip:
        """With the state as it was before each env's own reset, and `state_after_reset` beside it."""
        return self._with_scene(self._whole())

    def _with_scene(self, clip: Clip) -> Clip:
        numbers = {key: series for key, series in clip.numbers.items() if key not in (POSES, POSES_AFTER_RESET)}
        return replace(clip, numbers=numbers, scene=self.scene, poses=clip.numbers.get(POSES))

    def _whole(self) -> Clip:
        """With the poses among its numbers."""
        row_numbers, global_steps, is_step, has_result = self.rows.T
        excerpts = [*self.numbers, *((None, excerpt) for excerpt in self.frames)]
        copies = to_host_together([excerpt.values for _, excerpt in excerpts])
        numbers: dict[str, Series] = {}
        frames: dict[str, Frames] = {}
        for (key, (spec, rows, _)), copy in zip(excerpts, copies, strict=True):
            _, positions, wanted = np.intersect1d(row_numbers, rows, assume_unique=True, return_indices=True)
            if not len(positions):
                continue
            if key is None:
                images = (copy[index] if self.stride else spec.channels_last(copy[index]) for index in wanted)
                stream = frames.setdefault(spec.name, Frames(spec, {}, self.stride))
                stream.by_position.update(zip(positions.tolist(), images, strict=True))
                continue
            if key not in numbers or numbers[key].values.shape[1:] != copy.shape[1:]:  # its latest form counts
                values = np.zeros((len(row_numbers), *copy.shape[1:]), copy.dtype)
                numbers[key] = Series(spec, values, np.zeros(len(row_numbers), bool))
            numbers[key].values[positions], numbers[key].present[positions] = copy[wanted], True
        clip = Clip(
            env_ids=self.env_ids,
            global_steps=global_steps,
            is_step=is_step > 0,
            has_result=has_result > 0,
            episodes=self.episodes,
            steps=global_steps[:, None] - self.began,
            numbers=numbers,
            frames=list(frames.values()),
        )
        is_done = clip.outcome(schema.TERMINATED) | clip.outcome(schema.TRUNCATED)
        for state, after in _states(clip):
            if after is not None:
                after.values[~after.present] = state.values[~after.present]
                after.present[:] |= state.present
                state.values[~is_done] = after.values[~is_done]  # so that another env's reset makes no difference
        return clip

    def ending(self, episode: Episode, *, resets_in_step: bool, has_stale_first_frames: bool) -> Clip:
        """A cut of the one env's `episode`, without what its first and last rows have of other episodes.

        Args:
            resets_in_step: The step that ends an episode gives the next one's observation.
            has_stale_first_frames: Its cameras are not rendered again after a reset.
        """
        clip = self._whole()
        steps = clip.global_steps - (episode.global_step - episode.length)
        is_first, is_next = steps == 0, (steps == episode.length) & resets_in_step
        for state, after in _states(clip):
            if after is not None:
                state.values[is_first] = after.values[is_first]
            elif resets_in_step:  # the simulator has not shown its state before the reset
                state.present[is_next] = False
        numbers = {key: series for key, series in clip.numbers.items() if series.spec.name != schema.STATE_AFTER_RESET}
        for spec, values, present in numbers.values():
            if spec.role is Role.OBSERVATION:
                present[is_next] = False
            elif spec.role not in (Role.SIMULATOR_STATE, Role.POSE):
                present[is_first] = False
            values[~present] = 0
        for stream in clip.frames:
            for position in np.flatnonzero(is_next | (is_first & has_stale_first_frames)).tolist():
                stream.by_position.pop(position, None)
        clip = replace(
            clip,
            is_step=~is_first,
            episodes=np.full((len(steps), 1), episode.number),
            steps=steps[:, None],
            numbers=numbers,
            frames=[stream for stream in clip.frames if stream.by_position],
        )
        return self._with_scene(clip)


def _terms(series: Series) -> Iterator[tuple[str, HostArray]]:
    """Each term of a joined vector by name, as (T,V,...)."""
    for term, span in series.spec.spans():
        yield term.name, series.values[..., span].reshape(*series.values.shape[:2], *term.shape)


def _states(clip: Clip) -> Iterator[tuple[Series, Series | None]]:
    """Each vector of the state or the poses, with the same after a reset if the env has reset within a step."""
    for key, state in clip.numbers.items():
        if (name := state.spec.name) in _AFTER_RESET:
            after = clip.numbers.get(key.replace(name, _AFTER_RESET[name], 1))
            yield state, after if after is not None and after.spec.terms == state.spec.terms else None
