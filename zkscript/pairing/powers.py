"""Public inputs without a multi-scalar multiplication: e(Σ aᵢ·Pᵢ, Q) is the product of gᵢ^aᵢ.

Each gᵢ is the Miller value of (Pᵢ, Q), known when the lock is made. Each aᵢ is cut into limbs short
enough to ride on the Miller loop's squarings. The cut is part of the verifier file's format: the
residue witness depends on it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from operator import add
from typing import TypeAlias

from zkscript.curves import Combination, Curve, Term
from zkscript.fields import Fq12
from zkscript.fields.packed import Packed, PackedRing
from zkscript.fields.packed.lanes import Coefficients
from zkscript.fields.packed.slots import Bounds, union
from zkscript.pairing.equation import Pair, Raised
from zkscript.pairing.tower_method import miller_value
from zkscript.script import Number
from zkscript.script.tables import DigitStream, Table

LIMB_BITS = 64
LIMBS_TO_A_TABLE = 4  # with five, building it costs more than its lookups save


@dataclass(frozen=True)
class Power:
    """`stored`, after that many twisted Frobenius maps, raised to `limb`."""

    stored: Fq12
    turns: int
    limb: Number | int


_Group: TypeAlias = Sequence[tuple[Number, Power]]
"""The limbs that index one table, each with its power."""


def twisted_frobenius(curve: Curve, value: Fq12, turns: int) -> Fq12:
    """The map that raises a Miller value to the radix, up to what the residue witness absorbs."""
    image = value.frobenius(turns)
    return image.conjugate() if turns % 2 and _radix(curve) != curve.q % curve.r else image


def _radix(curve: Curve) -> int:
    return min(curve.q % curve.r, -curve.q % curve.r)


def powers_of(curve: Curve, pair: Pair) -> Iterator[Power]:
    """Powers whose product stands for the terms of a pair's combination."""
    assert isinstance(pair.p, Combination)
    for term in pair.p.terms:
        stored = [miller_value(curve, [Pair(pair.name, term.point, pair.q)])]
        for turns, piece, limb in _limbs(term, _radix(curve)):
            if piece == len(stored):
                stored.append(stored[-1] ** (1 << LIMB_BITS))
            yield Power(stored[piece], turns, limb)


def powers_of_raised(curve: Curve, raised: Raised) -> Iterator[Power]:
    """The pairing that a Miller value in GT stands for is a fixed power of it, which this undoes."""
    undo = pow(curve.final_exponent, -1, curve.r)
    if raised.base.is_known():
        raised = replace(raised, base=raised.base**undo)
        if raised.base == curve.tower.one:
            return
    else:
        raised = replace(raised, scalar=raised.scalar * undo % curve.r, bits=curve.r.bit_length())
    for turns, piece, limb in _limbs(raised, _radix(curve)):
        yield Power(raised.base ** (1 << LIMB_BITS * piece), turns, limb)


def _limbs(term: Term | Raised, radix: int) -> Iterator[tuple[int, int, Number | int]]:
    """The scalar's digits in the radix, each cut into pieces of LIMB_BITS: digit, piece and value."""
    for turns, (digit, most) in enumerate(_digits(term.scalar, (1 << term.bits) - 1, radix)):
        for piece, (limb, _) in enumerate(_digits(digit, most, 1 << LIMB_BITS)):
            yield turns, piece, limb


def _digits(value: Number | int, most: int, radix: int) -> Iterator[tuple[Number | int, int]]:
    """The digits of a value in [0, most], the lowest first, each with its own bound."""
    room = -(-(radix - 1).bit_length() // LIMB_BITS) * LIMB_BITS  # the last digit may fill its limbs
    while most >> room:
        yield value % radix, radix - 1
        value, most = value // radix, most // radix
    yield value, most


class PowerTables:
    """For each group of limbs, a table of the products of their bases, read once in each loop step.

    One equation's tables are spread over the lanes. Several equations must differ in their limbs
    alone: equation i has lane i % 2 of accumulator i // 2, and all in one lane read the same tables.
    """

    def __init__(self, curve: Curve, ring: PackedRing, *equations: Sequence[Power]) -> None:
        self._curve, self._ring = curve, ring
        self._readers: list[tuple[Table, list[Number]]] = []
        self._bounds: list[Bounds] = []
        self._bundles: dict[int, list[list[int]]] = defaultdict(list)
        """For each accumulator, the sets of readers whose entries add up to one factor."""
        groups = [self._groups(powers) for powers in equations]
        if len(groups) == 1:
            self._spread(groups[0])
        else:
            self._abreast(groups)
        self._row = cache(DigitStream(self._readers).read)

    def _groups(self, powers: Sequence[Power]) -> list[_Group]:
        limbs = [(self._ring.program.number(power.limb), power) for power in powers]
        limbs.sort(key=lambda each: -each[0].hi.bit_length())
        return [limbs[i : i + LIMBS_TO_A_TABLE] for i in range(0, len(limbs), LIMBS_TO_A_TABLE)]

    def _spread(self, groups: Sequence[_Group]) -> None:
        for bundle in _bundle([_height(group) for group in groups], self._ring.lanes.count):
            members = [groups[index] for index in bundle]
            tables = [self._table(group, lane, lane, len(bundle) == 1) for lane, group in enumerate(members)]
            self._read(0, tables, members)

    def _abreast(self, equations: Sequence[Sequence[_Group]]) -> None:
        lanes = range(self._ring.lanes.count)
        tables = [[self._table(group, 0, lane, False) for lane in lanes] for group in equations[0]]
        for accumulator, start in enumerate(range(0, len(equations), len(lanes))):
            for index, first in enumerate(equations[0]):
                members = [equations[start + lane][index] for lane in lanes]
                assert all(_layout(group) == _layout(first) for group in members)
                self._read(accumulator, tables[index], members)

    def _read(
        self, accumulator: int, tables: Sequence[tuple[Table, Bounds]], groups: Sequence[_Group]
    ) -> None:
        self._bundles[accumulator].append([len(self._readers) + lane for lane in range(len(tables))])
        for (table, bounds), group in zip(tables, groups, strict=True):
            self._readers.append((table, [limb for limb, _ in group]))
            self._bounds.append(bounds)

    def _table(self, group: _Group, home: int, lane: int, is_alone: bool) -> tuple[Table, Bounds]:
        """Tables that share a bundle are zero in each other's lanes, so that their entries can be added."""
        ring = self._ring
        one = ring.polynomial({0: 1})
        entries = [one if is_alone else ring.only(one, lane)]
        for _, power in group:
            polynomial = ring.polynomial(self._base(power, home, lane))
            base = ring.mix([polynomial]) if is_alone else ring.only(polynomial, lane)
            entries += [base, *(entry * base for entry in entries[1:])]
        entries = [entry.reduced() for entry in entries]
        table = Table(ring.program, [entry.number for entry in entries])  # no pairing sees their signs
        return table, union([entry.bounds for entry in entries])

    def _base(self, power: Power, home: int, lane: int) -> Coefficients:
        """The script holds the base as coordinates for the lane `home`, from which any lane can have it."""
        lanes, modulus = self._ring.lanes, self._ring.modulus
        if not power.stored.is_known():
            return lanes.coefficients(twisted_frobenius(self._curve, power.stored, power.turns), lane)
        torus = lanes.torus(power.stored, home)
        assert torus is not None  # a pairing of finite points is not one
        stored: Coefficients = {i: modulus.stored(c) for i, c in zip(lanes.torus_powers, torus, strict=True)}
        return lanes.transform(
            stored | {1: 1}, lambda f: twisted_frobenius(self._curve, f, power.turns), home, lane
        )

    def factors(self, position: int, accumulator: int = 0) -> list[Packed]:
        entries = self._row(position)
        return [
            reduce(add, [Packed(self._ring, entries[i], self._bounds[i]) for i in bundle])
            for bundle in self._bundles[accumulator]
            if bundle[0] in entries
        ]


def _height(group: _Group) -> int:
    return max(limb.hi.bit_length() for limb, _ in group)


def _layout(group: _Group) -> list[object]:
    """What two groups must have in common to read one table in the same steps."""
    return [_height(group), *((power.stored, power.turns) for _, power in group)]


def _bundle(heights: Sequence[int], lanes: int) -> list[list[int]]:
    """Runs of tables that are read in the same steps, at most one for each lane."""
    bundles: list[list[int]] = []
    for index, height in enumerate(heights):
        if bundles and len(bundles[-1]) < lanes and heights[index - 1] == height:
            bundles[-1].append(index)
        else:
            bundles.append([index])
    return bundles
