"""Numbers in a page's sentences."""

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
