"""The tables of a multi-scalar multiplication, and reading them by the scalars' digits."""

from collections.abc import Sequence
from typing import Generic, TypeAlias

from zkscript.curves.points import Group, Point, Projective
from zkscript.fields import Machine, ScriptMachine
from zkscript.fields.tower import F
from zkscript.script import Number, Program, Residue
from zkscript.script.either import Whole
from zkscript.script.tables import DigitStream, Table

Product: TypeAlias = tuple[Projective[F], Whole, int]
"""A point, the scalar that multiplies it, and the most bits that the scalar has."""

_STREAM_BYTES_PER_TABLE = 64  # under a lower threshold a stream's blocks are too short to pay


def is_known(point: Projective[F]) -> bool:
    return all(c.is_known() for c in (point.x, point.y, point.z))


class PointTable(Generic[F]):
    """Every sum of small multiples of some points. The first point's multiple is the index's lowest digit.

    Where a script stores known entries, all are moved by one offset, so that none is at infinity. They
    then need no z, and adding one is shorter.
    """

    def __init__(self, group: Group[F], terms: Sequence[Product[F]], window: int, is_stored: bool) -> None:
        for _, scalar, bits in terms:
            if isinstance(scalar, Number) and (scalar.lo < 0 or scalar.hi >> bits):
                raise ValueError(f"a scalar must provably be a natural number of at most {bits} bits")
        self.group: Group[F] = group
        self._window = window
        self._scalars = [scalar for _, scalar, _ in terms]
        self.rows = -(-max(bits for _, _, bits in terms) // window)
        self.entries: list[Projective[F]] = [group.lift(None)]
        for point, _, _ in terms:
            for bit in range(window):
                point = group.double(point) if bit else point
                self.entries += [point, *(group.add(each, point) for each in self.entries[1:])]
        self._is_affine = is_stored and all(map(is_known, self.entries))
        self.excess: Point[F] | None = self._make_affine() if self._is_affine else None
        """What the offset adds to the whole sum."""

    def _make_affine(self) -> Point[F] | None:
        group, step = self.group, self.group.lift(self.group.generator)
        offset = 0
        while any(entry.z.is_zero() for entry in self.entries):
            self.entries, offset = [group.add(entry, step) for entry in self.entries], offset + 1
        self.entries = [group.lift(group.affine(entry)) for entry in self.entries]
        weight = sum(1 << self._window * row for row in range(self.rows))
        return group.multiply(group.generator, offset * weight)

    def index(self, row: int) -> Whole:
        index: Whole = 0
        for scalar in reversed(self._scalars):
            index = index * (1 << self._window) + scalar // (1 << self._window * row) % (1 << self._window)
        return index

    def columns(self, program: Program) -> list[Number]:
        """For a `DigitStream`. Their bound makes it read every row, however small a scalar is."""
        most = (1 << self._window * self.rows) - 1
        return [
            program.compose((program.number(scalar // (1 << bit)),), 0, most)
            for scalar in self._scalars
            for bit in range(self._window)
        ]

    def on_stack(self, program: Program) -> Table:
        coordinates = [c for p in self.entries for c in (p.x, p.y, p.z)[: 2 if self._is_affine else 3]]
        values = [scalar for c in coordinates for scalar in c.scalars()]
        return Table(program, [c.number() if isinstance(c, Residue) else program.number(c) for c in values])


class TableReader(Generic[F]):
    """Gives each table's entry for each row: from the top row down, and table by table within a row."""

    def __init__(self, machine: Machine, tables: Sequence[PointTable[F]], window: int) -> None:
        self._machine = machine
        self._tables: Sequence[PointTable[F]] = tables
        self._stacked: list[Table] = []
        self._stream = None
        if isinstance(machine, ScriptMachine):
            program = machine.program
            self._stacked = [table.on_stack(program) for table in tables]
            if program.threshold >= _STREAM_BYTES_PER_TABLE * max(len(tables), 4):
                columns = [table.columns(program) for table in tables]
                self._stream = DigitStream(list(zip(self._stacked, columns, strict=True)), window)

    def read(self, row: int, i: int) -> Projective[F]:
        table = self._tables[i]
        if self._stream:
            record = self._stream.read_record(row, i)
        elif isinstance(index := table.index(row), int):
            return table.entries[index]
        else:
            size = len(self._stacked[i].entries) // len(table.entries)
            start = index * size
            record = [self._stacked[i].lookup(start + offset) for offset in range(size)]
        like, scalars = table.group.b, [self._machine.scalar(number) for number in record]
        degree = len(like.scalars())
        x, y, *z = (like.with_scalars(scalars[at : at + degree]) for at in range(0, len(scalars), degree))
        return Projective(x, y, z[0] if z else x.constant(1))
