"""The parts of the flow that don't depend on the library."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import av
import h5py
import numpy as np
import pytest

from isaaclab_capture_entrypoints import cli, isaaclab_handover
from isaaclab_capture_entrypoints.tasks.faults import FAULT_FIELDS
from isaaclab_capture_entrypoints.trainers import sb3
from tests.entrypoints.training.runs import CAPTURE, STATE, checkpoints, same_tensors, saved_iterations, toy, train
from tests.scripted import read_events, read_pngs

LAUNCHER = Path(__file__).parents[3] / "entrypoints" / "train.py"


def test_help_imports_nothing_heavy():
    result = subprocess.run([sys.executable, "-X", "importtime", LAUNCHER, "--help"], capture_output=True, text=True)
    assert result.returncode == 0
    assert "rl_games, rsl_rl, sb3, skrl" in " ".join(result.stdout.split())
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"torch", "gymnasium", "numpy"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--rl_library", "rsl-rl"], "Did you mean 'rsl_rl'"),
        (["--task", "Capture-Cartpole-Camra"], "Did you mean 'Capture-Cartpole-Camera'"),
        (["--task", "cartpole-v1"], "Did you mean 'CartPole-v1'"),
        (["--task", "Pendulum-v7"], "Did you mean 'Pendulum-v1'"),
        (["--task", "?"], "The built-in ones are"),
        (["--task", "no_such_module:Task-v0"], "'no_such_module' can't be imported"),
        (["--task", "LunarLander-v3"], "needs a package that is not installed"),
        (["--task", toy("Blind"), "--video"], "needs the render mode rgb_array"),
        (["--device", "gpu"], "Use cpu, cuda or cuda:N"),
        (["--agent", "missing.yaml"], "--agent missing.yaml can't be read"),
        (["--checkpoint", "missing.pt"], "--checkpoint missing.pt does not exist"),
        (["--checkpoint", Path(__file__).parent], "holds no checkpoint"),
        (["--log_dir", __file__], "Choose another --log_dir"),
        (["--inject_fault", "blank"], "works only on Capture-Cartpole-Camera"),
        (["--task", STATE, "--inject_fault", "blank,env=2"], "env is from 0 to 1"),
    ],
)
def test_a_mistake_is_explained_and_leaves_no_run(tmp_path, capsys, monkeypatch, flags, message):
    monkeypatch.setitem(sys.modules, "Box2D", None)
    assert train(tmp_path, "sb3", toy(), *flags, status=1) is None
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    "flags", [["--num_envs", 0], ["--seed", -2], ["--max_iterations", -1], ["--run_timestamp", "../elsewhere"]]
)
def test_a_value_out_of_range_is_a_usage_error(tmp_path, capsys, flags):
    with pytest.raises(SystemExit, match="2"):
        train(tmp_path, "sb3", toy(), *flags)
    assert f"error: {flags[0]} " in capsys.readouterr().err


@pytest.mark.parametrize(("library", "package", "extra"), [("skrl", "skrl", "skrl"), ("rsl_rl", "rsl_rl", "rsl-rl")])
def test_a_missing_library_gives_the_install_command(tmp_path, capsys, monkeypatch, library, package, extra):
    class Absent:
        @staticmethod
        def find_spec(name, *_):
            if name == package:
                raise ModuleNotFoundError(name=name)

    for name in [name for name in sys.modules if package in name.split(".")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setattr(sys, "meta_path", [Absent, *sys.meta_path])
    train(tmp_path, library, toy(), status=1)
    assert f'pip install "isaaclab-capture[{extra}]"' in capsys.readouterr().err


@pytest.mark.parametrize("task", [["--task", "Isaac-Cartpole"], ["--task=Isaac-Cartpole"]])
def test_an_isaac_lab_task_is_handed_over_with_its_arguments_unread(monkeypatch, task):
    received = []
    monkeypatch.setattr(isaaclab_handover, "hand_over", lambda argv: received.append(argv) or 7)
    argv = ["--headless", *task, "--agent", "rsl_rl_cfg_entry_point", "physics=newton_mjwarp"]
    assert cli.main(["train", *argv]) == 7
    assert received == [argv]


def test_the_help_names_every_fault_that_can_be_injected(capsys):
    with pytest.raises(SystemExit):
        cli.main(["train", "--help"])
    described = capsys.readouterr().out.split("--inject_fault")[1].split("\n  -")[0]
    assert [word for word in (*FAULT_FIELDS, "field=NAME") if word not in described] == []


def test_flags_without_an_effect_say_that_they_are_ignored(tmp_path, caplog):
    of_isaac_lab = "--frontend", "warp", "--export_io_descriptors", "-rid", 0
    train(tmp_path, "sb3", toy(), *of_isaac_lab, "--check_buffer_threshold", "auto")
    assert "--check_buffer_threshold is ignored without --check_buffer" in caplog.text
    for flag in ("--frontend", "--export_io_descriptors", "--ray-proc-id"):
        assert f"{flag} means something only to Isaac Lab" in caplog.text


def test_check_buffer_lets_only_clean_data_through(tmp_path, capsys):
    path = tmp_path / "demos.hdf5"
    generator = np.random.default_rng(0)
    with h5py.File(path, "w") as file:
        file["data/demo_0/actions"] = generator.uniform(-1, 1, (20, 2))
        file["data/demo_0/rewards"] = generator.uniform(0, 0.05, 20)
    assert train(tmp_path / "clean", "sb3", toy(), "--check_buffer", path)
    with h5py.File(path, "r+") as file:
        file["data/demo_0/rewards"][...] += 1
    assert train(tmp_path / "dense", "sb3", toy(), "--check_buffer", path, "--check_buffer_threshold", "auto")
    with h5py.File(path, "r+") as file:
        file["data/demo_0/rewards"][3] = np.nan
    assert train(tmp_path / "spoiled", "sb3", toy(), "--check_buffer", path, status=1) is None
    assert "Training did not start" in capsys.readouterr().err


def test_a_drawn_seed_is_recorded_and_repeats_the_run(tmp_path):
    drawn = [train(tmp_path, "sb3", toy(), "--seed", -1) for _ in range(2)]
    seeds = [json.loads((run / "run.json").read_text())["metadata"]["arguments"]["seed"] for run in drawn]
    assert seeds[0] != seeds[1]
    assert same_tensors(checkpoints(drawn[0])[0], checkpoints(train(tmp_path, "sb3", toy(), "--seed", seeds[0]))[0])


def test_a_second_run_in_one_folder_overwrites_nothing(tmp_path):
    flags = ["--run_timestamp", "mine", "--video", *CAPTURE]
    run = train(tmp_path, "sb3", toy("Image"), *flags)
    before = {path: path.read_bytes() for path in run.rglob("*.*") if path.name != "summary.json"}
    assert train(tmp_path, "sb3", toy("Image"), *flags, "--seed", 1) == run == tmp_path / "sb3/ToyImage-v0/mine"
    assert all(path.read_bytes().startswith(content) for path, content in before.items())
    assert (len(checkpoints(run)), len(read_pngs(run)), len(list(run.rglob("*.mp4")))) == (2, 18, 2)


def test_the_closing_lines_say_where_the_frames_are_and_how_to_see_them(tmp_path, capsys):
    frames = train(tmp_path, "sb3", "CartPole", "--capture_env_sensors", 2) / "sensor_frames/train"
    assert {tag.rpartition("/")[0] for tag, _ in read_events(frames)} == {"render/rgb"}
    output = capsys.readouterr().out
    assert "Frames: 9 " in output
    assert f"tensorboard --logdir {frames} --samples_per_plugin images=9" in output


def steps_shown(run):
    """By clip, the step that each frame of a toy's video shows."""
    clips = {}
    for path in (run / "videos/train").iterdir():
        with av.open(path) as clip:
            clips[path.name] = [round(frame.to_ndarray(format="rgb24").mean() / 10) for frame in clip.decode(video=0)]
    return clips


@pytest.mark.parametrize(
    ("length", "clips"),
    [
        (2, {"step_00000000.mp4": [0, 1], "step_00000007.mp4": [7, 8]}),
        (100, {"step_00000000.mp4": [0, 1, 2, 3, 4, 5, 6], "step_00000007.mp4": [7, 8, 9, 10, 11]}),
    ],
)
def test_clips_follow_the_steps_of_the_run_across_episodes(tmp_path, length, clips):
    run = train(tmp_path, "sb3", toy(), "--video", "--video_length", length, "--video_interval", 7, iterations=3)
    assert steps_shown(run) == clips


def test_a_resumed_run_keeps_counting_steps_for_its_clips(tmp_path):
    first = train(tmp_path / "first", "sb3", toy())
    second = train(tmp_path / "second", "sb3", toy(), "--checkpoint", first, "--video", "--video_interval", 10)
    assert steps_shown(second).keys() == {"step_00000010.mp4"}


def test_a_failed_render_costs_the_rest_of_one_clip(tmp_path, caplog):
    run = train(tmp_path, "sb3", toy("NoPicture"), "--video", "--video_interval", 5)
    assert "the display is gone" in caplog.text
    assert steps_shown(run) == {"step_00000000.mp4": [0], "step_00000005.mp4": [5, 6, 7]}
    assert saved_iterations(run) == [2]


def test_a_checkpoint_that_fails_halfway_leaves_no_file_and_training_goes_on(tmp_path, monkeypatch, caplog):
    def save(trainer, file, original=sb3.Trainer.save):
        original(trainer, file)
        if trainer.iteration == 2:
            raise OSError("No space left on device")

    monkeypatch.setattr(sb3.Trainer, "save", save)
    assert saved_iterations(train(tmp_path, "sb3", toy(), iterations=3, settings={"save_interval": 1})) == [1, 3]
    assert "No space left on device" in caplog.text


def test_a_renamed_checkpoint_still_knows_its_iteration(tmp_path):
    shutil.copy(checkpoints(train(tmp_path / "first", "sb3", toy()))[0], tmp_path / "best model")
    assert saved_iterations(train(tmp_path / "second", "sb3", toy(), "--checkpoint", tmp_path / "best model")) == [4]
