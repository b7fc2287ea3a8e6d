"""Runs and datasets for the report's tests, and a reader for what a page holds."""

import json
import re
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import h5py
import numpy as np
import torch
from PIL import Image

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.data.describe import describe_sensor
from isaaclab_capture.data.moment import Moment, Stream
from isaaclab_capture.report.find import find_run
from isaaclab_capture.report.run import write_run_report
from isaaclab_capture.report.server import open_server
from isaaclab_capture.storage.steps_file import StepsFile
from tests.scripted import ScriptedEnv, flags, read_summary, run

FRAMES = Path("sensor_frames", "train")
MARKUP = "<img src=x onerror=alert(1)></script>\"'&#%?"


def capture(folder, steps=12, lengths=(5, 3), sensors=None, close=True, size=8, **options):
    """Two envs whose colour is (env, calls of step(), step in the episode). `sensors` names more cameras."""
    env = ScriptedEnv(2, list(lengths), size=size)
    env.scene.sensors.update(dict.fromkeys(sensors or (), env.camera))
    env = wrap_sensor_capture(env, str(folder), flags(2, **options))
    run(env, steps, close=close)
    return env


def add_incident(folder, step=7, field="reward", kind="nonfinite", message="reward is NaN", recording=True, env=3):
    """An incident as release 0.1.0 stored it. Its camera's red is the step, and it has frames at odd steps only."""
    folder = Path(folder, "incidents")
    folder.mkdir(parents=True, exist_ok=True)
    name = f"{kind}_{step}.hdf5" if recording else None
    line = {"version": 1, "kind": kind, "field": field, "env_ids": [env], "step": step, "message": message}
    with (folder / "incidents.jsonl").open("a") as file:
        file.write(json.dumps({**line, "recording": name, "contact_sheet": None}) + "\n")
    if not recording:
        return
    steps = StepsFile(folder / name, [env])
    for now in range(step - 4, step + 3):
        bad = np.nan if now == step else now
        policy = np.zeros((1, 600))
        policy[0, [37, 550]] = 1e3 * now, bad
        count, flag = np.array([now]), np.array([False])
        moment = Moment(now, 1, now, (env,), np.array([1]), count, np.array([bad], float), flag, flag)
        moment.actions, moment.observations = {"": np.array([[now / 4]])}, {"policy": policy}
        steps.add_row(moment)
        if now % 2:
            rgb, depth = np.full((1, 8, 8, 3), (now % 256, 0, 0), np.uint8), np.ones((1, 8, 8, 1), np.float32)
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
    return write_run_report([find_run(folder)[0]])


def local_path(page, address):
    return page.parent / unquote(address.partition("?")[0])


def picture(page, address):
    return np.asarray(Image.open(local_path(page, address)))


def read_outline(page):
    return json.loads(re.search(r'id="outline">(.*?)</script>', page.read_text())[1])


def read_data(page, address):
    return json.loads(local_path(page, address).read_text().removeprefix("receiveData(").removesuffix(");\n"))


def read_pages(page, address):
    parts = []
    while not parts or parts[-1]["has_more"]:
        parts.append(read_data(page, address.replace("*", str(len(parts)))))
    return [item for part in parts for item in part["items"]]


def read_capture(page, capture=0):
    return read_outline(page)["captures"][capture]


def read_rows(page, capture=0, sequence=0):
    return read_pages(page, read_capture(page, capture)["sequences"][sequence]["rows"])


def read_episodes(page, env=0, capture=0):
    """Of the nth captured env."""
    return read_pages(page, read_capture(page, capture)["sequences"][0]["envs"][env]["episodes"])


def left_out(page):
    """The words of the first capture's account."""
    account = read_capture(page)["leftOut"]
    lines = [*account["figures"], *(loss.values() for loss in account["losses"]), account["notes"]]
    return " ".join(" ".join(line) for line in lines) + " Nothing was dropped." * account["isWhole"]


def shown_text(page):
    """The page's words, without its tags."""
    return " ".join(re.sub(r"<script.*?</script>|<[^>]*>", " ", page.read_text(), flags=re.DOTALL).split())


def as_released(folder):
    """Take from a run what release 0.1.0 did not store."""
    for name in ("episodes.jsonl", "periods.jsonl"):
        (folder / FRAMES / name).unlink(missing_ok=True)
    summary = read_summary(folder / FRAMES)
    for key in ("episode_lines_dropped", "at_rest", "kills", "unsettled"):
        del summary[key]
    (folder / FRAMES / "summary.json").write_text(json.dumps(summary))


@contextmanager
def serving(*folders):
    """Yields the address of a server on a free port."""

    def find():
        return [find_run(folder)[0] for folder in folders]

    with open_server(find(), 0, find) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server.address
        finally:
            server.shutdown()
            thread.join()


class Improving(ScriptedEnv):
    """Each step earns 1. The first env's episodes have the given lengths, and the last of those from then on."""

    def __init__(self, lengths, others=(70,)):
        super().__init__(1 + len(others), [lengths[0], *others])
        self.coming = list(lengths[1:])

    def step(self, action):
        observation, _, done, *rest = super().step(action)
        if done[0] and self.coming:
            self.lengths[0] = self.coming.pop(0)
        return observation, torch.ones(self.num_envs), done, *rest


def improve(folder, lengths, **options):
    """Capture two envs for as long as the first one's episodes take, and a step more."""
    run(wrap_sensor_capture(Improving(lengths), folder, flags(2, **options)), sum(lengths) + 1)
