"""Runs one formula several times in one script, each time under names of its own."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from zkscript.fields import Machine
from zkscript.fields.machine import HINT_RANGE
from zkscript.fields.tower import Element, F
from zkscript.pairing.context import Context
from zkscript.pairing.equation import Equation, Multiple
from zkscript.script import Scalar
from zkscript.script.either import Data, Whole


class Scope(Context):
    """Puts a prefix on every hint and check. It only collects `equations`: its owner must require them."""

    def __init__(self, outer: Context, prefix: str) -> None:
        self.curve, self.r, self.machine = outer.curve, outer.r, _Prefixed(outer.machine, prefix)
        self._outer, self._prefix = outer, prefix
        self.equations: list[Equation] = []

    def sighash(self) -> Data:
        return self._outer.sighash()

    def require(self, equation: Equation) -> None:
        pairs = tuple(replace(pair, name=self._prefix + pair.name) for pair in equation.pairs)
        self.equations.append(
            replace(equation, pairs=pairs, name=self._prefix + (equation.name or "pairing"))
        )

    def require_multiples(self, multiples: Sequence[Multiple]) -> None:
        self._outer.require_multiples([replace(each, name=self._prefix + each.name) for each in multiples])

    def leave(self, data: Data) -> None:
        raise TypeError("one of several formulas cannot end the script")


class _Prefixed(Machine):
    """Every method goes to the outer machine: an inherited one would check nothing."""

    def __init__(self, outer: Machine, prefix: str) -> None:
        self._outer, self._prefix = outer, prefix

    def hint(self, like: F, name: str, check: str = HINT_RANGE, solve: Callable[[], F] | None = None) -> F:
        return self._outer.hint(like, self._prefix + name, self._prefix + check, solve)

    def number(self, name: str, limit: Whole, check: str, solve: Callable[[], int] | None = None) -> Whole:
        return self._outer.number(self._prefix + name, limit, self._prefix + check, solve)

    def data(self, name: str, honest_size: int = 0) -> Data:
        return self._outer.data(self._prefix + name, honest_size)

    def scalar(self, value: Whole) -> Scalar:
        return self._outer.scalar(value)

    def divide(self, numerator: F, denominator: F, name: str, check: str) -> F:
        return self._outer.divide(numerator, denominator, self._prefix + name, self._prefix + check)

    def require(self, condition: Whole, check: str) -> None:
        self._outer.require(condition, self._prefix + check)

    def require_zero(self, value: Element, check: str) -> None:
        self._outer.require_zero(value, self._prefix + check)

    def require_nonzero(self, value: Element, check: str) -> None:
        self._outer.require_nonzero(value, self._prefix + check)

    def is_nonzero(self, *values: Element) -> Whole:
        return self._outer.is_nonzero(*values)

    def part(self, name: str) -> AbstractContextManager[None]:
        return self._outer.part(name)
