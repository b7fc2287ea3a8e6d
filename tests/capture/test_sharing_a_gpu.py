"""What capture must keep to on the program's GPU, as far as that shows without one. `test_cuda.py` has the rest."""

import gc
import threading
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.capture.copier import Copier
from tests.scripted import ScriptedEnv, Sensor, flags, read_lines, read_pngs, read_summary, run, view_colours

ALL_FORMATS = "file,tensorboard,video,hdf5"


def test_no_tensor_is_made_on_the_default_device(tmp_path, frames, caplog):
    inner, action = ScriptedEnv(), torch.zeros(4, 1)
    inner.scene.sensors["other"] = inner.camera
    inner.camera.contents.pos_w = torch.zeros(4, 3)
    with torch.device("meta"):
        env = wrap_sensor_capture(inner, tmp_path, vars(flags(format=ALL_FORMATS)) | {"capture_anomalies": "warn"})
        env.reset()
        for _ in range(20):
            env.step(action)
        env.close()
    assert [view_colours(grid, 4)[3] for grid in read_pngs(frames / "camera").values()] == [
        (3, n, n) for n in range(21)
    ]
    assert not caplog.messages


def test_our_threads_never_call_torch(tmp_path, frames):
    calls = []

    def watch(frame, event, function):
        in_torch = frame.f_globals.get("__name__", "").partition(".")[0] == "torch"
        if event == "c_call":
            in_torch = isinstance(getattr(function, "__self__", None), torch.Tensor)
        if in_torch and event.endswith("call"):
            calls.append(function or frame.f_code.co_name)

    gc.collect()  # or others' garbage would be finalised on those threads
    threading.setprofile(watch)
    try:
        run(wrap_sensor_capture(ScriptedEnv(), tmp_path, flags(format=ALL_FORMATS, style="annotated")), 5)
    finally:
        threading.setprofile(None)
    assert read_summary(frames)["frames_written"] == 6
    assert not calls


def test_copies_on_a_gpu_are_waited_for_by_the_training_thread_at_the_next_snapshot(tmp_path, frames, monkeypatch):
    inner, waits = ScriptedEnv(), []

    def event(blocking):
        made_at = inner.steps
        return SimpleNamespace(
            record=lambda stream: None,
            synchronize=lambda: waits.append((made_at, inner.steps, threading.current_thread())),
        )

    def on_a_gpu(self, *arguments, make=Copier.__init__):
        make(self, *arguments)
        self.cuda_device = "cuda"

    monkeypatch.setattr(Copier, "__init__", on_a_gpu)
    monkeypatch.setattr(torch.cuda, "Event", event)
    monkeypatch.setattr(torch.cuda, "current_stream", lambda device: None)
    run(wrap_sensor_capture(inner, tmp_path, flags(length=2, interval=4)), 4)
    assert waits == [(*steps, threading.current_thread()) for steps in [(0, 1), (1, 4), (4, 4)]]
    assert len(read_pngs(frames)) == 3


class LazyCamera:
    """Shaped like Isaac Lab's, and never read by the task."""

    cfg = SimpleNamespace(update_period=0)

    def __init__(self, num_envs):
        rgba = torch.zeros(num_envs, 16, 16, 4, dtype=torch.uint8)
        self._data = SimpleNamespace(output={"rgb": rgba[..., :3], "rgba": rgba})
        self._data_dirty = True

    def _update_outdated_buffers(self):
        rgba = self._data.output["rgba"]
        rgba.numpy()[:] = (np.arange(len(rgba)) % 256)[:, None, None, None]
        self._data_dirty = False

    @property
    def data(self):
        self._update_outdated_buffers()
        return self._data


class LargeCopies(TorchDispatchMode):
    def __init__(self, least):
        super().__init__()
        self.least, self.made = least, []

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        result = function(*args, **kwargs or {})
        is_new = isinstance(result, torch.Tensor) and function._schema.returns[0].alias_info is None
        if is_new and result.nbytes >= self.least:
            self.made.append((result.nbytes, weakref.ref(result)))
        return result


def test_of_a_camera_that_the_task_doesnt_read_only_the_backup_holds_all_envs(tmp_path, frames):
    camera = LazyCamera(4096)
    size = camera._data.output["rgba"].nbytes
    env = wrap_sensor_capture(ScriptedEnv(4096, sensors={"camera": camera}), tmp_path, flags(ids="4095,7,0,300"))
    with LargeCopies(size // 10) as copies:
        run(env, 2, close=False)
    assert [(nbytes, alive()) for nbytes, alive in copies.made] == [(size, None)] * 3
    env.close()
    assert [view_colours(grid, 4, 16) for grid in read_pngs(frames / "camera" / "rgb").values()] == [
        [(value,) * 3 for value in (255, 7, 0, 44)]
    ] * 3
    assert [view["env"] for view in read_lines(frames / "index.jsonl")[0]["views"]] == [4095, 7, 0, 300]
    assert camera._data_dirty
    assert not camera._data.output["rgba"].any()


def test_an_image_that_is_new_at_each_step_is_not_kept(tmp_path):
    sensor = Sensor({"rgb": torch.zeros(4, 8, 8, 3, dtype=torch.uint8)})
    env = wrap_sensor_capture(ScriptedEnv(sensors={"camera": sensor}), tmp_path, flags())
    env.reset()
    for _ in range(3):
        old = weakref.ref(sensor.contents.output["rgb"])
        sensor.contents.output["rgb"] = torch.zeros(4, 8, 8, 3, dtype=torch.uint8)
        assert old() is None
        env.step(None)
    env.close()


@pytest.mark.parametrize(("package", "is_restored"), [("mine", True), ("isaaclab_mine", True), ("isaaclab_ov", False)])
def test_a_helper_from_the_users_package_is_put_back_but_not_the_simulators_renderer(tmp_path, package, is_restored):
    def update(self):
        self.helper.calls += 1

    base = type("Base", (LazyCamera,), {"__module__": f"{package}.sensors", "_update_outdated_buffers": update})
    camera = type("Camera", (base,), {"__module__": "__main__"})(4)
    camera.helper = type("Helper", (), {"__module__": f"{package}.noise"})()
    camera.helper.calls = 0
    run(wrap_sensor_capture(ScriptedEnv(sensors={"camera": camera}), tmp_path, flags()), 2)
    assert camera.helper.calls == (0 if is_restored else 3)
