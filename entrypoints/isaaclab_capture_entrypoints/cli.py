"""The `isaaclab-capture` command."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from isaaclab_capture.base.messages import printable
from isaaclab_capture.errors import CaptureError

_COMMANDS = {
    "train": "train a policy with PPO, and capture what it sees",
    "check-buffer": "check recorded episodes before training on them",
    "check-deployment": "compare a robot's log with what the policy saw in training",
    "status": "say whether a run is well",
    "report": "turn a run into a page that opens in a browser",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. Only that command's module is imported."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="isaaclab-capture", description="See what a policy sees, and learn when its data goes wrong."
    )
    parser.add_argument("--version", action="version", version=version("isaaclab-capture"))
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    command = parser.parse_args(arguments[:1]).command
    module = importlib.import_module(f"{__package__}.{command.replace('-', '_')}")
    try:
        return int(module.main(arguments[1:]))
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again at exit
        return 141
    except CaptureError as error:
        print(f"[ERROR] {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
