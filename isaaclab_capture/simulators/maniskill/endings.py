"""What ends an episode in ManiSkill. A task says so only in its step's `info`, which a reset then replaces."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import torch

from isaaclab_capture.simulators.hooks import replaced

_VERDICTS = ("success", "fail")
_TIME_OUT = "time_out"


def _followed(env: Any, hook: Callable[[Any], None]) -> AbstractContextManager[None]:
    """For a while, show `hook` what each `step()` of `env` returns."""
    step = env.step

    def with_hook(*args: Any, **kwargs: Any) -> Any:
        result = step(*args, **kwargs)
        hook(result)
        return result

    return replaced(env, "step", with_hook)


class EndingWatch:
    """`task` is the raw env, and `wrapped` the same with the wrappers that add a time limit or ignore its verdicts."""

    def __init__(self, task: Any, wrapped: Any) -> None:
        self._task = task
        self._wrapped = wrapped
        self._verdicts: dict[str, torch.Tensor] = {}
        self._done: tuple[object, object] = (False, False)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Entered around one step."""
        with _followed(self._task, self._note_verdicts), _followed(self._wrapped, self._note_done):
            yield

    def _note_verdicts(self, result: Any) -> None:
        info = result[-1]
        self._verdicts = {name: info[name].clone() for name in _VERDICTS if torch.is_tensor(info.get(name))}

    def _note_done(self, result: Any) -> None:
        self._done = result[2:4]

    def terms(self) -> dict[str, torch.Tensor]:
        """New (N,) flags. Where terminations are ignored, a verdict counts only at the step that runs out of time."""
        terminated, truncated = map(self._flags, self._done)
        done = terminated | truncated
        verdicts = {name: done & self._flags(self._verdicts.get(name, False)) for name in _VERDICTS}
        return {**verdicts, _TIME_OUT: truncated}

    def _flags(self, value: object) -> torch.Tensor:
        task = self._task
        if isinstance(value, bool):  # copying it to a GPU would wait
            return torch.full((task.num_envs,), value, device=task.device)
        return torch.as_tensor(value, device=task.device).bool().reshape(task.num_envs)
