"""Which bits of which public input choose each entry that a script reads from a table."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, permutations
from typing import NamedTuple, TypeAlias

from zkscript.certify.graph import Allowance, Route, Vertex, cone, length
from zkscript.certify.strings import Cut, Strings

_MOST_INDEX_BITS, _MOST_PLACES, _PLACE_BYTES = 6, 1 << 18, 50
Record: TypeAlias = tuple[Vertex, ...]


class Whole(NamedTuple):
    """A number in [0, most]: an input, or a quotient or remainder of a whole by a constant."""

    most: int
    source: Vertex
    weight: int = 1
    """What a unit of it adds to the input."""
    path: tuple[tuple[str, int], ...] = ()

    def part(self, op: str, radix: int) -> Whole:
        most, weight = (self.most // radix, radix) if op == "DIV" else (min(self.most, radix - 1), 1)
        return Whole(most, self.source, self.weight * weight, (*self.path, (op, radix)))


class Bit(NamedTuple):
    whole: Whole
    position: int

    @property
    def weight(self) -> int:
        return self.whole.weight << self.position


@dataclass(frozen=True)
class _Form:
    """A constant, plus a multiple of some bits, each in a binary place of its own."""

    constant: int
    places: dict[int, Bit]
    scale: int = 1
    whole: Whole | None = None

    @cached_property
    def span(self) -> int:
        """The number that has all these places set."""
        return sum(1 << place for place in self.places)

    @property
    def most(self) -> int:
        return self.constant + self.scale * self.span

    def cut(self, node: Vertex, start: int, stop: int) -> _Form:
        """Its binary places from `start` up to `stop`."""
        for at in (start, stop):
            below = self.constant % (1 << at) + self.scale * (self.span % (1 << at))
            node.require(
                self.constant >= 0 and not below >> at, "a table's index may carry into its neighbour"
            )
        places = {at - start: self.places[at] for at in range(start, stop) if at in self.places}
        return _Form(self.constant % (1 << stop) >> start, places, self.scale)


@dataclass(frozen=True)
class TableRead:
    bits: tuple[Bit, ...]
    entries: tuple[Vertex, ...]
    """Entry i is read when bit j is bit j of i."""
    depths: tuple[int, ...]
    beneath: Vertex | None
    """What lies right under the last entry."""


class Digits:
    def __init__(self, way: Route, text: Strings, most: Callable[[Vertex], int | None]) -> None:
        """`most` gives the bound of a node that is a public input."""
        self._way, self._text, self._most = way, text, most
        self._allowance = Allowance(2_000_000_000)
        self._forms: dict[Vertex, _Form] = {}
        self._lookups: dict[Vertex, TableRead] = {}

    def lookup(self, node: Vertex) -> TableRead:
        if node not in self._lookups:
            for each in cone(node.args, self._operands):
                if each not in self._forms:
                    form = self._forms[each] = self._form(each)
                    self._allowance.take(_PLACE_BYTES * len(form.places), each.offset)
                    self._way.admit(each, form.constant, form.most)
                    self._way.understood.add(each)
            form = self._forms[node.args[0]]
            is_inside = form.constant >= 0 and form.most < len(node.stack)
            node.require(is_inside and len(form.places) <= _MOST_INDEX_BITS, "an index may leave its table")
            depths, places = [form.constant], sorted(form.places)
            for place in places:
                depths += [depth + (form.scale << place) for depth in depths]
            bits = (*(form.places[place] for place in places),)
            node.require(len({*bits}) == len(bits), "an index uses one bit twice")
            entries = (*(self._way.as_number(node.stack[depth]) for depth in depths),)
            beneath = map(self._way.as_number, node.stack[depths[-1] + 1 :][:1])
            self._lookups[node] = TableRead(bits, entries, (*depths,), next(beneath, None))
        return self._lookups[node]

    def records(self, lookups: Iterable[Vertex]) -> Iterator[Record]:
        """Where an entry is several numbers: the lookups of each entry, in the table's order."""
        by_index: dict[Vertex, list[Vertex]] = {}
        for node in lookups:
            index = node.args[0]
            while index.op in ("ADD", "SUB") and index.args[1].number is not None:
                index = index.args[0]
            by_index.setdefault(index, []).append(node)
        for index, record in sorted(by_index.items(), key=lambda each: each[0].order):
            index.require(len(record) in (2, 3), "an index does not read two numbers or three")
            is_one = len({self.lookup(node).bits for node in record}) == 1
            index.require(is_one, "the parts of an entry are chosen by different bits")
            yield next(filter(self._is_in_order, permutations(record)), (*record,))

    def _is_in_order(self, record: Record) -> bool:
        return all(a.beneath is b.entries[-1] for a, b in pairwise(map(self.lookup, record)))

    def _operands(self, node: Vertex) -> Iterable[Vertex]:
        if node in self._forms or self._most(node) is not None:
            return ()
        match node.op == "BIN2NUM" and self._text(node.args[0]):
            case (Cut(base),):
                return (base,)
        return node.args

    def _form(self, node: Vertex) -> _Form:
        if (most := self._most(node)) is not None:
            return _of(Whole(most, node))
        if node.number is not None:
            return _Form(node.number, {})
        match node.op == "BIN2NUM" and self._text(node.args[0]):
            case (Cut(base, start, stop),):
                form = self._forms[base]
                is_fixed = not start if stop is None else 0 <= start < stop
                node.require(is_fixed, "a stream of indices has no fixed length")
                piece = form if stop is None else form.cut(node, 8 * start, 8 * stop)
                node.require(
                    stop is None or length(piece.most) <= stop - start,
                    "an index may be negative",
                )
                return piece
        node.require(node.args, "a table's index comes from no public input that is understood")
        a, b, known = self._forms[node.args[0]], self._forms[node.args[-1]], node.args[-1].number
        match node.op, known:
            case "NUM2BIN", int(size) if a.constant >= 0 and length(a.most) <= size:
                return a
            case "ADD", _ if not a.span & b.span and (a.scale == b.scale or not b.places):
                return _Form(a.constant + b.constant, a.places | b.places, a.scale)
            case "SUB", int(amount):
                return _Form(a.constant - amount, a.places, a.scale)
            case "MUL", int(factor) if factor > 0 and factor.bit_count() * len(a.places) <= _MOST_PLACES:
                shifts = [i for i, digit in enumerate(f"{factor:b}"[::-1]) if digit == "1"]
                places = {place + shift: bit for shift in shifts for place, bit in a.places.items()}
                if len(places) == len(shifts) * len(a.places):
                    return _Form(a.constant * factor, places, a.scale)
                return _Form(a.constant * factor, a.places, a.scale * factor)
            case "AND", int(mask) if (
                mask >= 0 and (a.constant, a.scale) == (0, 1) and node.args[0].size == node.args[1].size
            ):
                kept = f"{mask:b}"[::-1]
                return _Form(0, {at: bit for at, bit in a.places.items() if kept[at : at + 1] == "1"})
            case "DIV" | "MOD", int(radix) if radix > 0 and radix.bit_count() == 1:
                at, end = radix.bit_length() - 1, a.most.bit_length()
                return a.cut(node, at, max(at, end)) if node.op == "DIV" else a.cut(node, 0, at)
            case "DIV" | "MOD", int(radix) if radix > 0 and a.whole:
                return _of(a.whole.part(node.op, radix))
        raise node.refusal(f"{node.op} in a table's index is not understood")


def _of(whole: Whole) -> _Form:
    return _Form(0, {position: Bit(whole, position) for position in range(whole.most.bit_length())}, 1, whole)


def make_up(bits: list[Bit], most: int) -> bool:
    """Whether these bits, each times its weight, always add up to one input of at most that much."""
    source, paths = bits[0].whole.source, {bit.whole.path: bit.whole for bit in bits}

    def expected(whole: Whole) -> Iterator[Bit]:
        depth = len(whole.path)
        radices = [path[depth][1] for path in paths if path[:depth] == whole.path and path[depth:]]
        if radices:
            yield from (bit for op in ("DIV", "MOD") for bit in expected(whole.part(op, radices[0])))
        else:
            yield from _of(whole).places.values()

    return len({*bits}) == len(bits) and {*bits} == {*expected(Whole(most, source))}
