"""Method sampled's two hashes, and that each covers all that it must.

seed = SHA-256(01 ‖ digest ‖ numbers ‖ hints)     ρ and z are 24 bytes of seed and of
                                                  SHA-256(02 ‖ seed ‖ quotients)
"""

import hashlib
from collections.abc import Sequence

from zkscript.certify.demands import CHALLENGE_BYTES
from zkscript.certify.graph import Vertex, cone, length
from zkscript.certify.matching import Matcher
from zkscript.certify.strings import Cut, Strings

_MOST_SEAMS, _MOST_TRAILING_BYTES = 4096, 1024


def _challenge_from(text: Strings, node: Vertex) -> Vertex | None:
    match text.unsigned(node):
        case (Cut(Vertex("SHA256") as digest, 0, size),) if size == CHALLENGE_BYTES:
            return digest
    return None


class Hashes:
    def __init__(self, script: Matcher, check: Vertex) -> None:
        self._script, self._check, text = script, check, script.text
        self._nodes = cone([check])
        challenges = {digest: node for node in self._nodes if (digest := _challenge_from(text, node))}
        check.require(len(challenges) == 2, "this check does not depend on two challenges of 24 bytes")
        (seed, self.rho), (second, self.z) = challenges.items()
        match text(seed.args[0]), text(second.args[0]):
            case (
                (bytes(start), *numbers, Cut(Vertex("ITEM") as hints, 0, None)),
                (b"\2", Cut(inner, 0, 32), Cut(Vertex("ITEM") as quotients, 0, None)),
            ) if inner is seed and len(start) == 33 and start[0] == 1:
                self._seed, self._digest = seed, start[1:]
            case _:
                raise second.refusal("the challenges do not hash the hints, and then the quotient")
        self.numbers: list[Vertex] = []
        for piece in numbers:
            match piece:
                case Cut(Vertex("NUM2BIN", (number, _), size=int(size)), 0, stop) if stop == size:
                    value = script.evaluation(number)
                    seed.require(
                        max(length(value.lo), length(value.hi)) <= size, "a hashed number may not fit"
                    )
                    self.numbers.append(number)
                case _:
                    raise seed.refusal("what is hashed here could be read in several ways")
        self.hints, self.quotients = self._slices(hints), self._slices(quotients)

    def _slices(self, item: Vertex) -> list[Vertex]:
        """The numbers that a string is cut into, which must use it up."""
        script, size, found = self._script, length(self._script.curve.q), {}
        for node in self._nodes:
            match node.op == "NUM" and script.text(node.args[0]):
                case (Cut(base, start, stop),) if base is item and start % size == 0 and stop == start + size:
                    found[start // size] = node
        self._check.require({*found} == {*range(len(found))}, "some of the hashed hints are not used")
        ends = [
            check
            for check in script.way.checks
            if check.op == "EQUAL"
            and [*map(script.text, check.args)] == [(Cut(item, size * len(found)),), ()]
        ]
        self._check.require(ends, "the hints may be padded")
        script.way.claim(item, ends[0])
        script.text.allow(item, size * len(found))
        script.text.explain(*ends)
        script.text.understand(*found.values())
        return [found[i] for i in range(len(found))]

    def require_covers(self, computed: Sequence[Vertex]) -> None:
        """The seed must hash the scalars that these nodes read, and the code that computes them."""
        script, given = self._script, {*self.numbers, self.rho, self.z}
        lookups = [node for node in computed if node.op == "LOOKUP"]
        sources = {bit.whole.source for node in lookups for bit in script.digits.lookup(node).bits}
        self._seed.require(sources <= given, "an input is not hashed here")
        indices = cone(lookups, lambda node: () if node in given else node.args)
        first = min(node.offset for node in (*computed, *indices) if node not in given and node.data is None)
        self._seed.require(self._is_sealed(first), "this does not hash the script's own code")
        script.text.understand(self.rho, self.z)

    def _is_sealed(self, first: int) -> bool:
        """Otherwise its author could add a multiple of M, chosen after z, that makes a forgery pass."""
        way = self._script.way
        blank, end = way.script.replace(self._digest, bytes(32)), way.checks[self._check]
        if way.script.count(self._digest) != 1:
            return False
        for start in [seam for seam in way.seams if seam <= first][::-1][:_MOST_SEAMS]:
            digest = hashlib.sha256(blank[start:end])
            for at in range(end, end + _MOST_TRAILING_BYTES):
                digest.update(blank[at : at + 1])
                if digest.digest() == self._digest:
                    return True
        return False
