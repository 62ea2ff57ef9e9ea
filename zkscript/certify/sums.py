"""Sums of multiples of points, which a script reads from tables and adds up by complete formulas."""

from collections.abc import Mapping, Sequence
from functools import cache

from zkscript.certify.demands import Point
from zkscript.certify.digits import Record
from zkscript.certify.equations import Column, InputSum, records_of, weigh
from zkscript.certify.graph import Vertex
from zkscript.certify.matching import Matcher
from zkscript.certify.spec import Projective

INFINITY = (0, 1, 0)
_WINDOWS = (0, 1, 4)


def sum_of_inputs(script: Matcher, pair: InputSum) -> Projective:
    """Of fixed points. A table's entries may all be moved by one offset, which is taken off at the end."""
    curve, columns, offsets = script.curve, list[Column](), dict[Point, int]()
    records = records_of(script, len(pair.points))
    total, rows = _added_up(script, records)
    table = cache(lambda *coordinates: _known_table(script, coordinates))
    for record, row in zip(records, rows, strict=True):
        lookups = [*map(script.digits.lookup, record)]
        offset, bases = table(*(each.entries for each in lookups))
        offsets[offset] = offsets.get(offset, 0) - (1 << row)
        columns += [Column(bit, row, base) for bit, base in zip(lookups[0].bits, bases, strict=True)]
    pair.inputs = weigh(
        script,
        columns,
        [*pair.points],
        lambda base, number, times: base == curve.combination([(pair.points[number], times)]),
    )
    for point in (*filter(None, [curve.combination([*offsets.items()])]), pair.base):
        total = curve.complete_sum(total, (*point, 1) if point else INFINITY)
    return script.restart(total, "the inputs' sum")


def multiple_of(script: Matcher, multiples: Mapping[Projective, int]) -> tuple[Projective, Vertex]:
    """A point times a scalar, and the scalar's node. It is given some multiples, with their factors."""
    curve, columns, records = script.curve, list[Column](), records_of(script, 1)
    factors = {curve.complete_double(p, i): factor << i for p, factor in multiples.items() for i in range(4)}
    tables = {}
    for record in records:
        if (nodes := (*(script.digits.lookup(node).entries for node in record),)) not in tables:
            entries = [(*map(script.evaluation.scalar, entry),) for entry in zip(*nodes, strict=True)]
            bases, sums = [entries[1 << i] for i in range(len(entries).bit_length() - 1)], [INFINITY]
            for base in bases:
                record[0].require(base in factors, "a table's entry is no multiple of the point")
                sums += [base, *(curve.complete_sum(each, base) for each in sums[1:])]
            record[0].require(sums == entries, "a table is not of sums of its bases")
            tables[nodes] = [factors[base] % curve.r for base in bases]
    total, rows = _added_up(script, records)
    for record, row in zip(records, rows, strict=True):
        lookups = [*map(script.digits.lookup, record)]
        weights = tables[(*(each.entries for each in lookups),)]
        columns += [Column(bit, row, weight) for bit, weight in zip(lookups[0].bits, weights, strict=True)]
    return total, weigh(script, columns, [1], lambda weight, _, times: weight == times)[1]


def _added_up(script: Matcher, records: Sequence[Record]) -> tuple[Projective, list[int]]:
    """The total, and for each record the number of doublings that follow it."""
    script.require(records, "no input is read from a table: if one is fixed, give its value")
    curve, done = script.curve, [0]
    total = _entry(script, records[0])
    for record in records[1:]:
        entry = _entry(script, record)
        totals = [curve.complete_sum(curve.complete_double(total, times), entry) for times in _WINDOWS]
        found = script.which(totals, "the next sum of points")
        total = script.restart(totals[found], "the next sum of points")
        done.append(done[-1] + _WINDOWS[found])
    return total, [done[-1] - each for each in done]


def _entry(script: Matcher, record: Record) -> Projective:
    return (*map(script.evaluation.scalar, record), 1)[:3]


def _known_table(
    script: Matcher, coordinates: Sequence[Sequence[Vertex]]
) -> tuple[Point, list[Point | None]]:
    """Its first entry, and what each bit of the index adds to that."""
    curve, points, first = script.curve, list[Point](), coordinates[0][0]
    first.require(len(coordinates) == 2, "a table's entry is not two coordinates")
    for x, y in zip(*coordinates, strict=True):
        if x.number is None or y.number is None or (y.number**2 - x.number**3 - int(curve.b(1))) % curve.q:
            raise x.refusal("a table's entry is no point of the curve")
        points.append((x.number % curve.q, y.number % curve.q))
    first.require(not curve.combination([(points[0], -1), (points[0], 1)]), "a table's entry is outside G1")
    negated = points[0][0], -points[0][1] % curve.q
    bases = [
        curve.combination([(points[1 << i], 1), (negated, 1)]) for i in range(len(points).bit_length() - 1)
    ]
    sums: list[Point | None] = [points[0]]
    for base in bases:
        sums += [curve.combination([(each, 1), (base, 1)]) for each in sums]
    first.require(sums == points, "a table is not of sums of its bases")
    return points[0], bases
