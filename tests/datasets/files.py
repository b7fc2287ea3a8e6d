"""Small HDF5 files in each layout, written with plain h5py."""

import io

import h5py
import numpy as np
from PIL import Image

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 12345\n"


def write(path, tree, compression=None, **attributes):
    """Nested dicts become groups, and a key that starts with @ an attribute."""

    def fill(group, contents):
        for name, value in contents.items():
            if name.startswith("@"):
                group.attrs[name[1:]] = value
            elif isinstance(value, dict):
                fill(group.create_group(name), value)
            elif compression and np.ndim(value):
                group.create_dataset(name, data=value, compression=compression)
            else:
                group[name] = value

    with h5py.File(path, "w") as file:
        fill(file, tree)
        file.attrs.update(attributes)
    return path


def pictures(count, shape=(16, 24, 3), seed=0):
    return np.random.default_rng(seed).integers(256, size=(count, *shape), dtype=np.uint8)


def vectors(count, width=3, start=0):
    """Row i is all `start + i`."""
    return np.repeat(np.arange(start, start + count, dtype=np.float32)[:, None], width, axis=1)


def walk(count, width, seed=0):
    """Smooth motion, which differs with the seed."""
    return np.float32(0.5 + np.random.default_rng(seed).normal(0, 0.02, (count, width)).cumsum(axis=0))


def panning(count=4):
    """Episodes in which a camera follows the state across a smooth scene."""
    lines, columns = np.mgrid[:96, : 70 * count + 120]
    waves = [np.sin(columns / (9 + 4 * i) + i) * np.cos(lines / 17 + i) for i in range(3)]
    scene = (128 + 100 * np.stack(waves, axis=2)).astype(np.uint8)
    episodes = []
    for number in range(count):
        places = 70 * number + np.arange(50)
        frames = np.stack([scene[:, place : place + 96] for place in places])
        state = np.float32(places[:, None] * [1, -2])
        episodes.append({"state": state, "action": np.sin(state), "front": frames, "close": frames[:, :64, :64] // 2})
    return episodes


def jpeg(picture):
    stream = io.BytesIO()
    Image.fromarray(picture).save(stream, "JPEG", quality=95)
    return np.frombuffer(stream.getvalue(), np.uint8)


def padded(rows):
    return np.stack([np.pad(row, (0, max(map(len, rows)) + 9 - len(row))) for row in rows])


def export_tree(count=12, bad=5, shape=(16, 24, 3)):
    frames = pictures(count + 1, shape)
    return {
        f"frame_{i:06d}": {
            "state": frames[i],
            "next_state": frames[i + 1],
            "move": np.eye(4, dtype=int)[i % 4],
            "attack": np.eye(10, dtype=int)[i % 10],
            "reward": -10.0 if i == bad else 0.0,
        }
        for i in range(count)
    }


def d4rl_tree(count=30, episode=10, **changes):
    tree = {
        "observations": vectors(count),
        "actions": vectors(count, 2),
        "rewards": np.zeros(count, np.float32),
        "terminals": np.arange(count) % episode == episode - 1,
    }
    return {**tree, **changes}


def demo(count=6, **changes):
    """A robomimic episode."""
    tree = {
        "@num_samples": count,
        "obs": {"joints": vectors(count), "camera": pictures(count + 1)[:-1]},
        "next_obs": {"joints": vectors(count, start=1), "camera": pictures(count + 1)[1:]},
        "actions": vectors(count, 2),
        "rewards": np.zeros(count),
        "dones": np.arange(count) == count - 1,
    }
    return {**tree, **changes}


def occurrences(findings):
    return [each for finding in findings for each in finding.occurrences]


def found(result):
    return [(finding.kind, finding.field, finding.sample, finding.count) for finding in occurrences(result.findings)]


def by_episode(findings):
    return [(finding.kind, finding.episode) for finding in occurrences(findings)]
