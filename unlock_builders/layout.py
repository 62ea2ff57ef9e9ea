"""Names the values that a spender supplies, and lays them out in the order that a lock expects."""

from collections.abc import Mapping, Sequence

from unlock_builders.gradients import tower_hints
from unlock_builders.residue import packed_hints
from zkscript.curves import G1, G2
from zkscript.errors import InputError
from zkscript.fields import coordinate_names
from zkscript.pairing import Equation, Form
from zkscript.script.opcodes import push


def point_values(**points: G1 | G2) -> dict[str, int]:
    values: dict[str, int] = {}
    for name, point in points.items():
        for axis, coordinate in (("x", point.x), ("y", point.y)):
            values.update(
                zip(coordinate_names(f"{name}.{axis}", coordinate), coordinate.integers(), strict=True)
            )
    return values


def equation_hints(equation: Equation, form: Form) -> dict[str, int]:
    """The hints for an equation of known points. They are computed even if it is false."""
    return tower_hints(equation) if form is Form.TOWER else packed_hints(equation, form.lanes(equation.curve))


def lay_out(layout: Sequence[str], values: Mapping[str, int | bytes]) -> bytes:
    """The unlocking script that pushes the named values in this order."""
    for name in layout:
        if name not in values:
            raise InputError(f"unlock_layout: {name!r} is not a value that this verifier can use")
    return b"".join(push(values[name]) for name in layout)
