"""The capture options. Each is declared here once, for its flag, its default, its keyword and its setting."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from isaaclab_capture.base.plugins import suggest
from isaaclab_capture.data import option_values as kinds
from isaaclab_capture.data.axes import Axes
from isaaclab_capture.data.option_values import ValueKind, one_of
from isaaclab_capture.errors import ConfigError

Value = TypeVar("Value")

_TYPO_LIKENESS = 0.85  # `capture_env_sensor` is meant for us; a script's own `capture_video` is not


@dataclass(frozen=True)
class Option:
    """The declaration of one capture option, from which its flag and its keyword are made."""

    flag: str
    """Without its dashes, as on a namespace."""
    kind: ValueKind
    default: object
    help: str


def _option(*, flag: str, kind: ValueKind, default: Value, help: str) -> Value:
    return field(default=default, metadata={"option": Option(flag, kind, default, help)})


@dataclass(frozen=True, kw_only=True)
class CaptureConfig:
    """Parsed settings. Build it with `parse` or `from_args`, which validate."""

    auto: bool = _option(
        flag="capture_auto",
        kind=kinds.SWITCH,
        default=False,
        help="switch on what suits the task: the checks, endings and, if it reads a camera, a few frames",
    )
    views: int = _option(
        flag="capture_env_sensors",
        kind=kinds.COUNT,
        default=0,
        help="save a grid of the first N envs from every camera; 0 is off",
    )
    length: int = _option(
        flag="capture_env_sensors_length",
        kind=kinds.STEPS,
        default=200,
        help="episode steps that a window lasts; 0 saves nothing",
    )
    interval: int = _option(
        flag="capture_env_sensors_interval",
        kind=kinds.INTERVAL,
        default=2000,
        help="episode steps from one window's start to the next",
    )
    every: int = _option(
        flag="capture_env_sensors_every",
        kind=kinds.STEPS,
        default=0,
        help="the least training steps between the starts of two saved windows",
    )
    formats: tuple[str, ...] = _option(
        flag="capture_env_sensors_format",
        kind=kinds.FORMATS,
        default=("tensorboard",),
        help="any of tensorboard, file, video, hdf5 and wandb, with commas between",
    )
    episodes: str = _option(
        flag="capture_env_sensors_episodes",
        kind=one_of("auto", "explicit"),
        default="auto",
        help="count every reset, or only calls of reset()",
    )
    ids: tuple[int, ...] = _option(
        flag="capture_env_sensors_ids",
        kind=kinds.ENV_IDS,
        default=(),
        help="save these envs, such as 0,7,42, instead of the first N; switches capture on",
    )
    include: tuple[str, ...] = _option(
        flag="capture_env_sensors_include",
        kind=kinds.GLOBS,
        default=(),
        help="save only streams that match these globs over <sensor>/<data_type>",
    )
    source: tuple[str, ...] = _option(
        flag="capture_env_sensors_source",
        kind=kinds.SOURCES,
        default=("auto",),
        help="any of scene, observation and render; auto takes the first with images",
    )
    layout: Mapping[str | None, Axes] | None = _option(
        flag="capture_env_sensors_layout",
        kind=kinds.AXES,
        default=None,
        help="axes of image observations as [KEY=]hwc|chw[:CHANNELS_PER_FRAME], such as chw:1",
    )
    style: str = _option(
        flag="capture_env_sensors_style",
        kind=one_of("standard", "annotated"),
        default="standard",
        help="plain pixels, or pictures with labels, colour maps and legends",
    )
    max_size: int = _option(
        flag="capture_env_sensors_max_size",
        kind=kinds.DISK_SIZE,
        default=10 * 10**9,
        help="disk budget for the frames and endings of each rank; 0 is no limit",
    )
    on_full: str = _option(
        flag="capture_env_sensors_on_full",
        kind=one_of("wait", "drop"),
        default="wait",
        help="when the writer lags: lose nothing, or never stall",
    )
    queue_size: int = _option(
        flag="capture_env_sensors_queue_size",
        kind=kinds.MEMORY_SIZE,
        default=256 * 10**6,
        help="memory for frames that wait to be written",
    )
    endings: tuple[str, ...] = _option(
        flag="capture_endings",
        kind=kinds.NAMES,
        default=(),
        help="keep these episodes' last steps: any of worst, best, typical, terminated, truncated or a term",
    )
    endings_length: int = _option(
        flag="capture_endings_length",
        kind=kinds.SOME_STEPS,
        default=50,
        help="steps that are kept before an episode's end",
    )
    endings_every: int = _option(
        flag="capture_endings_every",
        kind=kinds.SOME_STEPS,
        default=2000,
        help="training steps in a period, in which each rule keeps one episode",
    )
    endings_memory: int = _option(
        flag="capture_endings_memory",
        kind=kinds.MEMORY_SIZE,
        default=256 * 10**6,
        help="memory for the recent steps of the envs whose endings may be kept",
    )
    anomalies: str = _option(
        flag="capture_anomalies",
        kind=one_of("off", "warn", "stop"),
        default="off",
        help="watch all envs for bad numbers and broken images",
    )
    memory: int = _option(
        flag="capture_anomalies_memory",
        kind=kinds.MEMORY_SIZE,
        default=256 * 10**6,
        help="memory for the recent steps that an incident's recording is cut from",
    )
    reward_threshold: float | None = _option(
        flag="capture_anomalies_reward_threshold",
        kind=kinds.POSITIVE,
        default=None,
        help="with --capture_anomalies, also report any abs(reward) >= X",
    )
    ignore: tuple[str, ...] = _option(
        flag="capture_anomalies_ignore",
        kind=kinds.IGNORED,
        default=(),
        help="leave these unreported: KIND or KIND:FIELD, both globs, with commas between",
    )
    on_incident: tuple[str, ...] = _option(
        flag="capture_on_incident",
        kind=kinds.COMMAND,
        default=(),
        help="run this for each new incident, with its line of JSON on the standard input; no shell runs it",
    )
    may_render: bool = True
    """False if only `auto` asks for pictures. They are then taken only where the task has made them itself."""

    @classmethod
    def parse(cls, **values: object) -> "CaptureConfig":
        """Check options that are given by keyword, and fill in the others.

        Args:
            **values: By the names of this class's fields, as text or as Python values. None stands for the default or,
                with `auto`, for its choice.

        Raises:
            ConfigError: A value can't be used, or two contradict each other.
            TypeError: A name is no option.
        """
        parsed: dict[str, Any] = {}
        for name, value in values.items():
            if name not in OPTIONS:
                raise TypeError(f"{name!r} is not a capture option. {suggest(name, OPTIONS)}")
            if value is None:
                continue
            try:
                parsed[name] = OPTIONS[name].kind.parse(value)
            except ConfigError as error:
                raise ConfigError(f"{error} (--{OPTIONS[name].flag})") from None
        if parsed.get("auto"):
            parsed = _chosen_by_auto(parsed) | parsed
        if parsed.get("on_incident") and parsed.setdefault("anomalies", "warn") == "off":
            raise ConfigError("--capture_on_incident would never run with --capture_anomalies off. Drop one of them.")
        return cls(**parsed)

    @classmethod
    def from_args(cls, args: object) -> "CaptureConfig":
        """Check the capture flags of a training script, and fill in those that are missing.

        Args:
            args: An `argparse.Namespace`, or a mapping whose keys are flags with or without their dashes.

        Raises:
            ConfigError: A value can't be used, or a key of a mapping is a mistyped flag.
        """
        return cls.parse(**given_options(args))

    @property
    def saves_frames(self) -> bool:
        return self.views > 0 or bool(self.ids)

    @property
    def enabled(self) -> bool:
        """Whether any of frames, endings and the checks is on."""
        return self.saves_frames or bool(self.endings) or self.anomalies != "off"

    def env_ids(self, num_envs: int) -> tuple[int, ...]:
        """The ids of the envs whose frames are saved, among `num_envs`. The first one's episodes name the files."""
        for env_id in self.ids:
            if env_id >= num_envs:
                raise ConfigError(
                    f"Env id {env_id} is out of range: there are {num_envs} envs, so ids run from 0 to "
                    f"{num_envs - 1}. Change --capture_env_sensors_ids."
                )
        return self.ids or tuple(range(min(self.views, num_envs)))


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(CaptureConfig) if each.metadata}

GIVEN_DEFAULTS = "capture_given_defaults"
"""On a namespace, the flags that were typed with their default values, which only `auto` tells from absent ones."""


def _chosen_by_auto(given: Mapping[str, Any]) -> dict[str, object]:
    """The options that `--capture_auto` sets, given those that the user has set."""
    return {
        "anomalies": "warn",
        "endings": ("worst", "best", "typical"),
        "endings_length": 200,  # four seconds of a legged robot, which show its gait
        "views": 0 if "ids" in given else 4,
        "length": 50,
        "every": given.get("endings_every", CaptureConfig.endings_every),
        "may_render": any(given.get(name) for name in ("views", "ids", "source", "include")),
    }


def given_flag(args: object, flag: str) -> Any:
    """The value of a flag in a namespace or a mapping, or None. A mapping's key may have the flag's dashes."""
    if isinstance(args, Mapping):
        return args.get(flag, args.get(f"--{flag}"))
    return getattr(args, flag, None)


def given_options(args: object) -> dict[str, object]:
    """What the user chose for each option in a namespace or a mapping, by its keyword; None where nothing."""
    if isinstance(args, Mapping):
        _refuse_typos(args)
    values = {name: given_flag(args, option.flag) for name, option in OPTIONS.items()}
    defaults = {name: option.kind.spell(option.default) for name, option in OPTIONS.items()}
    if any(values[name] is None and default is not None for name, default in defaults.items()):
        return values  # no parser has filled in the defaults
    typed = str(given_flag(args, GIVEN_DEFAULTS)).split(",")
    return {
        name: None if value == defaults[name] and OPTIONS[name].flag not in typed else value
        for name, value in values.items()
    }


def _refuse_typos(args: Mapping[object, object]) -> None:
    """No parser has seen these keys, and a mistyped one would leave capture off. The script's own may be among them."""
    flags = [option.flag for option in OPTIONS.values()]
    for key in args:
        flag = str(key).removeprefix("--")
        if flag in (*flags, GIVEN_DEFAULTS):
            continue
        if flag.startswith(tuple(flags)) or difflib.get_close_matches(flag, flags, cutoff=_TYPO_LIKENESS):
            raise ConfigError(f"{key!r} is not a capture flag. {suggest(flag, flags)}")
