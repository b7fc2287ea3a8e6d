"""Named settings for the check, from a YAML file."""

import os
import reprlib
from typing import Any

import yaml

from isaaclab_capture.base.errors import ConfigError
from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.plugins import suggest
from isaaclab_capture.datasets.check import parse_threshold

_MAX_BYTES = 2**20
_SWITCHES = ("bgr", "no_output", "only_abnormal", "overwrite", "strict")
_PATHS = ("images", "json", "output", "report")
_SETTINGS = ("fields", "files", "max_lines", "threshold", *_PATHS, *_SWITCHES)


class _Loader(yaml.SafeLoader):
    """PyYAML lets the last of two equal keys win silently, and reads the name `no` as False."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode) and key.value != "<<"):
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
            key.tag = "tag:yaml.org,2002:str"
        return node


def _read(path: str) -> Any:
    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise ConfigError("it is over 1 MiB. Name a YAML file of presets.")
        return yaml.load(data, _Loader)
    except OSError as error:
        raise ConfigError(f"{error.strerror}. Check the path.") from error
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise ConfigError(
            f"{line}{error.problem}. Use plain spaces, not tabs or no-break ones, and single-quote paths."
        ) from error
    except yaml.YAMLError as error:
        raise ConfigError(f"it is not UTF-8 text ({str(error).splitlines()[0]}). Save it as UTF-8.") from error
    except RecursionError as error:
        raise ConfigError("it nests too deep. A preset is a name with flat settings.") from error


def _setting(name: str, value: Any) -> Any:
    if name not in _SETTINGS:
        raise ConfigError(f"there is no setting {name!r}. {suggest(name, _SETTINGS)}")
    if name == "threshold" and not isinstance(value, list | dict):
        return parse_threshold(value)
    if name == "max_lines" and isinstance(value, int | str) and str(value).isdecimal():
        return int(value)
    if name == "files" and isinstance(value, str):
        return [value]
    if name == "files":
        fits, expected = isinstance(value, list) and all(isinstance(v, str) for v in value), "a list of paths"
    elif name == "fields":
        fits, expected = isinstance(value, dict) and all(isinstance(v, str) for v in value.values()), "role: path pairs"
    elif name in _SWITCHES:
        fits, expected = isinstance(value, bool), "true or false, without quotes"
    elif name in _PATHS:
        fits, expected = isinstance(value, str), "a path"
    else:
        fits, expected = False, "a whole number from 0 up"
    if not fits:
        raise ConfigError(f"{name} is {reprlib.repr(value)}. Give {expected}.")
    return value


def load_preset(path: StrPath, name: str | None = None) -> dict[str, Any]:
    """The settings of a preset, under the names of the command's flags. A file's only preset needs no `name`."""
    path = os.path.expanduser(path)
    try:
        presets = _read(path)
        if not isinstance(presets, dict) or not presets:
            raise ConfigError("it has no presets. Write a name and a colon, and indent its settings below.")
        if name is None and len(presets) > 1 and all(isinstance(preset, dict) for preset in presets.values()):
            raise ConfigError(f"it has several presets, so --preset is needed. {suggest('', presets)}")
        name = next(iter(presets)) if name is None else name
        if name not in presets:
            raise ConfigError(f"there is no preset {name!r}. {suggest(name, presets)}")
        if not isinstance(presets[name], dict):
            raise ConfigError(f"{name!r} is not a preset. Write a name and a colon, and indent its settings below.")
        settings = {key.replace("-", "_"): value for key, value in presets[name].items() if value is not None}
        return {key: _setting(key, value) for key, value in settings.items()}
    except ValueError as error:  # ours, or YAML's for a date that doesn't exist
        raise ConfigError(f"{path}: {error}") from error
