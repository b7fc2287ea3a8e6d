"""The layouts of other projects. Each reader gives None for a file that is not its own."""

from isaaclab_capture.datasets.hdf5.file import Hdf5File, names_in, numbered, subgroup
from isaaclab_capture.datasets.hdf5.layouts.base import Layout
from isaaclab_capture.datasets.hdf5.layouts.tables import Schema, episode_tracks, flat_track


def read_demos(hdf5: Hdf5File) -> Layout | None:
    """Isaac Lab's recorder writes robomimic's layout, without rewards."""
    data = subgroup(hdf5.file, "data")
    if data is None or not ((entries := numbered(data, "demo")) or "env_args" in data.attrs):
        return None
    first = subgroup(data, entries[0][1]) if entries else None
    robomimic = first is not None and {"rewards", "dones", "next_obs"}.intersection(names_in(first))
    roles = {"obs": "state", "actions": "action", "rewards": "reward", "next_obs": "next_state", "dones": "done"}
    schema = Schema(roles, constants=("initial_state",))
    return Layout("robomimic" if robomimic else "Isaac Lab", episode_tracks(hdf5, data, entries, schema))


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
