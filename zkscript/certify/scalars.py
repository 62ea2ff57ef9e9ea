"""Numbers that a script computes modulo r: an interval for each, and a mark modulo r."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple, TypeAlias

from zkscript.certify.evaluation import SPARE_BITS
from zkscript.certify.graph import Route, Vertex, cone

_MOST_TERMS, _MOST_BITS = 8, 2000
_Linear: TypeAlias = dict[Vertex | None, Fraction]
"""A sum of multiples of numbers in [0, r). A DIV stands for its remainder, and None for one."""


class Scalar(NamedTuple):
    mark: int
    lo: int
    hi: int
    degree: int = 1


class Scalars:
    def __init__(
        self, way: Route, r: int, named: Callable[[Vertex], int], leaf: Callable[[Vertex], Scalar | None]
    ) -> None:
        """`named` gives a free variable's mark, and `leaf` knows the inputs and the hashes."""
        self._way, self._r, self._named, self._leaf = way, r, named, leaf
        self._values: dict[Vertex, Scalar] = {}
        self._forms: dict[Vertex, _Linear | None] = {}

    def __call__(self, node: Vertex) -> Scalar:
        for each in cone([node], self._operands):
            if each not in self._values:
                self._keep(each, self._computed(each))
        return self._values[node]

    def is_reduced(self, node: Vertex) -> bool:
        return node.op == "MOD" and node.args[1].number == self._r and self(node).lo >= 0

    def most(self, node: Vertex) -> int | None:
        """For what is left of a scalar when its quotients are taken from it: a half of that scalar."""
        form = self._linear(node) if node.op in ("ADD", "SUB", "DIV") else None
        if not form or not any(each and each.op == "DIV" for each in form):
            return None
        self(node)
        ends = [(c, c) if each is None else (Fraction(0), c * (self._r - 1)) for each, c in form.items()]
        lo, hi = ceil(sum(min(each) for each in ends)), floor(sum(max(each) for each in ends))
        node.require(lo >= 0, "a half of a scalar may be negative")
        return int(hi)

    def _keep(self, node: Vertex, value: Scalar) -> None:
        node.require(not value.degree >> SPARE_BITS, "a degree is too high to test at random")
        self._way.admit(node, value.lo, value.hi)
        self._way.understood.add(node)
        self._values[node] = value._replace(mark=value.mark % self._r)

    def _operands(self, node: Vertex) -> Iterable[Vertex]:
        if node not in self._values and (leaf := self._leaf(node)):
            self._keep(node, leaf)
        if node in self._values or node.number is not None:
            return ()
        node.require(
            node.op in ("ADD", "SUB", "MUL", "NEGATE", "DIV", "MOD"), "this scalar is not understood"
        )
        return node.args

    def _computed(self, node: Vertex) -> Scalar:
        if (known := node.number) is not None:
            return Scalar(known, known, known, 0)
        a, b, r = self._values[node.args[0]], self._values[node.args[-1]], self._r
        match node:
            case Vertex("ADD"):
                return Scalar(a.mark + b.mark, a.lo + b.lo, a.hi + b.hi, max(a.degree, b.degree))
            case Vertex("SUB"):
                return Scalar(a.mark - b.mark, a.lo - b.hi, a.hi - b.lo, max(a.degree, b.degree))
            case Vertex("NEGATE"):
                return Scalar(-a.mark, -a.hi, -a.lo, a.degree)
            case Vertex("MUL", (x, y)):
                corners = a.lo * b.lo, a.lo * b.hi, a.hi * b.lo, a.hi * b.hi
                lo = max(min(corners), 0) if x is y else min(corners)
                return Scalar(a.mark * b.mark, lo, max(corners), a.degree + b.degree)
            case Vertex("MOD", (_, Vertex(number=self._r))):
                return a._replace(lo=max(min(a.lo, 0), 1 - r), hi=min(max(a.hi, 0), r - 1))
            case Vertex("MOD", (_, Vertex(number=2))) if a.lo >= 0:
                return Scalar(self._named(node), 0, 1)
            case Vertex("DIV", (_, Vertex(number=self._r))) if a.lo >= 0:
                return Scalar(self._named(node), a.lo // r, a.hi // r)
            case Vertex("DIV", (even, Vertex(number=2))) if a.lo >= 0 and self._is_made_even(even):
                return Scalar(a.mark * pow(2, -1, r), a.lo // 2, a.hi // 2, a.degree)
        raise node.refusal("this scalar is not understood")

    def _is_made_even(self, node: Vertex) -> bool:
        """x + (x mod 2)·r"""
        match node:
            case Vertex("ADD", (x, Vertex("MUL", (Vertex("MOD", (of, two)), Vertex(number=self._r))))):
                return of is x and two.number == 2
        return False

    def _linear(self, node: Vertex) -> _Linear | None:
        if node not in self._forms:
            self._forms[node] = self._new_linear(node)
        return self._forms[node]

    def _new_linear(self, node: Vertex) -> _Linear | None:
        """A quotient by r is its dividend less its remainder, over r."""
        terms: list[tuple[Vertex, Fraction | int]]
        match node:
            case Vertex(number=int(known)):
                return {None: Fraction(known)}
            case Vertex("ADD" | "SUB", (a, b)):
                terms = [(a, 1), (b, 1 if node.op == "ADD" else -1)]
            case Vertex("NEGATE", (a,)):
                terms = [(a, -1)]
            case Vertex("MUL", (a, Vertex(number=int(factor)))):
                terms = [(a, factor)]
            case Vertex("DIV", (a, Vertex(number=self._r))):
                terms = [(a, Fraction(1, self._r))]
            case _:
                return {node: Fraction(1)} if self.is_reduced(node) else None
        total: _Linear = {node: Fraction(-1, self._r)} if node.op == "DIV" else {}
        for operand, times in terms:
            if (form := self._linear(operand)) is None:
                return None
            total |= {each: total.get(each, 0) + c * times for each, c in form.items()}
        is_short = all((c.numerator * c.denominator).bit_length() <= _MOST_BITS for c in total.values())
        return total if is_short and len(total) <= _MOST_TERMS else None
