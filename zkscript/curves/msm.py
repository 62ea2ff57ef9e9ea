"""Sums of points times scalars."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from zkscript.curves.points import G1, Group, Projective
from zkscript.fields import Fq, Machine, ScriptMachine
from zkscript.script import Number, Residue
from zkscript.script.either import Whole
from zkscript.script.tables import Table

_TABLE_BITS = 4


@dataclass(frozen=True)
class Term:
    """A fixed point times a scalar of at most that many bits."""

    point: G1
    scalar: Whole
    bits: int

    def __post_init__(self) -> None:
        if isinstance(self.scalar, Number) and (self.scalar.lo < 0 or self.scalar.hi >> self.bits):
            raise ValueError(f"a scalar must provably be a natural number of at most {self.bits} bits")


@dataclass(frozen=True)
class Combination:
    """A fixed point plus some terms."""

    base: G1 | None
    terms: tuple[Term, ...]

    def sum(self, group: Group[Fq], machine: Machine) -> Projective[Fq]:
        terms = [(group.lift(term.point), term.scalar, term.bits) for term in self.terms]
        return group.add(multi_scalar(group, machine, terms), group.lift(self.base))


def multi_scalar(
    group: Group[Fq], machine: Machine, terms: Sequence[tuple[Projective[Fq], Whole, int]], window: int = 4
) -> Projective[Fq]:
    """The sum of each point times its scalar of at most that many bits, by Straus's method.

    All terms share one chain of doublings. A table has 16 entries, so it serves one point with a
    `window` of 4 bits, two points with 2, or four with 1.
    """
    share = _TABLE_BITS // window
    bundles = [terms[i : i + share] for i in range(0, len(terms), share)]
    tables = [_PointTable(group, machine, [point for point, _, _ in bundle], window) for bundle in bundles]
    total = None
    for shift in reversed(range(0, max(bits for _, _, bits in terms), window)):
        for _ in range(window):
            total = total and group.double(total)
        for bundle, table in zip(bundles, tables, strict=True):
            if any(shift < bits for _, _, bits in bundle):
                index: Whole = 0
                for _, scalar, _ in reversed(bundle):
                    index = index * (1 << window) + scalar // (1 << shift) % (1 << window)
                total = table[index] if total is None else group.add(total, table[index])
    assert total is not None
    return total


class _PointTable:
    """Every sum of small multiples of some points. The first point's multiple is the index's lowest digit."""

    def __init__(
        self, group: Group[Fq], machine: Machine, points: Sequence[Projective[Fq]], window: int
    ) -> None:
        self._group, self._machine = group, machine
        self._entries = [group.lift(None)]
        for point in points:
            for bit in range(window):
                point = self._tidy(group.double(point)) if bit else point
                self._entries += [point, *(self._tidy(group.add(each, point)) for each in self._entries[1:])]

    def _tidy(self, point: Projective[Fq]) -> Projective[Fq]:
        """A known point is stored with z = 1, which is shorter."""
        is_known = all(c.is_known() for c in (point.x, point.y, point.z))
        return self._group.lift(self._group.affine(point)) if is_known else point

    @cached_property
    def _columns(self) -> list[Table]:
        assert isinstance(self._machine, ScriptMachine)
        program = self._machine.program
        columns = zip(*((p.x.value, p.y.value, p.z.value) for p in self._entries), strict=True)
        return [
            Table(program, [c.number() if isinstance(c, Residue) else program.number(c) for c in column])
            for column in columns
        ]

    def __getitem__(self, index: Whole) -> Projective[Fq]:
        if isinstance(index, int):
            return self._entries[index]
        tower = self._group.b.tower
        return Projective(
            *(Fq(tower, self._machine.scalar(column.lookup(index))) for column in self._columns)
        )
