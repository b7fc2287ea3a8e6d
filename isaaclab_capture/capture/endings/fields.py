"""What an ending holds of each step, read from the env's own buffers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from isaaclab_capture.base.messages import Once, inform
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.data.arrays import Array, to_host
from isaaclab_capture.data.describe import describe_vector
from isaaclab_capture.data.fields import FieldSpec, Role
from isaaclab_capture.data.step import Step
from isaaclab_capture.data.trees import Tree, leaves
from isaaclab_capture.sources.choice import ChosenSources
from isaaclab_capture.sources.observation import LeafSpecs
from isaaclab_capture.sources.target import Target
from isaaclab_capture.sources.terms import TermSource
from isaaclab_capture.storage import steps_schema as schema

_PROBED_ENVS = 2  # read before the memory is planned; enough to tell each env's image from one that stands for all


class Field(NamedTuple):
    spec: FieldSpec
    is_frame: bool
    """Stored as an image stream, and not as numbers."""

    @property
    def is_of_a_step(self) -> bool:
        """A reset has none of it."""
        return self.spec.role in (Role.ACTION, Role.APPLIED_ACTION, Role.REWARD_TERMS, Role.REWARD)


Batch = tuple[Field, Array]
"""(N,...) values, or at least those of the candidates. They are valid until the next batch is read."""

_REWARD = Field(describe_vector(schema.REWARD, Role.REWARD, (), "float64"), is_frame=False)


def _describe_action(key: str, batch: Array) -> FieldSpec:
    name = f"{schema.ACTION}/{key}" if key else schema.ACTION
    return describe_vector(name, Role.ACTION, tuple(batch.shape[1:]), batch.dtype)


class FieldReader:
    """The images are those that frame capture would save, and the observations those of a raw capture."""

    def __init__(self, target: Target, config: CaptureConfig) -> None:
        self._target = target
        self._warnings = Once()
        self._count = min(target.num_envs, _PROBED_ENVS)
        # An ending needs no images, and what there is to say of them is said by frame capture, if that is on.
        explains = bool(config.include) and not config.saves_frames
        self._sources = ChosenSources(config, target, range(self._count), self.skip, explains=explains)
        self._sources.observation.announces = not config.saves_frames
        self._terms = TermSource(target, self.skip)
        self._rewards = np.zeros(target.num_envs)
        self._action_specs = LeafSpecs(_describe_action)
        self._rendered_for_us: set[str] | None = None

    def choose_envs(self, count: int) -> None:
        """From now on, the first `count` envs are needed."""
        self._count = count
        self._sources.choose_envs(range(count))

    def skip(self, name: str, reason: str) -> None:
        self._warnings.warn(name, f"Endings lack {name}: {reason}.")

    def actions(self, action: Tree) -> Iterator[Batch]:
        for key, leaf in leaves(action):
            batch = leaf if self._target.batched and leaf.ndim else leaf[None]
            if self._is_per_env(batch):
                yield Field(self._action_specs.of(key, batch), is_frame=False), batch

    def results(self, step: Step) -> Iterator[Batch]:
        rewards = step.rewards()
        if isinstance(rewards, np.ndarray):  # which may be an integer at one step and a float at the next
            self._rewards[:] = rewards
            rewards = self._rewards
        yield _REWARD, rewards
        for spec, terms in self._terms.terms(step.info, with_terminations=False):  # which the tally has
            yield Field(spec, is_frame=False), terms
        yield from self.observations(step.observation)

    def observations(self, observation: Tree) -> Iterator[Batch]:
        drawn = set()
        for field, batch in self._frames(observation):
            drawn.add(field.spec.name)
            yield field, batch
        for spec, batch in self._sources.observation.fields(observation):
            if not spec.is_picture and spec.name not in drawn and self._is_per_env(batch):
                yield Field(spec, is_frame=False), batch

    def _frames(self, observation: Tree) -> Iterator[Batch]:
        if self._rendered_for_us is None:
            self._rendered_for_us = set()  # so that a simulator that raises here does so only once
            self._rendered_for_us = self._sources.scene.unrendered()
        for image in self._sources.read(observation):
            batch = image.values
            if isinstance(batch, list):
                batch = np.stack([to_host(view) for view in batch])
            if batch.shape[0] < self._count:  # a tensor's `len` is several times slower
                self.skip(image.spec.name, "it has no image of its own for each env")
                continue
            if image.spec.sensor in self._rendered_for_us:
                self._rendered_for_us.remove(image.spec.sensor)
                inform(
                    f"The task has not rendered {image.spec.sensor} itself, so endings may cost a render at each step. "
                    "--capture_env_sensors_source observation does without cameras."
                )
            yield Field(image.spec, is_frame=True), batch

    def _is_per_env(self, batch: Array) -> bool:
        return batch.shape[0] == self._target.num_envs and 0 not in batch.shape
