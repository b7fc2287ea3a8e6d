"""A disk that is slow, full or stalled on demand, and the count of what can be read from it afterwards."""

import errno
import threading
import time
from collections import Counter

import av
import h5py

from isaaclab_capture.base import waiting, worker
from isaaclab_capture.base.growing_file import GrowingFile
from isaaclab_capture.sinks.files import FileSink
from isaaclab_capture.sinks.tensorboard import TensorBoardSink
from tests.scripted import read_events


class Disk:
    """Stands between every format and the real disk. The summary and the index are left alone."""

    def __init__(self, patch=setattr):
        self.delay = 0
        self.is_full = False
        self.answers = threading.Event()
        self.answers.set()
        self.is_stuck = threading.Event()
        for owner, name in ((FileSink, "write"), (TensorBoardSink, "write"), (GrowingFile, "check")):
            patch(owner, name, self._guarded(getattr(owner, name)))

    def _guarded(self, write):
        def guarded(*arguments):
            if not self.answers.is_set():
                self.is_stuck.set()
                self.answers.wait()
            if self.delay:
                time.sleep(self.delay)
            if self.is_full:
                raise OSError(errno.ENOSPC, "No space left on device")
            return write(*arguments)

        return guarded

    def meet(self, event):
        """Events that are not the disk's are passed over."""
        if event == "slow":
            self.delay = 0.005
        elif event == "full":
            self.is_full = True
        elif event == "stall":
            self.answers.clear()
        elif event == "heal":
            self.heal()

    def heal(self):
        self.delay, self.is_full = 0, False
        self.answers.set()


def shorten_waits(patch=setattr, stall=0.3, backlog=0.2, finishing=1.0):
    patch(waiting, "STALL_SECONDS", stall)
    patch(waiting, "BACKLOG_SECONDS", backlog)
    patch(waiting, "FINISHING_SECONDS", finishing)
    patch(waiting, "COUNTING_SECONDS", 30)  # the summary's disk always answers here, however busy the machine
    patch(worker, "_POLL_SECONDS", 0.01)
    patch(worker, "_WAKING_SECONDS", 0.01)


def our_threads():
    return {thread for thread in threading.enumerate() if thread.name == "isaaclab-capture"}


def until(condition):
    """Wait for what another thread is about to do."""
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def readable(folder):
    """How many frames each format holds."""
    counts = Counter(file=len(list(folder.rglob("*.png"))))
    if any(folder.glob("events.*")):
        counts["tensorboard"] = len(read_events(folder))
    for path in folder.rglob("*.mp4"):
        with av.open(str(path)) as clip:
            counts["video"] += len(list(clip.decode(video=0)))
    for path in folder.glob("*.hdf5"):
        with h5py.File(path) as file:
            for sensor, group in file["frames"].items():
                present = file.get(f"present/{sensor}/rgb")
                counts["hdf5"] += len(group["rgb"][()]) if present is None else int(present[()].sum())
    return counts
