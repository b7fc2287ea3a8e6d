"""`isaaclab-capture train --task Isaac-...`, which Isaac Lab's own trainer runs."""

import importlib
import importlib.util
from collections.abc import Sequence

from isaaclab_capture.errors import ConfigError, MissingDependencyError

# Isaac Lab would pass these on to Hydra, whose error doesn't say what is wrong with them.
_NOT_IN_ISAAC_LAB = {
    "--log_dir": "Isaac Lab writes to logs/ in the working directory, so start it from the folder that you want.",
    "--check_buffer": "Run `isaaclab-capture check-buffer --strict --files ...` first instead.",
    "--check_buffer_threshold": "Give it to `isaaclab-capture check-buffer` as --threshold instead.",
    "--inject_fault": "Try it on Capture-Cartpole-Camera.",
}


def hand_over(argv: Sequence[str]) -> int:
    """Run `isaaclab train` with `argv`, overrides included, and return 0; it exits by itself on a failure."""
    if importlib.util.find_spec("isaaclab") is None:
        raise MissingDependencyError(
            "A task whose name starts with Isaac needs Isaac Lab, which is not installed. On Python 3.12, run: "
            "pip install isaaclab==3.0.0 (to try capture without it, use --task Capture-Cartpole-Camera)"
        )
    if importlib.util.find_spec("isaaclab.cli") is None:
        raise MissingDependencyError(
            "This Isaac Lab has no `isaaclab train`, which came with 3.0. Update it, or add add_capture_args and "
            "wrap_sensor_capture to your training script, as docs/isaac-lab.md shows."
        )
    for flag in (argument.partition("=")[0] for argument in argv):
        if flag in _NOT_IN_ISAAC_LAB:
            raise ConfigError(f"{flag} doesn't work with Isaac Lab's tasks. {_NOT_IN_ISAAC_LAB[flag]}")
    importlib.import_module("isaaclab.cli").train(list(argv))
    return 0
