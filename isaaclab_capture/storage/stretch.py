"""Reading from a recording what it takes to replay one env's steps round its incident, or up to its episode's end."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from isaaclab_capture.data.arrays import HostArray, Integers
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.storage import steps_schema as schema
from isaaclab_capture.storage.steps_reader import BrokenStepsFile, StoredSteps, open_steps


@dataclass(frozen=True, kw_only=True)
class Stretch:
    """T steps of one episode. The dicts are by path or by key."""

    env_id: int
    start: dict[str, HostArray]
    """The state that the first action was applied to."""
    steps: HostArray
    rewards: HostArray
    states: dict[str, HostArray]
    """(T,...), from before any reset."""
    actions: dict[str, HostArray]
    """(T,...), with one more row if it `ends_on_exception`."""
    ends_on_exception: bool


def read_stretch(path: Path, env_id: int | None, lead: int) -> Stretch:
    """From `lead` steps before the incident, or from the start of its episode, to the end of that."""
    if lead < 1:
        raise ConfigError(f"lead is {lead!r}. A replay needs at least 1 step.")
    try:
        with open_steps(path) as stored:
            return _read(stored, path, env_id, lead)
    except (OSError, BrokenStepsFile) as error:
        raise ConfigError(
            f"{path} can't be replayed: {error}. Give the .hdf5 file of an incident or an ending."
        ) from None


def _read(stored: StoredSteps, path: Path, env_id: int | None, lead: int) -> Stretch:
    if not stored.under(schema.STATE):
        raise BrokenStepsFile("it holds no simulator's state")
    env_ids = stored.env_ids.tolist()
    if env_id is not None and env_id not in env_ids:
        raise ConfigError(f"{path} has no env {env_id!r}. Choose one of {env_ids}.")
    view = 0 if env_id is None else env_ids.index(env_id)
    start, rows = _choose_rows(stored, view, lead)
    for name, present in stored.under(schema.PRESENT).items():
        if name.startswith(f"{schema.PRESENT}/{schema.STATE}/"):  # the simulator has not shown it before its reset
            rows = rows[present[()][rows] | ~stored.has_result[rows]]
    done = rows[stored.has_result[rows]]

    def of_env(group: str, chosen: int | Integers) -> dict[str, HostArray]:
        named = {data.attrs.get("name", path.partition("/")[2]): data for path, data in stored.under(group).items()}
        return {name: data[:, view][chosen] for name, data in named.items()}

    return Stretch(
        env_id=env_ids[view],
        start=of_env(schema.STATE_AFTER_RESET, start) or of_env(schema.STATE, start),
        steps=stored.global_steps[done],
        rewards=stored.rewards[done, view],
        states=of_env(schema.STATE, done),
        actions=of_env(schema.ACTION, rows),
        ends_on_exception=len(done) < len(rows),
    )


def _choose_rows(stored: StoredSteps, view: int, lead: int) -> tuple[int, Integers]:
    """The row to start from, and the steps that follow it."""
    steps = np.flatnonzero(stored.is_step[1:]) + 1
    if not len(steps):
        raise BrokenStepsFile("it holds no step with a state before it")
    incident = json.loads(stored.attributes.get("incident", "{}"))
    reaching = steps[stored.global_steps[steps] >= incident.get("step", np.inf)]
    fault = int(reaching[0] if len(reaching) else steps[-1])
    episode_starts = np.flatnonzero(stored.steps[:fault, view] == 0)
    start = max([fault - lead, 0, *episode_starts[-1:].tolist()])
    ends = np.flatnonzero((stored.terminated | stored.truncated)[fault:, view])
    last = fault + int(ends[0]) if len(ends) else steps[-1]
    later_resets = np.flatnonzero(~stored.is_step[fault:] & (stored.steps[fault:, view] == 0))
    if len(later_resets):
        last = min(last, fault + int(later_resets[0]))
    return start, steps[(steps > start) & (steps <= last)]
