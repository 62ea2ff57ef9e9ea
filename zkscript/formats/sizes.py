"""Sizes in bytes as people type them."""

import re
from decimal import Decimal

from zkscript.errors import InputError

_SIZE = re.compile(r"(\d{1,3}(?:,\d{3}){1,3}|\d{1,12}(?:\.\d{1,6})?|\.\d{1,6})\s*(ki|k|)(?:b|bytes?)?")
_UNITS = {"": 1, "k": 1000, "ki": 1024}


def parse_size(text: str) -> int:
    """2kB, 2 KB, 2k, 2000, 2,000 and 2000B are all 2,000 bytes."""
    if match := _SIZE.fullmatch(text.strip().lower().replace("_", "")):
        size = Decimal(match[1].replace(",", "")) * _UNITS[match[2]]
        if size >= 1 and size == int(size):
            return int(size)
    raise InputError(f"{text[:40]!r} is not a whole, positive number of bytes, such as 2kB or 200B")
