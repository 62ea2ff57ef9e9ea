"""A number as a sum of slots, each with an interval that holds in every run and a mark modulo q.

A slot is a polynomial modulo q in some free variables, and its mark is that polynomial at a random point.
Whatever is no polynomial, such as a quotient or a carry, is a new free variable. A rule that cuts a number
first shows that no slot spills into the next.
"""

from __future__ import annotations

import secrets
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from gmpy2 import mpz

from zkscript.certify.graph import length

Mark: TypeAlias = Any
"""A whole number, or for method sampled a polynomial in the challenges."""
_NEAR = 16  # bits; slots that start this close together are one


class Proximity(NamedTuple):
    """slot·2^shift − base·factor lies in [lo, hi]. This is all that Barrett's reduction needs."""

    base: Slot
    factor: int
    shift: int
    lo: int
    hi: int


class Slot(NamedTuple):
    lo: int
    hi: int
    mark: Mark
    degree: int
    link: Proximity | None = None
    reads: int = 0
    """A bit for each lookup that it is computed from. It only steers a guess."""


class Slotted(NamedTuple):
    """The sum of each slot times 2 to its key. It lies in [lo, hi]."""

    slots: dict[int, Slot]
    lo: int
    hi: int


class Grid(NamedTuple):
    """A guess at where slots lie. It only steers how constants are read."""

    width: int
    """The bits from slot to slot."""
    stride: int
    """The bits from value to value, where several lie side by side."""


class Spill(Exception):
    """A rule's condition cannot be shown."""


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise Spill(reason)


def _product(a: Slot | Slotted, b: Slot | Slotted) -> tuple[int, int]:
    if a.lo >= 0 and b.lo >= 0:
        return a.lo * b.lo, a.hi * b.hi
    corners = a.lo * b.lo, a.lo * b.hi, a.hi * b.lo, a.hi * b.hi
    return min(corners), max(corners)


def _sum_bounds(a: Slot | Slotted, b: Slot | Slotted, sign: int) -> tuple[int, int]:
    return (a.lo + b.lo, a.hi + b.hi) if sign > 0 else (a.lo - b.hi, a.hi - b.lo)


def _alone(slot: Slot, within: tuple[int, int]) -> Slotted:
    return Slotted({0: slot} if slot.lo or slot.hi else {}, max(slot.lo, within[0]), min(slot.hi, within[1]))


def number(slots: dict[int, Slot], within: tuple[int, int] | None = None) -> Slotted:
    slots = {at: slots[at] for at in sorted(slots) if slots[at].lo or slots[at].hi}
    lo = hi = 0
    for at, slot in slots.items():
        lo, hi = lo + (slot.lo << at), hi + (slot.hi << at)
    return Slotted(slots, max(lo, within[0]), min(hi, within[1])) if within else Slotted(slots, lo, hi)


def _moved(slots: dict[int, Slot], by: int) -> dict[int, Slot]:
    return {at + by: slot for at, slot in slots.items()}


class Arithmetic:
    def __init__(self, q: int, layout: Grid | None) -> None:
        self.q, self._layout = q, layout
        self.named: dict[Hashable, int] = defaultdict(lambda: secrets.randbelow(q))
        """The mark of each function that is no polynomial, by the function and its operands' marks."""

    def free(self, lo: int, hi: int, link: Proximity | None = None) -> Slot:
        mark = lo % self.q if lo == hi else secrets.randbelow(self.q)
        return Slot(mpz(lo), mpz(hi), mpz(mark), int(lo != hi), link)

    def flag(self, name: Hashable) -> Slotted:
        return number({0: Slot(0, 1, self.named[name], 1)})

    def signless(self, marks: Iterable[int]) -> frozenset[int]:
        return frozenset(min(mark % self.q, -mark % self.q) for mark in marks)

    def constant(self, value: int, is_batch: bool = False) -> Slotted:
        """In signed digits."""
        places, bits = [0], value.bit_length() + 1
        if self._layout:
            stride = self._layout.stride if is_batch else bits
            places = [
                start + at for start in range(0, bits, stride) for at in range(0, stride, self._layout.width)
            ]
        slots, rest = {}, value
        for at, above in pairwise(places):
            half = 1 << above - at - 1
            rest, digit = divmod(rest + half, 2 * half)
            slots[at] = self.free(digit - half, digit - half)
        return number(slots | {places[-1]: self.free(rest, rest)})

    def is_batch(self, a: Slotted) -> bool:
        return self._layout is not None and any(at % self._layout.width for at in a.slots)

    def add(self, a: Slotted, b: Slotted, sign: int = 1) -> Slotted:
        if a.slots.keys() == b.slots.keys() == {0}:  # the same, and quicker
            return _alone(self._sum(a.slots[0], b.slots[0], sign), _sum_bounds(a, b, sign))
        slots = dict(a.slots)
        for at, slot in b.slots.items():
            slots[at] = self._sum(slots[at], slot, sign) if at in slots else self._scaled(slot, sign)
        for at, above in [*pairwise(sorted(slots))][::-1]:
            if above - at <= _NEAR:
                slots[at] = self._sum(slots[at], self._scaled(slots.pop(above), 1 << above - at), 1)
        return number(slots, _sum_bounds(a, b, sign))

    def _sum(self, a: Slot, b: Slot, sign: int) -> Slot:
        lo, hi = _sum_bounds(a, b, sign)
        if sign < 0 and (link := b.link) and link.base is a:
            ends = [((1 << link.shift) - link.factor) * end for end in (a.lo, a.hi)]
            lo, hi = max(lo, min(ends) - link.hi >> link.shift), min(hi, max(ends) - link.lo >> link.shift)
        mark = a.mark + b.mark if sign > 0 else a.mark - b.mark
        return Slot(lo, hi, mark % self.q, max(a.degree, b.degree), None, a.reads | b.reads)

    def _scaled(self, slot: Slot, factor: int) -> Slot:
        """Always a new slot, unless the factor is 1, so that a link to a slot is to one value only."""
        if factor == 1:
            return slot
        link = slot.link if factor > 0 else None
        link = link and link._replace(factor=link.factor * factor, lo=link.lo * factor, hi=link.hi * factor)
        lo, hi = sorted((slot.lo * factor, slot.hi * factor))
        return Slot(lo, hi, slot.mark * factor % self.q, slot.degree, link, slot.reads)

    def negate(self, a: Slotted) -> Slotted:
        return Slotted({at: self._scaled(slot, -1) for at, slot in a.slots.items()}, -a.hi, -a.lo)

    def multiply(self, a: Slotted, b: Slotted) -> Slotted:
        if len(b.slots) == 1 and all(slot.lo == slot.hi for slot in b.slots.values()):
            [(by, factor)] = b.slots.items()
            return Slotted(
                {at + by: self._scaled(slot, factor.lo) for at, slot in a.slots.items()}, *_product(a, b)
            )
        if a.slots.keys() == b.slots.keys() == {0}:  # the same as below, and quicker
            x, y, within = a.slots[0], b.slots[0], _product(a, b)
            bounds = within if (x[:2], y[:2]) == (a[1:], b[1:]) else _product(x, y)
            slot = Slot(*bounds, x.mark * y.mark % self.q, x.degree + y.degree, None, x.reads | y.reads)
            return _alone(slot, within)
        _require(len(a.slots) * len(b.slots) <= 10_000, "a product has too many slots")
        sums: dict[int, list[Any]] = defaultdict(lambda: [0, 0, 0, 0, 0])
        for i, x in a.slots.items():
            for j, y in b.slots.items():
                (lo, hi), total = _product(x, y), sums[i + j]
                total[0] += lo
                total[1] += hi
                total[2] += x.mark * y.mark
                if x.degree + y.degree > total[3]:
                    total[3] = x.degree + y.degree
                total[4] |= x.reads | y.reads
        slots = {
            at: Slot(lo, hi, mark % self.q, degree, None, reads)
            for at, (lo, hi, mark, degree, reads) in sums.items()
        }
        return number(slots, _product(a, b))

    def cut(self, a: Slotted, at: int) -> tuple[Slotted, Slotted]:
        """The remainder and the quotient by 2^at, for a number that is not negative in its low slots."""
        low, high = self._halves(a, at)
        _require(low.lo >= 0 and not low.hi >> at, "a slot may spill across a cut")
        return low, number(high.slots, (a.lo >> at, a.hi >> at))

    def _halves(self, a: Slotted, at: int) -> tuple[Slotted, Slotted]:
        low = {place: slot for place, slot in a.slots.items() if place < at}
        return number(low), number({place - at: slot for place, slot in a.slots.items() if place >= at})

    def divide(self, a: Slotted, divisor: Slotted) -> tuple[Slotted, Slotted]:
        """The quotient and the remainder by a monic divisor. They differ from the slots' by a carry."""
        (top, lead), size = max(divisor.slots.items()), divisor.lo
        _require(size > 0 and lead.lo.bit_count() == 1, "this divisor is not understood")
        top += lead.lo.bit_length() - 1
        _require(lead.lo == 1 or len(divisor.slots) == 1, "this divisor is not understood")
        rest, quotient = dict(a.slots), {}
        while rest and (at := max(rest)) >= top:
            quotient[at - top] = slot = rest.pop(at)
            for place, digit in [*divisor.slots.items()][:-1]:
                term, to = self._scaled(slot, -digit.lo), at - top + place
                rest[to] = self._sum(rest[to], term, 1) if to in rest else term
        remainder, is_natural = number(rest), a.lo >= 0
        # Script rounds toward zero, and so up if the number is negative.
        carry = self.free(remainder.lo // size, remainder.hi // size + (not is_natural))
        carried = number({0: carry})
        exact = self.add(remainder, self.multiply(divisor, carried), -1) if carried.slots else remainder
        return (
            number(self.add(number(quotient), carried).slots, (a.lo // size, a.hi // size + (a.hi < 0))),
            number(exact.slots, (0 if is_natural else 1 - size, size - 1 if a.hi > 0 else 0)),
        )

    def reduce(self, a: Slotted) -> Slotted:
        """Modulo q."""
        _require({*a.slots} <= {0}, "several slots are reduced as one number")
        lo, hi = max(min(a.lo, 0), 1 - self.q), min(max(a.hi, 0), self.q - 1)
        return number({at: slot._replace(lo=mpz(lo), hi=mpz(hi), link=None) for at, slot in a.slots.items()})

    def mask(self, a: Slotted, mask: int) -> Slotted:
        """Each slot must be dropped, or keep all its bits from some place up."""
        slots = {}
        for at, slot in self.apart(a):
            bits = slot.hi.bit_length()
            if kept := mask >> at & (1 << bits) - 1:
                low = (kept & -kept).bit_length() - 1
                _require(kept == (1 << bits) - (1 << low), "a mask cuts through a slot")
                link = slot.link or Proximity(slot, 1, 0, 0, 0)
                link = link._replace(shift=link.shift + low, lo=link.lo - ((1 << low) - 1 << link.shift))
                slots[at + low] = self.free(slot.lo >> low, slot.hi >> low, link) if low else slot
        return number(slots)

    def apart(self, a: Slotted) -> Iterable[tuple[int, Slot]]:
        """The slots, where each lies in bits of its own."""
        _require(
            all(slot.lo >= 0 for slot in a.slots.values()), "a slot may be negative, and borrow from the next"
        )
        for at, above in pairwise(a.slots):
            _require(not a.slots[at].hi >> above - at, "a slot may spill into the next")
        return a.slots.items()

    def join(self, low: Slotted, bits: int, high: Slotted) -> Slotted:
        """The bytes of `high`, with its sign, after those of `low`."""
        _require(low.lo >= 0 and (high.lo >= 0 or high.hi < 0), "the sign of a joined number is not known")
        above = Slotted(_moved(high.slots, bits), high.lo << bits, high.hi << bits)
        return self.add(above, low, 1 if high.lo >= 0 else -1)

    def select(self, entries: Sequence[Slotted], bits: Sequence[int], reads: int) -> Slotted:
        """An entry, as the polynomial of the bits that has degree one in each."""
        slots = {}
        for at in {at for entry in entries for at in entry.slots}:
            column = [entry.slots.get(at, Slot(0, 0, 0, 0)) for entry in entries]
            marks = [slot.mark for slot in column]
            for bit in bits:
                marks = [(a + (b - a) * bit) % self.q for a, b in zip(marks[::2], marks[1::2], strict=True)]
            lo, hi = min(slot.lo for slot in column), max(slot.hi for slot in column)
            slots[at] = Slot(lo, hi, marks[0], max(slot.degree for slot in column) + len(bits), None, reads)
        return number(slots)


def fixed_length(a: Slotted) -> int | None:
    """That of its minimal bytes, if it never varies."""
    return length(a.hi) if (a.lo > 0 or a.hi < 0) and length(a.lo) == length(a.hi) else None
