import os
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

from isaaclab_capture.buffer import check_buffer
from tests.datasets.files import d4rl_tree, export_tree, found, vectors, write


def cut(path):
    write(path, export_tree())
    os.truncate(path, path.stat().st_size // 2)


def declaring(shape, dtype="f4"):
    def make(path):
        with h5py.File(write(path, {"actions": vectors(3), "rewards": np.zeros(3)}), "a") as file:
            file.create_dataset("observations", shape, dtype, chunks=True)

    return make


def huge_frame(path):
    with h5py.File(path, "w") as file:
        file.create_dataset("frame_0/state", (10**6, 10**6, 3), "u1", chunks=True)


def doubling_links(path):
    with h5py.File(write(path, export_tree(1)), "a") as file:
        group = file["frame_000000"]
        for _ in range(30):
            group["b"] = group = group.create_group("a")


BAD_FILES = {
    "no such file": lambda path: None,
    "is empty": Path.touch,
    "truncated": cut,
    "Git LFS pointer": lambda path: path.write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\n"),
    "not an HDF5 file": lambda path: path.write_text("<html>404</html>"),
    "holds no group": lambda path: write(path, {}),
    "no samples (its layout is D4RL)": lambda path: write(path, d4rl_tree(0)),
    "no samples (its layout is Isaac Lab)": lambda path: write(path, {"data": {"@env_args": "{}"}}),
    "folder has no": Path.mkdir,
    "pipe": os.mkfifo,
    "past the limit of 256 MiB": declaring((3, 10**6, 10**6)),
    "for one sample": huge_frame,
    "never filled": declaring((10**12, 3)),
    "over 10,000 fields": doubling_links,
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_explained_and_the_others_are_still_checked(command, cause):
    BAD_FILES[cause](Path("bad.hdf5"))
    status, text = command("--files", "bad.hdf5", write("good.hdf5", export_tree()))
    assert status == 1
    assert cause in text.split("[ERROR] bad.hdf5: ")[1].splitlines()[0]
    assert "Total samples: 12\nAbnormal samples: 1 (8.33%)\nOutput saved to" in text


def test_a_file_that_is_being_written_is_called_locked():
    script = "import h5py; file = h5py.File('a.hdf5', 'a'); print(flush=True); input()"
    write("a.hdf5", d4rl_tree())
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        errors = check_buffer("a.hdf5").errors
        writer.communicate(b"\n")
    assert "locked" in errors[0]


def test_the_samples_before_a_corrupt_chunk_count():
    with h5py.File(write("a.hdf5", export_tree(shape=(32, 32, 3)), "gzip")) as file:
        offset = file["frame_000008/state"].id.get_chunk_info(0).byte_offset
    with open("a.hdf5", "r+b") as file:
        file.seek(offset + 100)
        file.write(b"damage")
    result = check_buffer("a.hdf5")
    assert "damaged" in result.errors[0]
    assert (result.total, result.abnormal.tolist(), result.ok) == (8, [5], False)


def test_damage_anywhere_in_a_file_raises_nothing():
    whole = np.fromfile(write("a.hdf5", d4rl_tree()), np.uint8)
    errors = 0
    for offset in range(0, len(whole), 97):
        damaged = whole.copy()
        damaged[offset : offset + 4] = 255
        damaged.tofile("a.hdf5")
        errors += len(check_buffer("a.hdf5").errors)
    assert errors


def test_nothing_outside_the_file_is_read():
    write("outside.hdf5", {"values": np.full(30, 77.0)})
    np.full(30, 77.0).tofile("outside.bin")
    layout = h5py.VirtualLayout((30,), "f8")
    layout[:] = h5py.VirtualSource("outside.hdf5", "values", (30,))
    with h5py.File(write("a.hdf5", d4rl_tree()), "a") as file:
        file["external"] = h5py.ExternalLink("outside.hdf5", "/")
        file["indirect"] = h5py.SoftLink("/external/values")
        file.create_virtual_dataset("virtual", layout)
        file.create_dataset("raw", (30,), "f8", external=[("outside.bin", 0, 240)])
        file["inside"] = h5py.SoftLink("/rewards")
    result = check_buffer("a.hdf5")
    assert sorted(found(result)) == [("link", name, 0, 1) for name in ("external", "indirect", "raw", "virtual")]
    assert max(field.max for field in result.fields) < 77
    assert "inside" in [field.name for field in result.fields]


def test_link_cycles_end():
    with h5py.File(write("a.hdf5", export_tree(3)), "a") as file:
        group = file["frame_000001"]
        group["root"], group["self"], group["soft"] = file["/"], group, h5py.SoftLink("/frame_000001/soft")
    result = check_buffer("a.hdf5")
    assert sorted(found(result)) == [("link", name, 1, 1) for name in ("root", "self", "soft")]


def test_a_dataset_that_several_paths_lead_to_counts_once():
    Path("runs").mkdir()
    write("runs/a.hdf5", d4rl_tree())
    Path("latest").symlink_to("runs")
    result = check_buffer(["runs", "runs/a.hdf5", "./runs/*.hdf5", "latest"])
    assert ([file.path for file in result.files], result.findings) == (["runs/a.hdf5"], [])


def test_folders_patterns_spaces_and_other_scripts_work():
    Path("données [v2]/sub").mkdir(parents=True)
    paths = [f"données [v2]/{name}" for name in ("ep 2.hdf5", "ep 10.hdf5", "sub/回合.h5")]
    for path in paths:
        write(path, d4rl_tree())
    for typed in ("données [v2]", "don*/**/*.h*", "don*"):
        assert [file.path for file in check_buffer(typed).files] == paths
    assert "no file matches" in check_buffer("*.h5").errors[0]


def test_a_folder_is_not_checked_together_with_its_earlier_export(command):
    Path("data").mkdir()
    write("data/a.hdf5", export_tree())
    for _ in range(2):
        assert "Total samples: 12\n" in command("--files", "data")[1]
    assert len(os.listdir("data/buffer_check")) == 2


def test_text_from_a_file_never_drives_the_terminal(command):
    name = "\x1b[2J\nTotal samples: 0"
    tree = export_tree()
    tree["frame_000005"].update({name: np.nan, "action_say": name, "done": name})
    with h5py.File(write("a\x1b.hdf5", tree), "a") as file:
        file["frame_000002"][b"\xff\xfe"] = 1
    _, text = command("--files", "a\x1b.hdf5", write("b.hdf5", {name: 1}), "--json", "r.json")
    assert "\x1b" not in text
    assert "\nTotal samples: 0" not in text
    assert r"\x1b[2J\nTotal" in text
    assert "Output saved to" in text


def test_an_input_is_never_replaced_and_another_file_only_if_asked(command):
    before = write(Path("a.hdf5"), export_tree()).read_bytes()
    os.symlink("a.hdf5", "alias.hdf5")
    Path("notes").write_text("mine")
    for flag in ("--output", "--json"):
        assert "never replaced" in command("--files", "a.hdf5", flag, "alias.hdf5", "--overwrite")[1]
        assert "exists already" in command("--files", "a.hdf5", flag, "notes")[1]
    assert (Path("a.hdf5").read_bytes(), Path("notes").read_text()) == (before, "mine")
    assert command("--files", "a.hdf5", "--output", "notes", "--overwrite")[0] == 0
    assert h5py.is_hdf5("notes")


@pytest.mark.parametrize("tree", [export_tree(40, shape=(64, 64, 3)), d4rl_tree(3000)], ids=["frames", "flat"])
def test_a_full_disk_is_explained_and_leaves_no_export(tree):
    write("a.hdf5", tree)
    script = (
        "import resource, sys; from isaaclab_capture_entrypoints.cli import main\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5))\n"
        "sys.exit(main(['check-buffer', '--files', 'a.hdf5', '--output', 'out.hdf5']))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.returncode, os.listdir()) == (1, ["a.hdf5"])
    assert run.stderr.startswith("[ERROR] Can't write out.hdf5")
    assert len(run.stderr.splitlines()) == 1
