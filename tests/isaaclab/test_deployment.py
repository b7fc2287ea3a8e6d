"""A policy that was trained without the checks gets its reference from `isaaclab play`."""

import json
import os
import signal
import subprocess
import time

import numpy as np

from isaaclab_capture.deployment.reference import find_reference, read_reference
from isaaclab_capture_entrypoints.cli import main
from tests.isaaclab.live import ON_CPU, WITHOUT_CAMERA


def test_playback_keeps_a_reference_that_names_a_wrong_scale(tmp_path):
    task = ["--rl_library", "rsl_rl", "--task", WITHOUT_CAMERA, "--num_envs", "16", "--device", "cpu"]
    brief = [ON_CPU[0], "env.scene.ground=null", "agent.device=cpu", "agent.max_iterations=1"]
    subprocess.run(["isaaclab", "train", *task, *brief], cwd=tmp_path, check=True, timeout=900)
    (run,) = tmp_path.glob("logs/rsl_rl/*/*")
    command = ["isaaclab", "play", *task, "--capture_anomalies", "warn", "--capture_endings_every", "150", *brief]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True) as process:
        while process.poll() is None and not (run / "incidents_play/reference.hdf5").exists():
            time.sleep(0.2)
        os.killpg(process.pid, signal.SIGINT)  # playback never ends by itself
        process.wait(timeout=120)

    reference = read_reference(find_reference(run), 4)
    positions, speeds = reference.terms
    assert set(positions.element_names) == set(reference.default_pose) == {"slider_to_cart", "cart_to_pole"}
    assert abs(reference.time_step - 1 / 60) < 1e-9
    assert abs(reference.action_scale - 100) < 0.01
    np.savez(tmp_path / "log.npz", observation=reference.observation * [1, 1, 0.05, 0.05], action=reference.action)
    assert main(["check-deployment", str(run), str(tmp_path / "log.npz"), "--json", str(tmp_path / "out.json")]) == 1
    first = json.loads((tmp_path / "out.json").read_text())["causes"][0]
    assert (first["kind"], speeds.name in first["terms"]) == ("scale", True)
