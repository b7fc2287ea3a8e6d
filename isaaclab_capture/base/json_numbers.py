"""Values in JSON, which has no NaN or infinity."""

import math
from typing import Any, TypeAlias

JsonObject: TypeAlias = dict[str, Any]
"""What `json.loads` gives for an object, or `json.dumps` is given. docs/formats.md has the keys of each."""


def json_number(value: float) -> float | str:
    """`value` if it is finite, and otherwise the text that `float()` reads back."""
    return value if math.isfinite(value) else str(value)
