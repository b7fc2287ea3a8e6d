"""A long run on a disk that is slow, full and stalled by turns: memory, threads, descriptors, and the accounts.

python -m benchmarks.soak [STEPS]

It needs Linux, whose /proc it reads.
"""

import itertools
import logging
import os
import signal
import sys
import tempfile
import threading
from pathlib import Path

import torch

from isaaclab_capture import wrap_sensor_capture
from tests.capture.faulty import Disk, our_threads, readable, shorten_waits, until
from tests.scripted import ScriptedEnv, read_summary

FORMATS = ("file", "tensorboard", "video", "hdf5")
NUM_ENVS = 8
LENGTH, INTERVAL = 20, 500
ARGS = {
    "capture_env_sensors": 4,
    "capture_env_sensors_length": LENGTH,
    "capture_env_sensors_interval": INTERVAL,
    "capture_env_sensors_format": FORMATS,
    "capture_env_sensors_queue_size": "1MB",
    "capture_anomalies": "warn",
    "capture_anomalies_ignore": "*:camera/rgb",  # the scripted views are flat colours
}
STEPS_BETWEEN_EVENTS = 5_003  # so that they fall on every part of a window
EVENTS = ("slow", "signal", "heal", "full", "nan", "heal", "stall", "flush", "heal", "drop", "nothing")
REPORTS = 10


class Soak:
    def __init__(self, folder):
        self.folder = folder
        self.disk = Disk()
        self.action = torch.zeros(NUM_ENVS, 1)
        self.due = 0
        self.start()

    def start(self):
        self.env = wrap_sensor_capture(ScriptedEnv(NUM_ENVS, size=16), self.folder, ARGS)
        self.env.reset()
        self.due += 1

    def step(self, action):
        self.env.step(action)
        self.due += self.env.unwrapped.steps % INTERVAL < LENGTH

    def meet(self, event):
        self.disk.meet(event)
        if event == "signal":
            signal.raise_signal(signal.SIGTERM)
        elif event == "flush":
            self.env.flush()
        elif event == "nan":
            self.step(self.action + torch.nan)
        elif event == "drop":  # without `close()`; a new env then resumes the folder
            del self.env
            until(lambda: not our_threads())
            self.start()


def report(label):
    megabytes = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
    print(
        f"| {label} | {megabytes:.0f} | {threading.active_count()} | {len(os.listdir('/proc/self/fd'))} |", flush=True
    )


def main(steps):
    logging.disable(logging.WARNING)
    shorten_waits(stall=1.0)
    signal.signal(signal.SIGTERM, lambda *_: None)
    print("| Steps | Resident MB | Threads | Descriptors |\n|---|---|---|---|")
    report("Before")
    with tempfile.TemporaryDirectory() as name:
        soak, events = Soak(Path(name)), itertools.cycle(EVENTS)
        for step in range(1, steps + 1):
            soak.step(soak.action)
            if step % STEPS_BETWEEN_EVENTS == 0:
                soak.meet(next(events))
            if step % (steps // REPORTS) == 0:
                report(f"{step:,}")
        soak.disk.heal()
        until(lambda: not soak.env.capture_session.frames._queue.worker.has_stalled())
        soak.env.close()
        report("Closed")

        frames = soak.folder / "sensor_frames" / "train"
        summary, counts = read_summary(frames), readable(frames)
        incidents = (soak.folder / "incidents" / "incidents.jsonl").read_text().count('"recording": "')
    print(
        f"\nFrames due: {soak.due:,}. Written: {summary['frames_written']:,}. Dropped: {summary['dropped_by_cause']}."
    )
    print(f"Readable: {dict(counts)}. Incidents with a recording: {incidents}.")
    assert summary["frames_written"] + summary["frames_dropped"] == soak.due
    assert all(counts[name] >= summary["frames_written"] for name in FORMATS)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10**6)
