"""Method packed. Its checks come in twos, and are compared with the specification as functions of the points.

For a walk, they test values N and D, with D/N = (a·Δx, b·Δy) for constants a and b, where Δ is how far the
walk ends from where it should. So N ≠ 0 and D = 0 put a point in G2, or confirm a multiple. For an equation,
they test a value f that is F·d^λ·K up to Fq6, where F is the product of the Miller values and of the tables'
entries, and d comes from six hints. So f in Fq6* gives F·K a final power of one. The identities are between
rational functions on an irreducible variety, so they hold wherever both sides are defined. A walk's end is
defined even past a vertical chord, and at infinity it forces N = 0. A line that is zero at P = (0, 0)
divides f, which then fails its test.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, reduce
from operator import mul
from typing import NamedTuple, TypeAlias

from zkscript.certify import spec
from zkscript.certify.demands import Point
from zkscript.certify.equations import Argument, PairingClaim, PairingMethod, Rider, require_product, row
from zkscript.certify.evaluation import Evaluation
from zkscript.certify.graph import Uncertified, Vertex
from zkscript.certify.lanes import RINGS, Ring, filled, in_lanes, lanes_of
from zkscript.certify.matching import Matcher
from zkscript.certify.slots import Arithmetic, Grid, Slot
from zkscript.certify.spec import Fq2, Fq12, PointWalk

_HINTS = 6
_ONE_VALUE = "this does not test one value to be other than zero"


class _Tests(NamedTuple):
    """Two checks: that one value is zero, and that another is not."""

    zero: Vertex
    nonzero: Vertex


class _PackedDraw:
    """The script at random points, of which only those named are on the twist."""

    def __init__(
        self,
        script: Matcher,
        ring: Ring,
        hints: Sequence[Vertex],
        points: Sequence[Point],
        on_twist: Sequence[Point],
    ) -> None:
        self._script, self._curve, self._ring, curve = script, script.curve, ring, script.curve
        self._hints = curve.random(len(hints))
        leaves = {node: Slot(0, curve.q - 1, mark, 1) for node, mark in zip(hints, self._hints, strict=True)}
        self.points: dict[Point, list[int]] = {}
        for point in dict.fromkeys(points):
            holders = script.holders(point, "a point of the equation")
            marks = curve.random_point(curve.b(2)) if point in on_twist else curve.random(len(point))
            new = {each.node: each.slot(mark, curve.q) for each, mark in zip(holders, marks, strict=True)}
            script.require(len(new) == len(point) and not new.keys() & leaves, "one number serves as two")
            leaves, self.points[point] = leaves | new, marks
        rules = Arithmetic(curve.q, Grid(ring.width, ring.stride))
        self.evaluation = Evaluation(script.way, script.digits, rules, leaves)

    def at(self, argument: Argument) -> Sequence[int]:
        return argument.coordinates if argument.is_known else self.points[argument.coordinates]

    def value(self, node: Vertex) -> list[Fq12]:
        return in_lanes(self._curve, self._ring, node, self.evaluation.marks(node))

    def tested(self, tests: _Tests) -> tuple[int, Fq12, list[Fq12]]:
        """The one lane of the value that must not be zero, that value, and the other in each lane."""
        zero, nonzero = (
            in_lanes(self._curve, self._ring, node, self.evaluation.zero_test(node))
            for node in (tests.zero, tests.nonzero.args[0])
        )
        tests.nonzero.require(len(lanes := filled(nonzero)) == 1, _ONE_VALUE)
        return lanes[0], nonzero[lanes[0]], zero

    def ratio(self, tests: _Tests) -> list[Fq2]:
        """D/N, by the powers of w."""
        lane, n, d = self.tested(tests)
        tests.zero.require(filled(d) == [lane], "this does not test where one walk ends")
        return self._curve.over_fq2(d[lane] / n)

    def last_value(self, tests: _Tests) -> tuple[int, Fq12]:
        lane, f, odd = self.tested(tests)
        is_odd_part = odd[lane] * 2 in (f - spec.conjugate(f), spec.conjugate(f) - f)
        zero, nonzero = map(self.evaluation.zero_test, (tests.zero, tests.nonzero.args[0]))
        tests.zero.require(
            is_odd_part and zero.items() <= nonzero.items(),
            "this does not test that the last value is in Fq6",
        )
        return lane, f

    def riders(self, lookups: Sequence[Vertex], lane: int, is_shared: bool) -> tuple[Fq12, list[Rider]]:
        """The product of the entries that are read, each to the power of its row, and their tables.

        One equation's lanes are multiplied in the end. Equations that share a number each keep to one lane.
        """
        curve, rows, tables = self._curve, dict[int, list[Fq12]](), []

        @cache
        def known(node: Vertex) -> list[Fq12]:
            is_known = not any(slot.degree for slot in self.evaluation(node).slots.values())
            node.require(is_known, "a table's entry depends on the spender")
            return self.value(node)

        def product(values: list[Fq12], used: Sequence[int]) -> Fq12:
            """The other lane's W is u times this one's. From the second lane that is −W of the first."""
            return reduce(mul, [spec.conjugate(values[i]) if i < lane else values[i] for i in used])

        for node in lookups:
            lookup = self._script.digits.lookup(node)
            # A table may be zero in one lane, for another table to fill.
            used = [i for i in filled(known(lookup.entries[0])) if i == lane or not is_shared]
            if lookup.bits and used:
                rows.setdefault(row(lookup), []).append(product(self.value(node), used))
                tables.append(Rider(node, lookup, [product(known(each), used) for each in lookup.entries]))
        total = curve.fq12(1)
        for place in reversed(range(max(rows, default=-1) + 1)):
            total = reduce(mul, rows.get(place, []), total * total)
        return total, tables

    def witnesses(self, number: int, lane: int) -> list[Fq12]:
        """What d could be. Its hints may be coordinates for either lane."""
        half, lanes = 6 * self._ring.lanes, lanes_of(self._curve, self._ring)
        g = self._hints[_HINTS * number :][:_HINTS]
        own, *others = (
            spec.evaluate([1, *g], [each[i] for i in (1, 0, 2, 4, half, half + 2, half + 4)])
            for each in (*lanes[lane:], *lanes[:lane])
        )
        return [own, *others, *map(spec.conjugate, others)]


_Drawn: TypeAlias = Callable[[Sequence[Point]], _PackedDraw]


class ByPacked(PairingMethod):
    name = "packed"

    def require_all(self, claims: Sequence[PairingClaim]) -> None:
        script, refusals = self.script, []
        hints = script.take(_HINTS * len(claims), "the residue witness")
        checks = [check for check in script.own_checks() if "NUMEQUAL" in (check.op, check.args[0].op)]
        walks, ends = [], []
        for a, b in zip(checks[::2], checks[1::2], strict=False):
            if (a.op, b.op) == ("NOT", "NUMEQUAL"):
                walks.append(_Tests(b, a))
            elif (a.op, b.op) == ("NUMEQUAL", "NOT"):
                ends.append(_Tests(a, b))
        count = len(self.multiples) + sum(not q.is_known for claim in claims for _, q in claim.pairs)
        is_all = (len(walks), len(ends), len(checks)) == (count, len(claims), 2 * (count + len(claims)))
        script.require(is_all, "a subgroup check or a final check is missing, or one is extra")
        points = [
            each.coordinates for claim in claims for pair in claim.pairs for each in pair if not each.is_known
        ]
        points += [point for each in self.multiples for point in each]
        for ring in RINGS[self.curve.name]:
            try:
                draw = partial(_PackedDraw, script, ring, hints, points)
                self._require_multiples(draw, walks[: len(self.multiples)])
                return self._require_claims(draw, claims, walks[len(self.multiples) :], ends)
            except Uncertified as refusal:
                refusals.append(refusal)
        raise max(refusals, key=lambda refusal: refusal.offset)

    def _require_multiples(self, drawn: _Drawn, walks: Sequence[_Tests]) -> None:
        """A later point is on the twist only if this multiple is right, so it is not drawn from there."""
        for (point, multiple), tests in zip(self.multiples, walks, strict=True):
            draws = [drawn([point]) for _ in range(2)]
            gaps = [
                PointWalk(self.curve, (0, 0), d.points[point]).short_of(d.points[multiple]) for d in draws
            ]
            is_tested = self._is_gap([each.ratio(tests) for each in draws], gaps)
            tests.zero.require(is_tested, "this does not test that a point is the right multiple")
            self._account_for(tests)

    def _require_claims(
        self, drawn: _Drawn, claims: Sequence[PairingClaim], walks: list[_Tests], ends: list[_Tests]
    ) -> None:
        """What is the same at two random points is a constant."""
        curve, seconds = self.curve, [q.coordinates for claim in claims for _, q in claim.pairs]
        draws, ratios, lasts = list[_PackedDraw](), [], []
        for _ in range(2):
            draws.append(draw := drawn(seconds))
            ratios.append([*map(draw.ratio, walks)])
            lasts.append([*map(draw.last_value, ends)])
        millers, gaps = [], []
        for claim in claims:
            both = [[PointWalk(curve, draw.at(p), draw.at(q)) for p, q in claim.pairs] for draw in draws]
            millers.append((claim, [curve.walked(*each) for each in both]))
            for (_, q), *two in zip(claim.pairs, *both, strict=True):
                gaps += [] if q.is_known else [[each.outside_g2() for each in two]]

        for tests, *ratio in zip(walks, *ratios, strict=True):
            found = next((gap for gap in gaps if self._is_gap(ratio, gap)), None)
            tests.zero.require(found, "this does not test that a point is in G2")
            gaps = [gap for gap in gaps if gap is not found]
            self._account_for(tests)

        lookups = [draws[0].evaluation.lookups_in(tests.zero.args[0]) for tests in ends]
        for i, (tests, (lane, first), (_, second)) in enumerate(zip(ends, *lasts, strict=True)):
            riders = [draw.riders(lookups[i], lane, lookups.count(lookups[i]) > 1) for draw in draws]
            values = [f * spec.conjugate(each) for f, (each, _) in zip((first, second), riders, strict=True)]
            witnesses = [draw.witnesses(i, lane) for draw in draws]
            for at, constant, turns in self._constants(values, witnesses, [each for _, each in millers]):
                turned = cache(lambda entry, turns=turns: curve.frobenius(curve.library.FQ12(entry), turns))
                tables = [
                    each._replace(entries=[turned(e.coeffs) for e in each.entries]) for each in riders[0][1]
                ]
                require_product(self.script, millers.pop(at)[0], constant, tables)
                break
            else:
                raise tests.zero.refusal("the value that is tested here is not the equation's Miller value")
            self._account_for(tests)

    def _account_for(self, tests: _Tests) -> None:
        for check in tests:
            self.script.way.account_for(check)
        self.script.way.understood.add(tests.nonzero.args[0])

    def _is_gap(self, ratios: Sequence[list[Fq2]], gaps: Sequence[list[Fq2]]) -> bool:
        """W is known only up to a Frobenius map, which may conjugate the ratio."""
        parts = [(a, b) for a, b in zip(*ratios, strict=True) if not spec.is_zero(a) or not spec.is_zero(b)]
        conjugates = [[self.curve.fq2([c.coeffs[0], -c.coeffs[1]]) for c in part] for part in parts]
        return len(parts) == 2 and any(
            all(any(a * other == b * one for a, b in each) for one, other in zip(*gaps, strict=True))
            for each in (parts, conjugates)
        )

    def _constants(
        self, values: Sequence[Fq12], witnesses: Sequence[list[Fq12]], millers: Sequence[list[Fq12]]
    ) -> Iterator[tuple[int, Fq12, int]]:
        """For an equation whose values these are: its place, K, and the Frobenius maps that W needs."""
        curve = self.curve
        for both in zip(*witnesses, strict=True):
            rests = [f * spec.conjugate(curve.to_lambda(d)) for f, d in zip(values, both, strict=True)]
            for turns in range(12):
                for at, (first, second) in enumerate(millers):
                    if spec.is_alike(rests[0] * second, rests[1] * first):
                        yield at, rests[0] * spec.conjugate(first), turns
                rests = [*map(curve.frobenius, rests)]
