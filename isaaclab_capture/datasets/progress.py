"""The progress bar of the dataset commands."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress_bar(tag: str, total: int, *, shown: bool, items: Iterable[int] | None = None) -> "tqdm[Any]":
    """Drawn on a terminal only, and gone when it is done."""
    return tqdm(items, desc=tag, total=total, unit=" samples", leave=False, disable=None if shown else True)
