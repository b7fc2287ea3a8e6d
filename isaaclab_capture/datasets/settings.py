"""The settings of `check-buffer`, each declared once for its flag, its default and its presets; and presets."""

import argparse
import math
import os
import reprlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.plugins import suggest
from isaaclab_capture.base.yaml_file import read_yaml
from isaaclab_capture.errors import ConfigError

Threshold = float | Literal["auto", "off"]

DEFAULT_THRESHOLD = 0.1  # suits sparse rewards, where nearly every step has none
DEFAULT_MAX_LINES = 20

_MOST_KILOBYTES = 1024  # room for long lists of files
_HOW_TO_WRITE = "Write a name and a colon, and indent its settings below."
_BLANK = object()  # stands for a name with nothing after it


def parse_threshold(value: object) -> Threshold:
    if isinstance(value, str) and value.strip().lower() == "auto":
        return "auto"
    if isinstance(value, str) and value.strip().lower() == "off":
        return "off"
    if isinstance(value, str | Real) and not isinstance(value, bool):
        with suppress(ValueError, OverflowError):
            if 0 <= float(value) < math.inf:
                return float(value)
    raise ConfigError(f"The threshold is {reprlib.repr(value)}. Give a number from 0 up, such as 0.1, 'auto' or 'off'.")


def _threshold(value: object) -> Threshold:
    return parse_threshold("off" if value is False else value)  # YAML reads a bare `off` as false


def _role_and_path(text: str) -> tuple[str, str]:
    role, equals, path = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not ROLE=PATH, such as reward=rew")
    return role, path


def _switch(value: object) -> bool | None:
    return value if isinstance(value, bool) else None


def _path(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _texts(value: object) -> list[object] | None:
    texts = value if isinstance(value, list) else [value]
    return texts if all(isinstance(text, str) for text in texts) else None


def _roles(value: object) -> dict[str, str] | None:
    if isinstance(value, dict) and all(isinstance(path, str) for path in value.values()):
        return value
    return None


def _count(value: object) -> int | None:
    return int(value) if isinstance(value, int | str) and str(value).isdecimal() else None


@dataclass(frozen=True)
class SettingKind:
    """What a setting holds."""

    expected: str
    from_preset: Callable[[object], object]
    """The setting's value, or None if the preset's is not as `expected`."""
    flag_options: Mapping[str, Any] = field(default_factory=dict)
    """For `add_argument`."""


_MANY = {"nargs": "+", "action": "extend"}
_SWITCH = SettingKind("true or false, without quotes", _switch, {"action": "store_true"})
_FILE = SettingKind("a path", _path, {"metavar": "FILE"})
_FOLDER = SettingKind("a path", _path, {"metavar": "DIR"})
_FILES = SettingKind("a list of paths", _texts, {**_MANY, "metavar": "FILE"})
_ROLES = SettingKind("roles with their paths", _roles, {**_MANY, "metavar": "ROLE=PATH", "type": _role_and_path})
_COUNT = SettingKind("a whole number from 0 up", _count, {"metavar": "N", "type": int})
_THRESHOLD = SettingKind("a number, auto or off", _threshold)
_RULES = SettingKind("a list of KIND or KIND:FIELD", _texts, {**_MANY, "metavar": "KIND[:FIELD]"})


@dataclass(frozen=True)
class Setting:
    kind: SettingKind
    help: str
    default: object = None


SETTINGS_BY_TOPIC = {
    "input": {
        "files": Setting(_FILES, "datasets, folders of them, or patterns"),
        "threshold": Setting(
            _THRESHOLD,
            f"flag rewards of this size or more (default: {DEFAULT_THRESHOLD}); 'auto' flags outliers among dense "
            "ones, and 'off' only NaN and infinity",
            DEFAULT_THRESHOLD,
        ),
        "fields": Setting(_ROLES, "for an unknown layout: where state, action, reward, next_state and done are"),
        "ignore": Setting(_RULES, "findings and notices to leave unreported, as a comma list; both parts are globs"),
    },
    "output": {
        "output": Setting(_FILE, "the export (default: data/buffer_check/buffer_samples_<time>.hdf5; none for video)"),
        "only_abnormal": Setting(_SWITCH, "export only the abnormal samples, under their original numbers", False),
        "no_output": Setting(_SWITCH, "export nothing", False),
        "report": Setting(_FOLDER, "write a page with the rewards, the findings and the abnormal samples' frames"),
        "images": Setting(_FOLDER, "save the frames around each abnormal sample and finding as PNG"),
        "bgr": Setting(_SWITCH, "the stored images have blue first, as OpenCV's do", False),
        "json": Setting(_FILE, "write the whole result, with no list cut short"),
        "max_lines": Setting(
            _COUNT, f"cut lists on screen at N lines (default: {DEFAULT_MAX_LINES}; 0 shows all)", DEFAULT_MAX_LINES
        ),
        "overwrite": Setting(_SWITCH, "replace existing outputs; an input is never replaced", False),
    },
    "automation": {
        "strict": Setting(_SWITCH, "exit with 1 on any abnormal sample, other finding or unchecked part", False),
    },
}
SETTINGS = {name: setting for topic in SETTINGS_BY_TOPIC.values() for name, setting in topic.items()}


def _choose(presets: object, name: str | None) -> dict[str, object]:
    if not isinstance(presets, dict) or not presets:
        raise ConfigError(f"it has no presets. {_HOW_TO_WRITE}")
    if name is None:
        if len(presets) > 1 and all(isinstance(preset, dict) for preset in presets.values()):
            raise ConfigError(f"it has several presets, so --preset is needed. {suggest('', presets)}")
        name = next(iter(presets))
    if name not in presets:
        raise ConfigError(f"there is no preset {name!r}. {suggest(name, presets)}")
    preset = presets[name]
    if not isinstance(preset, dict):
        raise ConfigError(f"{name!r} is not a preset. {_HOW_TO_WRITE}")
    return preset


def _settings(preset: dict[str, object]) -> dict[str, object]:
    settings = {}
    for key, value in preset.items():
        name = key.replace("-", "_")
        if value is None:
            continue
        if name not in SETTINGS:
            raise ConfigError(f"there is no setting {name!r}. {suggest(name, SETTINGS)}")
        kind = SETTINGS[name].kind
        if value is _BLANK:
            raise ConfigError(f"{name} has no value. Give {kind.expected}, or remove the line.")
        settings[name] = kind.from_preset(value)
        if settings[name] is None:
            raise ConfigError(f"{name} is {reprlib.repr(value)}. Give {kind.expected}.")
    return settings


def load_preset(path: StrPath, name: str | None = None) -> dict[str, Any]:
    """Read named settings of `check-buffer` from a YAML file.

    Args:
        path: The file, which has the settings of each preset under its name.
        name: Which preset to take. It may be left out if the file has only one.

    Returns:
        The settings that the preset gives, under the names of the command's flags.

    Raises:
        ConfigError: The file can't be read, lacks the preset, or has a setting that can't be used.
    """
    path = os.path.expanduser(path)
    try:
        return _settings(_choose(read_yaml(path, _MOST_KILOBYTES, "it", blank=_BLANK), name))
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from error
