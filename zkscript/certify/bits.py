"""Strings that a script works on bit by bit, as Keccak does.

A bit is a sum modulo 2 of some unknowns, and its mark is the XOR of their random marks. The constants are 0
and 1. The AND of two bits is a new unknown, which is named after them.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from operator import xor
from typing import TypeAlias

from zkscript.certify.graph import Allowance, Vertex, cone
from zkscript.certify.spelling import Spelled, Spelling
from zkscript.certify.strings import Cut, Strings

Marks: TypeAlias = list[int]
"""Of a string's bits. As for a shift, each byte's highest comes first."""
_BITWISE = ("XOR", "AND", "INVERT", "LSHIFT", "RSHIFT")


class Bits:
    def __init__(self, text: Strings, spelling: Spelling, named: Mapping[Hashable, int]) -> None:
        self._text, self._spelling, self._named, self._allowance = (
            text,
            spelling,
            named,
            Allowance(1_000_000_000),
        )
        self._values: dict[Vertex, Marks] = {}

    def of(self, spelled: Spelled) -> Marks:
        """For bytes that each have a symbol of their own."""
        places = range(7, -1, -1)
        return [
            byte >> i & 1 if isinstance(byte, int) else self._named["bit", byte, i]
            for byte in spelled
            for i in places
        ]

    def both(self, a: int, b: int) -> int:
        return a * b if a < 2 or b < 2 else self._named[(a, b) if a < b else (b, a)]

    def __call__(self, node: Vertex) -> Marks:
        for each in cone(self._bases([node]), lambda at: () if at in self._values else self._bases(at.args)):
            if each not in self._values:
                self._values[each] = self._computed(each)
        return self._joined(node)

    def _bases(self, nodes: Sequence[Vertex]) -> Iterable[Vertex]:
        pieces = (piece for node in nodes for piece in self._text(node) if isinstance(piece, Cut))
        return [piece.base for piece in pieces if piece.base.op in _BITWISE]

    def _joined(self, node: Vertex) -> Marks:
        node.require(node.size is not None, "this string has no fixed length")
        self._allowance.take(8 * 8 * (node.size or 0), node.offset)
        marks: Marks = []
        for piece in self._text(node):
            if isinstance(piece, Cut) and piece.base.op in _BITWISE:
                marks += self._values[piece.base][8 * piece.start : 8 * (piece.stop or 0)]
            else:
                marks += self.of(self._spelling.of_text([piece]))
        node.require(len(marks) == 8 * (node.size or 0), "this string is not understood")
        return marks

    def _computed(self, node: Vertex) -> Marks:
        node.require(node.size is not None, f"{node.op} may stop an honest spend here, or is not understood")
        a, by = self._joined(node.args[0]), node.args[-1].number or 0
        match node.op:
            case "INVERT":
                return [bit ^ 1 for bit in a]
            case "LSHIFT":
                return a[by:] + [0] * by
            case "RSHIFT":
                return [0] * by + a[: len(a) - by]
        self._allowance.take(100 * len(a) * (node.op == "AND"), node.offset)
        operation: Callable[[int, int], int] = xor if node.op == "XOR" else self.both
        return [*map(operation, a, self._joined(node.args[1]))]
