"""Real signals in real processes, while the disk is slow or doesn't answer."""

import signal
import subprocess
import sys

import pytest

from isaaclab_capture import CaptureEnvSensors, wrap_sensor_capture
from tests.capture.faulty import readable
from tests.scripted import ScriptedEnv, flags, read_summary, run

EXIT_CODES = {
    "slow_handler": 7,
    "slow_handler_exits": 7,
    "slow_sigterm_twice": -signal.SIGTERM,
    "slow_sigint": -signal.SIGINT,
    "slow_sigint_at_exit": 0,
    "stalled_sigterm": -signal.SIGTERM,
    "stalled_sigint": -signal.SIGINT,
    "stalled_handler_exits": 7,
    "stalled_exit": 0,
}


@pytest.fixture(scope="module")
def ended(tmp_path_factory, pytestconfig):
    folder = tmp_path_factory.mktemp("signalled")
    command = [sys.executable, "-m", "tests.capture.signalled", folder, *EXIT_CODES]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True, timeout=240, check=True)
    return folder, {case: int(code) for case, code, _ in map(str.split, done.stdout.splitlines())}, done.stderr


@pytest.mark.parametrize("case", EXIT_CODES)
def test_the_program_ends_as_it_would_have_and_every_frame_is_readable_or_counted(ended, case):
    folder, codes, errors = ended
    assert codes[case] == EXIT_CODES[case], errors
    summary, counts = read_summary(folder / case), readable(folder / case)
    assert counts["video"] == counts["hdf5"] == summary["frames_written"]
    uncounted = (folder / case / "scheduled").stat().st_size - summary["frames_written"] - summary["frames_dropped"]
    # While training still moves, the signal may find a step that capture has not been shown yet.
    assert uncounted in ((0, 1) if case in ("slow_handler", "slow_handler_exits", "slow_sigint") else (0,))
    assert list(summary["dropped_by_cause"]) == ["stalled" if case == "stalled_exit" else "interrupted"]
    if case.startswith("slow"):
        assert summary["frames_written"] > 10
        assert not list((folder / case).rglob("*.part"))


def test_an_open_hdf5_file_of_a_stalled_writer_does_not_crash_the_exit(tmp_path, pytestconfig):
    script = "from tests.capture.signalled import *; shorten_waits(); env = train(Path(sys.argv[1]), 'stalled_exit')"
    subprocess.run([sys.executable, "-c", script, tmp_path / "run"], cwd=pytestconfig.rootpath, timeout=240, check=True)
    assert read_summary(tmp_path / "run")["dropped_by_cause"] == {"stalled": 20}


def test_a_resume_counts_nothing_twice_that_was_given_up(ended):
    folder = ended[0] / "stalled_exit"
    before = read_summary(folder)
    run(CaptureEnvSensors(ScriptedEnv(), folder, 9, 4, 9, "video,hdf5"), 0)
    after = read_summary(folder)
    assert after["frames_written"] == before["frames_written"] + 1
    assert after["dropped_by_cause"] == before["dropped_by_cause"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1])
def test_an_exception_from_the_programs_handler_is_not_taken_for_ours(tmp_path, frames, number):
    def preempt(number, frame):
        raise TimeoutError("pre-empted")

    class Signalling:
        @property
        def data(self):
            signal.raise_signal(number)

    previous = signal.signal(number, preempt)
    try:
        env = wrap_sensor_capture(ScriptedEnv(sensors={"camera": Signalling()}), tmp_path, flags())
        with pytest.raises(TimeoutError, match="pre-empted"):
            env.reset()
        env.close()
    finally:
        signal.signal(number, previous)
    assert read_summary(frames)["errors"] == 0
