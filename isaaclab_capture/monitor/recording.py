"""An incident's recording: the offending envs' rows, cut from the flight recorder."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from isaaclab_capture.checks.peaks import peaks_of
from isaaclab_capture.data.arrays import HostArray, to_host
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.moment import Moment
from isaaclab_capture.data.stream import Stream
from isaaclab_capture.monitor.number_ring import NumberRing, Row
from isaaclab_capture.monitor.streams import WatchedStream
from isaaclab_capture.storage import steps_schema as schema
from isaaclab_capture.storage.steps_file import StepsFile
from isaaclab_capture.storage.stream_names import StreamNames

_LATEST_ROWS = 2  # the action that was given last, and what it was chosen from


@dataclass(frozen=True)
class RecordedStream:
    stream: Stream
    spec: FieldSpec
    frames: dict[int, HostArray]
    """(V,h,w,C), by position among the moments."""


@dataclass(frozen=True)
class Recording:
    """Host copies that belong to the recording."""

    env_ids: list[int]
    moments: list[Moment]
    streams: list[RecordedStream]
    marked_step: int
    """Where the fault shows best."""
    ends_without_result: bool
    """The last row is a step that raised, and has only its action."""

    @property
    def nbytes(self) -> int:
        numbers = sum(values.nbytes for moment in self.moments for values in schema.columns_of(moment).values())
        return numbers + sum(frame.nbytes for recorded in self.streams for frame in recorded.frames.values())

    def save(self, path: Path, attributes: Mapping[str, str]) -> None:
        file = StepsFile(path, self.env_ids, attributes)
        try:
            for position, moment in enumerate(self.moments):
                file.add_row(moment)
                for recorded in self.streams:
                    if position in recorded.frames:
                        file.add_frame(recorded.stream, recorded.spec, recorded.frames[position])
            if self.ends_without_result:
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
            streams.append(RecordedStream(stream, spec, frames))
    return Recording(env_ids, _moments(ring, rows, env_ids), streams, marked_step, not rows[-1].has_result)


def most_extreme_envs(ring: NumberRing, count: int) -> list[int]:
    """Up to `count` envs, in order of their ids: those furthest from the rest in the last rows of any field."""
    if count >= ring.num_envs:
        return list(range(ring.num_envs))
    scores = np.zeros(ring.num_envs)
    for slots in (*ring.fields.values(), *ring.outcomes.values()):
        for row in list(ring.rows)[-_LATEST_ROWS:] if slots.spec.role is not Role.OTHER else ():
            peaks = np.nan_to_num(to_host(peaks_of(slots.spec, slots.block([row])[0])), nan=np.inf, posinf=np.inf)
            with np.errstate(all="ignore"):
                scores = np.fmax(scores, peaks / (np.median(peaks) or 1))
    return sorted(np.argsort(-scores, kind="stable")[:count].tolist())


def _moments(ring: NumberRing, rows: list[Row], env_ids: list[int]) -> list[Moment]:
    fields = {slots.spec: slots.extract(rows, env_ids) for slots in ring.fields.values()}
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
