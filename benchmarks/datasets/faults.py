"""The faults that are planted, in one episode or in many, each with the kind that `check-buffer` should give it."""

import copy
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.datasets.lerobot import FPS, table_path, video_path, write

VICTIM = 2


class Fault(NamedTuple):
    kind: str
    in_episode: Callable[[dict, list[dict]], object] = lambda episode, episodes: None
    on_disk: Callable[[Path, int], object] = lambda root, victim: None
    is_notice: bool = False

    def spoil(self, episodes, victims=(VICTIM,)):
        episodes = list(episodes)
        for victim in victims:
            episodes[victim] = copy.deepcopy(episodes[victim])
            self.in_episode(episodes[victim], episodes)
        return episodes

    def plant(self, root, episodes, codec="h264", victims=(VICTIM,)):
        write(root, self.spoil(episodes, victims), codec)
        for victim in victims:
            self.on_disk(Path(root), victim)

    def found_in(self, result):
        """The positions of the episodes that it is found in, or None for the dataset as a whole."""
        positions = {episode.episode: position for position, episode in enumerate(result.episodes)}
        reported = result.notices if self.is_notice else result.findings
        return {positions.get(each.episode) for one in reported if one.kind == self.kind for each in one.occurrences}


def frequencies(count):
    """Ever more victims among `count` episodes, up to half. Each set holds the one before; none has episode 0."""
    order = [VICTIM, *(victim for victim in [*range(count - 1, 0, -2), *range(1, count)] if victim != VICTIM)]
    order = list(dict.fromkeys(order))
    return [sorted(order[:size]) for size in sorted({1, 2, max(2, count // 3), count // 2})]


def changed(name, change):
    return lambda episode, _: episode.update({name: change(episode[name])})


def assigned(name, where, value):
    """`value` may be a function of the field."""

    def assign(episode, _):
        episode[name][where] = value(episode[name]) if callable(value) else value

    return assign


def timed(change):
    return lambda episode, _: episode.update(timestamp=change(np.arange(len(episode["action"])) / FPS))


def speck(frames):
    frames = np.zeros_like(frames)
    for step, frame in enumerate(frames):
        frame[20:23, step % 50 : step % 50 + 3] = 255
    return frames


def lens_cap(frames):
    return np.random.default_rng(0).normal(8, 4, frames.shape).clip(0).astype(np.uint8)


def swap(episode, _):
    def resized(frames, like):
        lines, columns = (np.arange(like.shape[axis]) * frames.shape[axis] // like.shape[axis] for axis in (1, 2))
        return frames[:, lines][:, :, columns]

    front, close = episode["front"], episode["close"]
    episode.update(front=resized(close, front), close=resized(front, close))


def stale(episode, episodes):
    position = next(position for position, each in enumerate(episodes) if each is episode)
    episode["front"][0] = episodes[position - 1]["front"][-1]


def resampled(rows):
    def resample(episode, _):
        chosen = rows(np.arange(len(episode["action"])))
        episode.update({name: values[chosen] for name, values in episode.items()})

    return resample


def edit_json(path, change):
    stored = json.loads(path.read_text())
    change(stored)
    path.write_text(json.dumps(stored))


def wrong_statistics(root, victim):
    path = root / "meta/episodes_stats.jsonl"
    records = list(map(json.loads, path.read_text().splitlines()))
    records[victim]["stats"]["action"]["mean"][0] += 1
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))


def wrong_total(root, _):
    edit_json(root / "meta/info.json", lambda info: info.update(total_frames=info["total_frames"] + 50))


def halve(path):
    os.truncate(path, path.stat().st_size // 2)


FAULTS = {
    "Black video": Fault("blank", changed("front", np.zeros_like)),
    "Black but for a speck": Fault("blank", changed("front", speck)),
    "Lens-cap noise": Fault("blank", changed("front", lens_cap)),
    "Frozen video": Fault("frozen", assigned("front", np.s_[10:], lambda frames: frames[10])),
    "Upside down": Fault("flipped", changed("front", lambda frames: frames[:, ::-1])),
    "Colours invert after frame 0": Fault("colours", assigned("front", np.s_[1:], lambda frames: ~frames[1:])),
    "Red and blue swapped": Fault("colours", changed("front", lambda frames: frames[..., ::-1])),
    "Cameras swapped": Fault("swapped", swap),
    "Stale first frame": Fault("stale_reset", stale),
    "Copy of an episode": Fault("duplicate", lambda episode, episodes: episode.update(episodes[0])),
    "State holds still": Fault("dead", assigned("state", np.s_[5:], lambda states: states[5])),
    "State all 0": Fault("dead", changed("state", np.zeros_like)),
    "Actions all 0": Fault("dead", changed("action", np.zeros_like)),
    "An action of 1e6": Fault("spike", assigned("action", np.s_[20, 0], 1e6)),
    "A joint at 999": Fault("spike", assigned("state", np.s_[20, 1], 999)),
    "NaN in the state": Fault("nonfinite", assigned("state", np.s_[20, 1], np.nan)),
    "Time runs backwards": Fault("time", timed(lambda times: np.where(times > 0.5, times - 0.2, times))),
    "Time jumps": Fault("time", timed(lambda times: np.where(times > 0.5, times + 2, times))),
    "Time jitters by 2 ms": Fault("time", timed(lambda times: times + 0.002 * (np.arange(len(times)) % 2))),
    "Epoch seconds in float32": Fault("time", timed(lambda times: times + 1.7e9)),
    "Short video": Fault("length", changed("front", lambda frames: frames[:-8])),
    "Missing video": Fault("missing", on_disk=lambda root, victim: video_path(root, victim).unlink()),
    "Truncated video": Fault("corrupt", on_disk=lambda root, victim: halve(video_path(root, victim))),
    "Missing table": Fault("missing", on_disk=lambda root, victim: table_path(root, victim).unlink()),
    "Truncated table": Fault("corrupt", on_disk=lambda root, victim: halve(table_path(root, victim))),
    "Wrong statistics": Fault("statistics", on_disk=wrong_statistics),
    "Wrong total": Fault("length", on_disk=wrong_total),
    "Dead joint": Fault("constant", assigned("state", np.s_[:, 1], 0.25), is_notice=True),
    "Long idle start": Fault("idle", resampled(lambda rows: np.pad(rows, (160, 0))), is_notice=True),
    "One-step episode": Fault("odd_length", resampled(lambda rows: rows[:1]), is_notice=True),
    "Jump in the state": Fault("jump", assigned("state", np.s_[20:], lambda rows: rows[20:] + 3), is_notice=True),
}
