"""Named settings for the check, from a YAML file."""

import os
from typing import Any

from isaaclab_capture.base.files import StrPath
from isaaclab_capture.base.plugins import suggest
from isaaclab_capture.base.yaml_file import read_yaml
from isaaclab_capture.datasets.settings import SETTINGS
from isaaclab_capture.errors import ConfigError

_MOST_KILOBYTES = 1024  # room for long lists of files
_HOW_TO_WRITE = "Write a name and a colon, and indent its settings below."
_BLANK = object()  # stands for a name with nothing after it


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
        if value is _BLANK:
            raise ConfigError(f"{name} has no value. Give {SETTINGS[name].kind.expected}, or remove the line.")
        settings[name] = SETTINGS[name].from_preset(name, value)
    return settings


def load_preset(path: StrPath, name: str | None = None) -> dict[str, Any]:
    """The settings of a preset, under the names of the command's flags. A file's only preset needs no `name`."""
    path = os.path.expanduser(path)
    try:
        return _settings(_choose(read_yaml(path, _MOST_KILOBYTES, "it", blank=_BLANK), name))
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from error
