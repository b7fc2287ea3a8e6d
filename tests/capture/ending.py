"""A training script that ends in a given way with frames still queued: `ending.py FOLDER HOW...`.

Torch is imported once, and each ending gets a fresh fork of this process and the folder `FOLDER/HOW`.
"""

import multiprocessing
import os
import signal
import sys
import time
from pathlib import Path

from isaaclab_capture import CaptureEnvSensors
from isaaclab_capture.sinks.files import FileSink
from tests.scripted import ScriptedEnv, run

FORMATS = "file,tensorboard,video,hdf5"
kept = []  # or an env would close itself when it is dropped
write = FileSink.write
FileSink.write = lambda self, frame: (time.sleep(0.01), write(self, frame))


def capture(folder, steps=19):
    env = CaptureEnvSensors(ScriptedEnv(), folder, 200, 4, 200, FORMATS)
    run(env, steps, close=False)
    kept.append(env)
    return env


def train(folder, how):
    if how == "worker":
        worker = multiprocessing.get_context("fork").Process(target=capture, args=(folder,))
        worker.start()
        return worker.join()
    if how == "sigkill":
        env = CaptureEnvSensors(ScriptedEnv(), folder, 10, 4, 10, FORMATS)
        run(env, 200, close=False)
        while len(list(folder.rglob("*.png"))) < 25:
            time.sleep(0.001)
        os.kill(os.getpid(), signal.SIGKILL)
    if how == "handler_exits":
        signal.signal(signal.SIGTERM, lambda *_: os._exit(7))
    if how == "handler_returns":
        signal.signal(signal.SIGTERM, lambda *_: (folder / "handled").touch())
    env = capture(folder, 9)
    if how == "handler_returns":
        signal.raise_signal(signal.SIGTERM)
    if how == "fork":
        time.sleep(0.3)  # so that the window's files are open
        if not (child := os.fork()):
            env.step(None)
            env.close()
            sys.exit()
        assert os.waitpid(child, 0)[1] == 0
    for _ in range(10):
        env.step(env.action_space.sample())
    if how == "exception":
        raise RuntimeError("training broke")
    if how in ("sigterm", "handler_exits", "sigint"):
        signal.raise_signal(signal.SIGINT if how == "sigint" else signal.SIGTERM)
    return None


if __name__ == "__main__":
    for ending in sys.argv[2:]:
        if not (process := os.fork()):
            sys.exit(train(Path(sys.argv[1], ending), ending))
        print(ending, os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]), flush=True)
