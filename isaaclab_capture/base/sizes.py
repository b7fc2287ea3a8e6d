"""Byte counts as people type and read them."""

import re
from decimal import Decimal

from isaaclab_capture.errors import ConfigError

_PREFIXES = "kmgt"


def parse_size(value: object) -> int:
    """Bytes in `500mb`, `1.5 GiB`, `2G` or `4096`. A GB is 10^9 bytes and a GiB 2^30."""
    text = str(value).strip().lower()
    match = re.fullmatch(r"((?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:e\+?\d\d?)?)\s*(?:([kmgt])(i?))?(?:b|bytes?)?", text)
    if not match:
        cause = "is negative" if text.startswith("-") else "is not a size"
        if "," in text:
            cause = "has a comma, which could mark decimals or thousands"
        raise ConfigError(f"{value!r} {cause}. Write it like 500MB or 1.5GiB.")
    number, prefix, binary = match.groups()
    size = Decimal(number) * (1024 if binary else 1000) ** (_PREFIXES.index(prefix) + 1 if prefix else 0)
    if not prefix and size != int(size):
        raise ConfigError(f"{value!r} is not a whole number of bytes. Add a unit, as in 1.5GB.")
    # A tiny size must not round to 0, which means "no limit".
    return max(int(size), int(size > 0))


def format_size(size: float) -> str:
    """`size` bytes in the largest decimal unit that keeps a digit before the point."""
    for unit in ("B", "kB", "MB", "GB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:.3g} TB"
