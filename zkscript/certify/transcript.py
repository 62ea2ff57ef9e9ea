"""Method sampled's two hashes, and that each covers all that it must.

seed = SHA-256(01 ‖ digest ‖ numbers ‖ hints)     ρ and z are 24 bytes of seed and of
                                                  SHA-256(02 ‖ seed ‖ quotients)
"""

import hashlib
from collections.abc import Sequence
from itertools import pairwise

from zkscript.certify.demands import CHALLENGE_BYTES
from zkscript.certify.graph import Vertex, cone, length
from zkscript.certify.lifting import lift_alone
from zkscript.certify.matching import Matcher
from zkscript.certify.strings import Cut, Strings

_DIGEST_PUSH = b"\x21\1"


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
        script, given = self._script, {*self.numbers}
        lookups = [node for node in computed if node.op == "LOOKUP"]
        sources = {bit.whole.source for node in lookups for bit in script.digits.lookup(node).bits}
        self._seed.require(sources <= given, "an input is not hashed here")
        self._seed.require(self._is_sealed(lookups), "this does not hash the script's own code")
        script.text.understand(self.rho, self.z)

    def _is_sealed(self, lookups: Sequence[Vertex]) -> bool:
        """Otherwise its author could add a multiple of M, chosen after z, that makes a forgery pass.

        The code before the hashed code must tell it nothing, not even by the order in which it leaves the
        stack. So the hashed code may use only different items, as the spender pushed them.
        """
        way = self._script.way
        if (start := self._hashed_from()) is None:
            return False
        alone, used = lift_alone(way.script, start, way.checks[self._check], way.limit), 0
        read = [*alone.checks, *(node for node in alone.nodes.values() if node.op != "ITEM")]
        for node in lookups:
            twin, depths = alone.nodes.get(("LOOKUP", node.offset)), self._script.digits.lookup(node).depths
            if not twin or max(depths) >= len(twin.stack):
                return False
            read += [twin.stack[depth] for depth in depths]
        for node in read:
            used |= node.items
        entries = [entry for depth, entry in enumerate(way.seams[start]) if used >> depth & 1]
        return all(entry.op == "ITEM" for entry in entries) and len({*entries}) == len(entries)

    def _hashed_from(self) -> int | None:
        """Where the code starts that has the digest, with zeros in the digest's one place."""
        way, blank = self._script.way, _DIGEST_PUSH + bytes(32)
        end = way.checks[self._check] + 1
        stops = [end, *(seam for seam in way.seams if seam > end), len(way.script)]
        for start in [seam for seam in way.seams if seam <= self._seed.offset][::-1]:
            way.allowance.take(len(way.script) // 10 + 100 * len(stops), self._seed.offset)
            code = way.script[start:end].replace(_DIGEST_PUSH + self._digest, blank)
            digest = hashlib.sha256(code)
            for at, stop in pairwise([end, *stops]):
                digest.update(way.script[at:stop])
                if digest.digest() == self._digest and code.count(blank) == 1:
                    return start
        return None
