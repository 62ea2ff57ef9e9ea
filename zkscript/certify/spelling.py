"""Names for what is no polynomial modulo q: strings, their hashes, and the numbers that are read from those.

A string is spelled as a symbol for each byte, so two that are spelled alike are equal in every run. The
specification builds its strings with the same few functions.
"""

import hashlib
from collections.abc import Callable, Hashable, Sequence
from typing import TypeAlias

from zkscript.certify.graph import Allowance, Route, Vertex, length
from zkscript.certify.scalars import Scalar, Scalars
from zkscript.certify.slots import Arithmetic, Slot, Slotted, fixed_length
from zkscript.certify.sources import Sources
from zkscript.certify.strings import Cut, Strings

Spelled: TypeAlias = tuple[Hashable, ...]
"""A known byte is its number. An item of the unlocking script, which may have any length, is one symbol."""
SIGHASH: Spelled = (*(("sighash", i) for i in range(32)),)
_LONGEST, _LONGEST_HASH = 100_000, 64


def known_bytes(spelled: Spelled) -> bytes | None:
    known = bytes(each for each in spelled if isinstance(each, int))
    return known if len(known) == len(spelled) else None


class Spelling:
    def __init__(
        self,
        way: Route,
        text: Strings,
        sources: Sources,
        rules: Arithmetic,
        evaluate: Callable[[Vertex], Slotted],
    ) -> None:
        self._way, self._text, self._sources, self._evaluate = way, text, sources, evaluate
        self._named, self._q, self._r = rules.named, rules.q, sources.r
        self._allowance = Allowance()
        self._wholes: dict[Vertex, Spelled] = {}
        self.scalars = Scalars(way, sources.r, self._named.__getitem__, self._first_scalar)

    def sha256(self, data: Spelled) -> Spelled:
        if (known := known_bytes(data)) is not None:
            return (*hashlib.sha256(known).digest(),)
        return self.little_endian(self._named["sha256", data], 32)

    def xor(self, a: Spelled, b: Spelled) -> Spelled:
        return self.little_endian(self._named["xor", frozenset((a, b))], len(a))

    def little_endian(self, name: Hashable, size: int) -> Spelled:
        """The bytes of a number. One in [0, q) has its mark for a name."""
        return (*((name, i) for i in range(size)),)

    def big_endian(self, name: Hashable, size: int) -> Spelled:
        return self.little_endian(name, size)[::-1]

    def modulo_q(self, big_endian: Spelled) -> int:
        return self._named["modulo q", big_endian]

    def modulo_r(self, big_endian: Spelled) -> int:
        return self._named["modulo r", big_endian] % self._r

    def of_scalar(self, mark: int) -> int:
        """The mark modulo q of the number in [0, r) that has this mark modulo r."""
        return self._named["scalar", mark]

    def __call__(self, node: Vertex) -> Spelled:
        """It also shows that making the string stops no spend."""
        spelled = self.of_text(self._text(node))
        self._text.understand(node)
        return spelled

    def scalar(self, node: Vertex) -> int:
        """Its mark modulo r."""
        return self.scalars(node).mark

    def most(self, node: Vertex) -> int | None:
        """For a number whose bits may choose entries of a table."""
        is_whole = self._first_scalar(node) or self.scalars.is_reduced(node)
        return self.scalars(node).hi if is_whole else self.scalars.most(node)

    def leaf(self, node: Vertex) -> Slot | None:
        if self._sources(node) or self.scalars.is_reduced(node):
            return Slot(0, self.scalars(node).hi, self.of_scalar(self.scalar(node)), 1)
        if hashed := self._hashed(node):
            return Slot(0, 256 ** len(hashed) - 1, self.modulo_q(hashed), 1)
        return None

    def _first_scalar(self, node: Vertex) -> Scalar | None:
        if source := self._sources(node):
            return Scalar(self._named[node], 0, source.most)
        hashed = self._hashed(node)
        return Scalar(self.modulo_r(hashed), 0, 256 ** len(hashed) - 1) if hashed else None

    def _hashed(self, node: Vertex) -> Spelled:
        """The big-endian bytes of a number that is read from hashes, which may be hints."""
        text = self._text.unsigned(node)
        bases = {piece.base if isinstance(piece, Cut) and piece.size else None for piece in text}
        if not text or not all(base and (base.op == "SHA256" or base in self._text.sizes) for base in bases):
            return ()
        spelled = self.of_text(text)[::-1]
        node.require(len(spelled) <= _LONGEST_HASH, "this number is read from too many bytes")
        self._way.admit(node, 256 ** len(spelled) - 1)
        self._text.understand(node)
        return spelled

    def of_text(self, text: Sequence[bytes | Cut]) -> Spelled:
        spelled: list[Hashable] = []
        for piece in text:
            if isinstance(piece, bytes):
                spelled += piece
                continue
            base = piece.base
            if base in self._text.sizes and piece.size and piece.start >= 0:
                spelled += ((base, piece.start + i) for i in range(min(piece.size, _LONGEST + 1)))
            else:
                base.require(base.op != "ITEM" or piece == Cut(base), "this cut is not understood")
                whole = self._wholes[base] = self._wholes.get(base) or self._whole(base)
                spelled += whole[piece.start : piece.stop]
            base.require(len(spelled) <= _LONGEST, "this string is too long")
            self._allowance.take(64 * (piece.size or 1), base.offset)
        return (*spelled,)

    def _whole(self, node: Vertex) -> Spelled:
        match node:
            case Vertex("ITEM"):
                return (node,)
            case Vertex("SHA256", (data,)):
                return (
                    SIGHASH if self._sources.is_sighash(node) else self.sha256(self.of_text(self._text(data)))
                )
            case Vertex("XOR", operands, size=int()):
                return self.xor(*(self.of_text(self._text(each)) for each in operands))
            case Vertex("NUM2BIN", (number, _), size=int(size)) if size <= _LONGEST:
                return self._of_number(number, size)
            case Vertex("ADD") if fixed := fixed_length(self._evaluate(node)):
                self._text.allow(node, fixed)
                return self._of_number(node, fixed)
        raise node.refusal("this string is not understood")

    def _of_number(self, node: Vertex, size: int) -> Spelled:
        value = self._evaluate(node)
        fits = value.lo >= 0 and length(value.hi) <= size and value.slots.keys() == {0}
        node.require(fits, "this number may not fit its bytes")
        return self.little_endian(value.slots[0].mark if value.hi < self._q else node, size)
