"""The layouts of other projects. Each reader gives None for a file that is not its own."""

from isaaclab_capture.datasets.hdf5.layouts.tables import Schema, episode_tracks, flat_track
from isaaclab_capture.datasets.hdf5.source import Source, names_in, numbered, subgroup
from isaaclab_capture.datasets.tracks import Track

Layout = tuple[str, list[Track]]


def read_demos(source: Source) -> Layout | None:
    """Isaac Lab's recorder writes robomimic's layout, without rewards."""
    data = subgroup(source.file, "data")
    if data is None or not ((entries := numbered(data, "demo")) or "env_args" in data.attrs):
        return None
    first = subgroup(data, entries[0][1]) if entries else None
    robomimic = first is not None and {"rewards", "dones", "next_obs"}.intersection(names_in(first))
    roles = {"obs": "state", "actions": "action", "rewards": "reward", "next_obs": "next_state", "dones": "done"}
    schema = Schema(roles, constants=("initial_state",))
    return "robomimic" if robomimic else "Isaac Lab", episode_tracks(source, data, entries, schema)


def read_minari(source: Source) -> Layout | None:
    if not (entries := numbered(source.file, "episode")):
        return None
    first = subgroup(source.file, entries[0][1])
    if first is not None and not {"actions", "rewards"}.intersection(names_in(first)):
        return None
    roles = {"observations": "state", "actions": "action", "rewards": "reward"}
    schema = Schema({**roles, "terminations": "terminated", "truncations": "truncated"}, surplus=(1,))
    return "Minari", episode_tracks(source, source.file, entries, schema)


def read_maniskill(source: Source) -> Layout | None:
    if not (entries := numbered(source.file, "traj")):
        return None
    first = subgroup(source.file, entries[0][1])
    if first is not None and "actions" not in names_in(first):
        return None
    roles = {"obs": "state", "actions": "action", "rewards": "reward"}
    schema = Schema({**roles, "terminated": "terminated", "truncated": "truncated"}, surplus=(1,))
    return "ManiSkill", episode_tracks(source, source.file, entries, schema)


def read_d4rl(source: Source) -> Layout | None:
    if not {"observations", "actions", "rewards"}.issubset(names_in(source.file)):
        return None
    roles = {"observations": "state", "actions": "action", "rewards": "reward", "next_observations": "next_state"}
    flags = {"terminals": "terminated", "timeouts": "truncated", "dones": "done"}
    schema = Schema({**roles, **flags}, ignored=("metadata",))
    return "D4RL", flat_track(source, schema)


def read_aloha(source: Source) -> Layout | None:
    observations = subgroup(source.file, "observations")
    if "action" not in names_in(source.file) or observations is None or "qpos" not in names_in(observations):
        return None
    schema = Schema({"observations": "state", "action": "action"}, ignored=("compress_len",))
    return "ALOHA", flat_track(source, schema, many_episodes=False)
