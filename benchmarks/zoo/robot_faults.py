"""Faults of numbers, planted in a copy of a robot's recording. Each reaches the fields that it would in the task."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from benchmarks.zoo.robots import Arrays, under, watch

_STEPS_ALLOWED = 120


class Fault(NamedTuple):
    plant: Callable[[Arrays, int, int, np.random.Generator], None]
    """Given the step and the env."""
    kind: str
    suspect: str


def _pay(arrays: Arrays, step: int, env: int, random: np.random.Generator, value: float) -> None:
    terms = [values for values in under(arrays, "reward_terms").values() if values[:100].any()]
    terms[random.integers(len(terms))][step, env] = value
    arrays["reward"][step, env] += value


def _observe(arrays: Arrays, step: int, env: int, random: np.random.Generator, times: float) -> None:
    values = next(each for each in under(arrays, "observation").values() if each.ndim == 3)
    element = random.choice(np.flatnonzero(values[:100].std(axis=(0, 1))))
    values[step, env, element] = times * max(np.abs(values[:step, :, element]).max(), 1)


def _throw(arrays: Arrays, step: int, env: int, random: np.random.Generator, times: float) -> None:
    for group in ("state", "state_after"):
        speeds = next(values for path, values in under(arrays, group).items() if "vel" in path)
        speeds[step, env] = times * np.abs(speeds[:step]).max()
    _observe(arrays, step, env, random, times)
    _pay(arrays, step, env, random, -times)


def _run_away(arrays: Arrays, step: int, env: int, random: np.random.Generator) -> None:
    growth = random.uniform(1.3, 2) ** np.arange(1, 41)[:, None]
    raw = arrays["action"]
    change = raw[step, env] * growth - raw[step : step + 40, env]
    for values in (*under(arrays, "applied").values(), raw):
        values[step : step + 40, env] += change * values[:step].std(axis=(0, 1)) / raw[:step].std(axis=(0, 1))
    for later, size in enumerate(growth[:, 0]):
        _pay(arrays, step + later, env, np.random.default_rng(0), -1e-3 * size**2)


def _spoil_action(arrays: Arrays, step: int, env: int, random: np.random.Generator) -> None:
    arrays["action"][step, env, 0] = np.nan
    _throw(arrays, step, env, random, np.nan)


def _spoil_reset(arrays: Arrays, step: int, env: int, random: np.random.Generator) -> None:
    arrays["terminated"][step, env] = True
    next(values for values in under(arrays, "state_after").values() if values.dtype.kind == "f")[step, env] = np.nan
    _observe(arrays, step, env, random, np.nan)


def _leap(arrays: Arrays, step: int, env: int, random: np.random.Generator) -> None:
    for values in (arrays["action"], *under(arrays, "applied").values()):
        values[step:] += 1e3 * np.abs(values[:step]).max()


def _with(change: Callable, size: float, times: int = 1) -> Callable:
    def plant(arrays: Arrays, step: int, env: int, random: np.random.Generator) -> None:
        seed = random.integers(2**31)  # so that it strikes the same term each time
        for turn in range(times):
            place = step + 23 * turn, (env + turn) % arrays["reward"].shape[1]
            change(arrays, *place, np.random.default_rng(seed), size * random.uniform(1, 3))

    return plant


FAULTS = {
    "A reward term is NaN": Fault(_with(_pay, np.nan), "nonfinite", "term"),
    "A reward term is -100": Fault(_with(_pay, -100), "spike", "term"),
    "The same, four times": Fault(_with(_pay, -100, times=4), "spike", "term"),
    "An observation is inf": Fault(_with(_observe, np.inf), "nonfinite", "term"),
    "An observation is 200 times its peak": Fault(_with(_observe, 200), "spike", "term"),
    "The state is NaN": Fault(_with(_throw, np.nan), "nonfinite", "physics"),
    "Robots are thrown, four times": Fault(_with(_throw, 100, times=4), "spike", "physics"),
    "A reset gives NaN": Fault(_spoil_reset, "nonfinite", "reset"),
    "An action is NaN": Fault(_spoil_action, "nonfinite", "policy"),
    "An action runs away": Fault(_run_away, "spike", "policy"),
    "All actions leap": Fault(_leap, "spike", "learner"),
}


def trial(recording: Arrays, name: str, seed: int) -> tuple[bool, list[dict]]:
    """Whether it gives one incident, of the right kind and suspect and in its env; and the incidents."""
    random, fault = np.random.default_rng(seed), FAULTS[name]
    step, env = int(random.integers(150, 400)), int(random.integers(recording["reward"].shape[1]))
    arrays = {
        path: values[: step + _STEPS_ALLOWED].copy() if values.ndim else values for path, values in recording.items()
    }
    with np.errstate(all="ignore"):
        fault.plant(arrays, step, env, random)
    incidents = watch(arrays)["incidents"]
    found = [(each["kind"], each["suspect"], env in each["env_ids"]) for each in incidents]
    return found == [(fault.kind, fault.suspect, True)], incidents
