"""What showing the robot costs: in training, on disk, in the painter and in the browser.

    MUJOCO_GL=disable tests/with-simulator mjlab python -m benchmarks.scenes record FOLDER
    python -m benchmarks.scenes open FOLDER

`record` leaves a short run of each of mjlab's stock robots in FOLDER, and `open` plays their endings in Chromium.
"""

import argparse
import contextlib
import io
import json
import statistics
import threading
import time
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import torch

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.scene.file import encode_scene, read_scene
from isaaclab_capture.scene.geometry import Geometry
from isaaclab_capture.scene.painter import RobotPainter
from isaaclab_capture.scene.recorded import stored_playback, stored_scene_path
from isaaclab_capture.simulators.registry import find_simulator
from isaaclab_capture.storage.steps_reader import open_steps

TASKS = {
    "Go1": "Mjlab-Velocity-Flat-Unitree-Go1",
    "G1, rough": "Mjlab-Velocity-Rough-Unitree-G1",
    "Yam": "Mjlab-Lift-Cube-Yam",
}
ITERATION = 24  # steps, as in mjlab's own settings
LENGTH = 200
FLAGS = {
    "capture_anomalies": "warn",
    "capture_endings": "worst,best,typical",
    "capture_endings_length": LENGTH,
    "capture_env_sensors_format": "file",
}
# Leaves out what a GPU would do, and keeps the loading, the geometry and the page.
WITHOUT_DRAWING = "addEventListener('DOMContentLoaded', () => (RobotView.prototype.draw = () => {}))"


def timed(call: Callable[[], object], clock: Callable[[], float] = time.thread_time) -> float:
    began = clock()
    call()
    return clock() - began


def make_env(task: str, num_envs: int):
    import mjlab.tasks  # noqa: F401
    from mjlab.envs import ManagerBasedRlEnv
    from mjlab.tasks.registry import load_env_cfg

    cfg = load_env_cfg(task)
    cfg.scene.num_envs, cfg.seed = num_envs, 0
    cfg.episode_length_s = (LENGTH - 0.5) * cfg.decimation * cfg.sim.mujoco.timestep
    with contextlib.redirect_stdout(io.StringIO()):
        return ManagerBasedRlEnv(cfg, device="cpu")


def step_costs(env, folder: Path) -> tuple[float, float, float]:
    """The mean seconds of the env's own step, and of two captures of the same steps: with the scene, and without."""
    wrapped = [wrap_sensor_capture(env, path, FLAGS) for path in (folder, folder.with_name(f"{folder.name}_plain"))]
    sessions = [each.capture_session for each in wrapped]
    observation, _ = env.reset()
    sessions[0].on_reset(observation)
    with mock.patch.object(type(find_simulator(env)), "scene", return_value=None):
        sessions[1].on_reset(observation)
    action = torch.zeros(env.num_envs, env.action_manager.total_action_dim)
    own, captures = [], ([], [])
    for step in range(LENGTH + 1):
        order = [step % 2, 1 - step % 2]  # the first finds the caches cold
        results = []

        def run(results=results) -> None:
            own.append(timed(lambda: results.extend(env.step(action))))

        sessions[0].run_step(action, lambda run=run: sessions[1].run_step(action, run))
        for index in order:
            captures[index].append(timed(lambda index=index, results=results: sessions[index].on_step(*results)))
    for session in sessions:
        session.close()
    return tuple(statistics.mean(times[5:]) for times in (own, *captures))


def slowdown_beside(painter: RobotPainter) -> float:
    """By how much a loop of small torch operations, as a GPU's training is, slows while another thread paints."""
    values, is_done = torch.zeros(8), threading.Event()

    def loop() -> None:
        for _ in range(200_000):
            values.add_(1)

    def paint() -> None:
        while not is_done.is_set():
            painter.paint(0)

    alone = timed(loop, time.perf_counter)
    thread = threading.Thread(target=paint)
    thread.start()
    beside = timed(loop, time.perf_counter)
    is_done.set()
    thread.join()
    return beside / alone - 1


def record_one(name: str, folder: Path, num_envs: int) -> None:
    env = make_env(TASKS[name], num_envs)
    with contextlib.redirect_stdout(io.StringIO()):
        own, with_scene, without = step_costs(env, folder)
    simulator = find_simulator(env)
    reading = timed(simulator.scene)
    scene = simulator.scene()
    encoding = timed(lambda: encode_scene(scene))
    path = max(folder.glob("endings/*.hdf5"))
    with open_steps(path) as stored:
        state = {key: stored.under("state")[f"state/{key}"][()] for key in scene.state}
        scene_path = stored_scene_path(stored, path)
        playback = stored_playback(stored, Geometry(read_scene(scene_path)), 0, -1)
    locating = timed(lambda: scene.locate(state, [0]))
    painter, rows = RobotPainter(playback), len(playback.position)
    painting = statistics.median(timed(lambda row=row: painter.paint(row)) for row in range(0, rows, 4))
    print(
        f"{name}, {num_envs} envs: {ITERATION} steps take {ITERATION * own:.2f} s. Capture takes "
        f"{1e6 * with_scene:.0f} µs of a step with the scene and {1e6 * without:.0f} without, a difference of "
        f"{(with_scene - without) / own:+.3%} of a step.\n"
        f"  Once: {1e3 * reading:.0f} ms to read the scene, and on the writer {encoding:.2f} s to store its "
        f"{scene_path.stat().st_size / 1e6:.2f} MB.\n"
        f"  On the writer: {1e3 * locating:.0f} ms for the poses of {rows} steps, and {1e3 * painting:.1f} ms for a "
        f"picture of 256². While that paints, a loop of small operations takes {slowdown_beside(painter):+.0%}."
    )


def open_all(folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    from tests.browser.conftest import launch
    from tests.browser.viewing import go
    from tests.report.runs import report

    with sync_playwright() as playwright:
        browser = launch(playwright)
        for run in sorted(scenes.parent for scenes in folder.glob("*/scenes")):
            ending = json.loads((run / "endings/endings.jsonl").read_text().splitlines()[1])
            address = f"{report(run).page.as_uri()}#endings?rule={ending['rule']}&end={ending['global_step']}"
            seconds = []
            for script in (WITHOUT_DRAWING, "0"):
                with contextlib.closing(browser.new_page()) as page:
                    page.add_init_script(script)
                    seconds.append(timed(lambda page=page, address=address: go(page, address), time.perf_counter))
            print(f"{run.name}: opens in {seconds[0]:.2f} s, and in {seconds[1]:.2f} s with software rendering.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["record", "open"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--num_envs", type=int, default=16)
    args = parser.parse_args()
    if args.action == "open":
        open_all(args.folder)
    else:
        for name in TASKS:
            record_one(name, args.folder / name.partition(",")[0], args.num_envs)


if __name__ == "__main__":
    main()
