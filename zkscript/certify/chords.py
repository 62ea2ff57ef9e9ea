"""Sums of multiples of the spender's points, in affine coordinates, with a hint for each slope.

The map (x, y) → (β·x, y) multiplies by λ, a cube root of one. A scalar is k₀ + k₁·λ, where each bit of a half
stands for +1 or −1. A table has every sum of ±P and ±λ·P over three points.
"""

from collections.abc import Sequence
from functools import cache

from zkscript.certify.demands import Point
from zkscript.certify.digits import Record
from zkscript.certify.equations import Column, weigh
from zkscript.certify.graph import Vertex
from zkscript.certify.matching import Matcher
from zkscript.certify.spec import flat

_POINTS_TO_A_TABLE = 3


def chord_sum(script: Matcher, p: Point, q: Point) -> Point:
    """On any curve y² = x³ + ax + b. The script stops at equal or opposite points."""
    (x1, y1), (x2, y2) = script.curve.point(p), script.curve.point(q)
    script.require_nonzero([x1 - x2], "a chord is not vertical")
    slope = script.divide(y1 - y2, x1 - x2, "a chord's slope")
    x = slope * slope - x1 - x2
    return flat(x, slope * (x1 - x) - y1)


def doubled(script: Matcher, p: Point) -> Point:
    """On the curve, which has no point with y = 0."""
    x1, y1 = script.curve.point(p)
    slope = script.divide(x1 * x1 * 3, y1 * 2, "a tangent's slope")
    x = slope * slope - x1 * 2
    return flat(x, slope * (x1 - x) - y1)


def signed_sum(script: Matcher, points: Sequence[Point]) -> tuple[Point, list[int]]:
    """The total, and the mark of the scalar that the script turns out to give each point."""
    size, columns = _POINTS_TO_A_TABLE, list[Column]()
    tables = [_table(script, points[at : at + size]) for at in range(0, len(points), size)]
    halves_in = cache(lambda number, *entries: _halves_in(script, tables[number], entries))
    record = _next_record(script)
    rows = max((bit.weight.bit_length() for bit in script.digits.lookup(record[0]).bits), default=1)
    total: Point = ()
    for row in reversed(range(rows)):
        for number in range(len(tables)):
            record = _next_record(script) if total else record
            total = doubled(script, total) if total and not number else total
            lookups = [*map(script.digits.lookup, record)]
            halves = zip(lookups[0].bits, halves_in(number, *(each.entries for each in lookups)), strict=True)
            columns += [Column(bit, row, 2 * size * number + half) for bit, half in halves]
            entry = (*map(script.evaluation.scalar, record),)
            total = chord_sum(script, entry, total) if total else entry
    nodes = weigh(
        script, columns, range(2 * len(points)), lambda half, wanted, times: (half, times) == (wanted, 1)
    )
    marks = [script.spelling.scalar(nodes[half]) for half in range(len(nodes))]
    return total, [from_halves(script, *each, rows) for each in zip(marks[::2], marks[1::2], strict=True)]


def from_halves(script: Matcher, low: int, high: int, bits: int) -> int:
    ones, (root, _) = (1 << bits) - 1, script.curve.cube_roots
    return (2 * low - ones + (2 * high - ones) * root) % script.curve.r


def _table(script: Matcher, points: Sequence[Point]) -> list[Point]:
    """Bits 2i and 2i + 1 of an index are the signs of point i and of λ times it. 1 + λ is −λ²."""
    q, (_, beta), entries = script.curve.q, script.curve.cube_roots, list[Point]()
    for x, y in points:
        own = [chord_sum(script, (beta * x % q, y), (x, -y % q)), (beta**2 * x % q, -y % q)]
        upper = [chord_sum(script, each, entry) for each in own for entry in entries] or own
        entries = [*((x, -y % q) for x, y in reversed(upper)), *upper]
    return entries


def _next_record(script: Matcher) -> Record:
    if (record := next(script.records, None)) is None:
        raise script.refusal("a scalar's digit is not read from a table")
    return record


def _halves_in(script: Matcher, table: list[Point], coordinates: Sequence[Sequence[Vertex]]) -> list[int]:
    """Which bit of the table's index each bit of a lookup is. The rest are zero."""
    entries = [(*map(script.evaluation.scalar, each),) for each in zip(*coordinates, strict=True)]
    places = {table[1 << half]: half for half in range(len(table).bit_length() - 1)}
    halves, indices = [places.get(entries[1 << i], 0) for i in range(len(entries).bit_length() - 1)], [0]
    for half in halves:
        indices += [index | 1 << half for index in indices]
    is_right = len({*halves}) == len(halves) and entries == [table[index] for index in indices]
    coordinates[0][0].require(is_right, "a table is not of the points' signed sums")
    return halves
