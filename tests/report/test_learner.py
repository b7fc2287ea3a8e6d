"""The trainer's own curves and checkpoints, along the steps of training."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from torch.utils.tensorboard import SummaryWriter

from isaaclab_capture.report import learner_events
from isaaclab_capture.report.learner import steps_at
from isaaclab_capture.report.learner_events import ScalarReader
from tests.entrypoints.training.runs import LIBRARIES, ROLLOUT, train
from tests.monitor.walker import Biped, walk
from tests.plugins import register
from tests.report.learners import learn
from tests.report.runs import read_data, read_outline, report, serving
from tests.report.test_server import data


def learner(folder):
    page = report(folder).page
    address = read_outline(page)["runs"][0]["learner"]
    return address and read_data(page, address)


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_run_of_train_has_each_curve_with_a_point_for_each_iteration(tmp_path, library):
    flags = ["--capture_auto", "--capture_endings_every", ROLLOUT]
    found = learner(train(tmp_path, library, "Pendulum-v1", *flags, iterations=3))
    spread = "entropy" if library == "rl_games" else "action_std"
    assert list(found["curves"]) == ["value_loss", spread, "learning_rate"]
    for curve in found["curves"].values():
        steps = [step for step, _ in curve["points"]]
        assert len(steps) == 3
        assert 0 < steps[0] <= steps[1] <= steps[2] <= 3 * ROLLOUT
    assert [value for _, value in found["curves"]["learning_rate"]["points"]] == pytest.approx([1e-3] * 3)
    assert [each["name"].partition(".")[0] for each in found["checkpoints"]] == ["checkpoints/iteration_00000003"]


@pytest.mark.parametrize(
    ("tags", "logs"),
    [
        (["Loss/value", "Policy/mean_std", "Loss/learning_rate"], "."),
        (["Loss/value_function", "Policy/mean_noise_std", "Loss/learning_rate"], "."),
        (["train/value_loss", "train/std", "train/learning_rate"], "PPO_1"),
    ],
)
def test_a_stock_trainers_values_lie_within_the_period_in_which_they_were_logged(tmp_path, tags, logs):
    others = {"Loss/value/time": -1, "Train/mean_reward": -1}
    learn(tmp_path, 500, lambda step: dict.fromkeys(tags, step) | others, logs=logs, endings_every=100)
    found = learner(tmp_path)
    assert [curve["tag"] for curve in found["curves"].values()] == tags
    for curve in found["curves"].values():
        placed, logged = np.array(curve["points"]).T
        assert logged.tolist() == list(range(25, 501, 25))
        assert np.abs(placed - logged).max() <= 100
    assert [each["name"] for each in found["checkpoints"]] == ["model_8.pt", "model_16.pt"]
    assert [each["step"] for each in found["checkpoints"]] == pytest.approx([200, 400], abs=100)


def test_times_become_steps_across_a_resume_and_up_to_a_live_runs_last_step():
    ends = {110: 100, 120: 200, 1020: 300}
    periods = [{"time": time, "first_step": last - 99, "last_step": last} for time, last in ends.items()]
    run = {"opened": 1000, "updated": 1030, "steps": 350}
    steps = steps_at(np.array([50, 105, 115, 500, 1010, 1025, 1040, 5000.0]), periods, run)
    np.testing.assert_array_equal(steps, [np.nan, 50, 150, 200, 250, 325, 350, np.nan])


def test_without_events_or_without_times_there_are_no_curves(tmp_path):
    walk(Biped(), tmp_path / "bare", 50, endings="worst")
    assert learner(tmp_path / "bare") is None
    with SummaryWriter(tmp_path / "bare") as writer:
        writer.add_scalar("Loss/value", 1, 0, walltime=1e9)
    (tmp_path / "bare" / "copied.pt").touch()
    os.utime(tmp_path / "bare" / "copied.pt", (4e9, 4e9))
    assert learner(tmp_path / "bare") == {"curves": {}, "isSampled": False, "checkpoints": []}


def test_a_long_curve_is_thinned_but_keeps_its_spike_and_its_nan(tmp_path):
    with SummaryWriter(tmp_path, max_queue=10_000) as writer:

        def log(robot):
            for part in range(20):
                value = {(70, 7): 1e6, (150, 3): np.nan}.get((robot.steps, part), 1)
                writer.add_scalar("Loss/value", value, robot.steps)

        walk(Biped(), tmp_path, 200, log)
    values = [value for _, value in learner(tmp_path)["curves"]["value_loss"]["points"]]
    assert len(values) < 600
    assert set(values) == {1, 1e6, "nan"}


def write_events(folder, count, start=0):
    with SummaryWriter(folder, max_queue=10_000) as writer:
        for number in range(start, start + count):
            writer.add_scalar("loss", number, number, walltime=1e9 + number, new_style=bool(number % 2))
    return next(folder.iterdir())


def test_a_growing_file_is_read_on_and_a_damaged_record_costs_no_other(tmp_path):
    path = write_events(tmp_path, 3000)
    whole = bytearray(path.read_bytes())
    whole[whole.index(b"loss", 5000) + 5] ^= 0xFF
    reader = ScalarReader(["loss"])
    for size in (0, 777, 100_001, len(whole)):
        path.write_bytes(whole[:size])
        reader.read([path, tmp_path / "gone"])
    assert len(reader.scalars["loss"]) == 2999
    assert all(time == 1e9 + value for time, value in reader.scalars["loss"].items())
    assert not reader.is_sampled


def test_a_huge_file_is_sampled_from_end_to_end_and_costs_a_small_one_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(learner_events, "_MOST_BYTES", 2**20)
    small, huge = write_events(tmp_path / "small", 3000), write_events(tmp_path / "huge", 100, start=10_000)
    with huge.open("r+b") as file:
        file.seek(2**31)  # a hole, which takes no room
        file.write(write_events(tmp_path / "end", 1, start=20_000).read_bytes())
    reader = ScalarReader(["loss"])
    reader.read([huge, small])
    assert sorted(reader.scalars["loss"].values()) == [*range(3000), *range(10_000, 10_100), 20_000]
    assert reader.is_sampled


def test_an_outside_adapters_tags_are_found_without_importing_it_or_torch(tmp_path, monkeypatch):
    learn(tmp_path / "run", 50, lambda step: {"mine/critic": step})
    register(monkeypatch, tmp_path, "adapters", mine="mine.capture", odd="odd_capture", gone="no_such_module")
    (package := tmp_path / "site" / "mine").mkdir()
    (package / "__init__.py").write_text("import no_such_library")
    (package / "capture.py").write_text("import no_such_library\nLEARNER_TAGS = {'value_loss': ['mine/critic']}")
    (tmp_path / "site" / "odd_capture.py").write_text("LEARNER_TAGS = tags()")
    code = f"""
import sys
from isaaclab_capture_entrypoints.cli import main
sys.path.append({str(tmp_path / "site")!r})
main(["report", {str(tmp_path / "run")!r}])
assert not {{"torch", "rsl_rl", "rl_games", "skrl", "stable_baselines3", "mine"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "The odd adapter's list of tags is passed over" in done.stderr + done.stdout
    page = Path(done.stdout.splitlines()[-1])
    assert read_data(page, read_outline(page)["runs"][0]["learner"])["curves"]["value_loss"]["tag"] == "mine/critic"


def test_a_server_follows_no_link_out_of_the_run_to_events_or_to_a_summary(tmp_path):
    learn(tmp_path / "run", 50, lambda step: {"Loss/value": step})
    for inside in (next(tmp_path.glob("run/events.*")), tmp_path / "run/incidents/summary.json"):
        inside.symlink_to(inside.rename(tmp_path / inside.name))
    with serving(tmp_path / "run") as site:
        (run,) = data(site, "outline.js")["runs"]
    assert (run["learner"], run["status"]["verdict"], run["status"]["state"]) == (None, "unknown", None)
    assert "a link leads out of the run" in run["status"]["unchecked"][0]


def test_no_step_passes_while_the_learner_is_being_built(tmp_path):
    periods = [{"time": 110, "first_step": 1, "last_step": 100}]
    run = {"opened": 10, "first_stepped": 100, "updated": 110, "steps": 100}
    assert steps_at(np.array([50.0, 105]), periods, run).tolist() == [0, 50]
    walk(Biped(), tmp_path, 5)
    run = json.loads((tmp_path / "incidents" / "summary.json").read_text())["run"]
    assert run["opened"] <= run["first_stepped"] < run["stepped"] + 1
