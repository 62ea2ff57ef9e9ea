"""Folds: taking packed products modulo the ring's modulus, and laying several side by side.

Either fold gives one positive number in which every slot of every value is the bias plus the fold's
`sign` times its remainder. The values lie `stride` bytes apart.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, reduce
from operator import add

from zkscript.errors import ThresholdError
from zkscript.fields.packed import slots
from zkscript.fields.packed.lanes import Lanes
from zkscript.fields.packed.slots import Bounds
from zkscript.script import Bytes, Modulus, Number
from zkscript.script import opcodes as op
from zkscript.script.items import Step

Unfolded = tuple[Number, Bounds]


class Fold(ABC):
    sign = 1

    def __init__(self, modulus: Modulus, lanes: Lanes, spare_bits: int) -> None:
        self.program, self.lanes = modulus.program, lanes
        self.barrett = slots.barrett_for(lanes)
        self.bits = self.barrett.width + spare_bits
        """The width of a slot: W is 2 to this power."""
        self.stride = (lanes.slots * self.bits - spare_bits) // 8
        self.ones = cache(self._ones)
        self._bias = self.program.number(1 << self.barrett.bias_bits) // modulus.number * modulus.number

    def _ones(self, count: int) -> Number:
        """The constant with a 1 in every slot of that many values."""
        return _product(
            self.program.comb(self.bits, self.lanes.slots), self.program.comb(8 * self.stride, count)
        )

    def bounds(self, slot: slots.Interval, count: int) -> slots.Interval:
        """The bounds of that many values side by side, given those of each slot."""
        return slots.evaluate(
            (slots.evaluate((slot,) * self.lanes.slots, self.bits),) * count, 8 * self.stride
        )

    @abstractmethod
    def merge(self, values: Sequence[Unfolded]) -> Number: ...

    @abstractmethod
    def multiply(self, a: Number, b: Number) -> Number:
        """A number that `merge` takes as the product."""


class SplitFold(Fold):
    """For the modulus Wⁿ + 256, which as an integer is 256·(B + 1) with B = 256^stride.

    A product cut at `stride` bytes into low and high is congruent to low − high, so no division is
    needed. The low part has exactly the length that the next value has to start at, so each cut also
    lays its value under those before it. The running total is kept negative, which turns the
    subtraction into an ADD whose operands may come in either order. What comes out is high − low.
    """

    sign = -1

    def __init__(self, modulus: Modulus, lanes: Lanes) -> None:
        super().__init__(modulus, lanes, spare_bits=8)
        self._base = 1 << 8 * self.stride

    @staticmethod
    def serves(lanes: Lanes) -> bool:
        return (lanes.a, lanes.b) == (0, 16)

    def multiply(self, a: Number, b: Number) -> Number:
        return a * b

    def merge(self, values: Sequence[Unfolded]) -> Number:
        program, shift, count = self.program, 8 * self.stride, len(values)
        total = program.number(-1)  # its 1 ends on top, and keeps the total minimal and negative
        for number, bounds in reversed(values):
            high, low = self._cut(self._splittable(number, bounds))
            lo, hi = slots.evaluate(slots.fold(bounds, self.lanes), self.bits)
            code = (total, low, op.SWAP, op.CAT, high, op.ADD)
            total = program.compose(code, (total.lo << shift) - hi, (total.hi << shift) - lo)
        bias = _product(self._bias, self.ones(count)) + (1 << shift * count)
        return (total + bias).known(*self.bounds(self.barrett.biased, count))

    def _cut(self, number: Number) -> tuple[Bytes, Bytes]:
        """The high part and the low, which lie in the order in which `merge` needs no move to take them."""
        program = self.program
        step = Step(program, (number, program.number(self.stride), op.SPLIT, op.SWAP))
        high, low = Bytes(program, (), None), Bytes(program, (), self.stride)
        high.honest_size = op.length(number.hi) - self.stride
        step.leaves(high, low)
        return high, low

    def _splittable(self, number: Number, bounds: Bounds) -> Number:
        """The low slots must not borrow from the high ones, and the high part must be a positive number."""
        lo, hi = slots.evaluate(bounds[: self.lanes.slots], self.bits)
        quarter = self._base // 4
        assert max(-lo, hi) < quarter
        if lo < 0 or number.lo < self._base:
            number += (self.program.number(self._base) + 1) * quarter  # the same in both parts, so it cancels
        assert number.lo >= self._base
        return number


class DivisionFold(Fold):
    """For any modulus: the remainder is taken with MOD, which is shorter than a split but slower."""

    def __init__(self, modulus: Modulus, lanes: Lanes) -> None:
        super().__init__(modulus, lanes, spare_bits=0)
        self._x = self.program.number(1 << self.bits * lanes.half)
        self._modulus = (self._x - 2 * lanes.a) * self._x + (lanes.a**2 + lanes.b**2)
        longest = min(self.program.threshold, 2 * self.stride)
        self._lift = self._modulus * (1 << 8 * (longest - self.stride) - 8)

    def multiply(self, a: Number, b: Number) -> Number:
        if op.length(a.magnitude) + op.length(b.magnitude) + 2 <= self.program.threshold:
            return a * b
        # In halves, so that no number is more than one and a half values long. The formula proves
        # the bounds, and the code is that formula with its operands fetched once.
        x, modulus = self._x, self._modulus
        formula = a * (b // x) % modulus * x + a * (b % x)
        high = (op.DUP2, x, op.DIV, op.MUL, modulus, op.MOD, x, op.MUL)
        code = (a, op.DUP if a is b else b, *high, op.ROT, op.ROT, x, op.MOD, op.MUL, op.ADD)
        return self.program.compose(code, formula.lo, formula.hi)

    def merge(self, values: Sequence[Unfolded]) -> Number:
        bias = self._bias * self.ones(1)
        folded = []
        for number, _ in values:
            # MOD keeps the sign of its left operand, so that must be made positive.
            positive = number + (bias if number.lo + bias.lo >= 0 else bias + self._lift)
            if positive.lo < 0:
                raise ThresholdError("no multiple of the modulus that fits makes a product positive")
            folded.append((positive % self._modulus).known(*self.bounds(self.barrett.biased, 1)))
        strings = [each.to_bytes(self.stride) for each in folded[:-1]] + [folded[-1].to_bytes()]
        return reduce(add, strings).to_number(*self.bounds(self.barrett.biased, len(values)))


def _product(a: Number, b: Number) -> Number:
    return a if b.hi == 1 else a * b
