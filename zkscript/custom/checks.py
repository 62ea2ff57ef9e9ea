"""The checks of a user's function, other than pairings, as formulas against a context."""

from typing import Any

from zkscript.curves import Group
from zkscript.curves.affine import origin
from zkscript.fields import Machine
from zkscript.pairing.product import Argument, Variable
from zkscript.script.either import Data, is_zero, length


def sized(machine: Machine, data: Data, size: int, check: str) -> Data:
    """The bytes, which the check holds to that length."""
    machine.require(is_zero(length(data) - size), check)
    return data[:size].ljust(size, b"\0") if isinstance(data, bytes) else data.split(size)[0]


def require_same_point(
    machine: Machine, group: Group[Any], a: Argument[Any], b: Argument[Any], check: str
) -> None:
    p, q = (each.point if isinstance(each, Variable) else each or origin(group) for each in (a, b))
    machine.require_zero(p.x - q.x, check)
    machine.require_zero(p.y - q.y, check)
