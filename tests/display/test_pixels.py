import io
import itertools
import tempfile

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from isaaclab_capture import make_camera_output_grid, normalize_camera_output_for_display, wrap_sensor_capture
from isaaclab_capture.display import standard
from isaaclab_capture.display.colours import DEPTH_COLOURS, INVALID, NO_HIT
from isaaclab_capture.display.grid import copy_pixels
from isaaclab_capture.storage.png import encode_png
from tests.scripted import REAL_FRAMES, ScriptedEnv, Sensor, flags, read_lines, read_pngs, run, show

REAL = dict(np.load(REAL_FRAMES))
seeds = st.integers(0, 2**31)


def by_the_table(values, data_type):
    grid = make_camera_output_grid(normalize_camera_output_for_display(torch.as_tensor(values), data_type))
    return (grid * 255 + 0.5).clamp(0, 255).to(torch.uint8).permute(1, 2, 0).numpy()


def ramp(high, channels=3, dtype=np.float32):
    return np.linspace(0, high, 64).reshape(1, 8, 8, 1).repeat(channels, axis=-1).astype(dtype)


@pytest.mark.parametrize(
    ("data_type", "pixel", "expected"),
    [
        ("rgb", [51, 0, 255], [0.2, 0, 1]),
        ("anything", [255, 0, 0, 51], [1, 0, 0, 0.2]),
        ("depth", [4], [1]),
        ("depth", [np.inf], [0]),
        ("albedo", [255, 51, 0, 7], [1, 0.2, 0]),
        ("normals", [-1, np.nan, 1], [0, 0.5, 1]),
        ("motion_vectors", [-3, 0.5, 9, 9], [0, 0.75, 0]),
    ],
)
def test_normalizing_follows_the_table(data_type, pixel, expected):
    result = normalize_camera_output_for_display(torch.tensor([[[pixel]]], dtype=torch.float64), data_type)
    assert result.dtype == torch.float32
    assert result.flatten().tolist() == pytest.approx(expected)


@given(count=st.integers(1, 20), height=st.integers(1, 5), width=st.integers(1, 5), channels=st.sampled_from([1, 3, 4]))
def test_the_grid_holds_every_view_and_only_zeros_besides(count, height, width, channels):
    images = torch.arange(1.0, 1 + count * height * width * channels).reshape(count, height, width, channels)
    grid = make_camera_output_grid(images).permute(1, 2, 0).clone()
    columns, border = round(count**0.5), 2 * (count > 1)
    rows = -(-count // columns)
    assert grid.shape == (rows * (height + border) + border, columns * (width + border) + border, max(channels, 3))
    for index, image in enumerate(images):
        top, left = border + index // columns * (height + border), border + index % columns * (width + border)
        grid[top : top + height, left : left + width] -= image
    assert not grid.any()


@given(seed=seeds, height=st.integers(1, 40), width=st.integers(1, 40), channels=st.sampled_from([3, 4]))
def test_pillow_decodes_what_the_encoder_wrote(seed, height, width, channels):
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, channels), np.uint8)
    data = encode_png(pixels)
    Image.open(io.BytesIO(data)).verify()
    assert np.array_equal(Image.open(io.BytesIO(data)), pixels)


@given(
    seed=seeds,
    count=st.integers(1, 6),
    kind=st.sampled_from([("depth", 1, 30), ("normals", 3, 1.1), ("motion_vectors", 2, 2), ("motion_vectors", 4, 0.1)]),
    dtype=st.sampled_from([torch.float32, torch.float64, torch.float16, torch.bfloat16]),
)
def test_the_fast_path_gives_the_tables_bytes(seed, count, kind, dtype):
    data_type, channels, size = kind
    generator = np.random.default_rng(seed)
    values = generator.uniform(-size, size, (count, 16, 16, channels))
    values.flat[generator.integers(0, values.size, seed % 4)] = [np.nan, np.inf, -np.inf][: seed % 4]
    tensor = torch.tensor(values).to(dtype)
    with tempfile.TemporaryDirectory() as folder:
        assert np.array_equal(show(folder, [tensor], data_type)[0], by_the_table(tensor, data_type))


@pytest.mark.parametrize(("data_type", "channels"), [("depth", 1), ("normals", 3)])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.float64])
@pytest.mark.parametrize("ids", ["0,1,2,3", "3,1"])
def test_floats_turned_into_bytes_as_on_a_gpu_give_the_same_frames(
    tmp_path, monkeypatch, data_type, channels, dtype, ids
):
    values = torch.rand(4, 4, 64, 64, channels, generator=torch.Generator().manual_seed(0)) * 3 - 1
    values[1, 1, 0, :3, 0] = torch.tensor([torch.nan, torch.inf, -torch.inf])
    values[2], values[3] = 0, torch.inf
    frames = list(values.to(dtype))
    on_the_host = show(tmp_path / "host", frames, data_type, ids=ids)
    monkeypatch.setattr("isaaclab_capture.capture.queue._is_a_gpu_camera", lambda spec, values: True)
    bytes_of_a_step = len(ids.split(",")) * 64 * 64 * channels + 16  # so the floats don't fit
    assert np.array_equal(show(tmp_path / "gpu", frames, data_type, ids=ids, queue_size=bytes_of_a_step), on_the_host)
    assert read_lines(tmp_path / "gpu" / "index.jsonl") == read_lines(tmp_path / "host" / "index.jsonl")


@pytest.mark.parametrize(("data_type", "channels"), [("depth", 1), ("normals", 3)])
@pytest.mark.parametrize("width", [1, 2, 5])
def test_strips_of_any_size_make_the_same_grid(monkeypatch, data_type, channels, width):
    generator = np.random.default_rng(0)
    for count, views_in_strip in itertools.product([1, 3, 7, 11, 16], [1, 2, 3, 5, 9]):
        values = generator.uniform(0, 1.2, (count, 3, width, channels)).astype(np.float32)
        values[-1, 0, 0, 0] = [np.nan, -np.inf, 2][views_in_strip % 3]
        monkeypatch.setattr(standard, "_STRIP_VALUES", views_in_strip * values[0].size)
        painter = standard.StandardPainter("camera", data_type)
        assert np.array_equal(painter.paint(painter.read(values)), by_the_table(values, data_type))


@pytest.mark.parametrize("key", [key for key in REAL if REAL[key].dtype != np.int32 and "hdr" not in key])
def test_real_buffers_follow_the_table(tmp_path, key):
    data_type = key.partition(".")[2]
    assert np.array_equal(show(tmp_path, [REAL[key]], data_type)[0], by_the_table(REAL[key], data_type))
    assert read_lines(tmp_path / "index.jsonl")[0]["streams"][f"s/{data_type}"]["nonfinite"] == np.sum(
        ~np.isfinite(REAL[key])
    )


@pytest.mark.parametrize("wrap", [torch.from_numpy, np.asarray], ids=["torch", "numpy"])
@pytest.mark.parametrize(
    "cut",
    [
        lambda rgba: rgba[..., :3],
        lambda rgba: rgba[..., 1:],
        lambda rgba: rgba[:, ::2, 1:, :3],
        lambda rgba: rgba.swapaxes(1, 2),
        lambda rgba: rgba.swapaxes(1, 3)[..., :3],
    ],
)
def test_any_strided_view_is_copied_rightly(tmp_path, wrap, cut):
    view = cut(wrap(np.random.default_rng(0).integers(0, 256, (3, 4, 4, 4), np.uint8)))
    assert np.array_equal(show(tmp_path, [view])[0], by_the_table(view, "rgb"))


@pytest.mark.parametrize("ids", ["0,1,2", "2,0"])
@pytest.mark.parametrize(("order", "copies"), [(["rgba", "rgb"], 1), (["rgb", "rgba"], 2), (["rgb"], 1)])
def test_rgb_whose_storage_ends_before_the_last_alpha_shares_a_copy_of_rgba(tmp_path, order, copies, ids):
    rgba = np.random.default_rng(0).integers(0, 256, (3, 32, 32, 4), np.uint8)
    views = {"rgba": torch.from_numpy(rgba), "rgb": torch.from_numpy(rgba[..., :3])}  # as Warp hands them to torch
    inner = ScriptedEnv(3, sensors={"s": Sensor({name: views[name] for name in order})})
    chosen = [int(env_id) for env_id in ids.split(",")]
    run(wrap_sensor_capture(inner, tmp_path, flags(ids=ids, queue_size=copies * rgba[chosen].nbytes)), 0)
    for name in order:
        (grid,) = read_pngs(tmp_path / "sensor_frames" / "train" / "s" / name).values()
        assert np.array_equal(grid, by_the_table(views[name][chosen], name))


@pytest.mark.parametrize(
    ("values", "data_type"),
    [
        (ramp(1), "rgb"),
        (ramp(255), "rgb"),
        (ramp(1, dtype=np.float16), "rgb"),
        (torch.from_numpy(ramp(1)).bfloat16(), "rgb"),
        (ramp(6), "rgb"),
        (ramp(255, dtype=np.int64), "rgb"),
        (ramp(0.14), "rgb_hdr"),
        (ramp(900), "rgb_hdr"),
        (ramp(0.004, 1), "tactile_depth_image"),
        (ramp(255, 1, np.uint8)[..., 0], "grey"),
        (ramp(4000, 1, np.uint16), "thermal"),
        (torch.from_numpy(ramp(4000, 1, np.uint16)), "depth"),
        (ramp(1, 1) > 0.5, "contact"),
        (ramp(1) - 0.5, "centred"),
        (ramp(1, 1, np.uint8), "hand_mask"),
        (ramp(3, 1, np.int8), "occupancy"),
        (ramp(1, 3, np.int64), "one_hot"),
    ],
)
def test_a_ramp_of_any_kind_runs_from_dark_to_bright(tmp_path, values, data_type):
    levels = show(tmp_path, [values], data_type)[0][..., 0].ravel().astype(int)
    assert (np.diff(levels) >= 0).all()
    assert levels[0] < 10
    assert levels[-1] > 180


@pytest.mark.parametrize(("channels", "panels"), [(2, 2), (5, 5), (6, 2), (12, 4)])
def test_other_channel_counts_lie_side_by_side(tmp_path, channels, panels):
    values = np.broadcast_to(np.arange(1, channels + 1, dtype=np.uint8), (1, 4, 4, channels))
    picture = show(tmp_path, [values], "stack")[0]
    assert picture.shape == (4, 4 * panels, 3)
    assert picture[0, ::4, : channels // panels].ravel().tolist() == list(range(1, channels + 1))


def test_a_dark_frame_doesnt_flicker(tmp_path):
    assert [p.max() for p in show(tmp_path / "a", [ramp(255), ramp(1), ramp(255)])] == [255, 1, 255]
    assert [p.max() for p in show(tmp_path / "b", [ramp(0), ramp(1), ramp(0.2)])] == [0, 255, 51]
    assert [p.max() for p in show(tmp_path / "c", [ramp(0), ramp(100)])] == [0, 100]


def test_a_stray_bright_pixel_doesnt_darken_a_stream(tmp_path):
    values = np.full((1, 32, 32, 3), 0.5, np.float32)
    values[0, 0, 0] = 200
    assert show(tmp_path, [values])[0][5, 5].tolist() == [128] * 3


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.int64, np.float32])
def test_an_id_has_one_colour_whatever_else_is_in_view(tmp_path, dtype):
    few, many = (np.array(ids, dtype).reshape(1, 1, -1, 1) for ids in ([3, 0, 3], [*range(200)]))
    first, second = (picture[0] for picture in show(tmp_path, [few, many], "instance_segmentation"))
    assert first.tolist() == second[[3, 0, 3]].tolist()
    assert len(np.unique(second, axis=0)) == 200
    assert second[1:].max(axis=1).min() >= 64


def has(picture, colour):
    return (picture == colour).all(axis=-1).sum()


@pytest.mark.parametrize("stray", [np.inf, 1e6])
def test_annotated_depth_stays_readable_beside_a_far_pixel(tmp_path, stray):
    depth = REAL["all.depth"].copy()
    depth[0, 0, 0] = stray
    picture = show(tmp_path, [depth], "depth", style="annotated")[0]
    low, high = read_lines(tmp_path / "index.jsonl")[0]["streams"]["s/depth"]["range"]
    assert 4 < low < 6 < 15 < high < 20
    assert has(picture, DEPTH_COLOURS[0]) > 100
    assert has(picture, NO_HIT) > 1000
    assert bool(has(picture, INVALID)) == (stray == np.inf)


def test_annotated_pictures_are_opaque_and_keep_their_size(tmp_path):
    frames = [REAL["all.semantic_segmentation"], np.zeros_like(REAL["all.semantic_segmentation"])]
    first, second = show(tmp_path, frames, "semantic_segmentation", style="annotated")
    assert first.shape == second.shape
    assert first.shape[-1] == 3
    assert has(first, (255, 176, 32)) > has(second, (255, 176, 32)) == 0  # the mark of a reset


@pytest.mark.parametrize(
    ("key", "label"), [("raw.semantic_segmentation", "2"), ("all.semantic_segmentation", "(33, 243, 3, 255)")]
)
def test_the_legend_shows_the_sensors_labels(tmp_path, key, label):
    def picture(name):
        info = {"segmentation": {"idToLabels": {label: {"class": name}}}}
        return show(tmp_path / name, [REAL[key]], "segmentation", info, style="annotated")[0]

    rows = np.flatnonzero((picture("cart") != picture("pole")).any(axis=(1, 2)))
    assert rows.size
    assert rows.min() > 2 * 192


def test_tiny_motion_becomes_visible(tmp_path):
    motion = np.zeros((1, 32, 32, 2), np.float32)
    motion[0, 8:24, 8:24, 0] = 2**-12
    assert has(show(tmp_path, [motion], "motion_vectors", style="annotated")[0], (255, 64, 64)) > 16 * 16


@pytest.mark.parametrize("brightest", [np.uint8(10), np.float32(1 / 255)], ids=["symbols", "divided twice"])
def test_the_annotated_style_brightens_what_would_be_black(tmp_path, brightest):
    values = np.zeros((1, 7, 7, 3), brightest.dtype)
    values[0, 3, 3, 0] = brightest
    assert has(show(tmp_path / "annotated", [values], "view", style="annotated")[0], (255, 0, 0)) > 400
    assert show(tmp_path / "standard", [values], "view")[0].max() <= 10


def test_the_annotated_style_parts_stacked_frames(tmp_path):
    picture = show(tmp_path, [np.full((1, 40, 100, 6), 200, np.uint8)], "view", style="annotated")[0]
    assert picture[60, 103:106, 0].tolist() == [200, 160, 200]


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("stride", [1, 2, 5])
@pytest.mark.parametrize("shape", [(3, 7, 1), (1, 1, 2), (4, 11, 16), (2, 65, 131)])
def test_spaced_pixels_are_copied_exactly_and_nothing_beside_them(shape, stride, channels):
    source = np.random.default_rng(0).integers(1, 256, (*shape, channels), np.uint8)[:, ::stride, ::stride, :3]
    count, height, width, _ = source.shape
    canvas = np.zeros((count, height + 2, width + 2, 3), np.uint8)
    copy_pixels(canvas[:, 1:-1, 1:-1], source)
    np.testing.assert_array_equal(canvas, np.pad(source, ((0, 0), (1, 1), (1, 1), (0, 0))))
