import signal
import subprocess
import sys

import av
import h5py
import pytest

from isaaclab_capture import wrap_sensor_capture
from tests.scripted import ScriptedEnv, flags, read_events, read_lines, read_pngs, read_summary, run

EXIT_CODES = {
    "normal": 0,
    "exception": 1,
    "sigint": -signal.SIGINT,
    "sigterm": -signal.SIGTERM,
    "handler_exits": 7,
    "handler_returns": 0,
    "fork": 0,
    "worker": 0,
}


@pytest.fixture(scope="module")
def ended(tmp_path_factory, pytestconfig):
    folder = tmp_path_factory.mktemp("endings")
    command = [sys.executable, "-m", "tests.capture.ending", folder, *EXIT_CODES, "sigkill"]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True, timeout=240, check=True)
    return folder, {how: int(code) for how, code in map(str.split, done.stdout.splitlines())}, done.stderr


def frame_counts(folder):
    """How many frames each format holds. Every file is decoded."""
    video = raw = 0
    for path in folder.rglob("*.mp4"):
        with av.open(str(path)) as clip:
            video += len(list(clip.decode(video=0)))
    for path in folder.glob("*.hdf5"):
        with h5py.File(path) as file:
            raw += len(file["frames/camera/rgb"][()])
    return [len(read_pngs(folder)), len(read_events(folder)), len(read_lines(folder / "index.jsonl")), video, raw]


@pytest.mark.parametrize("how", EXIT_CODES)
def test_queued_frames_reach_the_disk_without_close(ended, how):
    folder, codes, errors = ended
    assert codes[how] == EXIT_CODES[how], errors
    assert frame_counts(folder / how) == [20] * 5
    assert (read_summary(folder / how)["frames_written"], read_summary(folder / how)["errors"]) == (20, 0)


def test_the_programs_own_handler_still_runs(ended):
    assert (ended[0] / "handler_returns" / "handled").exists()


def test_a_forked_child_says_that_it_captures_nothing(ended):
    assert "forked after it was wrapped" in ended[2]


def test_after_a_kill_every_file_is_valid_and_only_the_open_window_is_lost(ended):
    folder, codes, _ = ended
    assert codes["sigkill"] == -signal.SIGKILL
    files, *_, video, raw = frame_counts(folder / "sigkill")
    assert 25 <= files < 200
    assert min(video, raw) >= files - 10
    assert read_summary(folder / "sigkill")["format_version"] == 1


def test_closing_gives_the_signal_back(tmp_path):
    def handler(number, frame):
        pass

    previous = signal.signal(signal.SIGTERM, handler)
    try:
        env = wrap_sensor_capture(ScriptedEnv(), tmp_path, flags())
        assert signal.getsignal(signal.SIGTERM) is not handler
        run(env, 0)
        assert signal.getsignal(signal.SIGTERM) is handler
    finally:
        signal.signal(signal.SIGTERM, previous)
