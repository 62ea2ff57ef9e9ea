"""Runs a script on an unknown stack, along each path through its branches, and records the graph."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

from zkscript.certify.folding import LONGEST_STRING, fold
from zkscript.certify.graph import NUMERIC, Route, Uncertified, Vertex, decode, encode, size_required
from zkscript.certify.selectors import is_impossible

MOST_BYTES, MOST_WAYS, MOST_ITEMS, MOST_CHECKS = 2_000_000, 64, 4_000, 12_000
_MOST_CARRIED, _NODE_BYTES = 8, 100

_NAMES = {
    0x63: "IF",
    0x67: "ELSE",
    0x68: "ENDIF",
    0x69: "VERIFY",
    0x6A: "RETURN",
    0xAB: "CODESEPARATOR",
    0x6B: "TOALTSTACK",
    0x6C: "FROMALTSTACK",
    0x79: "PICK",
    0x7A: "ROLL",
    0x82: "SIZE",
    0x7F: "SPLIT",
    0x7E: "CAT",
    0x80: "NUM2BIN",
    0x81: "BIN2NUM",
    0x83: "INVERT",
    0x84: "AND",
    0x86: "XOR",
    0x87: "EQUAL",
    0x8F: "NEGATE",
    0x91: "NOT",
    0x93: "ADD",
    0x94: "SUB",
    0x95: "MUL",
    0x96: "DIV",
    0x97: "MOD",
    0x98: "LSHIFT",
    0x99: "RSHIFT",
    0x9B: "BOOLOR",
    0x9C: "NUMEQUAL",
    0xA3: "MIN",
    0xA5: "WITHIN",
    0xA8: "SHA256",
    0xA9: "HASH160",
    0xAC: "CHECKSIG",
    0x88: "EQUAL VERIFY",
    0x9D: "NUMEQUAL VERIFY",
    0xAD: "CHECKSIG VERIFY",
    0x8B: "1 ADD",
    0x8C: "1 SUB",
}
_SHUFFLES = {  # how many items it takes, and which of them it leaves, the lowest first
    0x6D: (2, ""),
    0x6E: (2, "0101"),
    0x6F: (3, "012012"),
    0x70: (4, "012301"),
    0x71: (6, "234501"),
    0x72: (4, "2301"),
    0x75: (1, ""),
    0x76: (1, "00"),
    0x77: (2, "1"),
    0x78: (2, "010"),
    0x7B: (3, "120"),
    0x7C: (2, "10"),
    0x7D: (2, "101"),
}
_OF_NUMBERS = {"NEGATE": 1, "NOT": 1, "WITHIN": 3} | dict.fromkeys(
    ["ADD", "SUB", "MUL", "DIV", "MOD", "BOOLOR", "NUMEQUAL", "MIN"], 2
)
_OF_STRINGS = {"SHA256": 1, "HASH160": 1, "INVERT": 1} | dict.fromkeys(
    ["CAT", "AND", "XOR", "EQUAL", "CHECKSIG"], 2
)
_SYMMETRIC = {"ADD", "MUL", "AND", "EQUAL", "NUMEQUAL"}


def instructions(script: bytes) -> Iterator[tuple[int, int, bytes | None]]:
    """Each one's offset, its opcode, and what it pushes."""
    at = 0
    while at < len(script):
        offset, opcode, data = at, script[at], None
        at += 1
        if opcode <= 0x4E:
            width = {0x4C: 1, 0x4D: 2, 0x4E: 4}.get(opcode, 0)
            size = int.from_bytes(script[at : at + width], "little") if width else opcode
            data, at = script[at + width : at + width + size], at + width + size
            if at > len(script):
                raise Uncertified(offset, "a push runs past the end of the script")
            has_opcode = size == 1 and (1 <= data[0] <= 16 or data[0] == 0x81)
            if has_opcode or size < {0: 0, 1: 0x4C, 2: 0x100, 4: 0x10000}[width]:
                raise Uncertified(offset, "a push is not minimal, so no node would relay a spend")
        elif opcode == 0x4F or 0x51 <= opcode <= 0x60:
            data = encode(opcode - 0x50)
        yield offset, opcode, data


def lift(script: bytes, limit: int) -> list[Route]:
    if len(script) > MOST_BYTES:
        raise Uncertified(MOST_BYTES, f"the script is past the limit of {MOST_BYTES:,} bytes")
    code, ways, runs = list(instructions(script)), list[Route](), [_Lifter(Route(script, limit))]
    while runs:
        run = runs.pop()
        while run.next < len(code) and run.way.state_at is None:
            if other := run.step(*code[run.next]):
                runs += [each for each in (other, run) if not is_impossible(each.way)]
                break
        else:
            ways.append(run.finish())
        if len(ways) + len(runs) > MOST_WAYS:
            raise Uncertified(run.offset, f"the script has more than {MOST_WAYS} ways through its branches")
    return ways


def lift_alone(script: bytes, start: int, last: int, limit: int) -> Route:
    """The instructions at those offsets and between them, from an unknown stack."""
    run = _Lifter(Route(script, limit))
    for offset, opcode, data in instructions(script[start:]):
        if start + offset > last:
            break
        if run.step(start + offset, opcode, data):
            raise Uncertified(start + offset, "a branch inside a part is not understood")
    return run.way


class _Lifter:
    def __init__(self, way: Route) -> None:
        self.way, self.next, self.offset = way, 0, 0
        self._stack, self._alt = list[Vertex](), list[Vertex]()
        self._branches: list[tuple[bool, bool]] = []
        """For each open IF, whether its present half runs, and whether it has had its ELSE."""
        self._items = 0
        self._numbers: set[Vertex] = set()
        """The constants that have been admitted as numbers."""

    def step(self, offset: int, opcode: int, data: bytes | None) -> _Lifter | None:
        """At a branch that the spender chooses, this run takes it, and the one returned does not."""
        self.next, self.offset = self.next + 1, offset
        name = _NAMES.get(opcode, "")
        is_live = not self._branches or all(runs for runs, _ in self._branches)
        if not name and data is None and opcode not in _SHUFFLES:
            raise Uncertified(offset, f"opcode {opcode:#04x} is not understood")
        if is_live and not self._alt and len(self._stack) <= _MOST_CARRIED:
            self.way.seams[offset] = (*self._stack[::-1],)
        if name == "IF":
            if is_live:
                return self._branch()
            self._branches.append((False, False))
        elif name in ("ELSE", "ENDIF"):
            self._require(self._branches, f"{name} has no IF")
            runs, has_else = self._branches.pop()
            if name == "ELSE":
                self._require(not has_else, "an IF has two ELSEs")
                self._branches.append((not runs, True))
        elif is_live:
            if data is not None:
                self._stack.append(self._constant(data))
            elif opcode in _SHUFFLES:
                taken = self._take(_SHUFFLES[opcode][0])
                self._stack += [taken[int(i)] for i in _SHUFFLES[opcode][1]]
            for word in name.split() if name else ():
                self._operate(word)
        return None

    def finish(self) -> Route:
        self._require(not self._branches, "an IF is still open at the end")
        self._operate("VERIFY")
        self._require(not self._stack, "the script leaves items behind, so no node would relay a spend")
        return self.way

    def _branch(self) -> _Lifter | None:
        [condition] = self._take(1)
        if condition.data is not None:
            self._branches.append((bool(condition.number), False))
            return None
        other, way = copy(self), self.way
        way.allowance.take(_NODE_BYTES * (len(way.nodes) + len(way.seams)), self.offset)
        other.way = replace(
            way, checks={**way.checks}, nodes={**way.nodes}, seams={**way.seams}, choices={**way.choices}
        )
        other.way.understood, other.way.explained, other.way.users = set(), set(), {}
        other._stack, other._alt, other._numbers = [*self._stack], [*self._alt], {*self._numbers}
        other._branches = [*self._branches, (False, False)]
        other._check(other._node("NOT", other._number(condition)))
        self._branches.append((True, False))
        self._check(self._number(condition))
        return other

    def _operate(self, name: str) -> None:
        stack = self._stack
        if name in ("PICK", "ROLL"):
            self._fetch(name, self._number(*self._take(1)))
        elif name in _OF_NUMBERS:
            stack.append(self._node(name, *map(self._number, self._take(_OF_NUMBERS[name]))))
        elif name in _OF_STRINGS:
            stack.append(self._node(name, *self._take(_OF_STRINGS[name])))
        elif name == "1":
            stack.append(self._constant(b"\1"))
        elif name == "VERIFY":
            self._check(*self._take(1))
        elif name == "BIN2NUM":
            [value] = self._take(1)
            stack.append(value if value.op in NUMERIC else self._node(name, value))
        elif name == "NUM2BIN":
            value, size = self._take(2)
            value = self._number(value) if value.op in (*NUMERIC, "ITEM") else self._node("BIN2NUM", value)
            stack.append(self._node(name, value, self._number(size)))
        elif name == "SIZE":
            [value] = self._take(1)
            stack += [
                value,
                self._node(name, value) if value.size is None else self._constant(encode(value.size)),
            ]
        elif name == "SPLIT":
            value, at = self._take(2)
            stack += [self._node(side, value, self._number(at)) for side in ("LEFT", "RIGHT")]
        elif name in ("LSHIFT", "RSHIFT"):
            value, by = self._take(2)
            stack.append(self._node(name, value, self._number(by)))
        elif name == "TOALTSTACK":
            self._alt += self._take(1)
        elif name == "FROMALTSTACK":
            self._require(self._alt, "the alt stack is empty")
            stack.append(self._alt.pop())
        elif name == "CODESEPARATOR":
            self.way.first_cut = self.offset if self.way.first_cut is None else self.way.first_cut
        else:
            self.way.state_at = self.offset

    def _fetch(self, name: str, depth: Vertex) -> None:
        if depth.number is None:
            self._require(name == "PICK", "a ROLL at a computed depth is not understood")
            self.way.allowance.take(8 * len(self._stack), self.offset)
            lookup = self._new(
                ("LOOKUP", self.offset), Vertex("LOOKUP", (depth,), stack=(*self._stack[::-1],))
            )
            self._stack.append(lookup)
            return
        self._require(depth.number >= 0, "a depth is negative")
        self._reach(depth.number + 1)
        self._stack.append(self._stack[~depth.number] if name == "PICK" else self._stack.pop(~depth.number))

    def _reach(self, count: int) -> None:
        while len(self._stack) < count:
            self._require(self._items < MOST_ITEMS, "it reads too deep in the stack")
            self._stack.insert(
                0, self._new(("ITEM", self._items), Vertex("ITEM", (), items=1 << self._items))
            )
            self._items += 1

    def _take(self, count: int) -> list[Vertex]:
        if len(self._stack) < count:
            self._reach(count)
        taken = self._stack[-count:]
        del self._stack[-count:]
        return taken

    def _check(self, condition: Vertex) -> None:
        if condition.data is None:
            self.way.checks.setdefault(condition, self.offset)
            self._require(len(self.way.checks) <= MOST_CHECKS, f"it has over {MOST_CHECKS:,} checks")
        else:
            self._require(condition.number, "this check fails for every spend")
        if sized := size_required(condition):  # from here on, the item is a cut that has that size
            item, cut = sized[0], self._node("LEFT", sized[0], self._constant(encode(sized[1])))
            for stack in (self._stack, self._alt):
                self.way.allowance.take(8 * len(stack), self.offset)
                stack[:] = [cut if each is item else each for each in stack]

    def _number(self, node: Vertex) -> Vertex:
        if node.number is None:
            return node if node.op in NUMERIC else self._node("NUM", node)
        if node not in self._numbers:
            is_minimal = node.data == encode(node.number)
            self._require(is_minimal, "a number is not minimal, so no node would relay a spend")
            self.way.admit(Vertex("NUM", (), offset=self.offset), node.number)
            self._numbers.add(node)
        return node

    def _constant(self, data: bytes) -> Vertex:
        key = ("CONST", data)
        if key not in self.way.nodes:
            self.way.allowance.take(2 * len(data), self.offset)
            self._new(key, Vertex("CONST", (), decode(data), data, len(data)))
        return self.way.nodes[key]

    def _node(self, op: str, *args: Vertex) -> Vertex:
        if args[0].data is not None and all(arg.data is not None for arg in args):
            try:
                data = fold(op, [arg.data or b"" for arg in args])
            except (ValueError, ZeroDivisionError):
                raise Uncertified(self.offset, f"{op} stops the script, or is not understood") from None
            self.way.allowance.take(len(data) + len(args[0].data), self.offset)
            return self._number(self._constant(data)) if op in NUMERIC else self._constant(data)
        if op in _SYMMETRIC and _rank(args[0]) > _rank(args[1]):
            args = args[::-1]
        node = Vertex(op, args, size=None if op in NUMERIC else _size(op, args))
        if not 0 <= (node.size or 0) <= LONGEST_STRING:
            raise Uncertified(self.offset, f"{op} stops the script")
        # What a signature covers depends on where it is checked.
        return self._new((op, *args, self.offset * (op == "CHECKSIG")), node)

    def _new(self, key: tuple[object, ...], node: Vertex) -> Vertex:
        node.offset, node.order = self.offset, len(self.way.nodes)
        for arg in node.args:
            node.items |= arg.items
        return self.way.nodes.setdefault(key, node)

    def _require(self, condition: object, reason: str) -> None:
        if not condition:
            raise Uncertified(self.offset, reason)


def _rank(node: Vertex) -> tuple[bool, int]:
    return node.data is not None, node.order


def _size(op: str, args: tuple[Vertex, ...]) -> int | None:
    match op, [arg.size for arg in args], args[-1].number:
        case "SHA256" | "HASH160", _, _:
            return 32 if op == "SHA256" else 20
        case "LEFT" | "NUM2BIN", _, int(size):
            return size
        case "RIGHT", [int(size), _], int(at):
            return size - at
        case "CAT", [int(a), int(b)], _:
            return a + b
        case "XOR" | "AND", [int(a), int(b)], _ if a == b:
            return a
        case "INVERT", [size], _:
            return size
        case "LSHIFT" | "RSHIFT", [int(size), _], int(by) if 0 <= by <= 8 * size:
            return size
    return None
