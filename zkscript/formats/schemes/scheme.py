"""How one scheme's statements and witnesses are written as JSON."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from zkscript.curves import Group, Point
from zkscript.curves.affine import origin
from zkscript.errors import InputError
from zkscript.fields.tower import F
from zkscript.formats.points import ZCASH_COMPRESSED
from zkscript.formats.text import from_hex
from zkscript.locks import Statement
from zkscript.pairing.context import Given, point_values

Document = Mapping[str, object]


@dataclass(frozen=True)
class Scheme:
    parse: Callable[[Document], Statement]
    document: Callable[[Any], dict[str, object]]
    """What the verifier file holds. `parse` reads it back."""
    parse_witness: Callable[[Any, object], Given] | None = None
    """Takes the statement and a JSON value. Groth16 has its provers' formats instead."""
    options: tuple[str, ...] = ()
    """The fields of the document that come from the command line, not from the user's file."""


def byte_string(value: object) -> bytes:
    if not isinstance(value, bytes | str):
        raise InputError("is missing" if value is None else "must be hex")
    return value if isinstance(value, bytes) else from_hex(value)


def compressed_point(group: Group[F], value: object) -> Point[F] | None:
    return ZCASH_COMPRESSED.decode(group, byte_string(value))


def compressed_hex(group: Group[F], point: Point[F] | None) -> str:
    return ZCASH_COMPRESSED.encode(group, point).hex()


def supplied_point(group: Group[F], name: str, point: Point[F] | None) -> dict[str, int]:
    """A point as the spender's values, with infinity as (0, 0)."""
    return point_values(**{name: point or origin(group)})
