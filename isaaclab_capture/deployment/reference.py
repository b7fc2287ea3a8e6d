"""A run's reference: the names in its file (docs/deployment.md), and finding and reading it."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.data.arrays import Floats, Integers, Mask
from isaaclab_capture.data.terms import Term
from isaaclab_capture.errors import ConfigError
from isaaclab_capture.report.find import find_run
from isaaclab_capture.storage import steps_schema as schema

REFERENCE_FILE = "reference.hdf5"
ATTRIBUTE = "reference"
"""The root attribute that holds, as JSON, all that a plain steps file lacks."""
VERSION = 1
FEWEST_STEPS = 500
"""Counted over all envs. Fewer say too little of what is usual, so they replace no earlier reference."""

_HOW_TO_KEEP = (
    f"A run of at least {FEWEST_STEPS} steps over all envs keeps one with --capture_anomalies warn, and so does "
    "`isaaclab play` with that flag."
)
_OF_THE_POLICY = ("policy", "actor")  # what Isaac Lab and mjlab call the group that the policy is given


@dataclass(frozen=True, kw_only=True)
class Reference:
    """S steps: those of each env's episodes, end to end."""

    path: Path
    group: str
    num_envs: int
    observation: Floats
    """(S,D)."""
    action: Floats
    """(S,A): the answer to each observation."""
    age: Integers
    """(S,): how many of the steps before each one lead up to it without a break."""
    terms: tuple[Term, ...]
    """The observation's terms, or none if the task names none."""
    action_names: tuple[str, ...]
    time_step: float | None
    default_pose: dict[str, float]
    action_scale: Floats | None
    action_offset: Floats | None
    """(A,): the motors' targets are `action * action_scale + action_offset`."""


def find_reference(run: StrPath) -> Path:
    """The reference of a run, or `run` if that is a file. Training's comes before that of playback."""
    if os.path.isfile(run):
        return Path(run)
    if os.path.isfile(beside := Path(run, REFERENCE_FILE)):
        return beside
    if not os.path.isdir(run):
        raise ConfigError(f"{os.fspath(run)} does not exist. Name the folder of a run, or its {REFERENCE_FILE}.")
    try:
        found, _ = find_run(run)
    except ConfigError as error:
        raise ConfigError(f"There is no reference in {os.fspath(run)}. {_HOW_TO_KEEP}") from error
    for capture in found.captures:
        if (path := capture.incidents / REFERENCE_FILE).is_file():
            return path
    raise ConfigError(f"The run {found.folder} has no reference. {_HOW_TO_KEEP}")


def read_reference(path: Path, width: int, group: str | None = None) -> Reference:
    """Read a reference, with the observation that is named `group`, or else the one of `width` values."""
    try:
        with h5py.File(path, "r") as file:
            return _read(path, file, width, group)
    except ConfigError:
        raise
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise ConfigError(f"{path} is not a reference, or is damaged ({error}). {_HOW_TO_KEEP}") from error


def _read(path: Path, file: h5py.File, width: int, group: str | None) -> Reference:
    stated = json.loads(file.attrs[ATTRIBUTE])
    if stated["version"] != VERSION:
        raise ConfigError(f"{path} is a reference of version {stated['version']}. Update isaaclab-capture to read it.")
    terms = {name: tuple(map(_term, listed)) for name, listed in stated["terms"].items()}
    widths = {name.partition("/")[2]: int(np.prod(file[name].shape[2:])) for name in terms if name != schema.ACTION}
    group = _choose_group(widths, terms, width, group)
    dataset = f"{schema.OBSERVATION}/{group}"
    (observation, has_observation), (action, has_action) = (_values(file, name) for name in (dataset, schema.ACTION))
    episodes, is_step = file[schema.EPISODE][()], file[schema.IS_STEP][()]
    observations, actions, ages = [], [], []
    for env in range(episodes.shape[1]):
        rows = np.flatnonzero(is_step | (np.diff(episodes[:, env], prepend=-1) != 0))  # not other envs' resets
        seen, answered = rows[:-1], rows[1:]  # a row holds an action and the observation that followed it
        is_kept = has_observation[seen, env] & has_action[answered, env] & is_step[answered]
        is_kept &= episodes[seen, env] == episodes[answered, env]
        counts = np.arange(len(seen))
        ages.append((counts - np.maximum.accumulate(np.where(is_kept, 0, counts + 1)))[is_kept])
        observations.append(observation[seen[is_kept], env])
        actions.append(action[answered[is_kept], env])
    names = tuple(name for term in terms[schema.ACTION] for name in term.element_names)
    scale, offset = (stated[key] and np.array(stated[key], float) for key in ("action_scale", "action_offset"))
    return Reference(
        path=path,
        group=group,
        num_envs=episodes.shape[1],
        observation=np.concatenate(observations),
        action=np.concatenate(actions),
        age=np.concatenate(ages),
        terms=terms[dataset],
        action_names=names if len(names) == action.shape[2] else (),
        time_step=stated["time_step"],
        default_pose=stated["default_pose"],
        action_scale=scale,
        action_offset=offset,
    )


def _term(stated: dict[str, Any]) -> Term:
    return Term(stated["name"], (stated["size"],), tuple(stated["elements"]))


def _values(file: h5py.File, name: str) -> tuple[Floats, Mask]:
    """(T,V,D) values, and (T,V) flags for those that are present and finite."""
    values = file[name][()].reshape(*file[name].shape[:2], -1).astype(float)
    present = file[f"{schema.PRESENT}/{name}"][()][:, None] if f"{schema.PRESENT}/{name}" in file else True
    return values, np.isfinite(values).all(axis=2) & present


def _choose_group(widths: dict[str, int], terms: dict[str, tuple[Term, ...]], width: int, group: str | None) -> str:
    if group is not None and group not in widths:
        raise ConfigError(f"--group {group} is not among training's observations. Choose from: {', '.join(widths)}.")
    offered = sorted(widths if group is None else [group], key=lambda name: name not in _OF_THE_POLICY)
    fitting = [name for name in offered if widths[name] == width]
    if len(fitting) > 1 and fitting[0] not in _OF_THE_POLICY:
        raise ConfigError(f"{' and '.join(fitting)} each have {width} values. Name the policy's with --group.")
    if fitting:
        return fitting[0]
    described = []
    for name in offered:
        parts = ", ".join(dict.fromkeys(f"{term.name} {term.size}" for term in terms[f"{schema.OBSERVATION}/{name}"]))
        described.append(f"{widths[name]} in `{name}`" + (f" ({parts})" if parts else ""))
    raise ConfigError(
        f"The log's observation has {width} values, and training's has {', or '.join(described)}. "
        "Log the whole vector just as the policy is given it, with any history."
    )
