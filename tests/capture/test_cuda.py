import math
import warnings

import h5py
import numpy as np
import pytest
import torch

from isaaclab_capture import AnomalyError, CaptureEnvSensors, wrap_sensor_capture
from tests.monitor.robots import Robots, brief, setting, watch
from tests.monitor.test_images import FAULTS
from tests.scripted import REAL_FRAMES, ScriptedEnv, Sensor, flags, read_pngs, read_summary, run, show, view_colours

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.mark.parametrize("key", np.load(REAL_FRAMES).files)
def test_pixels_equal_those_from_the_cpu(tmp_path, key):
    values, data_type = torch.from_numpy(np.load(REAL_FRAMES)[key]), key.partition(".")[2]
    assert np.array_equal(
        show(tmp_path / "gpu", [values.cuda()], data_type), show(tmp_path / "cpu", [values], data_type)
    )


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.bool, torch.uint16])
def test_other_dtypes_and_a_permuted_layout(tmp_path, dtype):
    values = torch.randint(0, 2, (3, 3, 9, 7)).to(dtype).permute(0, 2, 3, 1)
    assert np.array_equal(
        show(tmp_path / "gpu", [values.cuda()], ids="2,0"), show(tmp_path / "cpu", [values], ids="2,0")
    )


@pytest.mark.parametrize("ids", [(0, 1, 2, 3), (7, 2)])
@pytest.mark.parametrize("side_stream", [False, True])
def test_the_writer_waits_for_copies_that_step_didnt_wait_for(tmp_path, frames, ids, side_stream):
    class Slow(Sensor):
        @property
        def data(self):
            torch.cuda._sleep(50_000_000)  # a render that is still running when the copy is queued
            return self.contents

    with torch.cuda.stream(torch.cuda.Stream() if side_stream else None):
        inner = ScriptedEnv(8, device="cuda")
        inner.scene.sensors = {"camera": Slow({"rgb": inner.rgba[..., :3]})}
        env = wrap_sensor_capture(inner, tmp_path, flags(ids=ids, format="file,hdf5"))
        with torch.inference_mode():
            env.reset()
        returned_early = []
        for step in range(1, 13):
            env.step(torch.full((8, 1), float(step), device="cuda"))
            returned_early.append(not torch.cuda.current_stream().query())
        env.close()
    assert all(returned_early[4:])
    shown = [view_colours(grid, len(ids)) for grid in read_pngs(frames).values()]
    assert shown == [[(i, step, step) for i in ids] for step in range(13)]
    with h5py.File(next(frames.glob("*.hdf5"))) as file:
        assert file["action"][:, 0, 0].tolist() == list(range(13))


def test_the_learner_can_capture_a_graph_while_frames_are_written(tmp_path, frames):
    env = wrap_sensor_capture(ScriptedEnv(device="cuda"), tmp_path, flags(format="file,hdf5"))
    weights, action = torch.ones(8, device="cuda"), torch.zeros(4, 1, device="cuda")
    env.reset()
    for _ in range(5):
        env.step(action)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        doubled = weights * 2
        env.capture_session.frames._queue.worker.wait()
    graph.replay()
    env.close()
    assert doubled.tolist() == [2] * 8
    assert (read_summary(frames)["frames_written"], read_summary(frames)["errors"]) == (6, 0)


def test_frames_are_saved_with_cuda_as_the_default_device(tmp_path, frames):
    with torch.device("cuda"):
        run(wrap_sensor_capture(ScriptedEnv(device="cuda"), tmp_path, flags()), 2)
    assert [view_colours(grid, 4)[3] for grid in read_pngs(frames).values()] == [(3, n, n) for n in range(3)]


def test_episodes_follow_flags_on_the_gpu(tmp_path, frames):
    run(wrap_sensor_capture(ScriptedEnv(lengths=[3] * 4, device="cuda"), tmp_path, flags(length=1)), 9)
    assert (read_summary(frames)["episode"], read_summary(frames)["frames_written"]) == (4, 4)


@pytest.mark.parametrize("name", [*FAULTS, None])
def test_image_faults_are_found_as_on_the_cpu(tmp_path, caplog, name):
    make, *expected = FAULTS.get(name, (lambda: lambda env: None,))
    found = watch(Robots(make(), device="cuda", pixels=True), tmp_path, 300)
    assert brief(found) == ([tuple(expected)] if name else [])
    assert len(caplog.messages) == len(found)


@pytest.mark.parametrize(("value", "kind"), [(math.nan, "nonfinite"), (1e6, "spike")])
def test_bad_numbers_are_placed_exactly(tmp_path, value, kind):
    (incident,) = watch(Robots(setting("state", (6, 1), value, [21]), device="cuda"), tmp_path / "warn", 40)
    assert (incident["kind"], incident["env_ids"], incident["step"]) == (kind, [6], 21)
    assert incident["recording"]
    inner = Robots(setting("reward", 6, value, [21]), device="cuda")
    with pytest.raises(AnomalyError):
        watch(inner, tmp_path / "stop", 40, "stop")
    assert inner.steps == 21


def test_warn_reads_back_only_between_batches(tmp_path):
    env = CaptureEnvSensors(Robots(device="cuda"), tmp_path, 0, 0, 0, anomalies="warn")
    action = torch.zeros(8, 2, device="cuda")
    env.reset()
    waited = []
    for step in range(1, 65):
        with warnings.catch_warnings(record=True) as syncs:
            warnings.simplefilter("always")
            torch.cuda.set_sync_debug_mode("warn")
            env.step(action)
            torch.cuda.set_sync_debug_mode("default")
        waited += [step] * any("called a synchronizing" in str(sync.message) for sync in syncs)
    env.close()
    assert len(waited) <= 2 * 64 / 16 + 1
