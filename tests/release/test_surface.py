"""Programs that were written against a release still run: its names, arguments, flags and defaults are all there."""

import argparse
import importlib
import json

import pytest

from isaaclab_capture import CaptureEnvSensors, add_capture_args
from tests.release import surface
from tests.scripted import ScriptedEnv, read_summary, run

POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def recorded(release):
    return json.loads((release / "surface.json").read_text())


def assert_takes_old_calls(old, new, name):
    assert all(parameter in new for parameter in old), name
    positional = [parameter for parameter in old if parameter[1] in POSITIONAL]
    assert new[: len(positional)] == positional, name
    added = [parameter for parameter in new if parameter not in old]
    assert all(default is not None or kind.startswith("VAR") for _, kind, default in added), name


def test_every_released_name_is_listed_and_takes_the_same_calls(release):
    names = {key: old for key, old in recorded(release).items() if ":" in key}
    assert names
    for key, old in names.items():
        module, name = key.split(":")
        assert name in surface.public_names()[module]
        new = surface.describe_name(module, name)
        if "function" in old:
            assert_takes_old_calls(old["function"], new["function"], key)
            continue
        assert set(old["bases"]) <= set(new["bases"]), key
        assert set(new["abstract"]) <= set(old["abstract"]), key
        assert new["dataclass"] >= old["dataclass"], key
        assert_takes_old_calls(old["constructor"] or [], new["constructor"] or [], key)
        for member, parameters in old["members"].items():
            assert_takes_old_calls(parameters or [], new["members"][member] or [], f"{key}.{member}")


def test_every_released_flag_keeps_its_default(release):
    for command, flags in surface.all_flags().items():
        old = recorded(release)[command]
        assert {flag: flags.get(flag) for flag in old} == old


@pytest.mark.parametrize("module", surface.public_names())
def test_a_module_exports_exactly_the_listed_names(module):
    assert sorted(importlib.import_module(module).__all__) == sorted(surface.public_names()[module])


def test_flags_keep_their_types_on_the_namespace():
    parser = argparse.ArgumentParser()
    add_capture_args(parser)
    typed = {
        "capture_env_sensors": 2,
        "capture_env_sensors_length": 3,
        "capture_env_sensors_interval": 0,
        "capture_env_sensors_ids": "0,1",
        "capture_env_sensors_max_size": "1GB",
        "capture_anomalies_reward_threshold": 2.0,
    }
    args = vars(parser.parse_args([f"--{flag}={value}" for flag, value in typed.items()]))
    assert {flag: repr(args[flag]) for flag in typed} == {flag: repr(value) for flag, value in typed.items()}


def test_the_wrapper_takes_every_released_keyword(tmp_path):
    options = {
        "episodes": "explicit",
        "ids": [1],
        "include": "camera",
        "source": "scene",
        "layout": "hwc",
        "style": "annotated",
        "max_size": "1MB",
        "on_full": "drop",
        "queue_size": 10**6,
        "anomalies": "warn",
        "memory": "1MB",
        "reward_threshold": 1000,
    }
    run(CaptureEnvSensors(ScriptedEnv(), tmp_path, 9, 1, 9, "file", incidents_dir=tmp_path / "i", **options), 2)
    assert read_summary(tmp_path)["frames_written"] == 3
