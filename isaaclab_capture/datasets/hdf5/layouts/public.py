"""The layouts of other projects. Each reader gives None for a file that is not its own."""

import h5py

from isaaclab_capture.datasets.hdf5.file import Hdf5File, attribute, names_in, numbered, resolve, subgroup
from isaaclab_capture.datasets.hdf5.layouts.base import Layout
from isaaclab_capture.datasets.hdf5.layouts.tables import episode_tracks, flat_track
from isaaclab_capture.datasets.schema import Schema


def read_demos(hdf5: Hdf5File) -> Layout | None:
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
    return Layout(name, tracks)


def read_minari(hdf5: Hdf5File) -> Layout | None:
    if not (entries := numbered(hdf5.file, "episode")):
        return None
    first = subgroup(hdf5.file, entries[0][1])
    if first is not None and not {"actions", "rewards"}.intersection(names_in(first)):
        return None
    roles = {"observations": "state", "actions": "action", "rewards": "reward"}
    schema = Schema({**roles, "terminations": "terminated", "truncations": "truncated"}, surplus=(1,))
    return Layout("Minari", episode_tracks(hdf5, hdf5.file, entries, schema))


def read_maniskill(hdf5: Hdf5File) -> Layout | None:
    if not (entries := numbered(hdf5.file, "traj")):
        return None
    first = subgroup(hdf5.file, entries[0][1])
    if first is not None and "actions" not in names_in(first):
        return None
    roles = {"obs": "state", "actions": "action", "rewards": "reward"}
    schema = Schema({**roles, "terminated": "terminated", "truncated": "truncated"}, surplus=(1,))
    return Layout("ManiSkill", episode_tracks(hdf5, hdf5.file, entries, schema))


def read_d4rl(hdf5: Hdf5File) -> Layout | None:
    if not {"observations", "actions", "rewards"}.issubset(names_in(hdf5.file)):
        return None
    roles = {"observations": "state", "actions": "action", "rewards": "reward", "next_observations": "next_state"}
    flags = {"terminals": "terminated", "timeouts": "truncated", "dones": "done"}
    schema = Schema({**roles, **flags}, ignored=("metadata",))
    return Layout("D4RL", flat_track(hdf5, schema))


def read_aloha(hdf5: Hdf5File) -> Layout | None:
    observations = subgroup(hdf5.file, "observations")
    if "action" not in names_in(hdf5.file) or observations is None or "qpos" not in names_in(observations):
        return None
    schema = Schema({"observations": "state", "action": "action"}, ignored=("compress_len",))
    return Layout("ALOHA", flat_track(hdf5, schema, many_episodes=False))


def read_robotwin(hdf5: Hdf5File) -> Layout | None:
    actions = subgroup(hdf5.file, "joint_action")
    if actions is None or "vector" not in names_in(actions) or subgroup(hdf5.file, "observation") is None:
        return None
    schema = Schema({"observation": "state", "joint_action/vector": "action"})
    return Layout("RoboTwin", flat_track(hdf5, schema, many_episodes=False))
