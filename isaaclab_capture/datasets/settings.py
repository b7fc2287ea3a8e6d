"""The settings of `check-buffer`. Each is declared here once, for its flag, its default and its use in a preset."""

import argparse
import math
import reprlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal

from isaaclab_capture.errors import ConfigError

Threshold = float | Literal["auto", "off"]

DEFAULT_THRESHOLD = 0.1  # suits sparse rewards, where nearly every step has none
DEFAULT_MAX_LINES = 20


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

    def from_preset(self, name: str, value: object) -> object:
        parsed = self.kind.from_preset(value)
        if parsed is None:
            raise ConfigError(f"{name} is {reprlib.repr(value)}. Give {self.kind.expected}.")
        return parsed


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
        "strict": Setting(_SWITCH, "exit with 1 on any abnormal sample or other finding", False),
    },
}
SETTINGS = {name: setting for topic in SETTINGS_BY_TOPIC.values() for name, setting in topic.items()}
