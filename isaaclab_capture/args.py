"""The command-line flags."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any

from isaaclab_capture.base.errors import ConfigError
from isaaclab_capture.data import options as config

_DEFAULTS = config.CaptureConfig()


class _CaptureFlag(argparse.Action):
    """Stores a value, and asks the simulator for camera rendering once capture is on."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, values: Any, option: str | None = None
    ) -> None:
        setattr(namespace, self.dest, values)
        if getattr(namespace, "capture_env_sensors", 0) or getattr(namespace, "capture_env_sensors_ids", None):
            namespace.enable_cameras = True


def add_capture_args(parser: argparse.ArgumentParser) -> None:
    """Register the `--capture_*` flags. Lists and sizes are checked, and stay strings on the namespace."""
    group = parser.add_argument_group("capture")

    def add(name: str, default: object, metavar: str | Sequence[str], text: str, store: type = str) -> None:
        flag, parse = config.OPTIONS[name]

        def check(value: str) -> object:
            try:
                parse(value)
            except ConfigError as error:
                raise argparse.ArgumentTypeError(str(error)) from None
            return store(value)

        group.add_argument(
            f"--{flag}",
            action=_CaptureFlag,
            type=check,
            default=default,
            metavar=metavar if isinstance(metavar, str) else f"{{{','.join(metavar)}}}",
            help=text if default is None else f"{text} (default: %(default)s)",
        )

    add("views", _DEFAULTS.views, "N", "save a grid of the first N envs from every camera; 0 is off", int)
    add("length", _DEFAULTS.length, "STEPS", "episode steps that a window lasts; 0 saves nothing", int)
    add("interval", _DEFAULTS.interval, "STEPS", "episode steps from one window's start to the next", int)
    add("formats", _DEFAULTS.formats[0], "LIST", "any of tensorboard, file, video and hdf5, with commas between")
    add("episodes", _DEFAULTS.episodes, config.EPISODE_MODES, "count every reset, or only calls of reset()")
    add("ids", None, "LIST", "save these envs, such as 0,7,42, instead of the first N; switches capture on")
    add("include", None, "LIST", "save only streams that match these globs over <sensor>/<data_type>")
    add("source", _DEFAULTS.source[0], "LIST", "any of scene, observation and render; auto takes the first with images")
    add("layout", None, "LIST", "axes of image observations as [KEY=]hwc|chw[:CHANNELS_PER_FRAME], such as chw:1")
    add("style", _DEFAULTS.style, config.STYLES, "plain pixels, or pictures with labels, colour maps and legends")
    add("max_size", "10GB", "SIZE", "disk budget for the frames of each rank; 0 is no limit")
    add("on_full", _DEFAULTS.on_full, config.FULL_QUEUE_POLICIES, "when the writer lags: lose nothing, or never stall")
    add("queue_size", "256MB", "SIZE", "memory for frames that wait to be written")
    add("anomalies", _DEFAULTS.anomalies, config.ANOMALY_MODES, "watch all envs for bad numbers and broken images")
    add("memory", "256MB", "SIZE", "memory for the recent steps that an incident's recording is cut from")
    add("reward_threshold", None, "X", "with --capture_anomalies, also report any abs(reward) >= X", float)


def add_common_train_args(
    parser: argparse.ArgumentParser,
    *,
    agent_default: str | None = None,
    agent_help: str = "the agent's configuration",
    include_agent: bool = True,
    include_distributed: bool = True,
    max_iterations_type: Callable[[str], int] = int,
) -> None:
    """Register the flags that every trainer shares, and the capture flags."""
    add = parser.add_argument_group("training").add_argument
    add("--task", help="Gymnasium id of the task to train on")
    add("--num_envs", type=int, help="how many envs run side by side")
    add("--seed", type=int, help="seed of the env and the agent; -1 draws one")
    if include_agent:
        add("--agent", default=agent_default, help=agent_help)
    add("--max_iterations", type=max_iterations_type, help="how many rollouts to collect and learn from")
    add("--video", action="store_true", help="write MP4 clips of render()")
    add("--video_length", type=int, metavar="STEPS", help="steps that a clip lasts")
    add("--video_interval", type=int, metavar="STEPS", help="steps from one clip's start to the next")
    if include_distributed:
        add("--distributed", action="store_true", help="train as one of several ranks that torchrun started")
        add("--run_timestamp", metavar="NAME", help="name of the run folder, so that all ranks share it")
    add("--frontend", choices=["torch", "warp"], default="torch", help="Isaac Lab only: the runtime of its env")
    add("--export_io_descriptors", action="store_true", help="Isaac Lab only, and deprecated there")
    add("--ray-proc-id", "-rid", type=int, metavar="ID", help="Isaac Lab only: set by its Ray launcher")
    add_capture_args(parser)
