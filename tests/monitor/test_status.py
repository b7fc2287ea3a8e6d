"""The verdict, as `status` and a run's last lines give it."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch

from isaaclab_capture import AnomalyError, wrap_sensor_capture
from isaaclab_capture_entrypoints.cli import main
from tests.monitor.robots import Robots, incidents, setting, watch
from tests.monitor.walker import Biped, session_of, walk

ROOT = Path(__file__).parents[2]
SCRIPT = """
import json, os, signal, sys, time
from tests.monitor.walker import Biped, session_of

class Pruned(Exception):
    pass

def train(name, **options):
    robot = Biped()
    session = session_of(robot, os.path.join(sys.argv[1], name), **options)
    session.on_reset(robot.observe())
    for _ in range(100):
        action = robot.policy()
        session.on_step(*session.run_step(action, lambda: robot.step(action)))
    return session
"""


def script(folder, ending):
    return subprocess.Popen(
        [sys.executable, "-c", SCRIPT + ending, folder], cwd=ROOT, stdout=subprocess.PIPE, text=True
    )


@pytest.fixture
def status(capsys):
    def ask(folder):
        capsys.readouterr()
        exit_status = main(["status", str(folder), "--json"])
        answer = json.loads(capsys.readouterr().out)
        assert exit_status == {"ok": 0, "problem": 1, "unknown": 3}[answer["verdict"]]
        return answer

    return ask


def brief(answer):
    return answer["state"], answer["verdict"]


def test_a_healthy_run_is_ok_in_its_last_lines_and_afterwards(tmp_path, capsys, status):
    walk(Biped(), tmp_path, 100)
    headline = "OK: the run finished after 100 steps, and the checks have found nothing wrong."
    assert headline in capsys.readouterr().out
    files = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    assert main(["status", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith(headline)
    assert "Largest reward terms, for a step of the last period: track +0.019" in printed
    answer = status(tmp_path)
    assert (answer["version"], answer["steps"], answer["checkpoint"]) == (1, 100, None)
    assert answer["incidents"] == answer["notices"] == answer["unchecked"] == []
    assert abs(answer["updated"] - time.time()) < 60
    assert files == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}


@pytest.mark.parametrize(
    ("steps", "options", "reason"),
    [
        (10, {}, "have seen only 10 steps"),
        (100, {"anomalies": "off", "endings": "worst"}, "the checks were off"),
        (100, {"anomalies": "off", "views": 1}, "the checks were off"),
    ],
)
def test_a_run_that_was_hardly_checked_is_unknown(tmp_path, status, steps, options, reason):
    walk(Biped(), tmp_path, steps, **options)
    answer = status(tmp_path)
    assert (*brief(answer), answer["steps"]) == ("finished", "unknown", steps)
    assert reason in answer["unchecked"][0]


def test_checks_that_were_on_only_before_a_resume_vouch_for_nothing(tmp_path, status):
    walk(Biped(), tmp_path, 100)
    walk(Biped(), tmp_path, 100, anomalies="off", endings="worst")
    assert brief(status(tmp_path)) == ("finished", "unknown")


def test_checks_that_fail_after_the_first_step_are_unknown_with_their_error(tmp_path, status, capsys, caplog):
    robot = Biped()
    session = session_of(robot, tmp_path)
    session.on_reset(robot.observe())
    session.on_step(*robot.step(robot.policy()))
    for _ in range(99):
        session._on_unreadable_step(TypeError("that is no reward"))
    session.close()
    caplog.clear()
    assert "Unknown: the run finished after 100 steps" in capsys.readouterr().out
    assert "none" not in session.describe()
    answer = status(tmp_path)
    assert answer["verdict"] == "unknown"
    assert "TypeError: that is no reward" in answer["unchecked"][0]


def test_a_stopped_run_names_the_last_checkpoint_from_before_its_trouble(tmp_path, status):
    def save(step, action):
        if step % 20 == 0:
            time.sleep(0.02)
            (tmp_path / f"model_{step}.pt").write_text("never opened")
            time.sleep(0.02)

    with pytest.raises(AnomalyError):
        watch(Robots(setting("reward", 2, torch.nan, [70])), tmp_path, 99, "stop", act=save)
    save(80, None)
    answer = status(tmp_path)
    assert brief(answer) == ("stopped", "problem")
    assert answer["checkpoint"] == answer["incidents"][0]["checkpoint"] == str(tmp_path / "model_60.pt")


def test_one_ranks_trouble_is_the_runs(tmp_path, status, capsys):
    walk(Biped(), tmp_path / "rank_0", 100)
    walk(Biped(), tmp_path / "rank_1", 10)
    assert status(tmp_path)["unchecked"][0].startswith("in rank 1, ")
    watch(Robots(setting("reward", 2, torch.nan, [70])), tmp_path / "rank_2", 99)
    assert status(tmp_path)["verdict"] == "problem"
    main(["status", str(tmp_path)])
    assert "Incident (nonfinite, rank 2): reward is nan in env 2 at step 70" in capsys.readouterr().out


def test_a_run_whose_checks_are_all_muted_is_unknown(tmp_path, status):
    walk(Biped(), tmp_path, 40, ignore="*")
    assert brief(status(tmp_path)) == ("finished", "unknown")


def test_an_observation_that_stops_coming_is_listed_as_unchecked(tmp_path, status):
    class Forgetful(Biped):
        def observe(self):
            return super().observe() | ({"extra": self.speeds} if self.steps < 10 else {})

    walk(Forgetful(), tmp_path, 150)
    assert status(tmp_path)["unchecked"] == [
        "the latest steps of observation/extra, which the env has stopped returning"
    ]


def test_an_error_that_is_handled_is_no_crash(tmp_path, status):
    env = wrap_sensor_capture(Robots(), tmp_path, {"capture_anomalies": "warn"})
    env.reset()
    for step in range(70):
        env.step(torch.full((8, 2), step / 100))
    try:
        int("x")
    except ValueError:
        env.close()
    assert brief(status(tmp_path)) == ("finished", "ok")


@pytest.mark.parametrize(
    ("ending", "state", "kinds"),
    [
        ("session = train('run')", "finished", []),
        ("session = train('run'); {}['key']", "crashed", ["crash"]),
        ("session = train('run')\ntry: {}['key']\nexcept Exception: sys.exit(1)", "crashed", ["crash"]),
        ("session = train('run')\ntry: raise Pruned\nfinally: session.close()", "crashed", ["crash"]),
        ("session = train('run')\ntry: 1 / 0\nexcept Exception: session.close(); sys.exit(1)", "crashed", ["crash"]),
        (
            "session = train('run')\ntry: 1 / 0\nexcept Exception:\n try: session.close()\n except: pass\n raise",
            "crashed",
            ["crash"],
        ),
        ("session = train('run'); exit('no good')", "crashed", ["crash"]),
        ("session = train('run'); sys.exit(143)", "interrupted", []),
        (
            "session = train('run')\ntry:\n try: raise Pruned\n finally: session.close()\nexcept Pruned: pass",
            "finished",
            [],
        ),
        ("session = train('run', anomalies='off', endings='best'); 1 / 0", "crashed", []),
        ("session = train('run'); raise KeyboardInterrupt", "interrupted", []),
        ("session = train('run'); signal.raise_signal(signal.SIGTERM)", "interrupted", []),
    ],
    ids=[
        "exit",
        "error",
        "as under Hydra",
        "own type",
        "close, exit",
        "close, raise",
        "exit()",
        "143",
        "own type, caught",
        "checks off",
        "Ctrl-C",
        "SIGTERM",
    ],
)
def test_how_a_program_ended_is_its_state(tmp_path, status, ending, state, kinds):
    script(tmp_path, ending).communicate()
    answer = status(tmp_path)
    assert brief(answer) == (state, "problem" if state == "crashed" else "ok")
    assert [incident["kind"] for incident in answer["incidents"]] == kinds
    assert bool(answer["error"]) == (state == "crashed")


def test_a_run_is_running_until_it_is_killed_and_elsewhere_until_it_is_silent(tmp_path, status):
    with script(tmp_path, "session = train('run'); print('paused', flush=True); time.sleep(300)") as process:
        try:
            assert process.stdout.readline() == "paused\n"
            deadline = time.monotonic() + 30
            while (answer := status(tmp_path))["steps"] < 100 and time.monotonic() < deadline:
                time.sleep(0.2)
            assert (*brief(answer), answer["steps"]) == ("running", "ok", 100)
        finally:
            process.send_signal(signal.SIGKILL)
    assert brief(status(tmp_path)) == ("killed", "problem")
    path = tmp_path / "run/incidents/summary.json"
    summary = json.loads(path.read_text())
    for silent_seconds, state in [(200, "running"), (400, "killed")]:
        summary["run"] |= {"machine": "another", "updated": time.time() - silent_seconds}
        path.write_text(json.dumps(summary))
        assert status(tmp_path)["state"] == state
    summary["run"] |= {"updated": time.time(), "stepped": time.time() - 3630}
    path.write_text(json.dumps(summary))
    answer = status(tmp_path)
    assert brief(answer) == ("running", "unknown")
    assert "the last 60 minutes, in which it has taken no step" in answer["unchecked"][0]
    walk(Biped(), tmp_path / "run", 100)
    answer = status(tmp_path)
    assert (*brief(answer), answer["kills"]) == ("finished", "ok", 1)


def test_running_out_of_memory_blames_no_data(tmp_path):
    def run_out(step, action):
        if step == 50:
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")

    with pytest.raises(torch.OutOfMemoryError):
        watch(Robots(), tmp_path, 99, act=run_out)
    (crash,) = incidents(tmp_path)
    assert (crash["kind"], crash["suspect"], crash["contact_sheet"]) == ("crash", None, None)


@pytest.mark.parametrize("name", ["summary.json", "incidents.jsonl", "health.json", "periods.jsonl"])
@pytest.mark.parametrize("text", ['{"format_ver', "[]", '{"version": 1, "format_version": 1, "run": 3, "notices": 4}'])
def test_a_damaged_file_gets_an_answer(tmp_path, status, name, text):
    walk(Biped(), tmp_path, 40)
    (tmp_path / "incidents" / name).write_text(text + "\n")
    answer = status(tmp_path)
    assert answer["verdict"] == ("ok" if name == "periods.jsonl" else "unknown")
    assert name == "periods.jsonl" or name in answer["unchecked"][0]
    main(["status", str(tmp_path)])


def test_no_run_is_unknown(tmp_path, status):
    assert "does not exist" in status(tmp_path / "none")["unchecked"][0]
    assert "no captured run" in status(tmp_path)["unchecked"][0]


def test_a_released_run_is_unknown_without_its_incidents(tmp_path, status):
    shutil.copytree(ROOT / "tests/release/0.2.0/watched", tmp_path / "run")
    assert status(tmp_path)["verdict"] == "problem"
    for log in tmp_path.rglob("incidents.jsonl"):
        log.unlink()
    answer = status(tmp_path)
    assert brief(answer) == (None, "unknown")
    assert answer["steps"] > 0


def test_the_command_imports_no_torch(tmp_path):
    walk(Biped(), tmp_path, 40)
    code = "import sys; from isaaclab_capture_entrypoints.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, "status", tmp_path], text=True).split()
    assert "OK:" in modules
    assert not {"torch", "h5py", "gymnasium"} & set(modules)


def test_a_handler_that_comes_after_the_wrapper_still_shows_an_interruption(tmp_path, status):
    def install(robot):
        if robot.steps == 10:
            signal.signal(signal.SIGTERM, lambda *_: None)
        if robot.steps == 97:
            signal.raise_signal(signal.SIGTERM)

    previous = signal.getsignal(signal.SIGTERM)
    try:
        walk(Biped(), tmp_path, 100, install)
    finally:
        signal.signal(signal.SIGTERM, previous)
    assert status(tmp_path)["state"] == "interrupted"


def test_steps_and_ranks_that_were_never_checked_are_named(tmp_path, status, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "3")
    walk(Biped(), tmp_path / "rank_2", 10)
    monkeypatch.setenv("WORLD_SIZE", "2")
    walk(Biped(), tmp_path, 600, anomalies="off", endings="worst")
    walk(Biped(), tmp_path, 50)
    assert status(tmp_path)["unchecked"] == [
        "600 steps from before a resume",
        "1 rank, of which nothing was captured here",
    ]


@pytest.mark.parametrize("names", [["model_{}.pt", "last.pt"], ["last.pt"]])
def test_a_checkpoint_that_is_written_again_is_not_the_last_good_one(tmp_path, status, names):
    def save(step, action):
        action[0, 0] = torch.nan if step > 40 else step / 100
        if step in (20, 41, 99):  # after the update that spoils the weights, and before its first action
            time.sleep(0.02)
            for name in names:
                (tmp_path / name.format(step)).write_text("weights")
            time.sleep(0.02)

    watch(Robots(num_envs=1), tmp_path, 99, act=save)
    assert status(tmp_path)["checkpoint"] == (str(tmp_path / "model_20.pt") if len(names) > 1 else None)
