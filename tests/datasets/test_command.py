import json
import os
import re
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
from PIL import Image

from isaaclab_capture.buffer import check_buffer, frames_around
from tests.datasets.files import d4rl_tree, demo, export_tree, pictures, vectors, write


def test_the_reference_case(command):
    frames = np.zeros((96, 540, 960, 3), np.uint8)
    frames[np.arange(96), np.arange(96)] = 255
    tree = export_tree(95, bad=49)
    for i, sample in enumerate(tree.values()):
        sample.update(state=frames[i], next_state=frames[i + 1])
    status, text = command("--files", write("a.hdf5", tree))
    os.remove("a.hdf5")
    assert status == 0
    assert re.findall("Abnormal sample #.*", text) == [
        "Abnormal sample #49: reward=-10.0000, state_shape=(540, 960, 3), "
        "actions=[move=[0, 1, 0, 0], attack=[0, 0, 0, 0, 0, 0, 0, 0, 0, 1]], "
        "next_state_shape=(540, 960, 3), done=N/A (a.hdf5: episode 0, frame_000049)"
    ]
    totals = r"Total samples: 95\nAbnormal samples: 1 \(1\.05%\)\nOutput saved to: "
    path = re.search(totals + r"(data/buffer_check/buffer_samples_\d{8}_\d{6}\.hdf5)\n$", text)[1]
    with h5py.File(path) as file:
        assert (file.attrs["num_frames"], file.attrs["source"]) == (95, "a.hdf5")
        np.testing.assert_array_equal(file["frame_000049/state"], frames[49])
    assert all(tag in text for tag in ("[Load]", "[Check]", "[Save]"))
    assert "Other findings" not in text
    assert "\r" not in text


def test_samples_count_across_files_and_only_the_abnormal_ones_are_exported(command):
    files = write("b.hdf5", export_tree()), write("a.hdf5", export_tree(bad=2))
    _, text = command("--files", *files, "--only_abnormal", "--output", "new/out.hdf5")
    assert re.search(r"#14: .*\(a.hdf5: episode 0, frame_000002\)", text)
    with h5py.File("new/out.hdf5") as file:
        assert {name: group.attrs["original_index"] for name, group in file.items()} == {
            "frame_000005": 5,
            "frame_000014": 14,
        }
    again = check_buffer("new/out.hdf5")
    assert (again.abnormal.tolist(), again.findings) == ([0, 1], [])


def test_a_file_without_rewards_never_claims_none_is_abnormal(command):
    write("a.hdf5", {"data": {"demo_0": {"actions": vectors(4)}}})
    status, text = command("--files", "a.hdf5", "--no_output", "--strict", "--json", "r.json")
    assert status == 0
    assert "Abnormal samples: N/A (no rewards to check)" in text
    assert json.loads(Path("r.json").read_text())["abnormal_count"] is None
    assert sorted(os.listdir()) == ["a.hdf5", "r.json"]


@pytest.mark.parametrize(
    ("changes", "status"), [({}, 0), ({"rewards": np.eye(30)[3]}, 1), ({"actions": np.full(30, np.nan)}, 1)]
)
def test_strict_fails_on_an_abnormal_reward_or_any_other_finding(command, changes, status):
    arguments = "--files", write("a.hdf5", d4rl_tree(**changes)), "--no_output"
    assert (command(*arguments)[0], command(*arguments, "--strict")[0]) == (0, status)


def test_paths_need_no_flag(command):
    files = [write(name, d4rl_tree()) for name in ("a.hdf5", "b.hdf5")]
    flagged = command("--no_output", "--files", *files)
    assert "Total samples" in flagged[1]
    assert command(*files, "--no_output") == command(files[0], "--no_output", "--files", files[1]) == flagged


def test_long_lists_are_cut_on_screen_and_whole_in_json(command):
    tree = d4rl_tree(100, 100, rewards=np.linspace(1, 2, 100), next_observations=vectors(100, start=1))
    tree["actions"][::2] = tree["rewards"][0] = np.nan
    tree["next_observations"][97] = 0
    for _ in range(2):  # an earlier report may be replaced
        status, text = command("--files", write("a.hdf5", tree), "--no_output", "--json", "r.json")
    assert (status, text.count("Abnormal sample #")) == (0, 20)
    for part in (
        "and 80 more abnormal samples",
        "and 31 more findings",
        "discontinuity: sample #97",
        "--threshold auto",
    ):
        assert part in text
    assert re.search(r"\nreward +\(\) +float64 +100 +1\.01 +2 .*\n(.*\n)+Rewards:\n.* #+\n", text)
    report = json.loads(Path("r.json").read_text(), parse_constant=pytest.fail)
    assert (len(report["abnormal"]), len(report["findings"]), report["format_version"]) == (100, 51, 1)
    place = {"sample": 0, "file": "a.hdf5", "episode": "0", "where": "row 0"}
    assert report["abnormal"][0] == {**place, "field": "reward", "reward": "nan"}


@pytest.mark.parametrize("bgr", [False, True])
def test_images_around_an_abnormal_sample_are_saved(command, bgr):
    tree = export_tree()
    arguments = "--files", write("a.hdf5", tree), "--no_output", "--images", "views", *["--bgr"] * bgr
    assert command(*arguments)[0] == 0
    names = [f"{i:06d}_state.png" for i in range(3, 8)] + ["000005_next_state.png"]
    assert sorted(os.listdir("views/sample_000005")) == sorted(names)
    saved = np.asarray(Image.open("views/sample_000005/000004_state.png"))
    np.testing.assert_array_equal(saved, tree["frame_000004"]["state"][..., :: -1 if bgr else 1])
    assert "earlier check" in command(*arguments)[1]


def test_frames_stay_within_the_episode_and_depth_is_drawn():
    depth = pictures(6, (16, 16, 1)).astype("f4")
    depth[:, 0] = np.inf
    episode = demo(obs={"depth": depth}, next_obs={})
    result = check_buffer(write("a.hdf5", {"data": {"demo_0": episode, "demo_1": episode}}))
    ((sample, frames),) = frames_around(result, [6], context=1)
    assert sample == 6
    assert [frame[:2] for frame in frames] == [(6, "state/depth"), (6, "next_state/depth"), (7, "state/depth")]
    assert (frames[0].pixels.shape, frames[0].pixels.max()) == ((16, 16, 3), 255)


def test_a_field_name_cannot_lead_an_image_out_of_its_folder(command):
    tree = {"frame_0": {"reward": 1.0, "..": {"..": {"x": pictures(1)[0]}}}}
    command("--files", write("a.hdf5", tree), "--no_output", "--images", "views")
    assert [path.parent for path in Path().rglob("*.png")] == [Path("views/sample_000000")]


PRESETS = """
dense:
  files: a.hdf5
  threshold: 1e3
  no-output: yes
  max_lines: '2'
  strict: true
no:
  files: [a.hdf5]
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_preset_gives_settings_and_flags_override_it(command, encoding):
    write("a.hdf5", export_tree())
    Path("c.yaml").write_text(PRESETS, encoding, newline="\r\n")
    assert command("--config", "c.yaml", "--preset", "dense")[0] == 0
    assert not Path("data").exists()
    assert command("--config", "c.yaml", "--preset", "dense", "--threshold", "1", "--output", "o.hdf5")[0] == 1
    assert Path("o.hdf5").exists()
    assert "Abnormal samples: 1 " in command("--config", "c.yaml", "--preset", "no")[1]


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (PRESETS, [], "--preset is needed. Choose from: dense, no"),
        (PRESETS, ["--preset", "dens"], "Did you mean 'dense'"),
        ("a:\n  treshold: 1", [], "Did you mean 'threshold'"),
        ("a:\n  threshold: 0,5", [], "'0,5'"),
        ("a:\n  strict: 'false'", [], "without quotes"),
        ("a:\n  bgr: true\n  bgr: false", [], "line 3: 'bgr' is given twice"),
        ("a:\n\tbgr: true", [], "not tabs"),
        ("threshold: 1", [], "is not a preset"),
        ("a: !!python/object/apply:os.getcwd []", [], "line 1"),
        ("", [], "no presets"),
    ],
)
def test_a_bad_config_is_explained(command, text, flags, message):
    Path("c.yaml").write_text(text)
    status, printed = command("--config", "c.yaml", *flags)
    assert status == 1
    assert printed.startswith("[ERROR] c.yaml: ")
    assert message in printed


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--threshold", "-1"], "from 0 up"),
        (["--threshold", "nan"], "from 0 up"),
        (["--no_output", "--only_abnormal"], "Drop one"),
        (["--fields", "rewards=r"], "Did you mean 'reward'"),
        (["--preset", "x"], "needs --config"),
        (["--output", "."], "not a file name"),
        (["--output", "a.hdf5/out.hdf5"], "Can't write"),
        (["--output", "x", "--json", "x"], "its own file"),
    ],
)
def test_bad_flags_are_refused_before_any_work(command, flags, message):
    status, text = command("--files", write("a.hdf5", export_tree()), *flags)
    assert (status, "[Load]" in text) == (1, False)
    assert message in text


def test_a_check_imports_no_torch_and_draws_its_bar_on_a_terminal():
    write("é.hdf5", export_tree())
    script = (
        "import sys; from isaaclab_capture_entrypoints.cli import main\n"
        "sys.stdout.reconfigure(encoding='ascii'); sys.stderr.isatty = lambda: True\n"
        "sys.exit(main(['check-buffer', '--files', '*.hdf5', '--images', 'views']) or 'torch' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "0/12" in run.stderr


def test_a_check_that_exports_nothing_leaves_no_folder_of_its_own(command):
    assert command("missing.hdf5")[0] == 1
    assert not Path("data").exists()
    Path("data").mkdir()
    assert command("missing.hdf5")[0] == 1
    assert list(Path("data").iterdir()) == []
