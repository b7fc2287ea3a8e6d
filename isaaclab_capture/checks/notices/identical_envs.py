"""`identical_envs`: all envs get the same sequence of differing starts, as from one shared seed."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from isaaclab_capture.checks.base import RunContext
from isaaclab_capture.checks.notices.base import NoticeCheck
from isaaclab_capture.checks.pictures.views import Pictures
from isaaclab_capture.checks.thresholds import THRESHOLDS
from isaaclab_capture.checks.window import Window
from isaaclab_capture.data.arrays import HostArray, Integers
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.finding import Finding

_COMPARED_ENVS = 8
_COMPARED_EPISODES = 8


class IdenticalEnvsCheck(NoticeCheck):
    def __init__(self, context: RunContext) -> None:
        super().__init__(context)
        self._pictures = context.shared(Pictures)
        self._num_envs = min(len(context.env_ids), _COMPARED_ENVS)
        self._is_settled = self._num_envs < 2
        self._starts: Integers | None = None
        self._episodes = [0] * self._num_envs
        self._unseen: list[tuple[int, int, int]] = []
        """The row in the run, the env and the episode of each start whose observation is still to be seen."""
        self._first_observations: dict[int, list[bytes]] = defaultdict(list)
        self._spec: FieldSpec | None = None

    def follow(self, window: Window) -> None:
        if self._is_settled:
            return
        self._note_starts(window)
        numbers = window.numbers(Role.OBSERVATION)
        if numbers:
            for number, env, episode in self._unseen:
                parts = [field.sample[field.rows == number - window.first_row, env] for field in numbers]
                self._compare(numbers[0].spec, episode, parts)
            self._unseen = []
        for views in [] if numbers else self._pictures.of_scene(window)[:1]:
            for number, env, episode in self._unseen:
                if number in views.thumbnails:
                    self._compare(views.spec, episode, [views.host_thumbnails(number, np.array([env]))])
            self._unseen = []
        self._is_settled |= min(self._episodes) >= _COMPARED_EPISODES and not self._unseen

    def _note_starts(self, window: Window) -> None:
        starts = window.episode_starts[:, : self._num_envs]
        if self._starts is None:  # a run that begins with a step has not shown its first start
            self._starts = starts[:1] - (not window.is_step[0])
        begins = starts != np.concatenate([self._starts, starts[:-1]])
        self._starts = starts[-1:]
        for row, env in np.argwhere(begins).tolist():
            if self._episodes[env] < _COMPARED_EPISODES:
                self._unseen.append((window.first_row + row, env, self._episodes[env]))
                self._episodes[env] += 1

    def _compare(self, spec: FieldSpec, episode: int, parts: list[HostArray]) -> None:
        seen = self._first_observations[episode]
        seen.append(hashlib.sha256(b"".join(part.tobytes() for part in parts)).digest())
        self._is_settled |= seen[-1] != seen[0]
        self._spec = spec

    def notices(self) -> Iterator[Finding]:
        shared = [seen for seen in self._first_observations.values() if len(seen) > 1]
        all_agree = all(len(set(seen)) == 1 for seen in shared)
        starts_differ = len({seen[0] for seen in shared}) > 1
        agreements = sum(len(seen) - 1 for seen in shared)
        if self._spec is not None and all_agree and starts_differ and agreements >= THRESHOLDS.beyond_chance:
            message = f"goes through the same {len(shared)} starts in each of the {self._num_envs} envs compared"
            yield self.notice("identical_envs", self._spec, message, "Give each env a seed of its own.")
