"""A training script that meets a bad disk and real signals: `signalled.py FOLDER [--real-limits] CASE...`.

Torch is imported once, and each case gets a fresh fork and the folder `FOLDER/CASE`. Its file `scheduled` has a byte
for each frame that was due.
"""

import io
import os
import signal
import sys
import threading
import time
from pathlib import Path

from isaaclab_capture import CaptureEnvSensors
from isaaclab_capture.base import growing_file
from tests.capture.faulty import Disk, shorten_waits, until
from tests.scripted import ScriptedEnv, run

STEPS_BEFORE = 9
QUEUED_STEPS = 500


class Counted(ScriptedEnv):
    def __init__(self, folder):
        super().__init__()
        self.scheduled = open(folder / "scheduled", "ab", buffering=0)  # noqa: SIM115

    def observe(self):
        self.scheduled.write(b".")
        return super().observe()


def send_once_the_queue_is_full(env, numbers):
    def send():
        until(lambda: env.unwrapped.steps >= STEPS_BEFORE + QUEUED_STEPS - 1)
        time.sleep(0.5)
        for number in numbers:
            os.kill(os.getpid(), number)
            time.sleep(0.05)

    threading.Thread(target=send, daemon=True).start()


class LostFile(io.FileIO):
    """The system call itself never returns, wherever it is made from."""

    def write(self, data):
        threading.Event().wait()


def train(folder, case):
    folder.mkdir(parents=True)
    disk = Disk()
    formats, steps = "hdf5,video", 10**6
    if case == "slow_handler":
        signal.signal(signal.SIGTERM, lambda *_: os._exit(7))
    if case.endswith("handler_exits"):
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))
    env = CaptureEnvSensors(Counted(folder), folder, 10**7, 4, 10**7, formats, queue_size=QUEUED_STEPS * 4096)
    run(env, STEPS_BEFORE, close=False)
    env.flush()

    if case.startswith("stalled"):
        growing_file.io = type("io", (), {"FileIO": LostFile})
    else:
        disk.delay = 0.02
    if case.endswith(("twice", "exit")):
        steps = 20 if case.startswith("stalled") else QUEUED_STEPS - 1
    if case != "stalled_exit":
        number = signal.SIGINT if "sigint" in case else signal.SIGTERM
        send_once_the_queue_is_full(env, [number] * (2 if case.endswith("twice") else 1))
    for _ in range(steps):
        env.step(None)
    if case == "slow_sigterm_twice":
        time.sleep(60)
    return env


if __name__ == "__main__":
    cases = [case for case in sys.argv[2:] if case != "--real-limits"]
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for case in cases:
        began = time.monotonic()
        if not (process := os.fork()):
            if "--real-limits" not in sys.argv:
                shorten_waits(stall=0.5 if case == "stalled_exit" else 600, backlog=0.3, finishing=1.5)
            kept = train(Path(sys.argv[1], case), case)
            sys.exit()
        code = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
        print(case, code, f"{time.monotonic() - began:.1f}", flush=True)
