"""What each operation gives when its operands are constants."""

import hashlib
from collections.abc import Callable, Sequence
from operator import and_, lshift, rshift, xor

from zkscript.certify.graph import decode, encode, length

LONGEST_STRING = 1_000_000


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


_OF_NUMBERS: dict[str, Callable[..., int]] = {
    "NUM": lambda a: a,
    "BIN2NUM": lambda a: a,
    "ADD": lambda a, b: a + b,
    "SUB": lambda a, b: a - b,
    "MUL": lambda a, b: a * b,
    "DIV": _quotient,
    "MOD": lambda a, b: a - b * _quotient(a, b),
    "NEGATE": lambda a: -a,
    "MIN": min,
    "NOT": lambda a: not a,
    "BOOLOR": lambda a, b: bool(a or b),
    "NUMEQUAL": lambda a, b: a == b,
    "WITHIN": lambda a, start, stop: start <= a < stop,
}


def _bitwise(data: bytes, operation: Callable[[int, int], int], other: int) -> bytes:
    return (operation(int.from_bytes(data, "big"), other) & (1 << 8 * len(data)) - 1).to_bytes(
        len(data), "big"
    )


def fold(op: str, args: Sequence[bytes]) -> bytes:
    """Raises ValueError or ZeroDivisionError where a node would stop the script."""
    if op in _OF_NUMBERS:
        return encode(int(_OF_NUMBERS[op](*map(decode, args))))
    match op, args:
        case "SIZE", [a]:
            return encode(len(a))
        case "EQUAL", [a, b]:
            return encode(int(a == b))
        case "SHA256", [a]:
            return hashlib.sha256(a).digest()
        case "CAT", [a, b] if len(a) + len(b) <= LONGEST_STRING:
            return a + b
        case "LEFT", [a, at] if 0 <= decode(at) <= len(a):
            return a[: decode(at)]
        case "RIGHT", [a, at] if 0 <= decode(at) <= len(a):
            return a[decode(at) :]
        case "NUM2BIN", [a, size] if length(decode(a)) <= decode(size) <= LONGEST_STRING:
            return encode(decode(a), decode(size))
        case "AND" | "XOR", [a, b] if len(a) == len(b):
            return _bitwise(a, and_ if op == "AND" else xor, int.from_bytes(b, "big"))
        case "INVERT", [a]:
            return _bitwise(a, xor, -1)
        case "LSHIFT" | "RSHIFT", [a, by] if 0 <= decode(by) <= 8 * len(a):
            return _bitwise(a, lshift if op == "LSHIFT" else rshift, decode(by))
    raise ValueError(op)
