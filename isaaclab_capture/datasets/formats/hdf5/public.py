"""The layouts of other projects. Each reader gives None for a file that is not its own."""

import re
from collections import defaultdict
from functools import partial

import h5py

from isaaclab_capture.datasets.arrays import Count, fill_table
from isaaclab_capture.datasets.fields import Schema
from isaaclab_capture.datasets.formats.hdf5.file import Hdf5File, attribute, gaps, names_in, numbered, resolve, subgroup
from isaaclab_capture.datasets.formats.hdf5.tables import RecognisedLayout, episode_tracks, flat_track
from isaaclab_capture.datasets.formats.hdf5.values import slabs_of
from isaaclab_capture.datasets.tables import Table
from isaaclab_capture.datasets.tracks import BlockReader, FieldPath, Track

_ROLES = {"observations": "state", "actions": "action", "rewards": "reward"}
_NAME = re.compile(r"(observations|actions|rewards)_([0-9]{1,18})(?:_([0-9]+))?")  # the last is a tuple's part


def read_demos(hdf5: Hdf5File) -> RecognisedLayout | None:
    """Isaac Lab's recorder writes robomimic's layout without rewards, and robosuite without observations too."""
    data = subgroup(hdf5.file, "data")
    if data is None or not ((entries := numbered(data, "demo")) or "env_args" in data.attrs):
        return None
    first = subgroup(data, entries[0][1]) if entries else None
    held = set() if first is None else set(names_in(first))
    roles = {"obs": "state", "actions": "action", "rewards": "reward", "next_obs": "next_state", "dones": "done"}
    name = "Isaac Lab"
    if held & {"rewards", "dones", "next_obs"}:
        name = "robomimic"
    elif first is not None and "obs" not in held and isinstance(resolve(first, "states"), h5py.Dataset):
        name = "robosuite"
        roles = {"states": "state", "actions": "action"}
    surplus = (0, 1) if name == "robosuite" else (0,)
    tracks = episode_tracks(hdf5, data, entries, Schema(roles, surplus, constants=("initial_state",)))
    total = sum(track.length for track in tracks)
    if (declared := attribute(data, "total")) not in (None, total):
        message = f"this attribute is {declared}, but the {len(tracks):,} demos have {total:,} samples"
        hdf5.flag_overall("length", "data/total", message)
    return RecognisedLayout(name, tracks)


def read_minari(hdf5: Hdf5File) -> RecognisedLayout | None:
    if not (entries := numbered(hdf5.file, "episode")):
        return None
    first = subgroup(hdf5.file, entries[0][1])
    if first is not None and not {"actions", "rewards"}.intersection(names_in(first)):
        return None
    schema = Schema({**_ROLES, "terminations": "terminated", "truncations": "truncated"}, (1,), with_reset=("infos",))
    return RecognisedLayout("Minari", episode_tracks(hdf5, hdf5.file, entries, schema))


def read_maniskill(hdf5: Hdf5File) -> RecognisedLayout | None:
    if not (entries := numbered(hdf5.file, "traj")):
        return None
    first = subgroup(hdf5.file, entries[0][1])
    if first is not None and "actions" not in names_in(first):
        return None
    roles = {"obs": "state", "actions": "action", "rewards": "reward"}
    schema = Schema({**roles, "terminated": "terminated", "truncated": "truncated"}, surplus=(1,))
    return RecognisedLayout("ManiSkill", episode_tracks(hdf5, hdf5.file, entries, schema))


def read_d4rl(hdf5: Hdf5File) -> RecognisedLayout | None:
    if not {"observations", "actions", "rewards"}.issubset(names_in(hdf5.file)):
        return None
    flags = {"terminals": "terminated", "timeouts": "truncated", "dones": "done"}
    schema = Schema({**_ROLES, "next_observations": "next_state", **flags}, ignored=("metadata",))
    return RecognisedLayout("D4RL", flat_track(hdf5, schema))


def read_aloha(hdf5: Hdf5File) -> RecognisedLayout | None:
    observations = subgroup(hdf5.file, "observations")
    if "action" not in names_in(hdf5.file) or observations is None or "qpos" not in names_in(observations):
        return None
    schema = Schema({"observations": "state", "action": "action"}, ignored=("compress_len",))
    return RecognisedLayout("ALOHA", flat_track(hdf5, schema, many_episodes=False))


def read_robotwin(hdf5: Hdf5File) -> RecognisedLayout | None:
    actions = subgroup(hdf5.file, "joint_action")
    if actions is None or "vector" not in names_in(actions) or subgroup(hdf5.file, "observation") is None:
        return None
    schema = Schema({"observation": "state", "joint_action/vector": "action"})
    return RecognisedLayout("RoboTwin", flat_track(hdf5, schema, many_episodes=False))


def _scalar(hdf5: Hdf5File, name: str) -> int | None:
    found = resolve(hdf5.file, name)
    is_number = isinstance(found, h5py.Dataset) and found.shape == () and found.dtype.kind in "biuf"
    return int(hdf5.file[name][()]) if is_number else None


def _rows(hdf5: Hdf5File, name: str) -> int:
    found = resolve(hdf5.file, name)
    return len(found) if isinstance(found, h5py.Dataset) and found.shape else 0


def _open(hdf5: Hdf5File, number: int, names: dict[FieldPath, str], length: int, gap: str | None) -> BlockReader:
    if gap:
        hdf5.flag("gap", f"episode {number}", gap)
    table = Table(length)
    for stem, role in _ROLES.items():
        if all(key[0] != role for key in names):
            hdf5.flag("missing", f"{stem}_{number}", "is not in the file")
    found = {key: hdf5.child(hdf5.file, name) for key, name in names.items()}
    arrays = {
        key: slabs_of(names[key], node) for key, node in found.items() if isinstance(node, h5py.Dataset) and node.shape
    }
    if (terminated := _scalar(hdf5, f"terminated_{number}")) is not None:
        table.add_end_flags(is_terminated=bool(terminated))
    return fill_table(hdf5.dataset, table, arrays, Count(length, names[min(names)], length), (0,))


def read_d3rlpy(hdf5: Hdf5File) -> RecognisedLayout | None:
    held = names_in(hdf5.file)
    if "num_episodes" not in held:
        return None
    episodes: defaultdict[int, dict[FieldPath, str]] = defaultdict(dict)
    for match in filter(None, map(_NAME.fullmatch, held)):
        stem, number, part = match.groups()
        key = (_ROLES[stem],) if part is None else (_ROLES[stem], part)
        episodes[int(number)][key] = match[0]
    if not episodes:
        return None
    if (declared := _scalar(hdf5, "num_episodes")) not in (None, len(episodes)):
        hdf5.flag_overall("length", "num_episodes", f"is {declared}, but the file has {len(episodes):,} episodes")
    numbers = sorted(episodes)
    missing_before = gaps([(number, f"episode {number}") for number in numbers])
    tracks = []
    for position, number in enumerate(numbers):
        names = episodes[number]
        length = _rows(hdf5, names[min(names)])  # the actions, if there are any
        opener = partial(_open, hdf5, number, names, length, missing_before.get(position))
        tracks.append(Track(length, opener, "step {}".format, str(number), startup=position == 0))
    return RecognisedLayout("d3rlpy", tracks)
