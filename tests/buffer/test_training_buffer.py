import os

import h5py
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from isaaclab_capture.buffer import DatasetError, TrainingBuffer
from isaaclab_capture.datasets.formats.hdf5.values import read_rows
from isaaclab_capture.errors import ConfigError, OutputError
from tests.datasets.files import d4rl_tree, export_tree, pictures, write


def saved(*samples, capacity=None):
    buffer = TrainingBuffer(capacity)
    for sample in samples:
        buffer.add(sample)
    buffer.save_to_hdf5("out.hdf5", overwrite=True)
    return "out.hdf5"


def loaded(path):
    buffer = TrainingBuffer()
    buffer.load_from_hdf5(path)
    return buffer.samples


def test_the_oldest_samples_are_dropped_past_the_capacity():
    buffer = TrainingBuffer(capacity=3)
    for i in range(5):
        buffer.add({"i": i})
    assert buffer.samples == [{"i": 2}, {"i": 3}, {"i": 4}]
    assert buffer.load_from_hdf5(write("a.hdf5", d4rl_tree(2))) == 2
    assert buffer.samples[0] == {"i": 4}
    assert len(buffer) == 3


@pytest.mark.parametrize("capacity", [0, -1, 2.5, "3"])
def test_a_capacity_is_a_positive_whole_number(capacity):
    with pytest.raises(ConfigError, match="capacity"):
        TrainingBuffer(capacity)


def test_an_export_has_every_field_and_is_read_by_plain_h5py():
    large = np.arange(1001.0)
    path = saved({"small": np.zeros(1000), "done": None}, {"large": large, "priority": 2}, capacity=7)
    with h5py.File(path) as file:
        assert {name: list(group) for name, group in file.items()} == {
            "frame_000000": ["small"],
            "frame_000001": ["large", "priority"],
        }
        assert file["frame_000000/small"].compression is None
        assert file["frame_000001/large"].compression == "gzip"
        np.testing.assert_array_equal(file["frame_000001/large"], large)
        assert list(file.attrs["available_keys"]) == ["large", "priority", "small"]
        assert [file.attrs[name] for name in ("num_frames", "buffer_capacity", "format_version")] == [2, 7, 1]
        assert file.attrs["source"] == "TrainingBuffer"
        assert file.attrs["created_at"].startswith("20")


def test_a_repeated_frame_is_stored_once_and_loaded_as_two_arrays():
    a, b, c = pictures(3, (40, 40, 3))
    path = saved({"state": a, "next_state": b}, {"state": b, "next_state": c})
    with h5py.File(path) as file:
        assert file["frame_000000/next_state"] == file["frame_000001/state"]
    first, second = loaded(path)
    first["next_state"][:] = 0
    np.testing.assert_array_equal(second["state"], b)


def test_an_image_that_packs_better_by_channel_is_stored_so():
    rows, columns = np.indices((64, 400))
    image = np.stack([columns // 4, rows, (rows + columns) // 6], axis=-1).astype(np.uint8)
    with h5py.File(saved({"state": image})) as file:
        assert file["frame_000000/state"].chunks == (64, 400, 1)
        np.testing.assert_array_equal(file["frame_000000/state"], image)


NAMES = st.text(st.characters(), max_size=4) | st.sampled_from([".", "..", "a/b", "%", "%2F", "image", "\0"])
TEXT = st.text(st.characters(exclude_characters="\0", codec="utf-8"), max_size=5)
ARRAYS = hnp.arrays(
    hnp.boolean_dtypes() | hnp.integer_dtypes() | hnp.floating_dtypes() | hnp.complex_number_dtypes(),
    hnp.array_shapes(min_dims=0, min_side=0) | st.just((40, 30)),
)
VALUES = st.recursive(ARRAYS | TEXT | st.binary(max_size=5), lambda inner: st.dictionaries(NAMES, inner, max_size=2))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.dictionaries(NAMES, VALUES, max_size=3))
def test_an_export_opens_whole_again(sample):
    np.testing.assert_equal(loaded(saved(sample, sample)), [sample, sample])


def test_tensors_views_and_lists_of_text_are_saved():
    import torch

    view = pictures(1, (40, 40, 4))[0, ::-1, :, :3]
    sample = {"tensor": torch.ones(2, requires_grad=True), "view": view, "words": ["é", "b"] * 600}
    (back,) = loaded(saved(sample))
    assert back["tensor"].tolist() == [1, 1]
    assert back["words"].tolist() == sample["words"]
    np.testing.assert_array_equal(back["view"], view)


@pytest.mark.parametrize("value", [object(), [[1], [1, 2]], "a\0b", "ab\0", {1: 2}, 10**30])
def test_a_value_that_cannot_be_saved_is_named_and_leaves_no_file(value):
    with pytest.raises(ConfigError, match="odd"):
        saved({"fine": 1}, {"odd": value})
    assert os.listdir() == []


def test_saving_replaces_nothing_unasked():
    path = saved({"a": 1})
    with pytest.raises(OutputError, match="exists already"):
        TrainingBuffer().save_to_hdf5(path)
    assert loaded(path) == [{"a": 1}]


def test_a_later_format_version_is_refused():
    with h5py.File(saved({"a": 1}), "a") as file:
        file.attrs["format_version"] = 2
    with pytest.raises(DatasetError, match="Update isaaclab-capture"):
        loaded("out.hdf5")


def test_loading_warns_of_what_it_had_to_leave_out(caplog):
    tree = export_tree(3)
    tree["frame_000001"]["state"] = h5py.ExternalLink("other.hdf5", "/")
    assert "state" not in loaded(write("a.hdf5", tree))[1]
    assert "links to another file" in caplog.text


@pytest.mark.parametrize("options", [{}, {"shuffle": True}, {"fletcher32": True}, {"dtype": ">f4"}])
def test_gzip_chunks_are_read_as_h5py_reads_them(options):
    values = np.random.default_rng(0).random((23, 30, 17), np.float32)
    with h5py.File("a.hdf5", "w") as file:
        file.create_dataset("whole", data=values, chunks=(5, 16, 9), compression="gzip", **options)
        file.create_dataset("holes", values.shape, "f4", chunks=(5, 16, 9), compression="gzip", fillvalue=7)[:6] = 1
    with h5py.File("a.hdf5") as file:
        for dataset in file.values():
            for start, stop in [(0, 23), (3, 4), (4, 11), (21, 23)]:
                np.testing.assert_array_equal(read_rows(dataset, start, stop), dataset[start:stop])
