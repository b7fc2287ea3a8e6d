"""The code in the docs, run as it is printed. The libraries' examples train on the built-in camera task."""

import re
import runpy
import sys
from argparse import Namespace
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import torch
from PIL import Image

from isaaclab_capture_adapters.conformance import check_adapter
from isaaclab_capture_adapters.conformance._envs import BatchedEnv
from isaaclab_capture_adapters.conformance._trial import Trial, episodes

DOCS = Path(__file__).parents[2] / "docs"


def save_example(page, index, folder, then=""):
    """`then` is a part of the code of a later example, which is appended."""
    examples = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    script = folder / "example.py"
    script.write_text(examples[index] + (next(code for code in examples if then in code) if then else ""))
    return str(script)


@pytest.fixture
def one_thread():
    """Tiny networks are slower on several threads, and far slower on a busy machine."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.mark.usefixtures("one_thread")
@pytest.mark.parametrize("library", ["rsl_rl", "rl_games", "sb3", "skrl"])
def test_a_librarys_example_trains_and_captures(library, tmp_path, monkeypatch):
    script = save_example("libraries.md", 0, tmp_path, then=f"env = {library}.wrap(")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        sys, "argv", [script, "--iterations=1", "--capture_env_sensors=4", "--capture_env_sensors_format=file"]
    )
    runpy.run_path(script)
    frames = sorted(tmp_path.glob("logs/example/sensor_frames/train/camera/rgb/*.png"))
    assert len(frames) == 17
    assert not np.array_equal(Image.open(frames[0]), Image.open(frames[-1]))


def test_the_sketch_of_an_adapter_captures(tmp_path):
    class Native(gym.Wrapper):
        num_envs = 3

        def reset(self):
            return self.env.reset()[0]

        def step(self, action):
            return self.env.step(action)[:4]

    wrap = runpy.run_path(save_example("writing-an-adapter.md", 0, tmp_path))["wrap"]
    native, trial = Native(BatchedEnv()), Trial(None, "native", tmp_path)
    assert wrap(native, tmp_path, Namespace()) is native
    env = wrap(native, tmp_path, trial.args())
    env.reset()
    env.step(torch.zeros(3, 2))
    env.close()
    trial.expect_frames(episodes(2))


def test_the_example_driver_passes_the_checks_that_the_page_lists(tmp_path, monkeypatch):
    save_example("writing-an-adapter.md", 1, tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    example = __import__("example")
    check_adapter(example.RlGames())
    names = {case.split("-")[1] for case in example.test_adapter.pytestmark[0].kwargs["ids"]}
    assert names == set(re.findall(r"`(\w+)`", (DOCS / "writing-an-adapter.md").read_text().rpartition("| Topic |")[2]))
