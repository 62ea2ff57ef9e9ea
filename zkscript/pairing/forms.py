"""The forms that a verifier can take, and the choice among them."""

from collections.abc import Callable, Sequence
from enum import Enum
from functools import cached_property
from typing import Literal

from zkscript import policy
from zkscript.curves import Curve, PlainCurve
from zkscript.errors import InputError, ThresholdError
from zkscript.fields import ScriptMachine
from zkscript.fields.packed import Lanes, PackedRing
from zkscript.pairing.context import Context
from zkscript.pairing.equation import Equation, Multiple
from zkscript.pairing.packed_method import require_multiples_with_packed, require_with_packed
from zkscript.pairing.tower_method import require_multiples_with_tower, require_with_tower
from zkscript.script import Bytes, CompiledScript, Modulus, Program, compile_program
from zkscript.script.either import Data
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
    MULTI_SCALAR = "multi-scalar"
    """The one form on a curve with no pairing."""

    @property
    def method(self) -> str:
        return "packed" if self in (Form.TWO_LANES, Form.ONE_LANE) else self.value

    def suits(self, curve: PlainCurve) -> bool:
        return isinstance(curve, Curve) != (self is Form.MULTI_SCALAR)

    def lanes(self, curve: Curve) -> Lanes:
        return curve.rings[self is Form.TWO_LANES]


class PairingScript(Context):
    """A script under construction."""

    machine: ScriptMachine

    def __init__(self, curve: PlainCurve, form: Form, threshold: int) -> None:
        self.form = form
        self.program = Program(max(threshold, length(curve.q**2)))
        if isinstance(curve, Curve):
            self.curve = curve
            q, self.r = curve.moduli(self.program.number(abs(curve.seed)))
        else:
            q, self.r = self.program.number(curve.q), curve.r
        self.machine = ScriptMachine(Modulus(self.program, q, LONGEST_FACTOR))

    @cached_property
    def _ring(self) -> PackedRing:
        return PackedRing(self.machine.modulus, self.form.lanes(self.curve))

    @cached_property
    def _sighash(self) -> Bytes:
        return signature_hash(self.program)

    def sighash(self) -> Bytes:
        return self._sighash

    def require(self, equation: Equation) -> None:
        if self.form is Form.TOWER:
            require_with_tower(equation, self.machine)
        else:
            require_with_packed(equation, self._ring)

    def require_multiples(self, multiples: Sequence[Multiple]) -> None:
        if self.form is Form.TOWER:
            require_multiples_with_tower(self.curve, self.machine, multiples)
        else:
            require_multiples_with_packed(self.curve, self._ring, multiples)

    def leave(self, data: Data) -> None:
        self.program.results.append(self.program.data(data))


def compile_smallest(
    curve: PlainCurve, write: Callable[[PairingScript], None], method: Method, threshold: int | None
) -> tuple[Form, CompiledScript]:
    """Compile what `write` does in the smallest form of the method whose numbers fit the threshold."""
    limit = min(threshold or policy.MAX_NUMBER_BYTES, policy.MAX_NUMBER_BYTES)
    if method != "auto" and not isinstance(curve, Curve):
        raise InputError(f"method: {method} is a way to compute pairings, and {curve.name} has none")
    for form in Form:
        if form.suits(curve) and method in ("auto", form.method):
            try:
                script = PairingScript(curve, form, limit)
                write(script)
                return form, compile_program(script.program)
            except ThresholdError:
                continue
    raise ThresholdError(
        f"threshold: method {method} does not fit in {limit:,} bytes; use 2kB or more, or method tower"
    )
