"""`index.jsonl`: a line for each captured step."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from isaaclab_capture.base.json_numbers import JsonObject, json_number
from isaaclab_capture.data.arrays import HostArray, Integers
from isaaclab_capture.data.moment import Moment

INCOMPLETE = "incomplete"  # among a stream's facts, if some format failed to take the frame
_LINE_START = b'{"global_step":'
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_MOST_DIGITS = 12  # of a global step
_HEAD = np.dtype([("start", f"S{len(_LINE_START)}"), ("rest", np.uint8, _MOST_DIGITS)])


def index_line(moment: Moment, streams: Mapping[str, JsonObject]) -> bytes:
    rewards = [None] * len(moment.env_ids) if moment.rewards is None else map(json_number, moment.rewards.tolist())
    columns = (moment.episodes, moment.steps, moment.terminated, moment.truncated)
    views = [
        {"env": env, "episode": episode, "step": step, "reward": reward, "terminated": ended, "truncated": cut}
        for env, reward, episode, step, ended, cut in zip(
            moment.env_ids, rewards, *(column.tolist() for column in columns), strict=True
        )
    ]
    line = {"global_step": moment.global_step, "episode": moment.episode, "step": moment.step}
    return _ENCODER.encode({**line, "views": views, "streams": streams}).encode() + b"\n"


def read_index(path: Path, start: int = 0) -> Iterator[JsonObject]:
    """The lines from byte `start` on, without any that a kill tore."""
    with path.open("rb") as file:
        file.seek(start)
        for line in file:
            try:
                yield json.loads(line)
            except ValueError:
                continue


def skim_index(lines: bytes) -> tuple[Integers, Integers]:
    """Where each of the whole `lines` starts, and its global step, or -1 if it has none: (N,) each.

    Only the first bytes of a line are looked at, which is some 20 times faster than parsing it.
    """
    data = np.frombuffer(lines.ljust(_HEAD.itemsize), np.uint8)
    ends = np.flatnonzero(data == ord("\n")) + 1
    starts = np.concatenate([[0], ends])[:-1]
    # One head at every byte, without a copy. A last line that is shorter than a head gets another, which won't fit.
    at_each_byte: HostArray = np.ndarray(len(data) - _HEAD.itemsize + 1, f"V{_HEAD.itemsize}", data, strides=1)
    heads = at_each_byte[np.minimum(starts, len(at_each_byte) - 1)].view(_HEAD)
    digits = np.ascontiguousarray(heads["rest"].T) - np.uint8(ord("0"))  # any other character comes to 10 or more
    is_usual = (heads["start"] == _LINE_START) & (digits[0] < 10)
    is_in_number = is_usual.copy()
    steps = np.zeros(len(starts), np.int64)
    for place in digits:
        is_in_number &= place < 10
        if not is_in_number.any():
            break
        steps = np.where(is_in_number, steps * 10 + place, steps)
    for line in np.flatnonzero(~is_usual):
        steps[line] = _parsed_step(lines[starts[line] : ends[line]])
    return starts, steps


def _parsed_step(line: bytes) -> int:
    try:
        return int(json.loads(line)["global_step"])
    except (KeyError, TypeError, ValueError):
        return -1
