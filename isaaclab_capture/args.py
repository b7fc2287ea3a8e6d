"""The command-line flags."""

import argparse
import traceback
from collections.abc import Callable
from functools import partial

from isaaclab_capture.config import GIVEN_DEFAULTS, OPTIONS, Option
from isaaclab_capture.data.option_values import SWITCH
from isaaclab_capture.errors import ConfigError


class _CaptureFlag(argparse.Action):
    """Stores a value, and asks the simulator for camera rendering once capture is on."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, values: object, option: str | None = None
    ) -> None:
        setattr(namespace, self.dest, values)
        if values == self.default:
            setattr(namespace, GIVEN_DEFAULTS, f"{getattr(namespace, GIVEN_DEFAULTS, '')},{self.dest}".lstrip(","))
        is_on = getattr(namespace, "capture_env_sensors", 0) or getattr(namespace, "capture_env_sensors_ids", None)
        if is_on and not _is_launchers_trial_parse():
            namespace.enable_cameras = True


def _is_launchers_trial_parse() -> bool:
    """Isaac Lab's launcher parses the command line before it adds its flags, and refuses to find one of them set."""
    return any(frame.f_code.co_name == "add_app_launcher_args" for frame, _ in traceback.walk_stack(None))


def _checked(option: Option, text: str) -> object:
    try:
        option.kind.parse(text)
    except ConfigError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return option.kind.on_namespace(text)


def add_capture_args(parser: argparse.ArgumentParser) -> None:
    """Add the `--capture_*` flags to a parser.

    A bad value is refused while parsing. Lists and sizes stay strings on the namespace. A flag that asks for frames
    also sets `enable_cameras`, which Isaac Lab's launcher reads.

    Args:
        parser: The training script's parser. Pass the namespace that it returns to `wrap_sensor_capture`.
    """
    group = parser.add_argument_group("capture")

    for option in OPTIONS.values():
        if option.kind is SWITCH:
            group.add_argument(f"--{option.flag}", action="store_true", help=option.help)
            continue
        default = option.kind.spell(option.default)
        group.add_argument(
            f"--{option.flag}",
            action=_CaptureFlag,
            type=partial(_checked, option),
            default=default,
            metavar=option.kind.metavar,
            help=option.help if default is None else f"{option.help} (default: %(default)s)",
        )


def add_common_train_args(
    parser: argparse.ArgumentParser,
    *,
    agent_default: str | None = None,
    agent_help: str = "the agent's configuration",
    include_agent: bool = True,
    include_distributed: bool = True,
    max_iterations_type: Callable[[str], int] = int,
) -> None:
    """Add the flags that every trainer shares, such as `--task` and `--num_envs`, and the capture flags.

    Args:
        parser: The training script's parser.
        agent_default: The default of `--agent`.
        agent_help: The help text of `--agent`.
        include_agent: Whether to add `--agent`.
        include_distributed: Whether to add `--distributed` and `--run_timestamp`.
        max_iterations_type: Parses the value of `--max_iterations`.
    """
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
