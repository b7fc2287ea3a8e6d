"""`isaaclab-capture train`. Nothing heavy is imported until the arguments are known to be good."""

import argparse
import importlib
import re
from collections.abc import Sequence

from isaaclab_capture import add_common_train_args
from isaaclab_capture.base.messages import warn
from isaaclab_capture.base.plugins import plugin_names, suggest
from isaaclab_capture.errors import CaptureError, ConfigError

_PROGRAM = "isaaclab-capture train"
_HANDOVERS = {"Isaac": "isaaclab_handover", "Mjlab-": "mjlab_handover"}  # by the start of a task's name
_RANGES = {
    "num_envs": (1, 65_536),
    "seed": (-1, 2**31 - 1),
    "max_iterations": (1, 10**8 - 1),
    "video_length": (1, 10**12),
    "video_interval": (1, 10**12),
}


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=_PROGRAM,
        usage="%(prog)s --rl_library NAME --task ID [options]",
        description="Train a policy with an RL library's own PPO, and capture what it sees. The task is "
        "Capture-Cartpole-Camera, Capture-Cartpole-State, any Gymnasium id, or module:Task-v0. "
        "One that starts with Isaac is handed to Isaac Lab, and one that starts with Mjlab- to mjlab.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--rl_library", metavar="NAME", help=f"one of {', '.join(plugin_names('trainer'))}")
    add("--device", help="cpu, cuda or cuda:N (default: cuda if there is one)")
    add("--log_dir", default="logs", metavar="DIR", help="a run goes to DIR/<library>/<task>/<time> (default: logs)")
    add("--checkpoint", metavar="PATH", help="resume from this checkpoint, or from the last one of this run folder")
    add("--check_buffer", nargs="+", metavar="FILE", help="start only if check-buffer finds nothing in these files")
    add(
        "--check_buffer_threshold",
        metavar="X",
        help="check-buffer's --threshold: a number, auto or off",
    )
    add(
        "--inject_fault",
        metavar="KIND[,env=N][,step=N][,field=NAME]",
        help="make a built-in task go wrong, to see --capture_anomalies catch it: nonfinite, spike, blank, frozen, "
        "duplicate, outlier, stale_reset, flicker or shift",
    )
    add_common_train_args(parser, agent_help="YAML file of settings to change; a run's agent.yaml lists them all")
    return parser


def _check(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    libraries = plugin_names("trainer")
    if args.rl_library is None:
        parser.error(f"--rl_library is missing. Choose from: {', '.join(libraries)}.")
    if args.task is None:
        parser.error("--task is missing. Give a Gymnasium id, such as Capture-Cartpole-Camera.")
    for flag, (least, most) in _RANGES.items():
        if (value := getattr(args, flag)) is not None and not least <= value <= most:
            parser.error(f"--{flag} {value} is out of range. Give a number from {least} to {most}.")
    if args.run_timestamp is not None and not re.fullmatch(r"\w[\w .:+=,-]{0,99}", args.run_timestamp):
        parser.error(
            f"--run_timestamp {args.run_timestamp!r} is no name for a folder. Start with a letter or a digit, and "
            "use up to 100 of those or . _ - and spaces. To put the run elsewhere, use --log_dir."
        )
    if args.rl_library not in libraries:
        raise ConfigError(f"No RL library is named {args.rl_library!r}. {suggest(args.rl_library, libraries)}")
    for flag, dest in (
        ("--frontend", "frontend"),
        ("--export_io_descriptors", "export_io_descriptors"),
        ("--ray-proc-id", "ray_proc_id"),
    ):
        if getattr(args, dest) != parser.get_default(dest):
            warn(f"{flag} means something only to Isaac Lab's tasks, and is ignored for {args.task}.")
    if not args.video and (args.video_length or args.video_interval):
        warn("--video_length and --video_interval are ignored without --video.")
    if not args.check_buffer and args.check_buffer_threshold is not None:
        warn("--check_buffer_threshold is ignored without --check_buffer.")


def main(argv: Sequence[str]) -> int:
    """Train, and return the exit status."""
    peek = argparse.ArgumentParser(prog=_PROGRAM, add_help=False, allow_abbrev=False)
    peek.add_argument("--task", nargs="?")
    task = peek.parse_known_args(argv)[0].task or ""
    for prefix, module in _HANDOVERS.items():
        if task.startswith(prefix):
            return int(importlib.import_module(f"{__package__}.{module}").hand_over(list(argv)))

    parser = _make_parser()
    args = parser.parse_args(argv)
    _check(parser, args)
    if args.check_buffer:
        check_buffer = importlib.import_module(f"{__package__}.check_buffer")
        threshold = [f"--threshold={args.check_buffer_threshold}"] if args.check_buffer_threshold else []
        if check_buffer.main(["--files", *args.check_buffer, "--no_output", "--strict", *threshold]) != 0:
            raise CaptureError(
                "Training did not start: --check_buffer found problems. Mend the data or, if its rewards are dense, "
                "add --check_buffer_threshold auto; if they mark success, off."
            )

    from isaaclab_capture_entrypoints.training.flow import train

    train(args)
    return 0
