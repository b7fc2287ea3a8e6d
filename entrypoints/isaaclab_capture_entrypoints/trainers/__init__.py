"""What a trainer is. Each is a module with a class `Trainer`, in the entry-point group `isaaclab_capture.trainers`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, ClassVar, TypeAlias

import torch

from isaaclab_capture.errors import ConfigError

__all__ = ["BaseTrainer", "Run"]

Settings: TypeAlias = dict[str, Any]
"""An agent's settings, nested as in its YAML file."""
State: TypeAlias = dict[str, Any]
"""What a checkpoint holds of a trainer: tensors, numbers, and dicts and lists of those."""


@dataclass(frozen=True, kw_only=True)
class Run:
    """What the flow has decided. It has seeded Python, NumPy and torch with `seed` plus the rank."""

    folder: Path
    device: torch.device
    seed: int
    distributed: bool


class BaseTrainer(ABC):
    """One library's PPO. The flow round it makes the env, reports progress, and decides when to save."""

    checkpoint_suffix: ClassVar[str] = ".pt"
    distributed_devices: ClassVar[tuple[str, ...]] = ()
    """The device types on which the library can train with several ranks."""

    rollout_steps: int
    """Calls of the env's `step()` in one iteration."""
    iteration: int = 0
    """Iterations finished. The flow counts them; `state` and `restore` carry the count."""

    @staticmethod
    @abstractmethod
    def defaults(images: bool) -> Settings:
        """The settings that `--agent` may change. The values may depend on `images`; names and types may not."""

    @abstractmethod
    def __init__(self, env: Any, settings: Settings, run: Run) -> None:
        """Build the agent. `env` is what the adapter of the same name returned."""

    @abstractmethod
    def learn(self, iterations: int, after_iteration: Callable[[], None]) -> None:
        """Collect and learn from this many more rollouts. Rank 0 at least calls `after_iteration` after each."""

    @abstractmethod
    def state(self) -> State:
        """All that a checkpoint needs, as nested dicts of tensors and plain values. It may share the live tensors."""

    @abstractmethod
    def restore(self, state: State) -> None:
        """Take over what `state` returned."""

    def save(self, file: BinaryIO) -> None:
        torch.save(self.state(), file)

    def load(self, path: Path) -> None:
        self.restore(torch.load(path, map_location="cpu", weights_only=True))

    def close(self) -> None:
        """Flush the library's own logs."""

    def _require_samples(self, num_envs: int, mini_batches: int = 1) -> None:
        """PPO normalizes a mini-batch by its spread, so one of a single sample gives NaN."""
        if (samples := self.rollout_steps * num_envs) < 2 * mini_batches:
            raise ConfigError(
                f"A rollout of {samples} samples is too small for {mini_batches} mini-batches of at least 2. "
                "Raise --num_envs, or change the rollout's length or the mini-batches with --agent."
            )
