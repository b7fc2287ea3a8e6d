"""Numbers in JSON, which has no NaN or infinity."""

import math


def json_number(value: float) -> float | str:
    """`value` if it is finite, and otherwise the text that `float()` reads back."""
    return value if math.isfinite(value) else str(value)
