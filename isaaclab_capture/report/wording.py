"""Numbers and paths in a page's sentences."""

from pathlib import Path

_USUAL_DIGITS = 4
_MOST_DIGITS = 7  # those of a float32


def figure(value: float | None) -> str:
    """Short, but a fraction is not rounded to a whole number."""
    if value is None:
        return "–"
    for digits in range(_USUAL_DIGITS, _MOST_DIGITS + 1):
        text = f"{value:.{digits}g}"
        if not text.lstrip("-").isdecimal() or float(text) == value:
            break
    return text


def within_run(stored: str | None, run: Path) -> str | None:
    """A stored path from the run's folder on, which stays true when the run is moved."""
    if stored is None:
        return None
    _, is_within, rest = f"/{Path(stored).as_posix()}".rpartition(f"/{run.name}/")
    return rest if is_within else stored
