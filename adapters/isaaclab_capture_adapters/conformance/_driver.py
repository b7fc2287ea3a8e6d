"""What the checks need to know about an RL library."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, NamedTuple

import torch


class Transition(NamedTuple):
    """One step as the library gets it, in tensors or NumPy arrays. Pass on its own arrays, not copies."""

    observation: Any  # what the policy sees, batch first
    reward: Any  # (N,) or (N,1)
    done: Any  # (N,) or (N,1)
    time_out: Any  # true where the episode ran out of time without reaching a terminal state
    final_observation: Any = None  # {env index: observation}, if the library is told how episodes end


class Driver(ABC):
    """Uses an env as one library's training loop does.

    Define it at the top level of a module, with no arguments to its constructor: one check makes it in a new process.
    """

    env_type: type
    """The library's own type of env."""
    adapter_module: str | None = None
    """The adapter's module, as its entry point names it. With it, its `LEARNER_TAGS` are checked."""

    @abstractmethod
    def wrap(self, env: Any, log_dir: Any, args: Any) -> Any:
        """Call the adapter.

        Args:
            env: A Gymnasium env, or one that this method has returned before.
            log_dir: The run's folder.
            args: A namespace of capture flags.

        Returns:
            The library's env, which the other methods are given.
        """

    @abstractmethod
    def reset(self, env: Any) -> Any:
        """Reset the env, and return what the policy sees."""

    @abstractmethod
    def step(self, env: Any, actions: torch.Tensor) -> Transition:
        """Step as the library does, and raise if it would refuse the result.

        Args:
            env: What `wrap` has returned.
            actions: (N,A) float32. Pass them on without a copy, so that a write to them is noticed.

        Returns:
            The env's own results, uncopied.
        """

    def start(self, env: Any) -> Any:
        """The first observation of training. Override this if the library never resets."""
        return self.reset(env)

    def observe(self, env: Any) -> Any:
        """Read the current observation again, if the library has a call for that."""
        return None

    def to_pixels(self, env: Any, observation: Any) -> Any:
        """Convert images from the library's layout to (N,H,W,C) in [0, 255]."""
        return observation

    def set_attribute(self, env: Any, name: str, value: Any) -> None:
        """Write an attribute of the env in the library's way."""
        setattr(env, name, value)

    def call_hook(self, env: Any, name: str, *args: Any) -> Any:
        """Call a method of the env in the library's way."""
        return getattr(env, name)(*args)

    def train_briefly(self, env: Any, log_dir: Path) -> None:
        """Run the library's own training for two updates. Without this, only the form of `LEARNER_TAGS` is checked.

        Args:
            env: What `wrap` has returned.
            log_dir: Where its TensorBoard events must be, flushed, when this returns.
        """
