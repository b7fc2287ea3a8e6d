import math
import os
import sys
import threading
from argparse import Namespace

import numpy as np

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.base.plugins import plugin_names
from isaaclab_capture.sinks import Sink
from tests.monitor.robots import Robots, incidents, setting
from tests.plugins import install_example, register
from tests.scripted import ScriptedEnv, flags, read_pngs, read_summary, run


def watched(tmp_path, formats):
    args = Namespace(**vars(flags(2, format=formats)), capture_anomalies="warn")
    return wrap_sensor_capture(Robots(setting("reward", 3, math.nan, [2])), tmp_path, args)


def test_the_example_saves_raw_values_and_incidents(tmp_path, frames, monkeypatch, tmp_path_factory):
    monkeypatch.syspath_prepend(install_example("writing-a-sink.md", tmp_path_factory.mktemp("package")))
    run(wrap_sensor_capture(ScriptedEnv(), tmp_path, flags(format="npy")), 1)
    assert np.load(frames / "camera/rgb/1_1.npy")[3, 0, 0].tolist() == [3, 1, 1]
    assert read_summary(frames)["bytes_written"] > 2 * 4 * 8 * 8 * 3
    run(watched(tmp_path, "npy"), 3)
    assert (frames / "incidents.txt").read_text().startswith("reward is nan in env 3")


class Listening(Sink):
    def start(self):
        self.calls, self.threads = ["start"], set()

    def write(self, frame):
        self.calls.append("write")
        self.threads.add(threading.current_thread())

    def incident(self, incident):
        self.calls.append(
            (incident.kind, incident.env_ids, incident.recording.exists(), incident.contact_sheet.exists())
        )
        self.threads.add(threading.current_thread())

    def close(self):
        self.calls.append("close")
        self.threads.add(threading.current_thread())


def test_the_hooks_come_once_in_order_and_on_one_other_thread(tmp_path, monkeypatch):
    register(monkeypatch, tmp_path, "sinks", listening=Listening)
    env = watched(tmp_path, "listening")
    run(env, 2, close=False)
    env.flush()
    sink = env.capture_session.frames.recorder.sinks["listening"]
    expected = ["start", *["write"] * 9, ("nonfinite", (3,), True, True)]
    assert sink.calls == expected
    env.close()
    env.close()
    assert sink.calls == [*expected, "close"]
    assert len(sink.threads - {threading.main_thread()}) == len(sink.threads) == 1


class Failing(Sink):
    def write(self, frame):
        pass

    def start(self, *_):
        raise KeyError("no run")

    incident = close = start


def test_hooks_that_raise_cost_one_warning_and_nothing_else(tmp_path, frames, monkeypatch, caplog):
    register(monkeypatch, tmp_path, "sinks", failing=Failing)
    run(watched(tmp_path, "failing,file"), 2)
    assert (len(read_pngs(frames)), len(incidents(tmp_path))) == (9, 1)
    assert (read_summary(frames)["errors"], read_summary(frames)["frames_dropped"]) == (3, 0)
    assert caplog.text.count("The failing format failed") == 1


def test_a_plugin_that_is_installed_while_the_program_runs_is_found(tmp_path, monkeypatch):
    site = tmp_path / "site"
    site.mkdir()
    os.utime(site, (0, 0))  # or both changes might fall within one tick of the file system's clock
    monkeypatch.syspath_prepend(site)
    assert "late" not in plugin_names("sink")
    search_path = list(sys.path)
    register(monkeypatch, tmp_path, "sinks", late="outside:LateSink")
    monkeypatch.setattr(sys, "path", search_path)
    assert "late" in plugin_names("sink")
