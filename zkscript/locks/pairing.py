"""A lock that asks for points whose pairings multiply to one, or to a fixed value."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Final, Literal, TypeAlias

from zkscript.curves import G1, G2, Curve
from zkscript.errors import InputError
from zkscript.fields import Fq12
from zkscript.locks.statement import Statement
from zkscript.pairing import Context, Equation, Pair, holds
from zkscript.pairing.product import require_product, supplied, supplied_g1

SPENDER: Final = "spender"
Slot: TypeAlias = tuple[G1 | Literal["spender"] | None, G2 | Literal["spender"] | None]
"""The arguments of one pairing. Those of pair i that the spender supplies are called Pi and Qi."""


@dataclass(frozen=True)
class PairingStatement(Statement):
    scheme = "pairing"
    witness = "solution"

    on: Curve = field(repr=False)
    pairs: tuple[Slot, ...] = field(repr=False)
    value: Fq12 | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.value and self.value**self.curve.r != self.curve.tower.one:
            raise InputError("value: is not in GT, so no pairing has it")
        if not any(q == SPENDER or (p == SPENDER and q) for p, q in self.pairs):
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
        if self.value is None and len(fixed) <= self.pairs.count((SPENDER, SPENDER)):
            return "the spender can cancel each fixed pair with one of their own"
        return None
