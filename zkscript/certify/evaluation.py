"""Applies the rules for slots to a graph's nodes, at one random point."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from operator import or_
from typing import NamedTuple

from zkscript.certify.digits import Bit, Digits
from zkscript.certify.graph import NUMERIC, Route, Vertex, cone, length
from zkscript.certify.polynomials import Expansion
from zkscript.certify.slots import Arithmetic, Mark, Slot, Slotted, Spill, fixed_length, number

SPARE_BITS = 80
"""Every polynomial has a degree below q / 2^80, so one that is not zero is hardly ever zero at random."""
_MOST_TESTED, _INEXACT = 12, "this is no exact test for zero modulo q"


class _Item(NamedTuple):
    number: Slotted
    size: int | None = None
    """Its bytes, if they are not just the fewest."""
    is_raw: bool = False
    """Whether its top bit is a digit like any other, rather than the sign."""
    either: frozenset[int] = frozenset()
    """Of a BOOLOR: the signless marks of the numbers that it tests."""


class Evaluation:
    def __init__(
        self,
        way: Route,
        digits: Digits,
        rules: Arithmetic,
        leaves: Mapping[Vertex, Slot],
        find_leaf: Callable[[Vertex], Slot | None] = lambda node: None,
    ) -> None:
        """A leaf is a free variable. No item of the unlocking script can be reached but through one."""
        self._way, self._digits, self.rules, self._find_leaf = way, digits, rules, find_leaf
        self._values = {node: _Item(number({0: slot})) for node, slot in leaves.items()}
        self._has_challenges = any(isinstance(slot.mark, Expansion) for slot in leaves.values())
        self._most_degree = rules.q >> SPARE_BITS
        self._divisions: dict[tuple[Vertex, ...], tuple[Slotted, tuple[Slotted, Slotted]]] = {}
        """A quotient and a remainder share a carry, which holds for one way to read the dividend."""
        self._constants: dict[tuple[Vertex, bool], _Item] = {}
        self._bits: dict[Bit, int] = {}
        self._lookups: list[Vertex] = []
        self.computed: list[Vertex] = []
        """In the order in which they got their values."""

    def __call__(self, node: Vertex) -> Slotted:
        for each in () if node in self else cone([node], self._operands):
            self.step(each)
        return self._value(node).number

    def step(self, node: Vertex) -> None:
        """For a node whose operands have values."""
        if node not in self:
            self._values[node] = self._computed(node)
            self.computed.append(node)
            self._way.understood.add(node)

    def __contains__(self, node: Vertex) -> bool:
        return node in self._values or node.number is not None

    def marks(self, node: Vertex) -> dict[int, Mark]:
        slots = self(node).slots.items()
        return {at: slot.mark if isinstance(slot.mark, Expansion) else int(slot.mark) for at, slot in slots}

    def scalar(self, node: Vertex) -> Mark:
        marks = self.marks(node)
        node.require({*marks} <= {0}, "a number has several slots where one is expected")
        return marks.get(0, 0)

    def lookups_in(self, node: Vertex) -> list[Vertex]:
        """Those that its value is made of. Its cone may have more, since values share their reductions."""
        reads = reduce(or_, (slot.reads for slot in self(node).slots.values()), 0)
        return [each for i, each in enumerate(self._lookups, start=1) if reads >> i & 1]

    def known(self, node: Vertex) -> int | None:
        """The mark of a number that has one slot. A string has a size too, which `assume` would lose."""
        slots = self._values[node].number.slots if node in self._values and node.op in NUMERIC else {}
        return int(slots[0].mark) if slots.keys() == {0} else None

    def reduced(self, node: Vertex) -> Mark:
        """For a number that is zero just if it is zero modulo q."""
        node.require(max(-self(node).lo, self(node).hi) < self.rules.q, _INEXACT)
        return self.scalar(node)

    def tested(self, node: Vertex) -> frozenset[int]:
        """The node is false just if the values with these signless marks are all zero modulo q."""
        self(node)
        return self._value(node).either or self.rules.signless([self.reduced(node)])

    def assume(self, node: Vertex, slot: Slot) -> None:
        """Go on from this node as from a free variable."""
        self._values[node] = _Item(number({0: slot}))
        self.computed.append(node)

    def forget(self, node: Vertex) -> bool:
        """Says whether it had a value."""
        return self._values.pop(node, None) is not None

    def zero_test(self, node: Vertex) -> dict[int, Mark]:
        """For a node that is true just if some slots are all zero modulo q: their marks."""
        q = self.rules.q
        match node:
            case Vertex("NOT", (operand,)):
                return {0: self.reduced(operand)}
            case Vertex("NUMEQUAL", (operand, Vertex(number=int(expected)))):
                slots = self(operand).slots
                is_tight = all(slot.lo > 0 and slot.hi < 2 * q for slot in slots.values())
                is_apart = all(b - a > q.bit_length() for a, b in zip(slots, [*slots][1:], strict=False))
                if is_tight and is_apart and expected == sum(q << at for at in slots):
                    return self.marks(operand)
        raise node.refusal(_INEXACT)

    def _operands(self, node: Vertex) -> Iterable[Vertex]:
        if node in self:
            return ()
        if node.op in ("NUM", "BIN2NUM", "MOD") and (leaf := self._find_leaf(node)):
            self.assume(node, leaf)
            return ()
        return self._digits.lookup(node).entries if node.op == "LOOKUP" else node.args

    def _value(self, node: Vertex, is_batch: bool = False) -> _Item:
        if node.number is None or node.data is None:
            return self._values[node]
        if (node, is_batch) not in self._constants:
            size = None if len(node.data) == length(node.number) else len(node.data)
            self._constants[node, is_batch] = _Item(self.rules.constant(node.number, is_batch), size)
        return self._constants[node, is_batch]

    def _computed(self, node: Vertex) -> _Item:
        try:
            value = self._apply(node)
        except Spill as spill:
            raise node.refusal(str(spill)) from None
        if value.size is None:
            self._way.admit(node, value.number.lo, value.number.hi)
        node.require(value.number.lo <= value.number.hi, "no run can reach this")
        for slot in value.number.slots.values():
            if max(-slot.lo, slot.hi).bit_length() > 16 * self._way.limit:
                raise node.refusal("a slot's bounds are too wide")
            if slot.degree >= self._most_degree:
                raise node.refusal("a degree is too high to test at random")
        return value

    def _apply(self, node: Vertex) -> _Item:
        rules = self.rules
        match node:
            case Vertex("ADD" | "SUB", (left, right)):
                other = self._values[left if left.number is None else right].number
                is_batch = (left.number, right.number) != (None, None) and rules.is_batch(other)
                a, b = self._value(left, is_batch).number, self._value(right, is_batch).number
                return _Item(rules.add(a, b, 1 if node.op == "ADD" else -1))
            case Vertex("MUL", (left, right)):
                return _Item(rules.multiply(self._value(left).number, self._value(right).number))
            case Vertex("NEGATE", (operand,)):
                return _Item(rules.negate(self._values[operand].number))
            case Vertex("MOD", (operand, Vertex(number=rules.q))):
                return _Item(rules.reduce(self._values[operand].number))
            case Vertex("NUM" | "BIN2NUM", (operand,)) if self._values[operand].size is None:
                return _Item(self._values[operand].number)
            case Vertex("LOOKUP"):
                lookup = self._digits.lookup(node)
                entries = [self._value(entry) for entry in lookup.entries]
                node.require(all(entry.size is None for entry in entries), "a table's entry is no number")
                bits = [self._bits.setdefault(bit, rules.free(0, 1).mark) for bit in lookup.bits]
                self._lookups.append(node)
                return _Item(rules.select([entry.number for entry in entries], bits, 1 << len(self._lookups)))
            case Vertex("ITEM"):
                raise node.refusal("an item of the unlocking script is used, and no check pins it")
        # The other rules make free variables, which stand for values that are settled before any challenge.
        if self._has_challenges:
            marks = (mark for each in node.args for mark in self.marks(each).values())
            is_settled = not any(isinstance(mark, Expansion) for mark in marks)
            node.require(is_settled, "a challenge goes into something that is no polynomial")
        return self._of_integers(node) or self._of_bytes(node)

    def _of_integers(self, node: Vertex) -> _Item | None:
        rules, a = self.rules, self._value(node.args[0]).number
        match node:
            case Vertex("NOT", (operand,)):
                return _Item(rules.flag(("zero", self.tested(operand))))
            case Vertex("BOOLOR", (left, right)):
                either = self.tested(left) | self.tested(right)
                node.require(len(either) <= _MOST_TESTED, "this tests too many numbers")
                return _Item(rules.flag(node), either=either)
            case Vertex("WITHIN"):
                return _Item(rules.flag(node))
            case Vertex("MOD", (operand, Vertex(number=2))) if a.lo >= 0 and a.hi < rules.q:
                return _Item(rules.flag(("odd", self.scalar(operand))))
            case Vertex("DIV" | "MOD", (_, Vertex(number=int(size)) as divisor)) if size > 0:
                if self._divisions.get(node.args, (None,))[0] is not a:
                    self._divisions[node.args] = a, rules.divide(a, self._value(divisor).number)
                return _Item(self._divisions[node.args][1][node.op == "MOD"])
        return None

    def _of_bytes(self, node: Vertex) -> _Item:
        rules, first = self.rules, self._value(node.args[0])
        a, size = first.number, fixed_length(first.number) if first.size is None else first.size
        match node:
            case Vertex("NUM" | "BIN2NUM") if not first.is_raw or length(a.hi) <= (size or 0):
                is_minimal = node.op == "BIN2NUM" or first.size in (None, fixed_length(a))
                node.require(is_minimal, "a number may not be minimal, so no node would relay a spend")
                return _Item(a)
            case Vertex("NUM2BIN", (_, Vertex(number=int(wanted)))) if (
                max(length(a.lo), length(a.hi)) <= wanted
            ):
                return _Item(a, wanted)
            case Vertex("AND", (_, Vertex(data=bytes(mask)))) if size == len(mask) and a.lo >= 0:
                return _Item(rules.mask(a, int.from_bytes(mask, "little")), size, first.is_raw)
            case Vertex("LEFT" | "RIGHT", (_, Vertex(number=int(at)))) if a.lo >= 0 and 0 < at <= (
                size or length(a.lo)
            ):
                low, high = rules.cut(a, 8 * at)
                if node.op == "LEFT":
                    return _Item(low, at, is_raw=True)
                node.require(first.size or high.lo > 0, "a number may not be minimal")
                return _Item(high, first.size and first.size - at, first.is_raw)
            case Vertex("CAT", (left, right)) if size:
                node.require(right.number != 0 or not any(right.data or b""), "a negative zero is joined")
                if left.data is not None:
                    a = rules.constant(int.from_bytes(left.data, "little"))
                top = self._value(right, is_batch=True)
                node.require(
                    top.size or top.number.lo > 0 or top.number.hi < 0, "a joined number may be empty"
                )
                return _Item(rules.join(a, 8 * size, top.number), top.size and top.size + size, top.is_raw)
        raise node.refusal(f"{node.op} may stop an honest spend here, or is not understood")
