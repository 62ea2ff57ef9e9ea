"""Exponents, as polynomials in a scheme's scalars."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import TypeAlias

from zkscript.batching.symbols import Symbol
from zkscript.errors import InputError

Monomial: TypeAlias = tuple[Symbol, ...]
Counts: TypeAlias = Mapping[str, int]
"""How many items of each scheme there are."""


@dataclass(frozen=True)
class Polynomial:
    terms: tuple[tuple[Monomial, int], ...]
    """In one order, with no coefficient zero, so that equal polynomials compare equal."""

    @staticmethod
    def of(value: Polynomial | Symbol | int) -> Polynomial:
        if isinstance(value, Polynomial):
            return value
        if not isinstance(value, Symbol | int):
            raise InputError(f"an exponent is made of scalars and integers, not of {type(value).__name__}")
        return _collect([((value,), 1) if isinstance(value, Symbol) else ((), value)])

    def __add__(self, other: Polynomial | int) -> Polynomial:
        return _collect(self.terms + Polynomial.of(other).terms)

    def __mul__(self, other: Polynomial | int) -> Polynomial:
        return _collect((m + n, a * b) for m, a in self.terms for n, b in Polynomial.of(other).terms)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Polynomial:
        return self * -1

    def __sub__(self, other: Polynomial | int) -> Polynomial:
        return self + -Polynomial.of(other)

    def __rsub__(self, other: int) -> Polynomial:
        return -self + other

    @cached_property
    def is_known(self) -> bool:
        return all(symbol.is_known for monomial, _ in self.terms for symbol in monomial)

    @cached_property
    def is_unit(self) -> bool:
        return self.terms in ((((), 1),), (((), -1),))

    @cached_property
    def by_exponent(self) -> dict[Symbol | None, Polynomial]:
        """What each random exponent is multiplied by. An equation on its own has none."""
        groups: dict[Symbol | None, list[tuple[Monomial, int]]] = {}
        for monomial, coefficient in self.terms:
            delta = next((symbol for symbol in monomial if symbol.kind == "exponent"), None)
            groups.setdefault(delta, []).append((tuple(s for s in monomial if s != delta), coefficient))
        return {delta: _collect(terms) for delta, terms in groups.items()}

    def bounds(self, counts: Counts) -> tuple[int, int]:
        """The least and the greatest that its sum over the items can be."""
        lo = hi = 0
        for delta, factor in self.by_exponent.items():
            constant = sum(c for monomial, c in factor.terms if not monomial)
            most = [c * prod(s.limit - 1 for s in monomial) for monomial, c in factor.terms if monomial]
            low, high = (constant + sum(end(each, 0) for each in most) for end in (min, max))
            if delta:
                weight = (delta.limit - 1) * counts.get(delta.owner or "", 0)
                low, high = min(low, 0) * weight, max(high, 0) * weight
            lo, hi = lo + low, hi + high
        return lo, hi


def _collect(terms: Iterable[tuple[Monomial, int]]) -> Polynomial:
    sums: dict[Monomial, int] = {}
    for monomial, coefficient in terms:
        ordered = tuple(sorted(monomial, key=_rank))
        sums[ordered] = sums.get(ordered, 0) + coefficient
    kept = [term for term in sums.items() if term[1]]
    return Polynomial(tuple(sorted(kept, key=lambda term: [_rank(symbol) for symbol in term[0]])))


def _rank(symbol: Symbol) -> tuple[str, int, str]:
    return symbol.owner or "", len(symbol.name), symbol.name


ONE = Polynomial.of(1)
