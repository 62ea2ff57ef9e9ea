"""Group elements as a user writes them: multiplicatively, with `*`, `/`, `**` and `e`."""

from __future__ import annotations

from dataclasses import dataclass

from zkscript.batching.polynomials import ONE, Polynomial
from zkscript.batching.symbols import Kind, Symbol
from zkscript.errors import InputError


@dataclass(frozen=True)
class Element:
    """A product of powers in G1, G2 or GT."""

    kind: Kind
    factors: tuple[tuple[Symbol | Pairing, Polynomial], ...]

    def __mul__(self, other: Element) -> Element:
        if not isinstance(other, Element) or other.kind != self.kind:
            raise InputError(f"an element of {self.kind} can only be multiplied by another")
        return Element(self.kind, self.factors + other.factors)

    def __pow__(self, exponent: Polynomial | int) -> Element:
        return Element(self.kind, tuple((base, power * exponent) for base, power in self.factors))

    def __truediv__(self, other: Element) -> Element:
        return self * other**-1

    @property
    def pairings(self) -> list[Pairing]:
        return [base for base, _ in self.factors if isinstance(base, Pairing)]


@dataclass(frozen=True)
class Pairing:
    p: Element
    q: Element


def e(p: Element, q: Element) -> Element:
    """The pairing of an element of G1 with one of G2."""
    if [each.kind for each in (p, q) if isinstance(each, Element)] != ["G1", "G2"]:
        raise InputError("e: takes an element of G1, then one of G2")
    return Element("GT", ((Pairing(p, q), ONE),))


def element(symbol: Symbol) -> Element:
    return Element(symbol.kind, ((symbol, ONE),))


def symbols_in(value: Element | Polynomial) -> list[Symbol]:
    if isinstance(value, Polynomial):
        return [symbol for monomial, _ in value.terms for symbol in monomial]
    found = []
    for base, exponent in value.factors:
        found += symbols_in(base.p) + symbols_in(base.q) if isinstance(base, Pairing) else [base]
        found += symbols_in(exponent)
    return found
