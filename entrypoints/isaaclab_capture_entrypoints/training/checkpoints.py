"""Saving and resuming. Every checkpoint on disk is whole, and holds only finite numbers."""

import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from isaaclab_capture.base.files import atomic_path, writing
from isaaclab_capture.base.messages import inform, warn
from isaaclab_capture.errors import ConfigError, OutputError
from isaaclab_capture_entrypoints.trainers import BaseTrainer
from isaaclab_capture_entrypoints.training.run_folder import unused_path


def is_finite(state: Any) -> bool:
    """Whether every tensor in nested mappings and lists is."""
    if isinstance(state, torch.Tensor):
        return bool(state.isfinite().all())
    if isinstance(state, Mapping):
        return all(map(is_finite, state.values()))
    return not isinstance(state, list | tuple) or all(map(is_finite, state))


def find_checkpoint(name: str) -> Path:
    """The named file, or the checkpoint with the most iterations in a run's folder."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    if saved := [*path.glob("checkpoints/iteration_*"), *path.glob("iteration_*")]:
        return max(saved)
    cause = "holds no checkpoint" if path.is_dir() else "does not exist"
    raise ConfigError(f"--checkpoint {name} {cause}. Give the folder of a run, or a file in its checkpoints folder.")


def resume(trainer: BaseTrainer, path: Path, library: str) -> None:
    try:
        trainer.load(path)
    except Exception as error:  # Each library has its own ways to fail on a foreign file.
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, pickle.UnpicklingError):  # Torch's own text advises running the file's code.
            cause = "it holds more than tensors and plain values, and loading that could run code"
        raise ConfigError(
            f"--checkpoint {path} can't be resumed. Give a whole checkpoint that {library} wrote for this task, "
            f"with the same network settings (that run's agent.yaml). The cause: {cause}"
        ) from error
    if not is_finite(trainer.state()):
        raise ConfigError(f"--checkpoint {path} holds NaN or infinite weights. Resume from an earlier one.")
    inform(f"Resumed from {path}, after {trainer.iteration} iterations.")


class Checkpoints:
    """Writes `checkpoints/iteration_00000050.pt`. `latest` is the last one written."""

    def __init__(self, run_folder: Path, trainer: BaseTrainer) -> None:
        self._folder = run_folder / "checkpoints"
        self._trainer = trainer
        self._saved_iteration: int | None = None
        self.latest: Path | None = None

    def save(self) -> None:
        """Save the trainer, unless this iteration is saved already or its weights are spoiled."""
        trainer = self._trainer
        if trainer.iteration == self._saved_iteration or not is_finite(trainer.state()):
            return
        # Torch reports a full disk as a RuntimeError.
        with writing(f"a checkpoint in {self._folder}", errors=(OSError, RuntimeError)):
            self._folder.mkdir(parents=True, exist_ok=True)
            path = unused_path(self._folder / f"iteration_{trainer.iteration:08d}{trainer.checkpoint_suffix}")
            with atomic_path(path) as partial, open(partial, "wb") as file:
                trainer.save(file)
        self._saved_iteration, self.latest = trainer.iteration, path

    def try_to_save(self) -> None:
        """Save, but only warn of a failed write, which should neither end training nor hide why it ended."""
        try:
            self.save()
        except OutputError as error:
            warn(str(error))
