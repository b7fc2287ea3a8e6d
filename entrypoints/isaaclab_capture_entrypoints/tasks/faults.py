"""Faults that the built-in tasks commit on request, so that one can watch them being caught."""

import math
from dataclasses import dataclass

import torch

from isaaclab_capture.base.plugins import suggest
from isaaclab_capture.errors import ConfigError

# Each kind, and the fields that it can strike; the first is the default.
FAULT_FIELDS = {
    "nonfinite": ("reward", "observation", "depth"),
    "spike": ("reward", "observation"),
    "blank": ("camera",),
    "frozen": ("camera",),
    "duplicate": ("camera",),
    "outlier": ("camera",),
    "stale_reset": ("camera",),
    "flicker": ("camera",),
    "shift": ("camera",),
}
_FEWEST_ENVS = {"duplicate": 2, "outlier": 4}
_DEFAULT_STEP = 200
_FLICKER_PERIOD = 10
_SPIKE = 1e6


@dataclass(frozen=True)
class InjectedFault:
    """What goes wrong in env `env`, at the `step`-th call of `step()`. In an image it lasts from then on."""

    kind: str
    field: str
    env: int
    step: int

    def spoil_numbers(self, step: int, reward: torch.Tensor, terms: torch.Tensor, observation: torch.Tensor) -> None:
        """Change one env's `reward` (N,) and the last of its `terms` (N,K), or its `observation` (N,D), in place."""
        if step != self.step:
            return
        value = _SPIKE if self.kind == "spike" else math.nan
        if self.field == "reward":
            reward[self.env] = value
            terms[self.env, -1] = value - terms[self.env, :-1].sum()
        elif self.field == "observation":
            observation[self.env, 0] = value

    def spoil_pose(self, step: int, pose: torch.Tensor, last_shown: torch.Tensor, before_reset: torch.Tensor) -> None:
        """Change the `pose` (N,J) that the camera will draw, in place.

        Working on poses keeps these faults the same however often the camera is read.
        """
        if step < self.step:
            return
        if self.kind == "frozen":
            pose[self.env] = last_shown[self.env]
        elif self.kind == "duplicate":
            pose[self.env] = pose[self.env - 1]
        elif self.kind == "stale_reset":
            pose[self.env] = before_reset[self.env]

    def spoil_images(self, step: int, output: dict[str, torch.Tensor]) -> None:
        """Change a camera's fresh (N,H,W,C) outputs in place."""
        if step < self.step:
            return
        drops_out = self.kind == "flicker" and (step - self.step) % _FLICKER_PERIOD == 0
        if self.kind == "blank" or drops_out:
            for images in output.values():
                images[self.env] = 0
        elif self.kind == "outlier":
            output["rgb"][self.env] //= 3
        elif self.kind == "shift":
            output["rgb"] //= 3
        elif self.field == "depth":
            output["depth"][self.env] = math.nan


def parse_fault(text: str, num_envs: int, *, pixels: bool) -> InjectedFault:
    """Read `KIND[,env=N][,step=N][,field=NAME]`, for a task whose policy sees `pixels` or numbers."""

    def refuse(reason: str) -> ConfigError:
        return ConfigError(f"The fault {text!r} can't be injected. {reason}")

    kind, *pairs = (part.strip() for part in text.lower().strip(", ").split(","))
    if kind not in FAULT_FIELDS:
        raise refuse(f"No kind is named {kind!r}. {suggest(kind, FAULT_FIELDS)}")
    options = {"env": str(num_envs - 1), "step": str(_DEFAULT_STEP), "field": FAULT_FIELDS[kind][0]}
    given: set[str] = set()
    for pair in pairs:
        key, _, value = (part.strip() for part in pair.partition("="))
        if key not in options or key in given or not value:
            raise refuse(f"After the kind come env=N, step=N and field=NAME, each once at most, not {pair!r}.")
        given.add(key)
        options[key] = value
    try:
        fault = InjectedFault(kind, options["field"], int(options["env"]), int(options["step"]))
    except ValueError:
        raise refuse("Give env and step as whole numbers.") from None
    if fault.field not in FAULT_FIELDS[kind]:
        raise refuse(f"For {kind}, field is one of: {', '.join(FAULT_FIELDS[kind])}.")
    if fault.field == "observation" and pixels:
        raise refuse("This task's observation is an image of bytes. Use Capture-Cartpole-State.")
    if not 0 <= fault.env < num_envs:
        raise refuse(f"With {num_envs} envs, env is from 0 to {num_envs - 1}.")
    if fault.step < 1:
        raise refuse("Steps count from 1.")
    if num_envs < _FEWEST_ENVS.get(kind, 1):
        raise refuse(f"It takes at least {_FEWEST_ENVS[kind]} envs.")
    return fault
