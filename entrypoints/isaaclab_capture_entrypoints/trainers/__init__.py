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
    """What `train` has decided about a run, for its trainer.

    Attributes:
        folder: Where the library's own logs go.
        device: Where the agent learns.
        seed: Python, NumPy and torch have been seeded with this plus the rank.
        distributed: Whether there are several ranks.
    """

    folder: Path
    device: torch.device
    seed: int
    distributed: bool


class BaseTrainer(ABC):
    """One library's PPO. The `train` command makes the env, reports progress, and decides when to save."""

    checkpoint_suffix: ClassVar[str] = ".pt"
    distributed_devices: ClassVar[tuple[str, ...]] = ()
    """The device types on which the library can train with several ranks."""

    rollout_steps: int
    """Calls of the env's `step()` in one iteration."""
    iteration: int = 0
    """Iterations finished. `train` counts them; `state` and `restore` carry the count."""

    @staticmethod
    @abstractmethod
    def defaults(images: bool) -> Settings:
        """Give the settings that `--agent` may change.

        Args:
            images: Whether the policy sees images. The values may depend on that; the names and types may not.
        """

    @abstractmethod
    def __init__(self, env: Any, settings: Settings, run: Run) -> None:
        """Build the agent.

        Args:
            env: What the adapter of the same name has returned.
            settings: The `defaults`, with the user's changes.
            run: The run's folder, device and seed.
        """

    @abstractmethod
    def learn(self, iterations: int, after_iteration: Callable[[], None]) -> None:
        """Collect rollouts, and learn from each.

        Args:
            iterations: How many more.
            after_iteration: To be called after each, at least on rank 0.
        """

    @abstractmethod
    def state(self) -> State:
        """All that a checkpoint needs, as nested dicts of tensors and plain values. It may share the live tensors."""

    @abstractmethod
    def restore(self, state: State) -> None:
        """Take over what `state` returned."""

    def save(self, file: BinaryIO) -> None:
        """Write a checkpoint into an open file."""
        torch.save(self.state(), file)

    def load(self, path: Path) -> None:
        """Restore a checkpoint that `save` has written, without running any code from it."""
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
