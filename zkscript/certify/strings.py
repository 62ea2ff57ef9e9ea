"""A string as the pieces that it is made of, however the script cut and joined them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from zkscript.certify.graph import Route, Vertex, cone, size_required

_SHAPING = ("CONST", "CAT", "LEFT", "RIGHT")


class Cut(NamedTuple):
    """base[start:stop]. Places count back from the end only if the base has no fixed size."""

    base: Vertex
    start: int = 0
    stop: int | None = None

    @property
    def size(self) -> int | None:
        stop = 0 if self.stop is None and self.start < 0 else self.stop
        return None if stop is None or (self.start < 0) != (stop <= 0) else stop - self.start


Text: TypeAlias = tuple[bytes | Cut, ...]


def whole(node: Vertex) -> Cut:
    return Cut(node, 0, node.size)


def joined(*pieces: bytes | Cut) -> Text:
    text: list[bytes | Cut] = []
    for piece in pieces:
        last = text[-1] if text else None
        if piece == b"" or (isinstance(piece, Cut) and piece.start == piece.stop):
            continue
        if isinstance(piece, bytes) and isinstance(last, bytes):
            text[-1] = last + piece
        elif isinstance(piece, Cut) and isinstance(last, Cut) and (last.base, last.stop) == piece[:2]:
            text[-1] = Cut(last.base, last.start, piece.stop)
        else:
            text.append(piece)
    return (*text,)


def backwards(text: Text) -> Cut | None:
    """The cut whose bytes these are, last first."""
    match joined(*text[::-1]):
        case (Cut() as cut,) if cut.size == len(text):
            return cut
    return None


class Strings:
    """The texts of one way's nodes, and the record of which nodes the patterns over them account for."""

    def __init__(self, way: Route) -> None:
        self._way, self._allowed = way, dict[Vertex, int]()
        self._texts: dict[Vertex, Text] = {}
        self.sizes = {sized[0]: (sized[1], check) for check in way.checks if (sized := size_required(check))}
        """The items that a check holds to a size, each with that size and that check."""
        for node in way.nodes.values():
            if node.op in _SHAPING:
                text = self._texts[node] = self._text(node)
                made = (len(piece) for piece in text if isinstance(piece, bytes) and node.op != "CONST")
                way.allowance.take(8 * len(text) + sum(made), node.offset)

    def __call__(self, node: Vertex) -> Text:
        return self._texts.get(node, (whole(node),))

    def unsigned(self, node: Vertex) -> Text:
        """The bytes that a number was read from, the lowest first, or nothing."""
        match node.op == "BIN2NUM" and self(node.args[0]):
            case (*text, b"\0"):
                return (*text,)
        return ()

    def allow(self, item: Vertex, size: int) -> None:
        """An honest item has at least that many bytes, so it can be cut that far from either end."""
        self._allowed[item] = size

    def take_sized(self, item: Vertex) -> None:
        size, check = self.sizes[item]
        self.allow(item, size)
        self.explain(check)

    def understand(self, *nodes: Vertex) -> None:
        """For nodes that a pattern has matched whole."""
        self._way.understood.update(each for each in cone(nodes, self._operands) if not self._is_shaped(each))

    def explain(self, *checks: Vertex) -> None:
        self.understand(*checks)
        self._way.explained.update(checks)

    def held_to(self, number: Vertex, start: int, stop: int) -> bool:
        found = [check for check, *limits in self._way.range_of(number) if limits == [start, stop]]
        self.explain(*found)
        return bool(found)

    def require_all_understood(self) -> None:
        """Even a value that nothing uses can stop a script."""
        way = self._way
        halves = {node.args for node in way.understood if node.op in ("LEFT", "RIGHT")}
        for node in way.nodes.values():
            is_half = node.op in ("LEFT", "RIGHT") and node.args in halves
            is_size = node.op == "SIZE" or (
                node.op == "SUB" and node.args[0].op == "SIZE" and node.args[1].data
            )
            if node in way.understood or is_half or is_size:
                continue
            node.require(self._is_shaped(node), f"{node.op} gives a value that no check accounts for")
            for cut in self(node):
                if isinstance(cut, Cut) and cut.base.size is None:
                    is_inside = max(abs(cut.start), abs(cut.stop or 0)) <= self._allowed.get(cut.base, 0)
                    node.require(is_inside, "this cut may stop an honest spend")

    def _is_shaped(self, node: Vertex) -> bool:
        return self(node) != (whole(node),)

    def _operands(self, node: Vertex) -> Iterable[Vertex]:
        return (
            [cut.base for cut in self(node) if isinstance(cut, Cut)] if self._is_shaped(node) else node.args
        )

    def _text(self, node: Vertex) -> Text:
        match node:
            case Vertex(data=bytes(data)):
                return joined(data)
            case Vertex("CAT", (left, right)) if len(self(left)) + len(self(right)) < 10_000:
                return joined(*self(left), *self(right))
            case Vertex("LEFT" | "RIGHT", (string, Vertex(number=int(at)))) if at >= 0:
                halves = _halves(self(string), at)
            case Vertex(
                "LEFT" | "RIGHT",
                (string, Vertex("SUB", (Vertex("SIZE", (sized,)), Vertex(number=int(back))))),
            ):
                halves = _halves(self(string), -back) if sized is string and back > 0 else None
            case _:
                halves = None
        return halves[node.op == "RIGHT"] if halves else (whole(node),)


def _halves(text: Text, at: int) -> tuple[Text, Text] | None:
    """A negative place counts from the end. A piece with no size must be the last, or the only one."""
    for i, piece in enumerate(text):
        size = len(piece) if isinstance(piece, bytes) else piece.size
        if size is not None and at > size:
            at -= size
        elif isinstance(piece, bytes):
            return (joined(*text[:i], piece[:at]), joined(piece[at:], *text[i + 1 :])) if at >= 0 else None
        elif (at >= 0 and (size is not None or i == len(text) - 1)) or len(text) == 1:
            place = (piece.start if at >= 0 else piece.stop or 0) + at
            if size is not None and not -size <= at <= size:
                return None
            if at >= 0 > piece.start and place == 0:
                return text[: i + 1], text[i + 1 :]
            return joined(*text[:i], piece._replace(stop=place)), joined(
                piece._replace(start=place), *text[i + 1 :]
            )
        else:
            return None
    return None
