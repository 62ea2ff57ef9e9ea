"""Where a formula runs: off chain, where it just computes, or in a script, where it checks hints."""

from contextlib import AbstractContextManager, nullcontext
from functools import reduce

from zkscript.fields.tower import Element, F
from zkscript.script import Modulus, Number, Residue


class Machine:
    """Runs formulas on known values. It checks nothing: validate first what may be invalid."""

    def divide(self, numerator: F, denominator: F, name: str, check: str) -> F:
        """The quotient. In script it is a hint of that name, which the named check ties down.

        The caller must rule out a zero denominator: with a zero numerator any hint would pass.
        """
        return numerator / denominator

    def require_zero(self, value: Element, check: str) -> None:
        pass

    def require_nonzero(self, value: Element, check: str) -> None:
        pass

    def part(self, name: str) -> AbstractContextManager[None]:
        return nullcontext()


class ScriptMachine(Machine):
    """Runs formulas into a program. What depends on known values alone is still computed at once."""

    def __init__(self, modulus: Modulus) -> None:
        self.modulus, self.program = modulus, modulus.program

    def hint(self, like: F, name: str, check: str) -> F:
        """An element of the same field as `like` from the unlocking script, with its range checked."""
        return like.with_scalars([self.modulus.hint(each, check) for each in coordinate_names(name, like)])

    def divide(self, numerator: F, denominator: F, name: str, check: str) -> F:
        if numerator.is_known() and denominator.is_known():
            return numerator / denominator
        quotient = self.hint(denominator, name, "hint is below q")
        self.require_zero(quotient * denominator - numerator, check)
        return quotient

    def require_zero(self, value: Element, check: str) -> None:
        for number in self._numbers(value):
            self.program.require(number.equals(0), check)

    def require_nonzero(self, value: Element, check: str) -> None:
        self.program.require(reduce(Number.either, self._numbers(value) or [self.program.number(0)]), check)

    def _numbers(self, value: Element) -> list[Number]:
        """The coordinates that may not be zero."""
        scalars = [c for c in value.scalars() if c != 0]
        return [c.number() if isinstance(c, Residue) else self.program.number(c) for c in scalars]

    def part(self, name: str) -> AbstractContextManager[None]:
        return self.program.part(name)


def coordinate_names(name: str, element: Element) -> list[str]:
    """What the unlocking script's layout calls each coordinate of an element."""
    count = len(element.scalars())
    return [name] if count == 1 else [f"{name}.{i}" for i in range(count)]
