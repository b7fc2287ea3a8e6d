"""Runs and datasets for the report's tests, and a reader for what a page holds."""

import json
import re
from pathlib import Path
from urllib.parse import unquote

import h5py
import numpy as np
from PIL import Image

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.data.describe import describe_sensor
from isaaclab_capture.data.moment import Moment
from isaaclab_capture.data.stream import Stream
from isaaclab_capture.report.find import find_run
from isaaclab_capture.report.run import write_run_report
from isaaclab_capture.storage.steps_file import StepsFile
from tests.scripted import ScriptedEnv, flags, run

FRAMES = Path("sensor_frames", "train")
MARKUP = "<img src=x onerror=alert(1)></script>\"'&#%?"


def capture(folder, steps=12, lengths=(5, 3), sensors=None, close=True, size=8, **options):
    """Two envs whose colour is (env, calls of step(), step in the episode). `sensors` names more cameras."""
    env = ScriptedEnv(2, list(lengths), size=size)
    env.scene.sensors.update(dict.fromkeys(sensors or (), env.camera))
    env = wrap_sensor_capture(env, str(folder), flags(2, **options))
    run(env, steps, close=close)
    return env


def add_incident(folder, step=7, field="reward", kind="nonfinite", message="reward is NaN", recording=True):
    """An incident in env 3, whose camera's red is the step. The recording has frames at odd steps only."""
    folder = Path(folder, "incidents")
    folder.mkdir(parents=True, exist_ok=True)
    name = f"{kind}_{step}.hdf5" if recording else None
    line = {"version": 1, "kind": kind, "field": field, "env_ids": [3], "step": step, "message": message}
    with (folder / "incidents.jsonl").open("a") as file:
        file.write(json.dumps({**line, "recording": name, "contact_sheet": None}) + "\n")
    if not recording:
        return
    steps = StepsFile(folder / name, [3])
    for now in range(step - 4, step + 3):
        bad = np.nan if now == step else now
        policy = np.zeros((1, 200))
        policy[0, 150] = bad
        count, flag = np.array([now]), np.array([False])
        moment = Moment(now, 1, now, (3,), np.array([1]), count, np.array([bad], float), flag, flag)
        moment.actions, moment.observations = {"": np.array([[now / 4]])}, {"policy": policy}
        steps.add_row(moment)
        if now % 2:
            rgb, depth = np.full((1, 8, 8, 3), (now, 0, 0), np.uint8), np.ones((1, 8, 8, 1), np.float32)
            depth[0, 4:] = bad
            for name, frame in (("rgb", rgb), ("depth", depth)):
                stream = Stream("camera", name, f"camera/{name}", f"camera/{name}")
                steps.add_frame(stream, describe_sensor("camera", name, frame.shape[1:], frame.dtype), frame)
    steps.close()


def make_dataset(path, rewards):
    """A buffer export whose sample i has a state of red i. Sample 2's is blank."""
    noise = np.random.default_rng(0).integers(0, 255, (16, 24, 3), np.uint8)
    with h5py.File(path, "w") as file:
        for number, reward in enumerate(rewards):
            group = file.create_group(f"frame_{number:06d}")
            noise[..., 0] = number % 256
            group.update({"state": noise * (number != 2), "move": np.eye(4)[number % 4], "reward": reward})
    return path


def report(folder):
    return write_run_report(find_run(folder)[0])


def local_path(page, address):
    return page.parent / unquote(address.partition("?")[0])


def picture(page, address):
    return np.asarray(Image.open(local_path(page, address)))


def read_outline(page):
    return json.loads(re.search(r'id="outline">(.*?)</script>', page.read_text())[1])


def read_data(page, address):
    return json.loads(local_path(page, address).read_text().removeprefix("receiveData(").removesuffix(");\n"))


def read_rows(page, reel=0):
    return [row for address in read_outline(page)["reels"][reel]["files"] for row in read_data(page, address)]


def shown_text(page):
    """The page's words, without its tags."""
    return " ".join(re.sub(r"<script.*?</script>|<[^>]*>", " ", page.read_text(), flags=re.DOTALL).split())
