"""`isaaclab-capture train --task Mjlab-...`, which mjlab's own trainer runs. This turns our flags into its."""

import argparse
import importlib.util
import os
import re
from collections.abc import Sequence

from isaaclab_capture import add_capture_args
from isaaclab_capture.config import CaptureConfig
from isaaclab_capture.errors import ConfigError, MissingDependencyError

_RENAMED = {
    "--num_envs": "--env.scene.num-envs",
    "--seed": "--agent.seed",
    "--max_iterations": "--agent.max-iterations",
}

# mjlab would only say that it doesn't know these.
_NOT_IN_MJLAB = {
    "--agent": "Give each setting as a flag of mjlab's, such as --agent.algorithm.learning-rate 3e-4.",
    "--checkpoint": "Resume with mjlab's own flags: --agent.resume True --agent.load-run NAME.",
    "--distributed": "mjlab starts its own ranks: give it --gpu-ids all.",
    "--run_timestamp": "mjlab adds --agent.run-name to the name of its folder.",
    "--check_buffer": "Run `isaaclab-capture check-buffer --strict --files ...` first instead.",
    "--check_buffer_threshold": "Give it to `isaaclab-capture check-buffer` as --threshold instead.",
    "--inject_fault": "Try it on Capture-Cartpole-Camera.",
}


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="isaaclab-capture train",
        usage="%(prog)s --task Mjlab-... [options] [mjlab's options]",
        description="Run mjlab's own trainer, and capture what its policy sees. Any other flag is passed on to mjlab, "
        "whose `train TASK --help` lists them.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--task", required=True, help="one of those that mjlab's `list-envs` prints")
    add("--rl_library", choices=["rsl_rl"], help="mjlab trains with no other")
    add("--device", help="cpu, cuda or cuda:N (default: cuda if there is one)")
    add("--log_dir", metavar="DIR", help="a run goes to DIR/rsl_rl/<experiment>/<time> (default: logs)")
    add("--video", nargs="?", const="True", metavar="True", help="mjlab's own clips of render()")
    for ours, theirs in _RENAMED.items():
        add(ours, type=int, metavar="N", help=f"mjlab's {theirs}")
    add_capture_args(parser)
    return parser


def _gpu_ids(device: str | None) -> str:
    """mjlab's own default is the first GPU, which is an IndexError where there is none."""
    import torch

    # Not `is_available`, which starts CUDA, and so fixes the visible devices before mjlab has chosen among them.
    if device == "cpu" or (device is None and not torch.cuda.device_count()):
        return "None"
    match = re.fullmatch(r"cuda(?::(\d+))?", device or "cuda")
    if match is None:
        raise ConfigError(f"--device {device} is no device that mjlab trains on. Give cpu, cuda or cuda:N.")
    index, count = int(match[1] or 0), torch.cuda.device_count()
    if index >= count:
        raise ConfigError(f"--device {device} doesn't exist: torch sees {count} GPUs. Give another, or cpu.")
    return f"[{index}]"


def _their_flags(args: argparse.Namespace) -> list[str]:
    values = {theirs: getattr(args, ours.lstrip("-")) for ours, theirs in _RENAMED.items()}
    values["--gpu-ids"] = _gpu_ids(args.device)
    values["--video"] = args.video
    if args.log_dir is not None:
        values["--log-root"] = os.path.join(args.log_dir, "rsl_rl")
    return [f"{flag}={value}" for flag, value in values.items() if value is not None]


def hand_over(argv: Sequence[str]) -> int:
    """Run mjlab's `train`, and return 0. Whatever it raises is passed on."""
    args, others = _make_parser().parse_known_args(argv)
    CaptureConfig.from_args(args)  # flags that contradict each other are told of before the long start
    for flag in (argument.partition("=")[0] for argument in others):
        if flag in _NOT_IN_MJLAB:
            raise ConfigError(f"{flag} doesn't work with mjlab's tasks. {_NOT_IN_MJLAB[flag]}")
        if flag.startswith("--capture"):
            raise ConfigError(f"There is no flag {flag}. Add --help to see those of capture.")
    if importlib.util.find_spec("mjlab") is None:
        raise MissingDependencyError(
            "A task whose name starts with Mjlab- needs mjlab, which is not installed. In an environment without our "
            "extras, run: pip install mjlab==1.6.1 (to try capture without it, use --task Capture-Cartpole-Camera)"
        )

    from isaaclab_capture_entrypoints.mjlab_trainer import train

    train(args.task, [*_their_flags(args), *others], args)  # of a flag that is given twice, mjlab takes the last
    return 0
