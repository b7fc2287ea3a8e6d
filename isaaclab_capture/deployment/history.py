"""Whether a log's history of frames shifts as training's did. Older frames are exact copies, so this is certain."""

from collections.abc import Iterator

import numpy as np

from isaaclab_capture.data.arrays import Floats, Integers
from isaaclab_capture.deployment.layout import Layout, Part
from isaaclab_capture.deployment.mends import Mend, other_orders, subject


def _unshifted(layout: Layout, observation: Floats) -> list[Part]:
    """The terms whose older frames are not, at most steps, the newer ones of the step before."""
    found = []
    for term in layout.terms:
        older, newer = observation[1:, term.columns[1:]], observation[:-1, term.columns[:-1]]
        if np.isclose(older, newer, rtol=1e-4, atol=1e-6).all(axis=(1, 2)).mean() < 0.7:
            found.append(term)
    return found


def _keys(layout: Layout, depth: int, width: int) -> tuple[Integers, Integers, Integers]:
    """For each column: the number of its term, the age of its frame, and its element."""
    number, age, element = np.zeros((3, width), int)
    for index, term in enumerate(layout.terms):
        columns = term.columns
        if len(columns) == 1 and not layout.is_moving[term.channels].any() and columns.size % depth == 0:
            columns = columns.reshape(depth, -1)  # a command that never changed, so that its frames were all alike
        number[columns], (age[columns], element[columns]) = index, np.indices(columns.shape)
    return number, age, element


def _arrangements(layout: Layout, width: int) -> Iterator[tuple[Integers, Mend]]:
    """Other ways to lay out the same values, each as training's column for each of the log's."""
    with_history = [term for term in layout.terms if len(term.columns) > 1]
    example, names = with_history[0].columns, tuple(term.name for term in with_history)
    number, age, element = _keys(layout, len(example), width)
    is_by_frame = abs(example[0, 0] - example[1, 0]) > example.shape[1]
    ways = {
        f"{grouping}, {end} first": np.lexsort(keys(age * sign)[::-1])
        for end, sign in (("oldest", -1), ("newest", 1))
        for grouping, keys in (
            ("term by term", lambda ages: (number, ages, element)),
            ("frame by frame", lambda ages: (ages, number, element)),
            ("value by value", lambda ages: (number, element, ages)),
        )
    }
    trained = f"{'frame by frame' if is_by_frame else 'term by term'}, "
    trained += "newest first" if example[0, 0] < example[1, 0] else "oldest first"
    for way, columns in ways.items():
        yield columns, Mend("history", names, f"The history is laid out {way}. Lay it out as training does: {trained}.")
    if is_by_frame:  # then swapped terms shift as they should
        return
    for logged, mend in other_orders(layout):
        places = np.argsort([term.channels[0] for term in logged])
        yield np.argsort(places[number], kind="stable"), mend


def mend_history(layout: Layout, observation: Floats) -> tuple[Floats, Mend | None]:
    """The (T,D) `observation` with its columns where training has them, and the mistake if there was one."""
    broken = _unshifted(layout, observation)
    if not broken:
        return observation, None
    for columns, mend in _arrangements(layout, observation.shape[1]):
        if not _unshifted(layout, mended := observation[:, np.argsort(columns)]):
            return mended, mend
    frames = [observation[:, term.columns] for term in broken]
    how = "whose frames are not the values of the last steps"
    if all((values == values[:, :1]).all() for values in frames):
        how = "that repeats one frame"
    elif all((values[:, 1:] == values[0, 1:]).all() for values in frames):
        how = "whose older frames never change"
    text = f"{subject(broken, 'has', 'have')} a history {how}. Shift it by one frame at each step, as training does."
    return observation, Mend("history", tuple(term.name for term in broken), text)
