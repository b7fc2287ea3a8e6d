from pathlib import PureWindowsPath

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture.storage.stream_names import StreamNames
from tests.scripted import ScriptedEnv, Sensor, flags, read_events, read_pngs, run

awkward = st.sampled_from(
    ["", ".", "..", "CON", "nul.txt", "a/b", "a_b", "A_B", "a b", "é" * 300, "summary.json", "x."]
)
names = awkward | st.text(max_size=4)


@given(st.lists(st.tuples(names, names), unique=True, max_size=8))
@example([("a/b", "c"), ("a", "b/c"), ("\udcff", "\0")])
def test_every_output_gets_a_safe_folder_of_its_own(outputs):
    streams = StreamNames().assign(outputs)
    assert len({stream.folder.casefold() for stream in streams}) == len({s.name for s in streams}) == len(outputs)
    for stream in streams:
        sensor, data_type = stream.folder.split("/")
        for part in (sensor, data_type):
            assert all(c.isalnum() or c in "._-" for c in part)
            assert 0 < len(part.encode()) < 255
            assert not part.endswith(".")
            assert PureWindowsPath(part).stem.upper() not in ("CON", "NUL")
        assert sensor != "summary.json"


def sensors(*names):
    return {name: Sensor({"rgb": np.full((1, 2, 2, 3), len(name), np.uint8)}) for name in names}


def test_paths_are_cleaned_and_tags_are_not(tmp_path, frames):
    run(
        wrap_sensor_capture(
            ScriptedEnv(1, sensors=sensors("front/camera")), tmp_path, flags(format="file,tensorboard")
        ),
        0,
    )
    assert list(read_pngs(frames)) == ["front_camera/rgb/episode_00001_step_00000000.png"]
    assert list(read_events(frames)) == [("front/camera/rgb/episode_00001", 0)]


def test_a_clean_name_keeps_its_folder_and_a_resumed_run_keeps_all(tmp_path, frames):
    run(wrap_sensor_capture(ScriptedEnv(1, sensors=sensors("a/b", "a_b", "..")), tmp_path, flags()), 0)
    run(wrap_sensor_capture(ScriptedEnv(1, sensors=sensors("a/b")), tmp_path, flags()), 0)
    counts = {folder.name: len(read_pngs(folder)) for folder in frames.iterdir() if folder.is_dir()}
    assert counts.pop("a_b") == 1
    assert sorted(counts.values()) == [1, 2]
    assert [path.name for path in frames.parent.iterdir()] == ["train"]
