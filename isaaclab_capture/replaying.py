"""Putting an env back into a recorded state, and stepping the recorded actions."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.messages import inform
from isaaclab_capture.data.arrays import Array, HostArray, to_host
from isaaclab_capture.data.terms import is_counter
from isaaclab_capture.data.trees import Tree
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.rollout.reader import per_env
from isaaclab_capture.simulators.base import Simulator
from isaaclab_capture.simulators.registry import find_simulator
from isaaclab_capture.storage.stretch import Stretch, read_stretch

_LEAD = 10  # steps; with contacts a replay strays ever further, so it starts shortly before the fault


@dataclass(frozen=True, kw_only=True)
class Replay:
    """What came of a replay. The arrays are (T,), with an entry for each step."""

    env_id: int
    steps: HostArray
    """As the recorded run counted them."""
    rewards: HostArray
    recorded_rewards: HostArray
    errors: HostArray
    """The largest difference from the recorded state; for a value above 1 it is relative. NaN matches NaN."""
    furthest: str
    """The part of the state that strayed most."""

    @property
    def max_error(self) -> float:
        return float(self.errors.max(initial=0))

    def __str__(self) -> str:
        if not len(self.steps):
            return f"The step that raised in env {self.env_id} did not raise in the replay."
        reward_errors = _differences(self.rewards, self.recorded_rewards)
        state_error, reward_error = (each[np.isfinite(each)].max(initial=0) for each in (self.errors, reward_errors))
        strays = f"strays by up to {state_error:.2g}" if state_error else "is the same"
        if 0 < self.max_error < np.inf:
            strays += f", in `{self.furthest}`"
        rewards = f"differ by up to {reward_error:.2g}" if reward_error else "are the same"
        replayed = f"Replayed steps {self.steps[0]} to {self.steps[-1]} of env {self.env_id}."
        if np.isinf(reward_errors).any():
            row = int(np.isinf(reward_errors).argmax())
            own, recorded = self.rewards[row], self.recorded_rewards[row]
            verdict = "The fault did not come back" if np.isfinite(own) else "The replay differs"
            unlike = f"{verdict}: at step {self.steps[row]} the reward was {recorded:.4g}, and is now {own:.4g}."
        elif np.isinf(self.errors).any():
            step = self.steps[np.isinf(self.errors).argmax()]
            unlike = f"The replay differs: at step {step}, `{self.furthest}` is finite in only one of the two runs."
        else:
            return f"{replayed} The state {strays}, and the rewards {rewards}."
        return f"{replayed} {unlike} Where both are finite, the state {strays}, and the rewards {rewards}."


def replay(env: Any, recording: StrPath, *, env_id: int | None = None, lead: int = _LEAD) -> Replay:
    """Put an env into a recorded state, step the recorded actions, and print how closely it followed the recording.

    The replay ends with the episode or the recording. An exception from the task passes through, so that a debugger
    stops where it is raised.

    Args:
        env: The same task, with any number of envs. It is reset, and all its envs get the one recorded state and
            actions.
        recording: The `.hdf5` file of an incident or an ending.
        env_id: Which of the recording's envs to replay. By default, the one that had the fault.
        lead: How many steps before the incident, or the episode's end, to begin.

    Returns:
        The rewards and the state's errors, as (T,) arrays that the caller owns.

    Raises:
        ConfigError: The env's simulator can't restore a state, or its state differs from the recorded one in form.
    """
    stretch = read_stretch(Path(recording), env_id, lead)
    simulator = find_simulator(env)
    if can_restore := simulator is not None and type(simulator).restore is not Simulator.restore:
        env.reset()
    if simulator is None or not can_restore or not simulator.state():
        raise ConfigError(
            f"{type(env).__name__} can't be put into a recorded state. Give replay() an env of Isaac Lab, mjlab, "
            "ManiSkill, Gymnasium's MuJoCo or a built-in task, or give its Simulator a restore() method."
        )
    result = _Player(env, simulator, stretch).play()
    inform(str(result))
    return result


class _Player:
    """Steps an env through a recorded stretch, and compares its state with the recorded one."""

    def __init__(self, env: Any, simulator: Simulator, stretch: Stretch) -> None:
        self._env = env
        self._simulator = simulator
        self._stretch = stretch
        self._num_envs = simulator.num_envs or 1
        self._slot = stretch.env_id if stretch.env_id < self._num_envs else 0  # its own, with its masses and gains
        self._before_reset: dict[str, HostArray] | None = None
        state = simulator.state()
        self._shared = _shared_paths(state, stretch.start, simulator._found_state)
        self._compared = [path for path in self._shared if not is_counter(state[path])] or self._shared
        self._like = next(iter(state.values()))

    def play(self) -> Replay:
        stretch = self._stretch
        self._simulator.restore({path: self._for_all(stretch.start[path]) for path in self._shared})
        rewards = []
        errors = np.zeros((len(stretch.steps), len(self._compared)))
        for row in range(len(stretch.steps)):
            reward, state = self._step(row)
            rewards.append(reward)
            errors[row] = [_differences(state[path], stretch.states[path][row]).max() for path in self._compared]
        if stretch.ends_on_exception:
            self._step(len(stretch.steps))
        return Replay(
            env_id=stretch.env_id,
            steps=stretch.steps,
            rewards=np.array(rewards),
            recorded_rewards=stretch.rewards,
            errors=errors.max(axis=1),
            furthest=self._compared[int(errors.max(axis=0, initial=0).argmax())],
        )

    def _step(self, row: int) -> tuple[float, dict[str, HostArray]]:
        self._before_reset = None
        with self._simulator.stepping(self._note_state):
            _, reward, *_ = self._env.step(self._action(row))
        rewards = to_host(per_env(reward))
        return float(rewards[self._slot]), self._before_reset or self._own_state()

    def _note_state(self) -> None:
        self._before_reset = self._before_reset or self._own_state()

    def _own_state(self) -> dict[str, HostArray]:
        return {path: to_host(values)[self._slot].copy() for path, values in self._simulator.state().items()}

    def _for_all(self, values: HostArray) -> HostArray:
        return np.repeat(np.asarray(values)[None], self._num_envs, axis=0)

    def _action(self, row: int) -> Tree:
        by_key: dict[str, Array] = {}
        for key, actions in self._stretch.actions.items():
            batch = actions[row] if self._simulator.num_envs is None else self._for_all(actions[row])
            is_torch = isinstance(self._like, torch.Tensor)
            by_key[key] = torch.as_tensor(batch, device=self._like.device) if is_torch else batch
        return by_key.get("", by_key)


def _shared_paths(
    state: Mapping[str, Array], recorded: Mapping[str, HostArray], optional: tuple[str, ...]
) -> list[str]:
    """The paths that both states have. Only one that begins with an `optional` prefix may be missing from either."""
    own = {path: tuple(values.shape[1:]) for path, values in state.items() if 0 not in values.shape}
    theirs = {path: values.shape for path, values in recorded.items()}
    for path in sorted(own.keys() | theirs.keys()):
        is_left_out = path.startswith(optional) and not (path in own and path in theirs)
        if own.get(path) != theirs.get(path) and not is_left_out:
            raise ConfigError(
                f"The state `{path}` is {theirs.get(path, 'missing')} in the recording, and {own.get(path, 'missing')} "
                "in this env. Make the env from the task and the configuration that were trained."
            )
    return [path for path in theirs if path in own]


def _differences(values: HostArray, recorded: HostArray) -> HostArray:
    values, recorded = np.atleast_1d(values).astype(np.float64), np.atleast_1d(recorded).astype(np.float64)
    with np.errstate(all="ignore"):
        differences = np.abs(values - recorded) / np.maximum(np.abs(recorded), 1)
    is_same = (values == recorded) | (np.isnan(values) & np.isnan(recorded))
    return np.where(is_same, 0, np.nan_to_num(differences, nan=np.inf, posinf=np.inf))
