"""Sums of fixed points times scalars that the spender supplies."""

from collections.abc import Sequence
from dataclasses import dataclass

from zkscript.curves.points import G1, Group, Projective
from zkscript.fields import Fq, ScriptMachine
from zkscript.script import Number
from zkscript.script.tables import Table

_WINDOW = 4


@dataclass(frozen=True)
class Term:
    """A fixed point times a scalar of at most that many bits."""

    point: G1
    scalar: Number | int
    bits: int

    def __post_init__(self) -> None:
        if isinstance(self.scalar, Number) and (self.scalar.lo < 0 or self.scalar.hi >> self.bits):
            raise ValueError(f"a scalar must provably be a natural number of at most {self.bits} bits")


@dataclass(frozen=True)
class Combination:
    """A fixed point plus some terms."""

    base: G1 | None
    terms: tuple[Term, ...]

    def known_sum(self, group: Group[Fq]) -> G1 | None:
        products = []
        for term in self.terms:
            assert isinstance(term.scalar, int)
            products.append(group.multiply(term.point, term.scalar))
        return group.sum(self.base, *products)

    def script_sum(self, group: Group[Fq], machine: ScriptMachine) -> Projective[Fq]:
        """Straus's method: one chain of doublings, and for each term a table of small multiples."""
        tables = [_multiples(group, machine, term) for term in self.terms]
        total = None
        for shift in reversed(range(0, max(term.bits for term in self.terms), _WINDOW)):
            for _ in range(_WINDOW):
                total = total and group.double(total)
            for term, coordinates in zip(self.terms, tables, strict=True):
                if shift < term.bits:
                    digit = machine.program.number(term.scalar) // (1 << shift) % (1 << _WINDOW)
                    entries = (machine.modulus.residue(table.lookup(digit)) for table in coordinates)
                    multiple = Projective(*(Fq(group.b.tower, entry) for entry in entries))
                    total = multiple if total is None else group.add(total, multiple)
        assert total is not None
        return group.add(total, group.lift(self.base))


def _multiples(group: Group[Fq], machine: ScriptMachine, term: Term) -> Sequence[Table]:
    """Tables of x, y and z for the first multiples of the term's point, from 0 up."""
    count = 1 << min(_WINDOW, term.bits)
    points = [group.lift(group.multiply(term.point, multiple)) for multiple in range(count)]
    program = machine.program
    columns = zip(*((p.x, p.y, p.z) for p in points), strict=True)
    return [Table(program, [program.number(c.integers()[0]) for c in column]) for column in columns]
