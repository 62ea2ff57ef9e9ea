"""Sums of points times scalars."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from zkscript.curves.point_tables import PointTable, Product, TableReader, is_known
from zkscript.curves.points import G1, Group, Projective
from zkscript.fields import Fq, Machine, ScriptMachine
from zkscript.fields.tower import F
from zkscript.script import Number
from zkscript.script.either import Whole

_MOST_INDEX_BITS = 6
_DOUBLING_BYTES, _ADDITION_BYTES, _ENTRY_BYTES = 55, 85, 75  # roughly; they only steer choices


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
        total = multi_scalar(group, machine, shortened(group, self.terms), window=1)
        return group.add(total, group.lift(self.base))


def multi_scalar(
    group: Group[F], machine: Machine, terms: Sequence[Product[F]], window: int = 4
) -> Projective[F]:
    """The sum of each point times its scalar of at most that many bits, by Straus's method.

    All terms share one chain of doublings. After every `window` of them, each table gives one
    addition, which serves that many bits of all its terms.
    """
    tables = [
        PointTable(group, bundle, window, isinstance(machine, ScriptMachine))
        for bundle in _bundles(terms, window)
    ]
    reader, total = TableReader(machine, tables, window), None
    with machine.program.loop() if isinstance(machine, ScriptMachine) else nullcontext():
        for row in reversed(range(max(table.rows for table in tables))):
            for _ in range(window):
                total = total and group.double(total)
            for i, table in enumerate(tables):
                if row < table.rows:
                    entry = reader.read(row, i)
                    total = entry if total is None else group.add(total, entry)
    assert total is not None
    excess = group.sum(*(table.excess for table in tables))
    return total if excess is None else group.add(total, group.lift(-excess))


def shortened(group: Group[Fq], terms: Sequence[Term], doublings: int = 0) -> list[Product[Fq]]:
    """The same sum in more terms with shorter scalars, for `multi_scalar` with a window of 1.

    Stored multiples of the points take the place of doublings, unless other terms need those anyway.
    """

    def size(bits: int) -> int:
        count = sum(-(-term.bits // bits) for term in terms)
        return max(bits, doublings) * _DOUBLING_BYTES + _best_sharing(count, bits, window=1)[0]

    bits = min(range(1, max(term.bits for term in terms) + 1), key=size)
    limbs: list[Product[Fq]] = []
    for term in terms:
        point, rest = group.lift(term.point), term.scalar
        for _ in range(0, term.bits, bits):
            limbs.append((point, rest % (1 << bits), bits))
            point, rest = group.times(point, 1 << bits), rest // (1 << bits)
    return limbs


def operation_counts(lengths: Sequence[int], window: int) -> Counter[str]:
    """What `multi_scalar` does for points that are not known, with scalars of these lengths."""
    counted = Counter({"doubling": (max(lengths) - 1) // window * window})
    for rows, terms in Counter(-(-bits // window) for bits in lengths).items():
        tables = _best_sharing(terms, rows, window)[1]
        counted["lookup"] += tables * rows
        counted["table entry"] += _entries(terms, tables, window) - tables - terms
    return counted


def _entries(terms: int, tables: int, window: int) -> int:
    each, larger = divmod(terms, tables)
    return ((tables - larger) << window * each) + (larger << window * (each + 1))


def _bundles(terms: Sequence[Product[F]], window: int) -> list[list[Product[F]]]:
    """Terms share a table if they have as many rows, and are all known or all not."""
    alike: dict[tuple[bool, int], list[Product[F]]] = {}
    for point, scalar, bits in terms:
        alike.setdefault((is_known(point), -(-bits // window)), []).append((point, scalar, bits))
    bundles = []
    for (_, rows), members in alike.items():
        count = _best_sharing(len(members), rows, window)[1]
        bundles += [members[i::count] for i in range(count)]
    return bundles


def _best_sharing(terms: int, rows: int, window: int) -> tuple[int, int]:
    """The fewest bytes for that many terms, and the number of tables that they then take."""

    def size(tables: int) -> int:
        return _entries(terms, tables, window) * _ENTRY_BYTES + tables * rows * _ADDITION_BYTES

    counts = {-(-terms // share) for share in range(1, _MOST_INDEX_BITS // window + 1)}
    return min((size(count), count) for count in counts)
