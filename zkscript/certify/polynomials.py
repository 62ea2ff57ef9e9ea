"""Polynomials over Fq in method sampled's challenges, and of degree one in its quotient's coefficients."""

from __future__ import annotations

from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from gmpy2 import pack, unpack

from zkscript.certify.slots import Spill

_MOST_TERMS, _MOST_DEGREE = 10_000_000, 1 << 16
_InZ: TypeAlias = list[int]
"""Coefficients in [0, q), the lowest first."""


class Exponents(NamedTuple):
    z: int = 0
    rho: int = 0
    quotient: int = 0
    """Which of its coefficients is a factor, from 1, or 0 for none."""


class Expansion:
    def __init__(self, q: int, parts: dict[tuple[int, int], _InZ]) -> None:
        """A key is an exponent of ρ, and the number of a coefficient of the quotient."""
        self._q, self._parts = q, parts

    @classmethod
    def of(cls, q: int, term: Exponents) -> Expansion:
        return cls(q, {(term.rho, term.quotient): [*[0] * term.z, 1]})

    def terms(self) -> dict[Exponents, int]:
        parts = self._parts.items()
        return {Exponents(z, *key): int(c) for key, part in parts for z, c in enumerate(part) if c}

    def __add__(self, other: Expansion | int) -> Expansion:
        parts = dict(self._parts)
        for key, part in self._like(other)._parts.items():
            parts[key] = self._sum(parts[key], part) if key in parts else part
        return Expansion(self._q, parts)

    def __mul__(self, other: Expansion | int) -> Expansion:
        few, many = sorted((self._parts, self._like(other)._parts), key=len)
        if len(few) > 1:
            raise Spill("two sums of claims are multiplied")
        [((rho, quotient), factor)] = few.items()
        if quotient and any(key[1] for key in many):
            raise Spill("two coefficients of the quotient are multiplied")
        longest = len(factor) + max(map(len, many.values()))
        if max(longest, rho + max(many)[0]) >= _MOST_DEGREE or longest * len(many) > _MOST_TERMS:
            raise Spill("a polynomial in the challenges is too long")
        parts = {(a + rho, b + quotient): self._product(part, factor) for (a, b), part in many.items()}
        return Expansion(self._q, parts)

    def __sub__(self, other: Expansion | int) -> Expansion:
        return self + other * -1

    def __rsub__(self, other: int) -> Expansion:
        return self * -1 + other

    def __mod__(self, q: int) -> Expansion:
        return self

    __radd__ = __add__
    __rmul__ = __mul__

    def _like(self, other: Expansion | int) -> Expansion:
        return other if isinstance(other, Expansion) else Expansion(self._q, {(0, 0): [other % self._q]})

    def _sum(self, a: _InZ, b: _InZ) -> _InZ:
        return [(x + y) % self._q for x, y in zip_longest(a, b, fillvalue=0)]

    def _product(self, a: _InZ, b: _InZ) -> _InZ:
        """As one product of long numbers, with room for each coefficient."""
        if not any(b[:-1]):  # a power of z is the commonest factor
            return [*b[:-1], *(a if b[-1] == 1 else (c * b[-1] % self._q for c in a))]
        room = 2 * self._q.bit_length() + _MOST_DEGREE.bit_length()
        return [c % self._q for c in unpack(pack(a, room) * pack(b, room), room)]
