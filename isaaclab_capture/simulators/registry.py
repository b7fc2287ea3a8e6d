"""Choosing the simulator of an env."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from isaaclab_capture.base.plugins import load_classes, report_broken
from isaaclab_capture.base.signals import reraise_if_from_handler
from isaaclab_capture.data.terms import Terms
from isaaclab_capture.simulators.base import Simulator
from isaaclab_capture.simulators.layers import layers

Answer = TypeVar("Answer")

_NO_HOOKS = nullcontext()
_NO_TERMS = Terms()


def ask_simulator(env: object, question: Callable[[Simulator], Answer]) -> Answer | None:
    """The answer of the first simulator that recognises a layer of `env` and doesn't raise; None if there is none."""
    innermost_first = list(layers(env))[::-1]
    by_name = load_classes("simulator", Simulator)
    for name, kind in sorted(by_name.items(), key=lambda item: -item[1].priority):
        try:
            for layer in innermost_first:
                if kind.recognises(layer):
                    return question(kind(layer, env))
        except Exception as error:
            report_broken(kind, f"The {name} simulator plugin", error)
    return None


def find_simulator(env: object) -> Simulator | None:
    return ask_simulator(env, lambda simulator: simulator)


def safely(simulator: Simulator | None, method: str, otherwise: Answer, *arguments: object) -> Answer:
    """What a method of `simulator` gives, or `otherwise` if there is no simulator or it raises."""
    if simulator is None:
        return otherwise
    try:
        answer: Answer = getattr(simulator, method)(*arguments)
    except Exception as error:
        _report(simulator, method, error)
        return otherwise
    return answer


def run_watched(simulator: Simulator | None, before_reset: Callable[[], None], step: Callable[[], Answer]) -> Answer:
    """Call `step` within the simulator's `stepping`, or bare if there is no simulator or that raises."""
    if simulator is None:
        return step()
    try:
        hooks = simulator.stepping(before_reset)
        hooks.__enter__()  # by hand, since a failure of the plugin must not be taken for the env's
    except Exception as error:
        _report(simulator, "stepping", error)
        hooks = _NO_HOOKS
    try:
        return step()
    finally:
        try:
            hooks.__exit__(None, None, None)
        except Exception as error:
            _report(simulator, "stepping", error)


def _report(simulator: Simulator, method: str, error: Exception) -> None:
    reraise_if_from_handler(error)
    title = f"{type(simulator).__name__}.{method}"
    report_broken(title, title, error)


def terms_of(simulator: Simulator | None) -> Terms:
    return safely(simulator, "terms", _NO_TERMS)
