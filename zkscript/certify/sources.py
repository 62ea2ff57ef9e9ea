"""Says where a number comes from, in the words that a user gives its source."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from zkscript.certify.graph import Route, Vertex
from zkscript.certify.spend import AMOUNT_LIMIT, SpendChecks
from zkscript.certify.strings import Cut, Strings, Text, backwards, joined

_DIGEST_LIMIT, _DEEPEST_HASH, _LONGEST_NAME = 1 << 253, 8, 100_000


class Provenance(NamedTuple):
    name: str
    most: int


class Sources:
    def __init__(self, way: Route, text: Strings, spend: SpendChecks, r: int) -> None:
        self._way, self._text, self._spend, self.r = way, text, spend, r
        self._inputs: dict[Vertex, Provenance | None] = {}
        self._facts: dict[Vertex, set[str]] = {}
        self._halved: dict[str, Vertex] = {}
        self._readers: dict[tuple[Vertex, int | None], Vertex] = {}
        self._used: set[str] = set()

    def __call__(self, node: Vertex) -> Provenance | None:
        """For a node that is a public input, and so is below r."""
        if node not in self._inputs:
            self._used = self._facts[node] = set()
            self._inputs[node] = self._input(node)
        return self._inputs[node]

    def most(self, node: Vertex) -> int | None:
        return source.most if (source := self(node)) else None

    def is_sighash(self, digest: Vertex) -> bool:
        return digest is self._spend.sighash

    def facts_in(self, inputs: Sequence[Vertex]) -> set[str]:
        """The numbers of the spend that go whole into these. To read any other puts a hidden limit on it."""
        for node, facts in self._facts.items():
            node.require(node in inputs or not facts, "a number of the spend is read, and is no input")
        return {fact for node in inputs for fact in self._facts[node]}

    def _input(self, node: Vertex) -> Provenance | None:
        if source := self._fact(node, self.r):
            return source
        match node:
            case Vertex("NUM", (Vertex("ITEM") as item,)):
                stop = min([stop for _, _, stop in self._way.range_of(node)], default=0)
                if (stop == self.r or (1 < stop < self.r and stop.bit_count() == 1)) and self._text.held_to(
                    node, 0, stop
                ):
                    self._way.claim(item, node, self)
                    return Provenance("free" if stop == self.r else f"free:{stop.bit_length() - 1}", stop - 1)
            case Vertex("MOD", (number, Vertex(number=limit))) if limit == _DIGEST_LIMIT:
                match backwards(self._text.unsigned(number)):
                    case Cut(Vertex("SHA256") as digest, 0, 32):
                        name = self._input_from(digest, node, None)
                        return Provenance(
                            {"sighash": "transaction", "sha256(bytes)": "sha256"}.get(name, name), limit - 1
                        )
        match self._text.unsigned(node):
            case (Cut(Vertex("SHA256") as digest, 0 | 16 as start) as half,) if half.size == 16:
                name = self._input_from(digest, node, half.start)
                node.require(
                    self._halved.setdefault(name, digest) is digest, "these are halves of two digests"
                )
                return Provenance(f"{name}[{start}:{half.stop}]", (1 << 128) - 1)
        return None

    def _input_from(self, digest: Vertex, node: Vertex, half: int | None) -> str:
        name = self._digest(digest, 0)
        if "bytes" in name:
            is_one = self._readers.setdefault((digest, half), node) is node
            node.require(is_one, "one value of the spender's is two inputs")
        self._text.understand(node)
        return name

    def _fact(self, node: Vertex, stop: int) -> Provenance | None:
        """A number of the spend, which must be held below `stop` unless it is so by itself."""
        read = self._text.unsigned(node)
        if node in self._spend.changes:
            name, limit = self._spend.changes[node]
        elif name := self._spend.fields.get(read, ""):
            limit = 256 ** sum(cut.size or 0 for cut in read if isinstance(cut, Cut))
            if name.endswith("satoshis") and self._text.held_to(node, 0, AMOUNT_LIMIT):
                limit = AMOUNT_LIMIT
        else:
            return None
        node.require(limit <= stop or self._text.held_to(node, 0, stop), f"{name} has no range check")
        self._text.understand(node)
        self._used.add(name)
        return Provenance(name, min(limit, stop) - 1)

    def _digest(self, digest: Vertex, depth: int) -> str:
        if self.is_sighash(digest):
            return "sighash"
        digest.require(depth < _DEEPEST_HASH, "hashes are nested too deep")
        runs = groupby(
            self._text(digest.args[0]), lambda piece: piece.base if isinstance(piece, Cut) else None
        )
        fields: list[str] = []
        for _, pieces in runs:
            fields += self._fields(digest, (*pieces,), depth, len(fields))
            digest.require(sum(map(len, fields)) <= _LONGEST_NAME, "what is hashed here is too long")
        self._way.allowance.take(100 * sum(map(len, fields)), digest.offset)
        digest.require(fields.count("bytes") <= 1, "what is hashed here could be read in several ways")
        return f"sha256({','.join(fields)})"

    def _fields(self, digest: Vertex, text: Text, depth: int, place: int) -> list[str]:
        match text:
            case (bytes(data),):
                return [f"0x{data.hex()}"]
            case (Cut(Vertex("SHA256") as inner, 0, 32), *rest) if all(each == text[0] for each in rest):
                return [self._digest(inner, depth + 1)] * len(text)
            case (Cut(Vertex("ITEM") as item, 0, stop),) if self._text.sizes.get(item, (None,))[0] == stop:
                self._way.claim(item, digest, (self, place))
                if stop:
                    self._text.take_sized(item)
                return [f"bytes:{stop}" if stop else "bytes"]
        forward = joined(*text)
        match forward[0] if len(forward) == 1 else backwards(text):
            case Cut(Vertex("NUM2BIN", (number, _), size=int(room)), 0, int(size)):
                fact = self._fact(number, 256**size)
                if fact and room > fact.most.bit_length() // 8:
                    return [f"{fact.name}:u{8 * size}{'le' if len(forward) == 1 else 'be'}"]
        raise digest.refusal("what is hashed here is not understood")
