"""The check that needs a process of its own, and that process."""

import importlib.util
import inspect
import os
import subprocess
import sys
from pathlib import Path

from isaaclab_capture_adapters.conformance._envs import BatchedEnv
from isaaclab_capture_adapters.conformance._trial import INPUTS, Trial, episodes, require

# Set in the child, which runs the driver's module again: a script that checks at its top level must not recur.
IN_CHILD = "ISAACLAB_CAPTURE_CONFORMANCE_CHILD"
_LAST_WORDS = "training ended without close()"


def frames_survive_an_exit_without_close(trial: Trial) -> None:
    """One process tries both inputs and dies of an exception, which shuts Python down as a normal exit does."""
    kind = type(trial.driver)
    code = f"import sys, {__name__} as child; child.train_and_die(*sys.argv[1:])"
    child = subprocess.run(
        [sys.executable, "-c", code, inspect.getfile(kind), kind.__module__, kind.__name__, str(trial.folder)],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), IN_CHILD: "1"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    require(f"RuntimeError: {_LAST_WORDS}" in child.stderr, f"the driver failed in a new process:\n{child.stderr}")
    for given in INPUTS:
        trial.within(given).expect_frames(episodes(3))
        trial.within(given).expect_closed()


def train_and_die(file: str, module_name: str, class_name: str, folder: str) -> None:
    # By file, because pytest's test modules may have no name that can be imported.
    spec = importlib.util.spec_from_file_location(module_name.replace("__main__", "_driver"), file)
    assert spec is not None and spec.loader is not None  # noqa: PT018
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    for given in INPUTS:
        trial = Trial(getattr(module, class_name)(), given, Path(folder, given))
        trial.step(trial.started(BatchedEnv(), trial.args(format="file,hdf5")), 2)
    raise RuntimeError(_LAST_WORDS)
