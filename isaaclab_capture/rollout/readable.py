"""Whether an env's first step can be read, so that a run is refused and not left unchecked."""

from isaaclab_capture.data.arrays import is_numeric
from isaaclab_capture.data.trees import Tree, leaves
from isaaclab_capture.rollout.reader import per_env
from isaaclab_capture.simulators.target import Target


class WrongForm(ValueError):
    """The result of `reset()` or `step()` has other parts than expected, so nothing at all can be taken from it."""

    def __init__(self, expected: str, result: object) -> None:
        super().__init__(f"expected {expected}, and got {_sketch(result)}")


def _sketch(value: object, depth: int = 2) -> str:
    """Such as "(Tensor (4, 48), None, dict)"."""
    if isinstance(value, tuple) and depth:
        return f"({', '.join(_sketch(part, depth - 1) for part in value)})"
    shape = getattr(value, "shape", None)
    return "None" if value is None else type(value).__name__ + (f" {tuple(shape)}" if shape else "")


def require_outcome(target: Target, reward: Tree, terminated: Tree, truncated: Tree) -> None:
    for name, value in (("reward", reward), ("flag `terminated`", terminated), ("flag `truncated`", truncated)):
        try:
            values = per_env(value)
            fits = is_numeric(values) and len(values) in (1, target.num_envs)
        except (TypeError, ValueError, RuntimeError):
            fits = False
        if not fits:
            raise ValueError(f"expected the {name} to be a number for {_each_env(target)}, and got {_sketch(value)}")


def require_observation(target: Target, observation: Tree) -> None:
    shapes = [values.shape for _, values in leaves(observation)]
    if not any(not target.batched or (shape[:1] or (1,)) == (target.num_envs,) for shape in shapes):
        raise ValueError(
            f"expected the observation to be an array of numbers with a row for {_each_env(target)}, or a dict or "
            f"a tuple of those, and got {_sketch(observation)}"
        )


def _each_env(target: Target) -> str:
    return "the env" if target.num_envs == 1 else f"each of {target.num_envs} envs"
