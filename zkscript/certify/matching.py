"""Follows a script along a specification that runs on marks, and finds each check that it calls for."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from heapq import heappop, heappush
from typing import NamedTuple

from zkscript.certify.bits import Bits, Marks
from zkscript.certify.digits import Digits, Record
from zkscript.certify.evaluation import Evaluation
from zkscript.certify.graph import Route, Uncertified, Vertex
from zkscript.certify.slots import Arithmetic, Slot
from zkscript.certify.sources import Sources
from zkscript.certify.spec import CurveSpec, Element, flat
from zkscript.certify.spelling import Spelled, Spelling, known_bytes
from zkscript.certify.spend import SpendChecks
from zkscript.certify.strings import Cut, Strings

_OF_THE_FIELD = ("ADD", "SUB", "MUL", "NEGATE", "MOD", "NOT", "BOOLOR", "NUM")


class Holder(NamedTuple):
    """A node whose value is a number of the specification's, times a sign, modulo q."""

    node: Vertex
    sign: int
    lo: int
    hi: int

    def slot(self, mark: int, q: int) -> Slot:
        return Slot(self.lo, self.hi, self.sign * mark % q, 1)


class Matcher:
    """For the next part of one way. Its hints are the items that checks hold to [0, q), from the top."""

    def __init__(self, way: Route, text: Strings, spend: SpendChecks, curve: CurveSpec) -> None:
        self.way, self.text, self.curve, self.rules = way, text, curve, Arithmetic(curve.q, None)
        self.sources = Sources(way, text, spend, curve.r)
        self.spelling = Spelling(way, text, self.sources, self.rules, lambda node: self.evaluation(node))
        self.bits = Bits(text, self.spelling, self.rules.named)
        self.digits = Digits(way, text, self.spelling.most)
        self.evaluation: Evaluation = Evaluation(way, self.digits, self.rules, {}, self.spelling.leaf)
        self._ranges = deque(self._range_checks(way.open_checks(), curve.q))
        if not self._ranges:
            raise way.unexplained(
                f"no point of {curve.name} is checked here, and no other check is like this"
            )
        self._untaken, self._taken = sum(check.items for check in self._ranges), 0
        self._met: set[tuple[bool, frozenset[int]]] = set()
        self._holders: dict[int, Vertex] = {}
        self._unseen: list[tuple[int, Vertex]] = []
        self.numbers: list[Vertex] = []
        """The hints that `number` has given."""
        self._owed: list[tuple[Cut, Marks, str]] = []
        self._indexed = 0
        self._failure: Uncertified | None = None

    def refusal(self, reason: str) -> Uncertified:
        """At the next check that is open, or at the end."""
        return self.way.unexplained(reason)

    def require(self, condition: object, reason: str) -> None:
        if not condition:
            raise self.refusal(reason)

    def own_checks(self) -> list[Vertex]:
        """Those that are open, and that read the hints that have been taken."""
        return [check for check in self.way.open_checks() if check.args and check.items & self._taken]

    def take(self, count: int, name: str) -> list[Vertex]:
        self.require(len(self._ranges) >= count, f"{name} is not checked to be below q")
        checks = [self._ranges.popleft() for _ in range(count)]
        for check in checks:
            self.way.claim(check.args[0].args[0], check)
            self._untaken, self._taken = self._untaken ^ check.items, self._taken | check.items
        self.text.explain(*checks)
        return [check.args[0] for check in checks]

    def hints(self, count: int, name: str) -> list[int]:
        """The next ones, as free variables."""
        marks = self.curve.random(count)
        for node, mark in zip(self.take(count, name), marks, strict=True):
            self.evaluation.assume(node, Slot(0, self.curve.q - 1, mark, 1))
        return marks

    def hint(self, degree: int, name: str) -> Element:
        return self.curve.element(self.hints(degree, name))

    def number(self, stop: int, name: str) -> Vertex:
        """The next hint that a check holds to [0, stop)."""
        found = [check for check in self._range_checks(self.way.checks, stop) if check.items > self._taken]
        self.require(found, f"{name} has no range check")
        self._taken |= found[0].items
        self.numbers.append(found[0].args[0])
        return self.numbers[-1]

    def string_equal_to(self, marks: Marks, name: str) -> Spelled:
        """The next hint of that size. `finish` looks for its check, which may read later hints too."""
        items = [item for item, (size, _) in self.text.sizes.items() if 8 * size == len(marks)]
        items = [item for item in items if item not in self.way.users]
        self.require(items, f"no hint has the size of {name}")
        item = min(items, key=lambda each: each.items)
        self.way.claim(item, item)
        self.text.take_sized(item)
        self._owed.append((Cut(item, 0, len(marks) // 8), marks, name))
        return self.spelling.of_text([self._owed[-1][0]])

    def finish(self) -> None:
        for hint, marks, name in self._owed:
            for check in self.way.open_checks():
                others = [each for each in check.args if self.text(each) != (hint,)]
                if check.op == "EQUAL" and len(others) == 1:
                    check.require(self.bits(others[0]) == marks, f"this does not check {name}")
                    self.text.explain(check)
                    break
            else:
                raise self.refusal(f"no check pins {name}")

    def data(self) -> Spelled:
        """The next string of the spender's that is hashed."""
        item = next((each for each in self._hashed_items if each not in self.way.users), None)
        if item is None:
            raise self.refusal("no message of the spender's is hashed")
        self.way.claim(item, item)
        return (item,)

    def is_zero(self, *values: Element) -> int:
        """1 if all are zero, and otherwise 0."""
        return self.rules.named["zero", self.rules.signless(flat(*values))]

    def is_odd(self, value: int) -> int:
        """Of the value's number in [0, q)."""
        return self.rules.named["odd", value]

    def require_zero(self, value: Element, name: str) -> None:
        for c in flat(value):
            self._find_check(True, [c], name)

    def require_nonzero(self, values: Sequence[Element], name: str) -> None:
        """Not all of them."""
        self._find_check(False, flat(*values), name)

    def require_zero_scalar(self, value: int, name: str) -> None:
        """Modulo r."""
        r = self.curve.r
        for check in self.own_checks():
            match check:
                case Vertex("NOT", (Vertex("MOD", (_, modulus)) as tested,)) if modulus.number == r:
                    if self.spelling.scalar(tested) in (value % r, -value % r):
                        return self.way.account_for(check)
        raise self.refusal(f"no check says that {name}")

    def divide(self, numerator: Element, denominator: Element, name: str) -> Element:
        """A hint, which the caller must keep from being 0/0."""
        quotient = self.hint(len(flat(denominator)), name)
        self.require_zero(quotient * denominator - numerator, f"{name} is right")
        return quotient

    def strings_that_differ(self) -> Iterator[tuple[Vertex, set[Spelled]]]:
        """The checks that two strings differ. The caller must account for the one that it wants."""
        for check in self.way.checks:
            if check.op == "NOT" and check.args[0].op == "EQUAL":
                with suppress(Uncertified):
                    yield check, {*map(self.spelling, check.args[0].args)}

    def require_different(self, a: Spelled, b: Spelled, name: str) -> None:
        found = [check for check, strings in self.strings_that_differ() if strings == {a, b}]
        are_known = known_bytes(a) is not None and known_bytes(b) is not None
        self.require(a != b and (found or are_known), f"no check says that {name} differ")
        self.text.explain(*found)

    @cached_property
    def records(self) -> Iterator[Record]:
        """The entries of several numbers that the script has yet to read from tables."""
        way = self.way
        return self.digits.records(
            [node for node in way.nodes.values() if node.op == "LOOKUP" and node not in way.understood]
        )

    def which(self, candidates: Sequence[Sequence[int]], name: str) -> int:
        """Evaluates the script onwards, until it holds all the values of one of them."""
        wanted = [self.rules.signless(each) for each in candidates]
        while True:
            self._index()
            for i, marks in enumerate(wanted):
                if self._holders.keys() >= marks:
                    return i
            if not self._unseen:
                raise self._failure or self.refusal(f"the script does not compute {name}")
            _, node = heappop(self._unseen)
            if node.args[0] in self.evaluation and node.args[-1] in self.evaluation:
                try:
                    self.evaluation.step(node)
                except Uncertified as refusal:
                    self._failure = self._failure or refusal

    def holders(self, values: Sequence[int], name: str) -> list[Holder]:
        self.which([values], name)
        return [self._holder(value % self.curve.q) for value in values]

    def restart(self, values: Sequence[int], name: str, marks: Sequence[int] = ()) -> tuple[int, ...]:
        """Go on from the nodes that hold these values as from free variables, which keeps degrees low.

        Other `marks` must be a random point of a variety on which the checks so far put the values.
        """
        holders, marks = self.holders(values, name), marks or self.curve.random(len(values))
        self.require(len({each.node for each in holders}) == len(holders), "one number serves as two")
        stale = [each.node for each in holders]
        while stale:
            if self.evaluation.forget(node := stale.pop()):
                stale += self._users[node]
        self._holders = {mark: node for mark, node in self._holders.items() if node in self.evaluation}
        for holder, mark in zip(holders, marks, strict=True):
            self.evaluation.assume(holder.node, holder.slot(mark, self.curve.q))
        return (*marks,)

    def _holder(self, value: int) -> Holder:
        node = self._holders[min(value, self.curve.q - value)]
        bounds = self.evaluation(node)
        return Holder(node, 1 if self.evaluation.scalar(node) == value else -1, bounds.lo, bounds.hi)

    def _index(self) -> None:
        """Notes what each new value is, and what can be computed from it."""
        for node in self.evaluation.computed[self._indexed :]:
            if (mark := self.evaluation.known(node)) is not None:
                self._holders.setdefault(min(mark, self.curve.q - mark), node)
            for user in self._users[node]:
                if user.op in _OF_THE_FIELD and (user.op != "MOD" or user.args[1].number == self.curve.q):
                    heappush(self._unseen, (user.order, user))
        self._indexed = len(self.evaluation.computed)

    def _find_check(self, is_zero: bool, values: Sequence[int], name: str) -> None:
        marks, failure = self.rules.signless(values), None
        for check in self.way.open_checks():
            tested = check.args[0] if check.op == "NOT" else check
            if (
                tested.op in _OF_THE_FIELD
                and (check.op == "NOT") == is_zero
                and not check.items & self._untaken
            ):
                try:
                    if self.evaluation.tested(tested) == marks:
                        self._met.add((is_zero, marks))
                        self.way.account_for(check)
                        return
                except Uncertified as refusal:
                    failure = failure or refusal
        if (is_zero, marks) not in self._met:
            missing = self.refusal(f"no check says that {name}")
            raise failure if failure and failure.offset <= missing.offset else missing

    def _range_checks(self, among: Iterable[Vertex], stop: int) -> list[Vertex]:
        checks = [
            check
            for check in among
            if check.op == "WITHIN" and check.args[0].op == "NUM" and check.args[0].args[0].op == "ITEM"
            if [arg.number for arg in check.args[1:]] == [0, stop]
        ]
        return sorted(checks, key=lambda check: check.items)

    @cached_property
    def _hashed_items(self) -> list[Vertex]:
        digests = (node for node in self.way.nodes.values() if node.op == "SHA256")
        pieces = (piece for digest in digests for piece in self.text(digest.args[0]))
        items = {piece.base for piece in pieces if isinstance(piece, Cut) and piece.base.op == "ITEM"}
        return sorted(items, key=lambda item: item.items)

    @cached_property
    def _users(self) -> dict[Vertex, list[Vertex]]:
        users = defaultdict(list)
        for node in self.way.nodes.values():
            for each in node.args:
                users[each].append(node)
        return users
