"""What the name of a field says about it."""

import re
from functools import lru_cache

COLOUR_WORDS = frozenset({"rgb", "rgba", "albedo", "color", "colour", "gray", "grey", "image"})
DEPTH_WORDS = frozenset({"depth", "distance"})
ID_WORDS = frozenset({"seg", "segmentation", "label", "id"})
COMMAND_WORDS = frozenset({"command", "cmd"})
GOAL_WORDS = COMMAND_WORDS | {"goal", "target"}
"""Of what the task sets, and the robot doesn't move."""


@lru_cache(maxsize=1024)
def has_word(name: str, words: frozenset[str]) -> bool:
    """Whether `name`, in snake or camel case, has one of `words` or its plural. "locomotion" has no "motion"."""
    found = (word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name))
    return any(word in words or word.removesuffix("s") in words for word in found)
