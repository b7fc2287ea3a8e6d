"""What holds for each of the four libraries."""

import json
import zipfile

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from tests.entrypoints.training.runs import (
    CAMERA,
    CAPTURE,
    LIBRARIES,
    ROLLOUT,
    STATE,
    checkpoints,
    same_tensors,
    saved_iterations,
    short_settings,
    tensors,
    toy,
    train,
)
from tests.scripted import read_lines, read_pngs, read_summary

each_library = pytest.mark.parametrize("library", LIBRARIES)


@each_library
@pytest.mark.parametrize("task", [STATE, CAMERA])
def test_capture_and_video_leave_the_weights_bit_identical(tmp_path, library, task):
    everything = [*CAPTURE, "--capture_anomalies", "warn", "--video", "--video_length", 2]
    plain = train(tmp_path / "off", library, task, iterations=3)
    watched = train(tmp_path / "on", library, task, *everything, iterations=3)
    assert same_tensors(checkpoints(plain)[-1], checkpoints(watched)[-1])
    assert not (plain / "sensor_frames").exists()
    assert len(read_pngs(watched / "sensor_frames/train/camera/rgb")) == 1 + 3 * ROLLOUT
    assert len(list(watched.glob("videos/train/*.mp4"))) == 1


def test_a_seed_gives_the_same_first_frame_with_every_library(tmp_path):
    runs = [train(tmp_path, library, STATE, *CAPTURE, "--seed", 7, iterations=1) for library in LIBRARIES]
    first, *others = (read_pngs(run)["sensor_frames/train/camera/rgb/episode_00001_step_00000000.png"] for run in runs)
    assert all(np.array_equal(first, other) for other in others)


@each_library
def test_another_seed_gives_other_weights(tmp_path, library):
    zero, again, one = (train(tmp_path / f"{i}", library, toy(), "--seed", seed) for i, seed in enumerate([0, 0, 1]))
    assert same_tensors(checkpoints(zero)[0], checkpoints(again)[0])
    assert not same_tensors(checkpoints(zero)[0], checkpoints(one)[0])


@each_library
def test_a_run_is_described_reported_and_saved(tmp_path, capsys, library):
    run = train(tmp_path, library, toy(), iterations=5, settings={"save_interval": 2})
    assert run.parent == tmp_path / library / "Toy-v0"
    record = json.loads((run / "run.json").read_text())
    assert record.keys() == {"version", "library", "task", "created_at", "metadata"}
    assert (record["library"], record["task"], record["metadata"]["arguments"]["seed"]) == (library, "Toy-v0", 42)
    progress = [(row["env_steps"], row["mean_return"]) for row in read_lines(run / "progress.jsonl")]
    assert progress == [(8, None), (16, 5), (24, 5), (32, 5), (40, 5)]
    assert saved_iterations(run) == [2, 4, 5]
    assert not same_tensors(*checkpoints(run)[:2])
    [events] = run.rglob("events.out.*")
    assert EventAccumulator(str(events)).Reload().Tags()["scalars"]
    lines = capsys.readouterr().out.splitlines()
    assert all(line.startswith("[isaaclab-capture] ") for line in lines)
    assert lines[-1].endswith(str(checkpoints(run)[-1]))


@each_library
@pytest.mark.parametrize(
    "task", ["CartPole-v1", "Pendulum-v1", "Blackjack-v1", toy("Groups"), toy("ChannelsFirst")], ids=lambda t: t[-16:]
)
def test_a_gymnasium_task_trains(tmp_path, library, task):
    assert not same_tensors(*checkpoints(train(tmp_path, library, task, settings={"save_interval": 1})))


def test_resetting_one_env_keeps_the_returns_of_the_others(tmp_path):
    run = train(tmp_path, "sb3", toy("Uneven"))
    assert [row["mean_return"] for row in read_lines(run / "progress.jsonl")] == [1, 1]


@each_library
def test_a_single_env_trains(tmp_path, library):
    run = train(tmp_path, library, toy("Image"), "--num_envs", 1, *CAPTURE, settings=short_settings(library, rollout=8))
    assert read_lines(run / "progress.jsonl")[-1]["mean_return"] == 5
    assert read_summary(run / "sensor_frames/train")["frames_written"] == 1 + 2 * 8


@pytest.mark.parametrize("library", ["rsl_rl", "sb3", "skrl"])
def test_an_image_beside_a_vector_trains(tmp_path, library):
    weights = tensors(checkpoints(train(tmp_path, library, toy("Mixed")))[0])
    assert any(tensor.ndim == 4 for tensor in weights.values())


@pytest.mark.parametrize(
    ("library", "task", "named"),
    [
        *((library, "Buttons", "MultiBinary(2)") for library in LIBRARIES),
        *((library, "Text", "Text(") for library in LIBRARIES),
        ("rl_games", "Mixed", "Dict("),
        ("sb3", "SmallImage", "(20, 20, 3)"),
    ],
)
def test_an_unsupported_space_is_named_and_leaves_no_run(tmp_path, capsys, library, task, named):
    assert train(tmp_path, library, toy(task), status=1) is None
    error = capsys.readouterr().err
    assert named in error
    assert "unsupported" in error


@each_library
def test_a_resumed_run_goes_on_from_the_checkpoint_with_the_settings_given_now(tmp_path, library):
    first = train(tmp_path / "first", library, toy())
    frozen = short_settings(library, learning_rate=0)
    second = train(tmp_path / "second", library, toy(), "--checkpoint", first, "--seed", 1, settings=frozen)
    assert [(row["iteration"], row["env_steps"]) for row in read_lines(second / "progress.jsonl")] == [(3, 24), (4, 32)]
    before, after = tensors(checkpoints(first)[0]), tensors(checkpoints(second)[0])
    weights = [name for name in before if name.endswith(".weight")]
    assert weights
    assert all(torch.equal(before[name], after[name]) for name in weights)
    step = next(name for name in before if name.endswith("/step"))
    assert after[step] == 2 * before[step]


@each_library
def test_a_checkpoint_that_does_not_fit_is_refused(tmp_path, capsys, library):
    [checkpoint] = checkpoints(train(tmp_path, library, "Pendulum-v1"))
    train(tmp_path, library, toy(), "--checkpoint", checkpoint, status=1)
    assert "size mismatch" in capsys.readouterr().err
    checkpoint.write_bytes(checkpoint.read_bytes()[:1000])
    train(tmp_path, library, "Pendulum-v1", "--checkpoint", checkpoint, status=1)
    assert f"--checkpoint {checkpoint} can't be resumed" in capsys.readouterr().err


@each_library
def test_a_checkpoint_that_holds_objects_is_not_unpickled(tmp_path, capsys, library):
    marker = tmp_path / "unpickled"

    class Object:
        def __reduce__(self):
            return marker.mkdir, ()

    checkpoint = tmp_path / "objects.pt"
    torch.save({"policy": Object()}, checkpoint)
    if library == "sb3":
        with zipfile.ZipFile(tmp_path / "objects.zip", "w") as archive:
            archive.writestr("data", "{}")
            archive.write(checkpoint, "policy.pth")
        checkpoint = tmp_path / "objects.zip"
    train(tmp_path, library, toy(), "--checkpoint", checkpoint, status=1)
    assert "loading that could run code" in capsys.readouterr().err
    assert not marker.exists()


def test_sb3_loads_our_checkpoint_itself(tmp_path):
    from stable_baselines3 import PPO

    assert PPO.load(checkpoints(train(tmp_path, "sb3", toy()))[0]).num_timesteps == 16


@each_library
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_signal_leaves_a_checkpoint_and_every_frame(tmp_path, capsys, library, name, status):
    try:
        train(tmp_path, library, toy(name), *CAPTURE, iterations=50, status=status)
    except SystemExit as exit_:
        assert exit_.code == status  # noqa: PT017
    [run] = tmp_path.glob(f"{library}/*/*")
    assert saved_iterations(run) == [2]
    assert len(read_pngs(run)) == 10
    assert "Frames: 10 " in capsys.readouterr().out


@each_library
def test_an_anomaly_ends_the_run_with_the_weights_from_before_it(tmp_path, capsys, library):
    healthy = train(tmp_path / "healthy", library, toy(), iterations=2)
    stopped = train(tmp_path / "stopped", library, toy("Anomaly"), iterations=50, status=1)
    assert "[ERROR] The reward of env 0 is NaN." in capsys.readouterr().err
    assert saved_iterations(stopped) == [2]
    assert same_tensors(checkpoints(healthy)[0], checkpoints(stopped)[0])


@each_library
def test_stop_catches_an_injected_nan_before_the_library_learns_from_it(tmp_path, library):
    fault = ["--inject_fault", "nonfinite,env=1,step=10", "--capture_anomalies", "stop"]
    run = train(tmp_path, library, STATE, *fault, iterations=50, status=1)
    [incident] = read_lines(run / "incidents/incidents.jsonl")
    assert [incident[key] for key in ("kind", "field", "env_ids", "step")] == ["nonfinite", "reward", [1], 10]
    assert saved_iterations(run) == [2]
    assert all(tensor.isfinite().all() for tensor in tensors(checkpoints(run)[0]).values())


@each_library
def test_an_unwatched_nan_ends_the_run_with_advice_and_spoils_no_checkpoint(tmp_path, capsys, library):
    run = train(tmp_path, library, toy("Nan"), iterations=50, settings={"save_interval": 1}, status=1)
    assert "run it again with --capture_auto. --capture_anomalies stop" in capsys.readouterr().err
    assert saved_iterations(run) == [1, 2]
    assert all(tensor.isfinite().all() for path in checkpoints(run) for tensor in tensors(path).values())


@each_library
def test_a_rollout_too_small_to_learn_from_is_refused(tmp_path, capsys, library):
    train(tmp_path, library, toy(), "--num_envs", 1, settings=short_settings(library, rollout=1), status=1)
    assert "Raise --num_envs" in capsys.readouterr().err
