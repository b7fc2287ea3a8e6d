import argparse
import subprocess
import sys

import pytest

from isaaclab_capture import CaptureEnvSensors, add_capture_args, add_common_train_args, wrap_sensor_capture
from isaaclab_capture.base.sizes import parse_size
from isaaclab_capture.config import CaptureConfig
from tests.scripted import ScriptedEnv, flags


def parse(*arguments, **options):
    parser = argparse.ArgumentParser()
    add_common_train_args(parser, **options)
    return parser.parse_args(arguments)


def test_defaults_are_those_of_the_contract():
    args = parse()
    unset = ["task", "num_envs", "seed", "agent", "max_iterations", "video_length", "run_timestamp", "ray_proc_id"]
    assert [getattr(args, name) for name in unset] == [None] * len(unset)
    assert (args.video, args.distributed, args.export_io_descriptors, args.frontend) == (False, False, False, "torch")
    assert (args.capture_env_sensors, args.capture_env_sensors_length, args.capture_env_sensors_interval) == (
        0,
        200,
        2000,
    )
    assert args.capture_env_sensors_format == "tensorboard"
    assert CaptureConfig.from_args(args) == CaptureConfig() == CaptureConfig.from_args(argparse.Namespace())


def test_optional_groups_can_be_left_out():
    args = parse("--max_iterations", "3", include_agent=False, include_distributed=False, max_iterations_type=str)
    assert not {"agent", "distributed", "run_timestamp"} & vars(args).keys()
    assert args.max_iterations == "3"


def test_capture_args_are_only_capture_flags():
    parser = argparse.ArgumentParser()
    add_capture_args(parser)
    assert all(name.startswith("capture_") for name in vars(parser.parse_args([])))


@pytest.mark.parametrize(
    ("flag", "value", "words"),
    [
        ("", "-1", "negative"),
        ("_length", "-5", "negative"),
        ("_interval", "2.5", "whole number"),
        ("_ids", "1,-2", "negative"),
        ("_ids", ",", "empty"),
        ("_format", "file,vidoe", "Did you mean 'video'"),
        ("_source", "auto,scene", "mixes"),
        ("_style", "Annotated", "Did you mean 'annotated'"),
        ("_max_size", "-1GB", "negative"),
        ("_max_size", "1,5GB", "comma"),
        ("_max_size", "1.5", "Add a unit"),
        ("_queue_size", "0", "no room"),
        ("_layout", "nchw", "hwc"),
    ],
)
def test_a_bad_value_is_a_usage_error_that_says_why(capsys, flag, value, words):
    with pytest.raises(SystemExit, match="2"):
        parse(f"--capture_env_sensors{flag}={value}")
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "size"),
    [("500mb", 5 * 10**8), ("1.5 GiB", 3 * 2**29), (" 2G ", 2 * 10**9), ("4096", 4096), ("0", 0), ("1e3 kB", 10**6)],
)
def test_sizes_are_read_as_people_type_them(text, size):
    assert parse_size(text) == size


def test_lists_stay_strings_and_forgive_spaces():
    args = parse("--capture_env_sensors_format", "file, tensorboard,file")
    assert args.capture_env_sensors_format == "file, tensorboard,file"
    assert CaptureConfig.from_args(args).formats == ("file", "tensorboard")


@pytest.mark.parametrize("arguments", [["--capture_env_sensors", "2"], ["--capture_env_sensors_ids", "0"]])
def test_capture_switches_cameras_on(arguments):
    assert parse(*arguments).enable_cameras
    assert not hasattr(parse("--capture_env_sensors", "0"), "enable_cameras")


def test_with_everything_off_the_env_comes_back_itself(tmp_path):
    env = ScriptedEnv()
    assert wrap_sensor_capture(env, tmp_path, parse()) is env
    assert not list(tmp_path.iterdir())


def test_the_wrapper_exposes_its_arguments(tmp_path, frames):
    env = wrap_sensor_capture(ScriptedEnv(), str(tmp_path), flags(2, length=5, interval=0))
    env.close()
    assert isinstance(env, CaptureEnvSensors)
    assert (env.output_dir, env.frame_count, env.capture_num_envs, env.interval) == (str(frames), 5, 2, 1)
    assert (env.output_format, env.writer) == ("file", None)
    env = CaptureEnvSensors(ScriptedEnv(), tmp_path, 1, 1, 1)
    env.close()
    assert env.writer is not None


def test_an_unknown_format_or_option_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"^Unsupported sensor capture output format: 'gif'"):
        CaptureEnvSensors(ScriptedEnv(), tmp_path, 1, 1, 1, "gif")
    with pytest.raises(TypeError, match="Did you mean 'style'"):
        CaptureEnvSensors(ScriptedEnv(), tmp_path, 1, 1, 1, styel="annotated")


def test_another_librarys_env_is_pointed_to_the_adapters(tmp_path):
    with pytest.raises(ValueError, match="get_adapter"):
        wrap_sensor_capture(object(), tmp_path, flags())


def test_flags_need_no_torch_and_the_core_no_rl_library():
    code = """
import argparse, sys, isaaclab_capture as ic
ic.add_common_train_args(argparse.ArgumentParser())
assert "torch" not in sys.modules
[getattr(ic, name) for name in ic.__all__]
assert not {"skrl", "rsl_rl", "rl_games", "stable_baselines3", "warp", "av"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_mapping_stands_for_a_namespace_and_may_hold_the_scripts_own_settings():
    given = {"capture_env_sensors": 4, "--capture_env_sensors_format": "file", "capture_video": True, 3: None}
    assert CaptureConfig.from_args(given) == CaptureConfig(views=4, formats=("file",))


@pytest.mark.parametrize("key", ["capture_env_sensor", "capture-env-sensors", "capture_env_sensors_lenght"])
def test_a_mistyped_key_of_a_mapping_is_refused(key):
    with pytest.raises(ValueError, match=f"'{key}' is not a capture flag. Did you mean 'capture_env_sensors"):
        CaptureConfig.from_args({key: 4})
