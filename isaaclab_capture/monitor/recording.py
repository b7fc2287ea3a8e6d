"""An incident's recording: the offending envs' rows, cut from the flight recorder."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from isaaclab_capture.checks.peaks import peaks_of
from isaaclab_capture.data.arrays import HostArray, to_host
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.moment import Moment
from isaaclab_capture.data.places import element_labels, is_joined
from isaaclab_capture.data.stream import Stream
from isaaclab_capture.monitor.number_ring import NumberRing, Row
from isaaclab_capture.monitor.streams import WatchedStream
from isaaclab_capture.storage import steps_schema as schema
from isaaclab_capture.storage.steps_file import StepsFile, room_for_terms
from isaaclab_capture.storage.stream_names import StreamNames

_LATEST_ROWS = 2  # the action that was given last, and what it was chosen from
RECORDED_ENVS = 8
"""Enough to see whether they have a fault alike."""
_SEEN_BY_A_LEARNER = (Role.ACTION, Role.OBSERVATION, Role.REWARD)


@dataclass(frozen=True)
class RecordedStream:
    stream: Stream
    spec: FieldSpec
    frames: dict[int, HostArray]
    """(V,h,w,C), by position among the moments."""
    stride: int
    """They have every n-th pixel of the stream's."""


@dataclass(frozen=True)
class Recording:
    """Host copies that belong to the recording."""

    env_ids: list[int]
    moments: list[Moment]
    numbers: dict[FieldSpec, HostArray]
    """(T,V,...). The moments have views of some of them."""
    streams: list[RecordedStream]
    marked_step: int
    """Where the fault shows best."""
    rows: list[Row]
    """One for each moment. The last may be a step that raised, and have only its action."""

    def has(self, position: int, role: Role) -> bool:
        return self.rows[position].has(role)

    @property
    def nbytes(self) -> int:
        numbers = sum(values.nbytes for moment in self.moments for values in schema.columns_of(moment).values())
        numbers += sum(room_for_terms(spec, values) for spec, values in self.numbers.items() if spec.terms)
        return numbers + sum(frame.nbytes for recorded in self.streams for frame in recorded.frames.values())

    def save(self, path: Path, attributes: Mapping[str, str]) -> None:
        file = StepsFile(path, self.env_ids, attributes)
        try:
            for position, moment in enumerate(self.moments):
                file.add_row(moment)
                for recorded in self.streams:
                    if position in recorded.frames:
                        file.add_frame(recorded.stream, recorded.spec, recorded.frames[position])
            for recorded in self.streams:
                file.mark_stride(recorded.stream, recorded.stride)
            for spec, values in self.numbers.items():
                if is_joined(spec):
                    file.add_terms(spec, values)
                elif spec.terms:
                    file.add_names(spec.name, element_labels(spec))
            if not self.rows[-1].has_result:
                file.mark_no_result()
            file.close()
        finally:
            file.discard()


def cut(
    ring: NumberRing, watched: Mapping[FieldSpec, WatchedStream], env_ids: list[int], marked_step: int
) -> Recording:
    """Copy all checked rows of some envs."""
    rows = [row for row in ring.rows if row.episodes is not None]
    positions = {row.number: position for position, row in enumerate(rows)}
    names = StreamNames().assign([(spec.sensor, spec.key) for spec in watched])
    streams = []
    for stream, spec in zip(names, watched, strict=True):
        kept = watched[spec].ring.extract(env_ids)
        if frames := {positions[number]: frame for number, frame in kept.items() if number in positions}:
            streams.append(RecordedStream(stream, spec, frames, watched[spec].ring.stride))
    numbers = {slots.spec: slots.extract(rows, env_ids) for slots in ring.fields.values()}
    if schema.STATE_AFTER_RESET in ring.fields and schema.STATE in ring.fields:
        after = numbers[ring.fields[schema.STATE_AFTER_RESET].spec] = ring.state_after(rows, env_ids)
        ended = [ring.outcomes[name].extract(rows, env_ids) for name in (schema.TERMINATED, schema.TRUNCATED)]
        goes_on = ~np.logical_or(*ended)  # so that another env's reset makes no difference to it
        numbers[ring.fields[schema.STATE].spec][goes_on] = after[goes_on]
    if (rewards := ring.outcomes.get(schema.REWARD)) is not None:
        numbers[rewards.spec] = rewards.extract(rows, env_ids)
    moments = _moments(ring, rows, env_ids, numbers)
    bare_rows = [replace(row, episodes=None, episode_starts=None) for row in rows]  # those are of all envs
    return Recording(env_ids, moments, numbers, streams, marked_step, bare_rows)


def most_extreme_envs(ring: NumberRing, count: int) -> list[int]:
    """Up to `count` envs, in order of their ids: those furthest from the rest in the last rows of any field."""
    if count >= ring.num_envs:
        return list(range(ring.num_envs))
    scores = np.zeros(ring.num_envs)
    for slots in (*ring.fields.values(), *ring.outcomes.values()):
        for row in list(ring.rows)[-_LATEST_ROWS:] if slots.spec.role in _SEEN_BY_A_LEARNER else ():
            peaks = np.nan_to_num(to_host(peaks_of(slots.spec, slots.block([row])[0])), nan=np.inf, posinf=np.inf)
            with np.errstate(all="ignore"):
                scores = np.fmax(scores, peaks / (np.median(peaks) or 1))
    return sorted(np.argsort(-scores, kind="stable")[:count].tolist())


def _moments(
    ring: NumberRing, rows: list[Row], env_ids: list[int], fields: Mapping[FieldSpec, HostArray]
) -> list[Moment]:
    outcomes = {name: slots.extract(rows, env_ids) for name, slots in ring.outcomes.items()}
    before_any_step = np.zeros((len(rows), len(env_ids)))
    rewards = outcomes.get(schema.REWARD, before_any_step)
    terminated = outcomes.get(schema.TERMINATED, before_any_step).astype(bool)
    truncated = outcomes.get(schema.TRUNCATED, before_any_step).astype(bool)

    def by_key(role: Role, position: int) -> dict[str, HostArray]:
        return {spec.key: values[position] for spec, values in fields.items() if spec.role is role}

    moments = []
    for position, row in enumerate(rows):
        assert row.episodes is not None
        assert row.episode_starts is not None
        episodes = row.episodes[env_ids]
        steps = row.global_step - row.episode_starts[env_ids]
        moment = Moment(
            global_step=row.global_step,
            episode=int(episodes[0]),
            step=int(steps[0]),
            env_ids=tuple(env_ids),
            episodes=episodes,
            steps=steps,
            rewards=rewards[position] if row.is_step else None,
            terminated=terminated[position],
            truncated=truncated[position],
            actions=by_key(Role.ACTION, position),
            observations=by_key(Role.OBSERVATION, position),
        )
        moments.append(moment)
    return moments
