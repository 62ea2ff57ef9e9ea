"""A lock that asks for points whose pairings multiply to one, or to a fixed value."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final, Literal, TypeAlias

from zkscript.certify.demands import PlainProduct, PointOrOpen
from zkscript.curves import G1, G2, Curve, Point
from zkscript.errors import InputError
from zkscript.fields import Fq12
from zkscript.lock.statement import Statement
from zkscript.pairing import Context, Equation, Pair, holds
from zkscript.pairing.context import Given, given_point
from zkscript.pairing.conventions import CONVENTION, from_py_ecc, is_in_gt, why_not_in_gt
from zkscript.pairing.equation import HOLDS
from zkscript.pairing.product import require_product, supplied, supplied_g1
from zkscript.pairing.tower_method import generators_pairing

SPENDER: Final = "spender"
Slot: TypeAlias = tuple[G1 | Literal["spender"] | None, G2 | Literal["spender"] | None]
"""The arguments of one pairing. Those of pair i that the spender supplies are called Pi and Qi."""

_PY_ECCS = "is py_ecc's pairing of the generators"


@dataclass(frozen=True)
class PairingStatement(Statement):
    kind = "pairing"
    witness = "solution"

    on: Curve = field(repr=False)
    pairs: tuple[Slot, ...] = field(repr=False)
    value: Fq12 | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.value and not is_in_gt(self.curve, self.value):
            raise InputError(f"value: {why_not_in_gt(self.curve, self.value)}")
        if not any(SPENDER in slot and None not in slot for slot in self.pairs):
            raise InputError("pairs: no pairing depends on the spender, so anyone could spend, or no one")

    @property
    def curve(self) -> Curve:
        return self.on

    @property
    def title(self) -> str:
        return f"a product of {len(self.pairs)} pairing{'s' * (len(self.pairs) != 1)} on {self.curve.name}"

    @property
    def demand(self) -> str:
        return "points that satisfy the pairing equation"

    @property
    def plain(self) -> PlainProduct:
        value = (*map(int, self.value.integers()),) if self.value else None
        return PlainProduct(
            self.curve.name, (*((plain_point(p), plain_point(q)) for p, q in self.pairs),), value
        )

    def write(self, context: Context) -> None:
        pairs = [
            (
                supplied_g1(context, f"P{i}") if p == SPENDER else p,
                supplied(context, self.curve.g2, f"Q{i}") if q == SPENDER else q,
            )
            for i, (p, q) in enumerate(self.pairs, start=1)
        ]
        require_product(context, pairs, self.value)

    @cached_property
    def weakness(self) -> str | None:
        fixed = tuple(Pair("fixed", p, q) for p, q in self.pairs if p and q and p != SPENDER and q != SPENDER)
        if holds(Equation(self.curve, (), fixed, self.value)):
            return "points at infinity satisfy the equation"
        curve, owed = self.curve, [(pair.p, pair.q) for pair in fixed]
        if self.value and self.value != curve.tower.one:
            if not (self._is_generators(self.value) or self._is_py_eccs):
                return None
            owed.append((curve.g1.generator, curve.g2.generator))
        if not _can_cancel(owed, self.pairs):
            return None
        reason = "the spender can solve the equation with the generators and the lock's own points"
        return f"the value {_PY_ECCS}, and {reason}" if self._is_py_eccs else reason

    @property
    def dead_end(self) -> str | None:
        if self._is_py_eccs and not self.weakness:
            return f"value: {_PY_ECCS}, so your solution would fail; {CONVENTION}"
        return None

    @property
    def warnings(self) -> list[str]:
        if self.value in (None, self.curve.tower.one) or self._is_generators(self.value):
            return []
        return [f"verify a solution before you fund, as a wrong value cannot be seen: {CONVENTION}"]

    def why_not(self, given: Given, check: str) -> str | None:
        if self.value is None or not check.endswith(HOLDS):
            return None
        curve, pairs = self.curve, []
        for i, (p, q) in enumerate(self.pairs, start=1):
            first = given_point(curve.g1, f"P{i}", given) if p == SPENDER else p
            second = given_point(curve.g2, f"Q{i}", given) if q == SPENDER else q
            pairs += [Pair(f"Q{i}", first, second)] if first and second else []
        if holds(Equation(curve, tuple(pairs), target=from_py_ecc(curve, self.value))):
            return f"the lock's value is py_ecc's pairing of these points; {CONVENTION}"
        return None

    @cached_property
    def _is_py_eccs(self) -> bool:
        return self.value is not None and self._is_generators(from_py_ecc(self.curve, self.value))

    def _is_generators(self, value: Fq12 | None) -> bool:
        """Whether it is the pairing of the generators, up to sign."""
        generators = generators_pairing(self.curve)
        return value in (generators, generators.conjugate())


def plain_point(point: G1 | G2 | Literal["spender"] | None) -> PointOrOpen:
    return point.integers() if isinstance(point, Point) else point


def _can_cancel(owed: Iterable[Iterable[object]], slots: tuple[Slot, ...]) -> bool:
    """One pair with a point from the spender cancels all the fixed pairs that have its other point, up
    to sign. Where the spender supplies both points, that other one is theirs to choose."""

    def unsigned(points: Iterable[object]) -> list[tuple[int, ...]]:
        return [tuple(point.x.integers()) for point in points if isinstance(point, Point)]

    partners = {x for slot in slots if SPENDER in slot for x in unsigned(slot)}
    left = [xs for xs in map(unsigned, owed) if partners.isdisjoint(xs)]
    for _ in range(slots.count((SPENDER, SPENDER))):
        for commonest, _ in Counter(x for xs in left for x in xs).most_common(1):
            left = [xs for xs in left if commonest not in xs]
    return not left
