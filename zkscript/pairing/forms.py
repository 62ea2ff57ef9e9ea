"""The forms that a verifier can take, and the choice among them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import cached_property
from typing import Literal

from zkscript import policy
from zkscript.curves import Curve
from zkscript.errors import ThresholdError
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

    @property
    def method(self) -> str:
        return "tower" if self is Form.TOWER else "packed"

    def lanes(self, curve: Curve) -> Lanes:
        return curve.rings[self is Form.TWO_LANES]


class PairingScript(Context):
    """A script under construction."""

    machine: ScriptMachine

    def __init__(self, curve: Curve, form: Form, threshold: int) -> None:
        self.curve, self.form = curve, form
        self.program = Program(max(threshold, length(curve.q**2)))
        q, self.r = curve.moduli(self.program.number(abs(curve.seed)))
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
            require_with_packed([equation], self._ring)

    def require_all(self, equations: Sequence[Equation]) -> None:
        if self.form is not Form.TWO_LANES:
            super().require_all(equations)
            return
        for group in _abreast(equations):
            require_with_packed(group, self._ring)

    def require_multiples(self, multiples: Sequence[Multiple]) -> None:
        if self.form is Form.TOWER:
            require_multiples_with_tower(self.curve, self.machine, multiples)
        else:
            require_multiples_with_packed(self.curve, self._ring, multiples)

    def leave(self, data: Data) -> None:
        self.program.results.append(self.program.data(data))


def _abreast(equations: Sequence[Equation]) -> Iterator[list[Equation]]:
    """The equations that share each loop: an even number of one shape, or the one that is left over."""
    by_shape = defaultdict(list)
    for equation in equations:
        by_shape[equation.shape].append(equation)
    for alike in by_shape.values():
        even = len(alike) // 2 * 2
        yield from filter(None, (alike[:even], alike[even:]))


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
