"""The forms that a verifier can take, and the choice among them."""

from collections.abc import Callable
from enum import Enum
from functools import cached_property
from typing import Literal

from zkscript import policy
from zkscript.curves import G1, G2, Curve, Group, Point
from zkscript.errors import ThresholdError
from zkscript.fields import ScriptMachine
from zkscript.fields.packed import Lanes
from zkscript.fields.tower import F
from zkscript.pairing.equation import Equation
from zkscript.pairing.packed_method import require_with_packed
from zkscript.pairing.tower_method import require_with_tower
from zkscript.script import Bytes, CompiledScript, Modulus, Number, Program, compile_program
from zkscript.script.opcodes import length
from zkscript.transaction import signature_hash

Method = Literal["auto", "tower", "packed"]

LONGEST_FACTOR = 500
"""Bytes. Letting tower factors grow past this saves almost no script and costs much node time."""


class Form(Enum):
    """From the smallest script to the largest, which is from the longest numbers to the shortest."""

    TWO_LANES = "two-lane"
    ONE_LANE = "one-lane"
    TOWER = "tower"

    @property
    def method(self) -> str:
        return "tower" if self is Form.TOWER else "packed"

    def lanes(self, curve: Curve) -> Lanes:
        return curve.rings[self is Form.TWO_LANES]


class PairingScript:
    """A script under construction that can take points from the spender and require pairing equations."""

    def __init__(self, curve: Curve, form: Form, threshold: int) -> None:
        self.curve, self.form = curve, form
        self.program = Program(max(threshold, length(curve.q**2)))
        q, r = curve.moduli(self.program.number(abs(curve.seed)))
        self.r: Number = r
        self.machine = ScriptMachine(Modulus(self.program, q, LONGEST_FACTOR))

    @cached_property
    def sighash(self) -> Bytes:
        """This input's signature hash under ALL|FORKID."""
        return signature_hash(self.program)

    def g1_hint(self, name: str) -> G1:
        """A point on the curve. Any part of it outside G1 does not change a pairing."""
        return self._point(self.curve.g1, name)

    def g2_hint(self, name: str) -> G2:
        """A point on the twist. An equation that uses it checks that it is in G2."""
        return self._point(self.curve.g2, name)

    def _point(self, group: Group[F], name: str) -> Point[F]:
        with self.program.part("range and curve checks"):
            x, y = (
                self.machine.hint(group.b, f"{name}.{axis}", f"{name} has coordinates below q")
                for axis in "xy"
            )
            self.machine.require_zero(group.residual(Point(x, y)), f"{name} is on its curve")
        return Point(x, y)

    def require(self, equation: Equation) -> None:
        if self.form is Form.TOWER:
            require_with_tower(equation, self.machine)
        else:
            require_with_packed(equation, self.machine, self.form.lanes(self.curve))


def compile_smallest(
    curve: Curve, write: Callable[[PairingScript], None], method: Method, threshold: int | None
) -> tuple[Form, CompiledScript]:
    """Compile what `write` does in the smallest form of the method whose numbers fit the threshold."""
    limit = min(threshold or policy.MAX_NUMBER_BYTES, policy.MAX_NUMBER_BYTES)
    for form in Form:
        if method in ("auto", form.method):
            try:
                script = PairingScript(curve, form, limit)
                write(script)
                return form, compile_program(script.program)
            except ThresholdError:
                continue
    raise ThresholdError(
        f"threshold: method {method} does not fit in {limit:,} bytes; use 2kB or more, or method tower"
    )
