"""An episode's last steps, and the steps file that is made of them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from isaaclab_capture.base.waiting import note_progress
from isaaclab_capture.capture.endings.candidates import Candidates
from isaaclab_capture.capture.endings.column import Track
from isaaclab_capture.capture.episodes.ended import Episode
from isaaclab_capture.data.arrays import HostArray, Integers
from isaaclab_capture.data.fields import Role
from isaaclab_capture.data.moment import Moment
from isaaclab_capture.data.places import is_joined
from isaaclab_capture.storage import steps_schema as schema
from isaaclab_capture.storage.steps_file import StepsFile, room_for, room_for_terms
from isaaclab_capture.storage.stream_names import StreamNames


@dataclass(frozen=True, kw_only=True)
class Seams:
    """Where an env's steps show something of another episode than their own."""

    last_observation_is_the_next: bool
    """The env resets within the step that ends an episode."""
    first_frame_is_stale: bool
    """Its cameras are not rendered again after a reset."""


@dataclass(frozen=True, eq=False)
class Recording:
    """Host copies that nothing changes, so both threads may hold them."""

    episode: Episode
    candidates: int
    """Among how many envs it was chosen."""
    steps: Integers
    """(T,), counted within the episode. Step 0 is its reset."""
    tracks: list[Track]

    @classmethod
    def cut(cls, candidates: Candidates, episode: Episode, length: int, seams: Seams) -> "Recording":
        steps = np.arange(max(episode.length - length + 1, 0), episode.length + 1)
        tracks = candidates.tracks(episode.env, episode.global_step - episode.length + steps)
        for field, _, present in tracks:
            if field.is_of_a_step:
                present[steps == 0] = False  # they are those that ended the episode before
                continue
            if seams.last_observation_is_the_next:
                present[-1] = False
            if seams.first_frame_is_stale and field.is_frame:
                present[steps == 0] = False
        return cls(episode, candidates.count, steps, tracks)

    def save(self, path: Path, free_space: float) -> bool:
        """False, and no file, if it might take more than `free_space` bytes."""
        images = [track for track in self.tracks if track.field.is_frame]
        streams = StreamNames().assign([(track.field.spec.sensor, track.field.spec.key) for track in images])
        joined = [track for track in self.tracks if is_joined(track.field.spec)]
        free_space -= sum(room_for_terms(track.field.spec, track.values) for track in joined)
        file = StepsFile(path, [self.episode.env])
        try:
            for row in range(len(self.steps)):
                moment = self._moment(row)
                frames = [track.field.spec.channels_last(track.values[row : row + 1]) for track in images]
                if file.size + room_for(file, moment, frames) > free_space:
                    return False
                file.add_row(moment)
                for stream, track, frame in zip(streams, images, frames, strict=True):
                    if track.present[row]:
                        file.add_frame(stream, track.field.spec, frame)
                note_progress()
            for field, values, present in joined:
                file.add_terms(field.spec, np.where(present[:, None], values, 0)[:, None])
            self._mark_gaps(file)
            file.close()
        finally:
            file.discard()
        return True

    def _mark_gaps(self, file: StepsFile) -> None:
        for field, _, present in self.tracks:
            if field.spec.role is Role.OBSERVATION and not field.is_frame and not present.all():
                file.mark_present(field.spec.name, present)

    def _numbers(self, role: Role, row: int) -> dict[str, HostArray]:
        """(1,...) by key, with zeros for what the row lacks."""
        numbers = {}
        for field, values, present in self.tracks:
            if field.spec.role is role and not field.is_frame:
                value = values[row : row + 1]
                numbers[field.spec.key] = value if present[row] else np.zeros_like(value)
        return numbers

    def _moment(self, row: int) -> Moment:
        episode, step = self.episode, int(self.steps[row])
        is_last = step == episode.length
        rewards = None
        if step > 0:
            rewards = self._numbers(Role.REWARD, row).get("", np.zeros(1))
        # A term ends the episode, so it can be set only at the last step.
        terms = {
            f"{schema.TERMINATION}/{name}": np.array([is_last and is_set]) for name, is_set in episode.terms.items()
        }
        return Moment(
            global_step=episode.global_step - episode.length + step,
            episode=episode.number,
            step=step,
            env_ids=(episode.env,),
            episodes=np.array([episode.number]),
            steps=np.array([step]),
            rewards=rewards,
            terminated=np.array([is_last and episode.terminated]),
            truncated=np.array([is_last and episode.truncated]),
            actions=self._numbers(Role.ACTION, row),
            observations=self._numbers(Role.OBSERVATION, row),
            terms=terms,
        )
