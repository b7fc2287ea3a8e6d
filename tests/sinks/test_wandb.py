"""The real W&B client, offline and, where that is permitted, without a network."""

import json
import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
from wandb.proto.wandb_internal_pb2 import Record

from tests.scripted import read_lines, read_summary, view_colours

BLOCK, HEADER, LAST_PARTS = 32768, 7, (1, 4)  # of LevelDB's log format, in which an offline run is kept
CLIP = "sensor_frames/train/camera/rgb"


def run_program(name, folder):
    """What it printed on stderr."""
    variables = {
        "WANDB_MODE": "offline",
        "WANDB_ERROR_REPORTING": "false",
        "PYTHONPATH": str(Path(__file__).parents[2]),
    }
    variables |= {f"WANDB_{kind}DIR": str(folder) for kind in ("", "CACHE_", "CONFIG_", "DATA_")}
    can_isolate = shutil.which("unshare") and subprocess.run(["unshare", "--net", "true"]).returncode == 0
    command = [*(["unshare", "--net"] if can_isolate else []), sys.executable, "-m", "tests.sinks.wandb_programs", name]
    done = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stderr


def records(path):
    data, position, parts = path.read_bytes(), HEADER, b""
    while position + HEADER <= len(data):
        if -position % BLOCK < HEADER:
            position += -position % BLOCK
        size, kind = struct.unpack_from("<HB", data, position + 4)
        parts += data[position + HEADER : position + HEADER + size]
        position += HEADER + size
        if kind in LAST_PARTS:
            yield Record.FromString(parts)
            parts = b""


def history(folder):
    """The rows of the one run, with nested keys joined by dots, and the folder of its files."""
    (path,) = folder.glob("wandb/offline-run-*/*.wandb")
    rows = [record.history.item for record in records(path) if record.HasField("history")]
    rows = [{item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in row} for row in rows]
    return rows, path.parent / "files"


def media(folder, prefix):
    rows, files = history(folder)
    return [
        files / path for row in rows for key, path in sorted(row.items()) if key.startswith(prefix) and ".path" in key
    ]


def decode(path):
    with av.open(str(path)) as clip:
        return [frame.to_ndarray(format="rgb24") for frame in clip.decode(video=0)]


def test_beside_rsl_rls_logger_every_clip_and_every_one_of_its_steps_arrives(tmp_path):
    assert "[isaaclab-capture]" not in run_program("beside_rsl_rl", tmp_path)
    rows, _ = history(tmp_path)
    assert [row["_step"] for row in rows if "Loss/value" in row] == [0, 1, 2]
    assert max(row["_step"] for row in rows) == max(row["_step"] for row in rows if "Loss/value" in row)
    assert sum(len(decode(path)) for path in media(tmp_path, CLIP)) == 37
    assert not media(tmp_path, "video")  # which is where RSL-RL's logger would send them again
    (ending,) = read_lines(tmp_path / "logs/endings/endings.jsonl")
    assert [row["endings/worst/return"] for row in rows if "endings/worst/return" in row] == [ending["return"]]
    (clip,) = media(tmp_path, "endings/worst/camera/rgb")
    assert len(decode(clip)) == ending["length"]
    (robot,) = media(tmp_path, "endings/worst/robot")
    assert len(decode(robot)) == ending["length"] // 2 + 1


def test_a_run_that_starts_later_gets_the_earlier_clips_and_keeps_its_step(tmp_path):
    assert "[isaaclab-capture]" not in run_program("late_run", tmp_path)
    clips = [decode(path) for path in media(tmp_path, CLIP)]
    colours = [[view_colours(frame, 2, 32)[1] for frame in clip] for clip in clips]
    assert np.allclose(colours, [[(1, start + step, step) for step in range(3)] for start in (0, 4, 8)], atol=3)


def test_incidents_and_endings_arrive_also_when_no_frames_are_saved(tmp_path):
    run_program("without_frames", tmp_path)
    (sheet,) = media(tmp_path, "incidents_eval/nonfinite")
    assert sheet.read_bytes() == next(tmp_path.glob("logs/incidents_eval/*.png")).read_bytes()
    assert [len(decode(path)) for path in media(tmp_path, "endings_eval/best")] == [6]
    assert not (tmp_path / "logs/sensor_frames").exists()
    (path,) = tmp_path.glob("wandb/offline-run-*/*.wandb")
    (alert,) = [record.alert for record in records(path) if record.HasField("alert")]
    assert (alert.title, alert.level) == ("isaaclab-capture: nonfinite", "ERROR")
    assert alert.text == read_lines(tmp_path / "logs/incidents_eval/incidents.jsonl")[0]["message"]


def test_without_a_run_none_is_started_and_one_warning_says_so(tmp_path):
    errors = run_program("no_run", tmp_path)
    assert errors.count("[isaaclab-capture]") == errors.count("no open W&B run") == 1
    assert not list(tmp_path.glob("wandb/*run*"))
    assert sum(len(decode(path)) for path in tmp_path.glob(f"logs/{CLIP}/*.mp4")) == 12
    assert read_summary(tmp_path / "logs/sensor_frames/train")["frames_written"] == 12


def test_a_program_that_closes_neither_its_env_nor_its_run_sends_everything(tmp_path):
    assert "[isaaclab-capture]" not in run_program("never_closed", tmp_path)
    assert [len(decode(path)) for path in media(tmp_path, CLIP)] == [4, 3]
    assert len(media(tmp_path, "endings/best")) == 1
