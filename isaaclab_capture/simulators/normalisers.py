"""An env's own observations and rewards, beneath wrappers that normalise them.

A running mean shrinks any spike to a few units, and hands one env's NaN to all.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import wrappers

from isaaclab_capture.data.trees import Tree, leaves
from isaaclab_capture.simulators.layers import layers, members

_OF_OBSERVATIONS = (wrappers.NormalizeObservation, wrappers.vector.NormalizeObservation)
_OF_REWARDS = (wrappers.NormalizeReward, wrappers.vector.NormalizeReward)


class _Noting:
    """Passes everything on as it is, and notes what came by last. Gymnasium's normalisers keep none of it."""

    env: Any
    observation: Tree = None
    reward: Any = 0.0

    def reset(self, **kwargs: Any) -> Any:
        result = self.env.reset(**kwargs)
        self.observation = result[0]
        return result

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        self.observation, self.reward = result[:2]
        return result

    @property
    def spec(self) -> Any:
        """Without this wrapper, so that the env can still be made again from its spec."""
        return self.env.spec


class _NotingEnv(_Noting, gym.Wrapper[Any, Any, Any, Any]):  # type: ignore[override]
    pass


class _NotingVectorEnv(_Noting, gym.vector.VectorWrapper):  # type: ignore[override]
    pass


class Normalisers:
    """Finds SB3's `VecNormalize`, and Gymnasium's normalisers round a batch or round each of its local envs."""

    def __init__(self, env: object, *, with_observations: bool) -> None:
        self.observation: Callable[[], Tree] | None = None
        self.reward: Callable[[], Tree] | None = None
        """Each gives the env's own values of the latest call, and is None if nothing normalises them."""
        self._inserted: list[tuple[Any, _Noting]] = []
        outer, batched = _split_at_batch(env)
        for layer in outer:
            is_vec_normalize = hasattr(type(layer), "get_original_obs")
            if is_vec_normalize and layer.norm_obs:
                self.observation = partial(getattr, layer, "old_obs")
            if is_vec_normalize and layer.norm_reward:
                self.reward = partial(getattr, layer, "old_reward")
        if not with_observations:
            self.observation = None
        elif notes := self._note_beneath(_OF_OBSERVATIONS, batched):
            self.observation = partial(_stacked_observations, notes)
        elif notes := self._note_beneath(_OF_OBSERVATIONS, [outer]):
            self.observation = partial(getattr, notes[0], "observation")
        if notes := self._note_beneath(_OF_REWARDS, batched):
            self.reward = partial(_stacked_rewards, notes)
        elif notes := self._note_beneath(_OF_REWARDS, [outer]):
            self.reward = partial(_take_reward, notes[0])

    def _note_beneath(self, kinds: tuple[type, ...], stacks: list[list[Any]]) -> list[_Noting]:
        """Insert a wrapper beneath the innermost of `kinds` in each stack of layers, if all have one."""
        found: list[list[Any]] = [[layer for layer in stack if isinstance(layer, kinds)] for stack in stacks]
        if not all(found):
            return []
        notes: list[_Noting] = []
        for *_, layer in found:
            is_vector = isinstance(layer, gym.vector.VectorEnv)
            layer.env = _NotingVectorEnv(layer.env) if is_vector else _NotingEnv(layer.env)
            notes.append(layer.env)
            self._inserted.append((layer, layer.env))
        return notes

    def close(self) -> None:
        """Leave the env's wrappers as they were."""
        while self._inserted:
            layer, note = self._inserted.pop()
            if layer.env is note:
                layer.env = note.env


def _split_at_batch(env: object) -> tuple[list[Any], list[list[Any]]]:
    """The layers down to one that holds a list of envs, and the layers of each of those."""
    outer = []
    for layer in layers(env):
        outer.append(layer)
        if members(layer):
            break
    return outer, [list(layers(member)) for member in members(outer[-1])]


def _stacked_observations(notes: list[_Noting]) -> Tree:
    by_key = [dict(leaves(note.observation)) for note in notes]
    return {key: np.stack([each[key] for each in by_key]) for key in by_key[0]}


def _take_reward(note: _Noting) -> Tree:
    """The noted reward, which is then 0 until the next step, since a call that only resets the env has none."""
    reward, note.reward = note.reward, np.zeros(np.shape(note.reward))
    return reward


def _stacked_rewards(notes: list[_Noting]) -> Tree:
    return np.array([_take_reward(note) for note in notes], np.float64)
