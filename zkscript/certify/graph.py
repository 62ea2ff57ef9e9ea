"""A script as a dataflow graph: what it computes from the unlocking script, and what it requires."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from zkscript.errors import InputError

NUMERIC = frozenset(
    {"NUM", "BIN2NUM", "ADD", "SUB", "MUL", "DIV", "MOD", "NEGATE", "MIN", "SIZE"}
    | {"NOT", "BOOLOR", "NUMEQUAL", "WITHIN", "EQUAL", "CHECKSIG"}
)
"""The operations that give a number. NUM reads bytes that must be minimal already, and BIN2NUM any."""


class Uncertified(InputError):
    def __init__(self, offset: int, reason: str) -> None:
        super().__init__(f"not certified: byte {offset}: {reason}")
        self.offset, self.reason = offset, reason


def decode(data: bytes) -> int:
    value, sign = int.from_bytes(data, "little"), 1 << 8 * len(data) >> 1
    return -(value ^ sign) if value & sign else value


def length(value: int) -> int:
    return value.bit_length() // 8 + 1 if value else 0


def encode(value: int, size: int | None = None) -> bytes:
    size = length(value) if size is None else size
    return (abs(value) | (value < 0) << 8 * size >> 1).to_bytes(size, "little")


@dataclass(eq=False, repr=False, slots=True)
class Vertex:
    """Equal computations are one node. SPLIT gives a LEFT and a RIGHT, and a computed PICK a LOOKUP."""

    op: str
    args: tuple[Vertex, ...]
    number: int | None = None
    """Of a CONST."""
    data: bytes | None = None
    """Of a CONST."""
    size: int | None = None
    """In bytes, where the operation itself fixes that."""
    items: int = 0
    """Bit i is set if it depends on the ITEM that lies i deep, other than through a table's entries."""
    stack: tuple[Vertex, ...] = ()
    """What a LOOKUP can reach, the top first."""
    offset: int = 0
    order: int = 0

    def refusal(self, reason: str) -> Uncertified:
        return Uncertified(self.offset, reason)

    def require(self, condition: object, reason: str) -> None:
        if not condition:
            raise self.refusal(reason)


@dataclass
class Allowance:
    """What may be spent, in bytes of memory or about as much work."""

    left: int = 600_000_000

    def take(self, amount: int, offset: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise Uncertified(offset, "following the script takes too much memory or time")


@dataclass
class Route:
    """One path through a script's branches."""

    script: bytes
    limit: int
    """The most bytes that a number may have."""
    allowance: Allowance = field(default_factory=Allowance)
    checks: dict[Vertex, int] = field(default_factory=dict)
    """What must be true, and where it is required."""
    nodes: dict[tuple[object, ...], Vertex] = field(default_factory=dict)
    seams: dict[int, tuple[Vertex, ...]] = field(default_factory=dict)
    """The offsets at which a part might start or end, each with the few entries reached by then."""
    choices: dict[int, Sequence[int]] = field(default_factory=dict)
    """For a selector, by its `items`: the values that its checks have not ruled out."""
    first_cut: int | None = None
    """Where a CODESEPARATOR first runs."""
    state_at: int | None = None
    """Where a RETURN ends the script."""
    longest: int = 0
    understood: set[Vertex] = field(default_factory=set)
    """The nodes that an analysis has shown not to stop an honest spend."""
    explained: set[Vertex] = field(default_factory=set)
    """The checks that some demand accounts for."""
    users: dict[Vertex, tuple[Vertex, Hashable]] = field(default_factory=dict)

    def admit(self, node: Vertex, *numbers: int) -> None:
        if (longest := max(map(length, numbers))) > self.limit:
            raise node.refusal(f"a number may be longer than {self.limit:,} bytes")
        self.longest = max(self.longest, longest)

    def claim(self, item: Vertex, user: Vertex, role: Hashable = None) -> None:
        """An item that had to serve twice would tie two things together that a certificate shows apart."""
        is_one = self.users.setdefault(item, (user, role)) == (user, role)
        user.require(is_one, "one item of the unlocking script has two uses")

    def as_number(self, entry: Vertex) -> Vertex:
        """An item in a table stands for its number. That may be zero, so no rule takes its bytes."""
        return self.nodes.get(("NUM", entry, 0), entry) if entry.op == "ITEM" else entry

    def open_checks(self) -> list[Vertex]:
        return [check for check in self.checks if check not in self.explained]

    def unexplained(self, reason: str) -> Uncertified:
        """At the next check that is open, or else at the last."""
        return Uncertified(self.checks[[*self.open_checks(), *reversed(self.checks)][0]], reason)

    def account_for(self, check: Vertex) -> None:
        """For a check whose operands are understood."""
        self.explained.add(check)
        self.understood.add(check)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """An analysis that ends in a refusal has accounted for nothing."""
        before = {*self.explained}, {*self.understood}, {**self.users}
        try:
            yield
        except Uncertified:
            self.explained, self.understood, self.users = before
            raise

    def range_of(self, number: Vertex) -> list[tuple[Vertex, int, int]]:
        """The checks that hold a number to [start, stop)."""
        return [
            (check, start, stop)
            for check in self.checks
            if check.op == "WITHIN" and check.args[0] is number
            if (start := check.args[1].number) is not None and (stop := check.args[2].number) is not None
        ]


def size_required(check: Vertex) -> tuple[Vertex, int] | None:
    """The item that this check holds to a size, and that size."""
    match check:
        case Vertex("NOT", (Vertex("SUB", args),)) | Vertex("NUMEQUAL", args) if args[0].op == "SIZE":
            item, size = args[0].args[0], args[1].number or 0
            return (item, size) if item.op == "ITEM" and size > 0 else None
    return None


def cone(
    roots: Iterable[Vertex], operands: Callable[[Vertex], Iterable[Vertex]] = lambda n: n.args
) -> list[Vertex]:
    """The roots and all that they are computed from, operands first."""
    found, queue = set[Vertex](), list(roots)
    while queue:
        if (node := queue.pop()) not in found:
            found.add(node)
            queue += operands(node)
    return sorted(found, key=lambda node: node.order)
