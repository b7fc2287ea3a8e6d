"""mjlab's own training script, with capture round the env that it makes."""

import argparse
import functools
import importlib
import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from typing import Any

from isaaclab_capture.base.plugins import suggest
from isaaclab_capture.errors import ConfigError, MissingDependencyError
from isaaclab_capture.simulators.hooks import replaced
from isaaclab_capture.wrapper import wrap_sensor_capture
from isaaclab_capture_entrypoints.closing import close_and_describe

_ENV_CLASS = "ManagerBasedRlEnv"


def _script() -> ModuleType:
    return importlib.import_module("mjlab.scripts.train")


@functools.cache
def _their_run() -> Callable[..., None]:
    """The script's own `run_train`, which this remembers from before it is replaced."""
    run: Any = getattr(_script(), "run_train", None)
    is_as_known = callable(run) and list(inspect.signature(run).parameters) == ["task_id", "cfg", "log_dir"]
    if not is_as_known or not hasattr(_script(), _ENV_CLASS):
        raise MissingDependencyError(
            "This mjlab's training script is not built as that of 1.6 is, so capture can't be put into it. Update "
            "isaaclab-capture, or call wrap_sensor_capture in a script of your own, as docs/mjlab.md shows."
        )
    return run  # type: ignore[no-any-return]


def _run_captured(args: argparse.Namespace, task_id: str, cfg: object, log_dir: Path) -> None:
    """Run mjlab's training with capture. With several GPUs, mjlab sends this function to a process for each."""
    make_env = getattr(_script(), _ENV_CLASS)
    with ExitStack() as at_end:

        def make_captured_env(*env_args: Any, **env_kwargs: Any) -> Any:
            env = make_env(*env_args, **env_kwargs)
            wrapper = wrap_sensor_capture(env, log_dir, args)
            if wrapper is not env:
                # The script closes its env only if all went well.
                at_end.callback(close_and_describe, wrapper.capture_session, log_dir)
            return wrapper

        with replaced(_script(), _ENV_CLASS, make_captured_env):
            _their_run()(task_id, cfg, log_dir)


def train(task: str, their_flags: Sequence[str], args: argparse.Namespace) -> None:
    """Run mjlab's script on `task` with `their_flags`, and capture as `args` asks."""
    _their_run()
    tasks = importlib.import_module("mjlab.tasks.registry").list_tasks()
    if task not in tasks:
        raise ConfigError(f"mjlab has no task named {task!r}. {suggest(task, tasks)}")
    with (
        replaced(sys, "argv", ["train", task, *their_flags]),
        replaced(_script(), "run_train", functools.partial(_run_captured, args)),
    ):
        _script().main()
