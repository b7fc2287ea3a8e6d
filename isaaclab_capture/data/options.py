"""The capture settings: one frozen, validated object, filled from flags or keywords."""

import math
import numbers
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from isaaclab_capture.base.errors import ConfigError
from isaaclab_capture.base.plugins import plugin_names, suggest
from isaaclab_capture.base.sizes import parse_size

EPISODE_MODES = ("auto", "explicit")
SOURCES = ("auto", "scene", "observation", "render")
STYLES = ("standard", "annotated")
FULL_QUEUE_POLICIES = ("wait", "drop")
ANOMALY_MODES = ("off", "warn", "stop")


@dataclass(frozen=True)
class Layout:
    """How to read an image observation whose shape is ambiguous."""

    key: str | None
    """The observation it applies to; None for all."""
    channels_first: bool
    channels_per_frame: int | None


def _items(value: Any) -> list[str]:
    """The distinct entries of a comma list or a sequence, in order."""
    parts = value if isinstance(value, Iterable) and not isinstance(value, str) else str(value).split(",")
    items = list(dict.fromkeys(filter(None, (str(part).strip() for part in parts))))
    if not items:
        raise ConfigError(f"{value!r} is an empty list. Give one or more values with commas between them.")
    return items


def _count(value: Any) -> int:
    if not isinstance(value, numbers.Integral) and not re.fullmatch(r"\s*[+-]?\d+(_\d+)*\s*", str(value)):
        raise ConfigError(f"{value!r} is not a whole number. Give 0 or more, such as 4.")
    if int(value) < 0:
        raise ConfigError(f"{value} is negative. Give 0 or more.")
    return int(value)


def _one_of(choices: Sequence[str]) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        if value not in choices:
            raise ConfigError(f"{value!r} is not a known value. {suggest(str(value), choices)}")
        return str(value)

    return parse


def parse_formats(value: Any) -> tuple[str, ...]:
    """The installed sinks that a comma list names."""
    known = plugin_names("sink")
    formats = _items(value) if str(value).strip(", ") else [""]
    for name in formats:
        if name not in known:
            raise ConfigError(f"Unsupported sensor capture output format: {name!r}. {suggest(name, known)}")
    return tuple(formats)


def _sources(value: Any) -> tuple[str, ...]:
    sources = tuple(map(_one_of(SOURCES), _items(value)))
    if "auto" in sources and len(sources) > 1:
        raise ConfigError(f"{value!r} mixes 'auto' with named sources. Give 'auto' alone, or only names.")
    return sources


def _layout(text: str) -> Layout:
    match = re.fullmatch(r"(?:(.+)=)?((?i:hwc|chw))(?::([134]))?", text)
    if not match:
        raise ConfigError(f"{text!r} is no layout. Write [KEY=]hwc or [KEY=]chw, and maybe :1, :3 or :4 after it.")
    return Layout(match[1], match[2].lower() == "chw", int(match[3]) if match[3] else None)


def _room(value: Any) -> int:
    size = parse_size(value)
    if not size:
        raise ConfigError(f"{value!r} leaves no room. Give a size such as 256MB.")
    return size


def _threshold(value: Any) -> float:
    try:
        threshold = float(value)
    except (TypeError, ValueError):
        threshold = math.nan
    if not 0 < threshold < math.inf:
        raise ConfigError(f"{value!r} is not a positive number. Give one such as 10 or 0.5.")
    return threshold


# Field of `CaptureConfig`: its flag, and what turns the user's value into the field's.
OPTIONS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "views": ("capture_env_sensors", _count),
    "length": ("capture_env_sensors_length", _count),
    "interval": ("capture_env_sensors_interval", lambda value: max(_count(value), 1)),
    "formats": ("capture_env_sensors_format", parse_formats),
    "episodes": ("capture_env_sensors_episodes", _one_of(EPISODE_MODES)),
    "ids": ("capture_env_sensors_ids", lambda value: tuple(dict.fromkeys(map(_count, _items(value))))),
    "include": ("capture_env_sensors_include", lambda value: tuple(_items(value))),
    "source": ("capture_env_sensors_source", _sources),
    "layout": ("capture_env_sensors_layout", lambda value: tuple(map(_layout, _items(value)))),
    "style": ("capture_env_sensors_style", _one_of(STYLES)),
    "max_size": ("capture_env_sensors_max_size", parse_size),
    "on_full": ("capture_env_sensors_on_full", _one_of(FULL_QUEUE_POLICIES)),
    "queue_size": ("capture_env_sensors_queue_size", _room),
    "anomalies": ("capture_anomalies", _one_of(ANOMALY_MODES)),
    "memory": ("capture_anomalies_memory", _room),
    "reward_threshold": ("capture_anomalies_reward_threshold", _threshold),
}


@dataclass(frozen=True, kw_only=True)
class CaptureConfig:
    """Parsed settings. Build it with `parse` or `from_args`, which validate."""

    views: int = 0
    length: int = 200
    interval: int = 2000
    formats: tuple[str, ...] = ("tensorboard",)
    episodes: str = "auto"
    ids: tuple[int, ...] = ()
    include: tuple[str, ...] = ()
    source: tuple[str, ...] = ("auto",)
    layout: tuple[Layout, ...] = ()
    style: str = "standard"
    max_size: int = 10 * 10**9
    on_full: str = "wait"
    queue_size: int = 256 * 10**6
    anomalies: str = "off"
    memory: int = 256 * 10**6
    reward_threshold: float | None = None

    @classmethod
    def parse(cls, **values: Any) -> "CaptureConfig":
        """Settings from values as users give them; None stands for the default."""
        parsed = {}
        for name, value in values.items():
            if name not in OPTIONS:
                raise TypeError(f"{name!r} is not a capture option. {suggest(name, OPTIONS)}")
            flag, parse = OPTIONS[name]
            try:
                if value is not None:
                    parsed[name] = parse(value)
            except ConfigError as error:
                raise ConfigError(f"{error} (--{flag})") from None
        return cls(**parsed)

    @classmethod
    def from_args(cls, args: object) -> "CaptureConfig":
        """Settings from a namespace; missing attributes take their defaults."""
        return cls.parse(**{name: getattr(args, flag, None) for name, (flag, _) in OPTIONS.items()})

    @property
    def saves_frames(self) -> bool:
        return self.views > 0 or bool(self.ids)

    @property
    def enabled(self) -> bool:
        return self.saves_frames or self.anomalies != "off"

    def env_ids(self, num_envs: int) -> tuple[int, ...]:
        """The captured envs; the first one leads."""
        for env_id in self.ids:
            if env_id >= num_envs:
                raise ConfigError(
                    f"Env id {env_id} is out of range: there are {num_envs} envs, so ids run from 0 to "
                    f"{num_envs - 1}. Change --capture_env_sensors_ids."
                )
        return self.ids or tuple(range(min(self.views, num_envs)))
