"""The commands as a user types them, each in a process of its own."""

import os
import pty
import re
import signal
import subprocess
import sys
import time

from tests.isaaclab.live import DIRECT, MANAGER, ON_CPU
from tests.scripted import read_lines, read_pngs, read_summary
from tests.stories import read_endings

TRAIN = ["train", "--rl_library", "rsl_rl", "--task", DIRECT, "--num_envs", "4", "--device", "cpu"]
SHORT = [*ON_CPU, "agent.device=cpu", "agent.num_steps_per_env=8", "agent.max_iterations=1"]


def run(command, folder, **variables):
    done = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def run_in_terminal(command, folder):
    ours, theirs = pty.openpty()
    with subprocess.Popen(command, cwd=folder, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        chunks = []
        try:
            while chunk := os.read(ours, 65536):
                chunks.append(chunk)
        except OSError:  # how Linux says that the other end is closed
            pass
    os.close(ours)
    output = b"".join(chunks).decode(errors="replace")
    assert process.returncode == 0, output
    return output


def test_the_stock_trainer_takes_our_flags_and_its_loading_screen_hides_nothing_of_ours(tmp_path):
    flags = ["--capture_env_sensors_ids", "3,1", "--capture_env_sensors_include", "*/rgb,typo/*"]
    output = run_in_terminal(["isaaclab", *TRAIN, *flags, "--capture_env_sensors_format", "file", *SHORT], tmp_path)
    assert "startup output hidden" in output
    assert output.count("ISAACLAB_CAPTURE_TAKEOVER=0") == 1
    assert "typo/* matches nothing" in output
    (folder,) = tmp_path.glob("logs/rsl_rl/*/*/sensor_frames/train")
    assert list(read_pngs(folder)) == [f"tiled_camera/rgb/episode_00001_step_{step:08d}.png" for step in range(9)]
    assert [view["env"] for view in read_lines(folder / "index.jsonl")[0]["views"]] == [3, 1]


def test_our_command_passes_overrides_on_and_its_frames_survive_an_abrupt_exit(tmp_path):
    """Isaac Sim ends the process as `os._exit` does, when the simulation is closed."""
    script = "import os; from isaaclab_capture_entrypoints.cli import main; os._exit(main())"
    flags = ["--capture_env_sensors", "1", "--capture_env_sensors_format", "file,video"]
    output = run([sys.executable, "-c", script, *TRAIN, *flags, *SHORT, "env.scene.tiled_camera.width=64"], tmp_path)
    (folder,) = tmp_path.glob("logs/rsl_rl/*/*/sensor_frames/train")
    assert [pixels.shape for pixels in read_pngs(folder / "tiled_camera" / "rgb").values()] == [(96, 64, 3)] * 9
    assert len(list(folder.rglob("*.mp4"))) == 2
    assert read_summary(folder)["frames_written"] == 18
    assert "Frames: 18" in output


def test_the_switch_gives_isaac_lab_its_own_capture_back(tmp_path):
    flags = ["--capture_env_sensors", "4", "--capture_env_sensors_format", "file"]
    output = run(["isaaclab", *TRAIN, *flags, *SHORT], tmp_path, ISAACLAB_CAPTURE_TAKEOVER="0")
    (folder,) = tmp_path.glob("logs/rsl_rl/*/*/sensor_frames/train")
    assert len(read_pngs(folder)) == 18
    assert [path.name for path in folder.iterdir()] == ["tiled_camera"]
    assert "[isaaclab-capture]" not in output


def test_other_commands_work_and_load_none_of_the_capture(tmp_path):
    output = run(["isaaclab", "list_envs", "--keyword", "Cartpole"], tmp_path, PYTHONVERBOSE="1")
    assert DIRECT in output
    assert "[isaaclab-capture]" not in output
    assert set(re.findall(r"import 'isaaclab_capture\.([\w.]+)", output)) == {"base", "errors", "base.messages"}


def test_the_stock_trainer_keeps_endings_by_term_and_playback_is_captured_beside_the_checkpoint(tmp_path):
    task = ["--rl_library", "rsl_rl", "--task", MANAGER, "--num_envs", "4", "--device", "cpu"]
    brief = [*SHORT, "env.episode_length_s=0.1"]
    run(["isaaclab", "train", *task, "--capture_endings", "time_out", *brief], tmp_path)
    (folder,) = tmp_path.glob("logs/rsl_rl/*/*")
    (ending,) = read_endings(folder / "endings")
    assert (ending["ended_by"], ending["truncated"]) == ("time_out", True)
    assert ending["data"]["terms/termination/time_out"][:, 0].tolist() == [False] * ending["length"] + [True]
    assert ending["data"]["frames/tiled_camera/rgb"][:-1].any(axis=(1, 2, 3, 4)).all()

    flags = ["--capture_env_sensors", "2", "--capture_env_sensors_format", "file", "--capture_endings", "best"]
    command = ["isaaclab", "play", *task, *flags, *brief]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        while process.poll() is None and not (folder / "sensor_frames/play/episodes.jsonl").exists():
            time.sleep(0.2)
        os.killpg(process.pid, signal.SIGINT)  # playback never ends by itself
        output = process.communicate(timeout=120)[0]
    summary = read_summary(folder / "sensor_frames/play")
    assert len(read_pngs(folder / "sensor_frames/play")) == summary["frames_written"] > 0
    assert [line["rule"] for line in read_endings(folder / "endings_play")] == ["best"]
    assert "Endings: 1" in output
