"""Which episode a rule asks for."""

from collections.abc import Iterable, Sequence

import numpy as np

from isaaclab_capture.capture.episodes.ended import TERMINATED, TRUNCATED, Ended
from isaaclab_capture.data.arrays import Floats
from isaaclab_capture.errors import ConfigError

_WORST = "worst"
_BEST = "best"
_FOR_ANY_ENV = (_WORST, _BEST, TERMINATED, TRUNCATED)


def check_rules(rules: Sequence[str], terms: Iterable[str]) -> None:
    """`terms` are the names of the env's termination terms."""
    terms = list(terms)
    for rule in rules:
        if rule in _FOR_ANY_ENV or rule in terms:
            continue
        others = "This env names no termination terms"
        if terms:
            others = f"This env's termination terms work too: {', '.join(terms)}"
        raise ConfigError(
            f"{rule!r} is neither a rule nor a termination term (--capture_endings). "
            f"Choose from: {', '.join(_FOR_ANY_ENV)}. {others}."
        )


def scores(rule: str, ended: Ended, length: int) -> Floats:
    """(E,): the first episode with the highest score is kept. NaN is for one that the rule doesn't take."""
    if rule == _WORST:  # nothing is worse than a return that is no number
        return np.where(np.isnan(ended.returns), np.inf, -ended.returns)
    if rule == _BEST:
        return ended.returns
    fits = ended.causes().get(rule, np.zeros(len(ended.envs), bool))
    # One that fills a recording of `length` steps, if there is any: trainers cut the first episodes short at random.
    return np.where(fits, np.minimum(ended.lengths, length), np.nan)
