"""Whatever happens, each frame that was due can be read, or is counted with its cause."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isaaclab_capture import CaptureEnvSensors
from tests.capture.faulty import Disk, our_threads, readable, shorten_waits, until
from tests.scripted import ScriptedEnv, read_summary, run

STREAMS = 2
LENGTH, INTERVAL = 4, 6
CAUSES = {"queue_full", "stalled", "interrupted", "over_budget", "write_error"}

EVENTS = st.sampled_from(["nothing", "slow", "full", "stall", "heal", "flush", "signal", "resume"])
OPTIONS = st.fixed_dictionaries(
    {
        "max_size": st.sampled_from([0, 150_000, 500_000]),
        "on_full": st.sampled_from(["wait", "drop"]),
        "queue_size": st.sampled_from([3 * 4096, 10**6]),
    }
)


class Training:
    """Counts the frames that are due, by the schedule alone."""

    def __init__(self, folder, formats, options, disk):
        self.folder, self.formats, self.options, self.disk = folder, formats, options, disk
        self.other_threads = our_threads()
        self.due = 0
        self.start()

    def start(self):
        inner = ScriptedEnv()
        inner.scene.sensors["other"] = inner.camera
        self.env = CaptureEnvSensors(inner, self.folder, LENGTH, 4, INTERVAL, ",".join(self.formats), **self.options)
        self.env.reset()
        self.due += STREAMS

    def step(self):
        self.env.step(None)
        self.due += STREAMS * (self.env.unwrapped.steps % INTERVAL < LENGTH)

    def meet(self, event):
        self.disk.meet(event)
        if event == "flush":
            self.env.flush()
        elif event == "signal":
            signal.raise_signal(signal.SIGTERM)
        elif event == "resume":
            self.end()
            self.start()

    def end(self):
        self.env.close()
        if not self.disk.answers.is_set():  # the process could end here
            self.check(exactly=False)
        self.disk.answers.set()
        until(lambda: our_threads() <= self.other_threads)
        self.check(exactly=len(self.formats) == 1)

    def check(self, exactly):
        """With several formats, a frame that one of them lost is counted as dropped though another has it."""
        summary, counts = read_summary(self.folder), readable(self.folder)
        assert summary["frames_written"] + summary["frames_dropped"] + STREAMS * summary["steps_skipped"] == self.due
        assert set(summary["dropped_by_cause"]) <= CAUSES
        assert min(summary["dropped_by_cause"].values(), default=1) > 0
        for name in self.formats:
            assert counts[name] == summary["frames_written"] if exactly else counts[name] >= summary["frames_written"]
        if self.options["max_size"]:
            assert sum(path.stat().st_blocks * 512 for path in self.folder.rglob("*")) <= self.options["max_size"]


@settings(max_examples=60)
@given(
    formats=st.lists(st.sampled_from(["file", "tensorboard", "video", "hdf5"]), min_size=1, max_size=3, unique=True),
    options=OPTIONS,
    story=st.lists(st.tuples(EVENTS, st.integers(1, 12)), min_size=3, max_size=8),
)
def test_each_frame_is_readable_or_counted(formats, options, story):
    previous = signal.signal(signal.SIGTERM, lambda *_: None)
    with pytest.MonkeyPatch.context() as patch, TemporaryDirectory() as folder:
        shorten_waits(patch.setattr, stall=0.1, backlog=0.005, finishing=0.1)
        disk = Disk(patch.setattr)
        training = Training(Path(folder), formats, options, disk)
        try:
            for event, steps in story:
                training.meet(event)
                for _ in range(steps):
                    training.step()
            training.end()
        finally:
            disk.heal()
            training.env.close()
            signal.signal(signal.SIGTERM, previous)


KILLED = """
import os, signal, sys
from isaaclab_capture import CaptureEnvSensors
from tests.scripted import ScriptedEnv, run

for formats in sys.argv[2:]:
    if not os.fork():
        env = CaptureEnvSensors(ScriptedEnv(lengths=[10] + [999] * 3), f"{sys.argv[1]}/{formats}", 999, 4, 999, formats)
        run(env, 9, close=False)
        frames = env.capture_session.frames
        env.step(None)
        env.unwrapped.lengths[0] = 999
        for step in range(150):
            env.step(None)
            if step == 100:  # the summary lags behind the index
                frames._queue.worker.submit(frames.recorder.checkpoint)
        frames._queue.worker.wait()
        os.kill(os.getpid(), signal.SIGKILL)
    os.wait()
"""
READABLE_AFTER_A_KILL = {"hdf5": 10, "video": 10, "file,video,hdf5": 10, "file": 161}


@pytest.fixture(scope="module")
def killed(tmp_path_factory, pytestconfig):
    folder = tmp_path_factory.mktemp("killed")
    command = [sys.executable, "-c", KILLED, folder, *READABLE_AFTER_A_KILL]
    subprocess.run(command, cwd=pytestconfig.rootpath, timeout=240, check=True)
    return folder


@pytest.mark.parametrize(("formats", "kept"), READABLE_AFTER_A_KILL.items())
def test_a_resume_after_a_kill_has_true_counts_and_no_leftovers_of_ours(killed, formats, kept):
    folder = killed / formats
    theirs = folder / f".notes.txt.{os.getpid()}.part"
    theirs.touch()
    for resumes in (1, 2):
        run(CaptureEnvSensors(ScriptedEnv(), folder, 9, 4, 9, formats), 0)
        summary, counts = read_summary(folder), readable(folder)
        assert summary["frames_written"] == kept + resumes == min(counts[name] for name in formats.split(","))
        assert summary["dropped_by_cause"] == ({} if kept == 161 else {"killed": 151})
    assert list(folder.rglob("*.part")) == [theirs]
