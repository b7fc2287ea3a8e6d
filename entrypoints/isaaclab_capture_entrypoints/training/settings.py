"""A YAML file of agent settings, laid over a trainer's defaults."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from isaaclab_capture.base.messages import warn
from isaaclab_capture.base.plugins import suggest
from isaaclab_capture.base.yaml_file import RepeatedKeyError, read_yaml
from isaaclab_capture.errors import ConfigError

_MOST_KILOBYTES = 64  # far more than all settings take, and quick to parse
_DISCOUNTS = {"gamma", "discount_factor", "gae_lambda", "lam", "tau"}


def read_agent_file(path: str) -> dict[Any, Any]:
    """The file's settings, not yet compared with any trainer's."""
    try:
        changes = read_yaml(path, _MOST_KILOBYTES, f"--agent {path}")
    except RepeatedKeyError as error:
        raise ConfigError(f"--agent {path}: {error.key!r} is set twice. Remove it from line {error.line}.") from error
    if not isinstance(changes, dict | None):
        raise ConfigError(f"--agent {path} holds no settings. Write a `name: value` pair on each line.")
    if not changes:
        warn(f"--agent {path} sets nothing, so the defaults are used.")
    return changes or {}


def apply_settings(defaults: Mapping[str, Any], changes: Mapping[Any, Any]) -> dict[str, Any]:
    """`defaults` with `changes` applied. A change must name a default, and be the same kind of value."""

    def merge(old: Mapping[str, Any], new: Mapping[Any, Any], prefix: str) -> dict[str, Any]:
        merged = dict(old)
        for key, value in new.items():
            name = f"{prefix}{key}"
            if key not in old:
                raise ConfigError(f"--agent: there is no setting {name!r}. {_advise(name, defaults)}")
            if not isinstance(old[key], Mapping):
                merged[key] = _convert(value, old[key], name)
            elif isinstance(value, Mapping | None):
                merged[key] = merge(old[key], value or {}, f"{name}.")
            else:
                raise ConfigError(f"--agent: {name} is a section. Indent its settings under it: {', '.join(old[key])}.")
        return merged

    return merge(defaults, changes, "")


def _names(settings: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in settings.items():
        yield prefix + key
        if isinstance(value, Mapping):
            yield from _names(value, f"{prefix}{key}.")


def _advise(name: str, defaults: Mapping[str, Any]) -> str:
    known = list(_names(defaults))
    if elsewhere := [other for other in known if other.split(".")[-1] == name.split(".")[-1]]:
        return f"Indent it to stand at {' or '.join(elsewhere)}."
    return suggest(name, known)


def _convert(value: Any, default: Any, name: str) -> Any:
    """A default of None stands for a number that may be left unset."""
    if isinstance(default, list):
        if isinstance(value, list) and value:
            return [_convert(item, default[0], f"an item of {name}") for item in value]
        wanted = f"a list such as {default}"
    elif isinstance(default, bool | str):
        if type(value) is type(default):
            return value
        wanted = "true or false" if isinstance(default, bool) else f"a name such as {default}"
    elif isinstance(default, int):
        number, least = _number(value), min(default, 1)
        if number.is_integer() and number >= least:
            return int(number)
        wanted = f"a whole number of {least} or more"
    else:
        if value is None and default is None:
            return None
        low, high, wanted = _range(name.split(".")[-1])
        if math.isfinite(number := _number(value)) and low <= number <= high:
            return number
    shown = f"a {type(value).__name__}" if isinstance(value, list | dict) and value else repr(value)
    raise ConfigError(f"--agent: {name} is {shown}. It must be {wanted}.")


def _range(key: str) -> tuple[float, float, str]:
    if key in _DISCOUNTS:
        return 0, 1, "a number from 0 to 1, such as 0.99"
    if "log" in key.split("_"):
        return -math.inf, math.inf, "a number, such as -0.5"
    return 0, math.inf, "a number of 0 or more, such as 0.001 or 1e-3"


def _number(value: Any) -> float:
    """NaN for what is no number. YAML 1.1 leaves `1e-3` as text, so text is tried too."""
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan
