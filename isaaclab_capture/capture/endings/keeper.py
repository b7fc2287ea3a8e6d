"""Holding, for each rule, the episode that fits it best so far in the period."""

from functools import partial
from typing import NamedTuple

import numpy as np

from isaaclab_capture.base.messages import inform, warn
from isaaclab_capture.base.sizes import format_size
from isaaclab_capture.capture.endings.candidates import Candidates
from isaaclab_capture.capture.endings.fields import FieldReader
from isaaclab_capture.capture.endings.recording import Recording, Seams
from isaaclab_capture.capture.endings.rules import scores
from isaaclab_capture.capture.endings.writer import EndingWriter
from isaaclab_capture.capture.episodes.ended import Ended, Episode
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.step import Reset, Step
from isaaclab_capture.data.trees import Tree
from isaaclab_capture.sources.target import Target

# Steps between two waits for the GPU. The rings are that much deeper than an ending is long.
_FEWEST_BLOCK_STEPS = 4
_MOST_BLOCK_STEPS = 16
_BLOCKS_IN_AN_ENDING = 4


class _Leader(NamedTuple):
    score: float
    recording: Recording | None
    """None if there was no room for it. A lesser episode must not pass for the period's worst or best."""


def _seams_of(target: Target) -> Seams:
    simulator = target.simulator
    return Seams(
        last_observation_is_the_next=target.autoreset == "same_step",
        first_frame_is_stale=simulator is not None and simulator.why_first_frames_are_stale() is not None,
    )


class EndingKeeper:
    """Runs on the training thread. `consider` must be shown an episode within `block_steps` steps of its end."""

    def __init__(self, target: Target, config: CaptureConfig, writer: EndingWriter) -> None:
        self.writer = writer
        block_steps = config.endings_length // _BLOCKS_IN_AN_ENDING
        self.block_steps = min(max(block_steps, _FEWEST_BLOCK_STEPS), _MOST_BLOCK_STEPS)
        self._config = config
        self._num_envs = target.num_envs
        self._seams = _seams_of(target)
        self._reader = FieldReader(target, config)
        self._candidates = Candidates(self._reader, config, target.num_envs, self.block_steps)
        self._leaders: dict[str, _Leader] = {}
        self._told_count: int | None = None

    def take_reset(self, global_step: int, reset: Reset) -> None:
        self._candidates.forget_observations(global_step)
        self._candidates.store(global_step, partial(self._reader.observations, reset.observation))

    def take_action(self, global_step: int, action: Tree) -> None:
        self._candidates.store(global_step, partial(self._reader.actions, action))

    def take_step(self, global_step: int, step: Step) -> None:
        self._candidates.store(global_step, partial(self._reader.results, step))
        if self._candidates.count != self._told_count:
            self._told_count = self._candidates.count
            self._tell_count(self._candidates.count)

    def _tell_count(self, count: int) -> None:
        memory = format_size(self._config.endings_memory)
        for_all = format_size(self._candidates.memory_for(self._num_envs))
        if count == self._num_envs:
            inform(f"Endings: all envs are candidates, {count} of {count}, in {for_all} of memory.")
        elif count:
            inform(
                f"Endings: the first {count} of {self._num_envs} envs are candidates, as many as fit {memory}. "
                f"All would need about {for_all} of --capture_endings_memory."
            )
        else:
            warn(f"No endings are kept, since not one env fits {memory}. Raise --capture_endings_memory.")

    def consider(self, ended: Ended) -> None:
        is_candidate = ended.envs < self._candidates.count
        for rule in self._config.endings:
            all_scores = scores(rule, ended, self._config.endings_length)
            (fitting,) = (is_candidate & ~np.isnan(all_scores)).nonzero()
            if not len(fitting):
                continue
            index = int(fitting[all_scores[fitting].argmax()])
            score = float(all_scores[index])
            if rule not in self._leaders or score > self._leaders[rule].score:
                self._leaders[rule] = _Leader(score, None)  # frees the old recording before the new one is cut
                self._leaders[rule] = _Leader(score, self._cut(ended.episode(index)))

    def _cut(self, episode: Episode) -> Recording | None:
        if not self.writer.make_room():
            return None
        return Recording.cut(self._candidates, episode, self._config.endings_length, self._seams)

    def publish(self, episode: int, global_step: int, *, is_draft: bool) -> None:
        """Have the leaders written. Unless that is a draft, the next period begins."""
        chosen = {}
        for rule in self._config.endings:
            leader = self._leaders.get(rule)
            if leader is not None and leader.recording is not None:
                chosen[rule] = leader.recording
            elif leader is not None and not is_draft:
                self.writer.count_as_dropped()
        if not is_draft:
            self._leaders = {}
        self.writer.store.position = (episode, global_step)
        self.writer.submit(chosen, global_step, is_draft=is_draft)

    def start_close(self, seconds: float) -> bool:
        self._candidates.free()  # however long the closed env is kept
        return self.writer.start_close(seconds)
