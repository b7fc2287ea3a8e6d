"""`index.jsonl`: a line for each captured step."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from isaaclab_capture.base.json_numbers import JsonObject, json_number
from isaaclab_capture.data.moment import Moment

INCOMPLETE = "incomplete"  # among a stream's facts, if some format failed to take the frame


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
    return json.dumps({**line, "views": views, "streams": streams}, separators=(",", ":")).encode() + b"\n"


def read_index(path: Path, start: int = 0) -> Iterator[JsonObject]:
    """The lines from byte `start` on, without any that a kill tore."""
    with path.open("rb") as file:
        file.seek(start)
        for line in file:
            try:
                yield json.loads(line)
            except ValueError:
                continue
