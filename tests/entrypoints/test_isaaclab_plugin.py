"""The plugin where Isaac Lab is absent or unlike 3.0. The real one is tested in tests/isaaclab."""

import json
import os
import subprocess
import sys

import pytest

from isaaclab_capture_entrypoints.cli import main

FLAGS = """
def add_common_train_args(parser, **options):
    parser.add_argument("--capture_env_sensors", type=int, default=0)
"""
WRAP = """
def wrap_sensor_capture(env, log_dir, args_cli):
    return "theirs"
"""
PLUGIN = "import isaaclab_capture_entrypoints.isaaclab_plugin\n"
COMMON = "import isaaclab_rl.entrypoints.common\n"
TRAINER = """
import argparse, json
from isaaclab_rl.entrypoints import common
parser = argparse.ArgumentParser()
common.add_common_train_args(parser)
args = parser.parse_args([])
wrap = getattr(common, "wrap_sensor_capture", lambda *_: "theirs")
print(json.dumps([wrap("ours", "logs", args), "capture_anomalies" in args]))
"""


def run(folder, common, script, **variables):
    package = folder / "isaaclab_rl" / "entrypoints"
    package.mkdir(parents=True)
    (package / "common.py").write_text(common)
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True, check=True)
    return json.loads(done.stdout), done.stderr


@pytest.mark.parametrize("imports", [PLUGIN + COMMON, COMMON + PLUGIN], ids=["plugin first", "plugin last"])
def test_the_take_over_works_in_either_order_of_import(tmp_path, imports):
    assert run(tmp_path, FLAGS + WRAP, imports + TRAINER) == (["ours", True], "")


@pytest.mark.parametrize("value", ["0", "off", " False "])
def test_the_switch_leaves_isaac_lab_alone_and_says_nothing(tmp_path, value):
    assert run(tmp_path, FLAGS + WRAP, PLUGIN + TRAINER, ISAACLAB_CAPTURE_TAKEOVER=value) == (["theirs", False], "")


@pytest.mark.parametrize(
    ("common", "cause"),
    [
        (FLAGS, "wrap_sensor_capture"),
        (FLAGS + WRAP.replace("args_cli", "args_cli, rank=0"), "rank=0"),
        (FLAGS.replace("parser", "group") + WRAP, "add_common_train_args(group"),
        (FLAGS + "    parser.add_argument('--capture_env_sensors_fps')\n" + WRAP, "--capture_env_sensors_fps"),
    ],
    ids=["no wrapper", "another wrapper", "another parser", "a new flag"],
)
def test_an_isaac_lab_that_is_built_otherwise_keeps_its_own_capture(tmp_path, common, cause):
    result, errors = run(tmp_path, common, PLUGIN + TRAINER)
    assert result == ["theirs", False]
    assert errors.count("its own sensor capture stays in use") == 1
    assert cause in errors


PLAYBACK = """
def add_common_play_args(parser, **options):
    pass

def create_isaaclab_env(task, env_cfg, args_cli, **options):
    import gymnasium
    return gymnasium.make(task)
"""
BOTH_COMMANDS = """
import argparse, contextlib, json, os
from isaaclab_rl.entrypoints import common
for name, add_flags in (("trained", common.add_common_train_args), ("played", common.add_common_play_args)):
    parser = argparse.ArgumentParser()
    add_flags(parser)
    args = parser.parse_args(["--capture_env_sensors", "1"])
    with contextlib.redirect_stdout(None):
        common.create_isaaclab_env("CartPole-v1", argparse.Namespace(log_dir=name), args).close()
print(json.dumps([os.path.exists("trained"), os.listdir("played/sensor_frames")]))
"""


def test_the_env_is_wrapped_as_it_is_made_for_playback_but_not_for_training(tmp_path):
    result, _ = run(tmp_path, FLAGS + WRAP + PLAYBACK, PLUGIN + BOTH_COMMANDS)
    assert result == [False, ["play"]]


def test_loading_the_plugin_imports_nothing_heavy(tmp_path):
    modules, _ = run(tmp_path, FLAGS + WRAP, PLUGIN + "import json, sys; print(json.dumps(list(sys.modules)))")
    assert not {"torch", "numpy", "gymnasium", "isaaclab_rl", "isaaclab_capture.args"} & set(modules)


@pytest.mark.parametrize(
    ("files", "flags", "remedy"),
    [
        ([], [], "pip install isaaclab==3.0.0"),
        (["__init__.py"], [], "wrap_sensor_capture"),
        (["__init__.py", "cli.py"], ["--log_dir=runs"], "--log_dir doesn't work with Isaac Lab's tasks"),
    ],
    ids=["no Isaac Lab", "Isaac Lab 2", "a flag of our trainer's"],
)
def test_a_hand_over_that_cannot_work_names_the_remedy(tmp_path, monkeypatch, capsys, files, flags, remedy):
    for name in files:
        (tmp_path / "isaaclab").mkdir(exist_ok=True)
        (tmp_path / "isaaclab" / name).touch()
    monkeypatch.syspath_prepend(tmp_path)
    try:
        assert main(["train", "--task", "Isaac-Cartpole", *flags]) == 1
    finally:
        sys.modules.pop("isaaclab", None)
    assert remedy in capsys.readouterr().err
