"""A PLONK proof as snarkjs checks it: nine points of the curve and six evaluations below r, with

    e(Σ scalar·point, G₂) = e(Wxi + u·Wxiw, X₂),

over the proof's points and the key's. docs/internals/plonk.md has the formulas,
and why u may be the lock's own.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from math import prod

from zkscript.certify.chords import chord_sum, doubled, from_halves, signed_sum
from zkscript.certify.demands import PlainPlonkKey, Point
from zkscript.certify.equations import Argument, InputSum, PairingClaim, PairingMethod
from zkscript.certify.graph import Vertex, length
from zkscript.certify.spec import flat
from zkscript.certify.spelling import Spelled
from zkscript.certify.statements import points
from zkscript.certify.statements.circuits import ProofSpec
from zkscript.certify.statements.keccak import keccak256
from zkscript.certify.strings import Cut

_KEY = ("Qm", "Ql", "Qr", "Qo", "Qc", "S1", "S2", "S3")
_PROOF = ("A", "B", "C", "Z", "T1", "T2", "T3", "Wxi", "Wxiw")
_U_BITS = 32


class PlonkSpec(ProofSpec):
    def __init__(self, method: PairingMethod, key: PlainPlonkKey) -> None:
        super().__init__(method, key.input_count, dict(key.fixed))
        script, curve, self._key, self.authority = self.script, self.curve, key, replace(key, fixed=())
        proof = self._proof = {name: points.on_curve(script, 1, name) for name in _PROOF}
        evaluations = [script.number(curve.r, "an evaluation") for _ in range(6)]
        self._find_inputs()
        self._scalars = self._multipliers([*map(script.spelling.scalar, evaluations)])

        shifted = proof["Wxiw"]
        for _ in range(_U_BITS):
            shifted = doubled(script, shifted)
        multiple, (low, high) = signed_sum(script, [proof["Wxiw"], shifted])
        script.require(
            (low + (high << _U_BITS)) % curve.r == self._scalars["u"], "Wxiw is not multiplied by u"
        )
        opening = points.negated(script, chord_sum(script, proof["Wxi"], multiple))
        total, found = signed_sum(script, [*proof.values()])
        for name, scalar in zip(_PROOF, found, strict=True):
            script.require(scalar == self._scalars[name], f"{name} is multiplied by a wrong scalar")

        stored = dict(zip(_KEY, key.commitments, strict=True)) | {"G": flat(*curve.generator(1))}
        base, g2 = stored.pop("Qc"), flat(*curve.generator(2))
        self._stored: dict[str, Point] = {name: point for name, point in stored.items() if point}
        self._sum = InputSum(base, dict(enumerate(self._stored.values(), start=1)), g2)
        pairs = [(Argument(p), Argument(q, is_known=True)) for p, q in ((total, g2), (opening, key.tau)) if q]
        self.claims.append(PairingClaim(pairs, sum=self._sum))

    def finish(self) -> Mapping[int, Vertex | str]:
        """Points of the key may be equal, so only the sum of each one's scalars counts."""
        errors = Counter[Point]()
        for number, (name, point) in enumerate(self._stored.items(), start=1):
            errors[point] += self.script.spelling.scalar(self._sum.inputs[number]) - self._scalars[name]
        for name, point in self._stored.items():
            self.script.require(errors[point] % self.curve.r == 0, f"{name} is multiplied by a wrong scalar")
        return self.named_inputs()

    def _multipliers(self, evaluations: list[int]) -> dict[str, int]:
        """What each point is multiplied by, and u."""
        key, r, (a, b, c, s1, s2, z) = self._key, self.curve.r, evaluations
        beta, gamma, alpha, xi, v, u = self._challenges(evaluations)
        n, non_square = 1 << key.power, next(each for each in count(2) if pow(each, r // 2, r) != 1)
        omega, xi_n = pow(non_square, (r - 1) // n, r), pow(xi, n, r)

        # Lᵢ₊₁ = (ξⁿ − 1) / n(ξ/ωⁱ − 1), with one hinted inverse for them all.
        factors = [(xi * pow(omega, -i, r) - 1) % r for i in range(max(key.input_count, 1))]
        product = prod(factors) % r
        inverse = self.script.spelling.scalar(self.script.number(r, "the Lagrange inverse"))
        self.script.require_zero_scalar(inverse * n * product - 1, "the Lagrange inverse is right")
        lagrange = [(xi_n - 1) * inverse * product * pow(each, -1, r) % r for each in factors]
        inputs = self.fixed | {i: self.script.spelling.scalar(node) for i, node in self.inputs.items()}

        p = alpha * z * (a + beta * s1 + gamma) * (b + beta * s2 + gamma)
        labelled = prod(each + k * beta * xi + gamma for each, k in ((a, 1), (b, key.k1), (c, key.k2)))
        e = sum(x * lagrange[i - 1] for i, x in inputs.items()) + alpha**2 * lagrange[0] + p * (c + gamma)
        e += v * a + v**2 * b + v**3 * c + v**4 * s1 + v**5 * s2 + u * z
        scalars = {name: v**i for i, name in enumerate(("A", "B", "C", "S1", "S2"), start=1)}
        scalars |= {f"T{i + 1}": (1 - xi_n) * xi_n**i for i in range(3)}
        scalars |= {"Z": alpha * labelled + alpha**2 * lagrange[0] + u, "Wxi": xi, "Wxiw": u * xi * omega}
        scalars |= {"Qm": a * b, "Ql": a, "Qr": b, "Qo": c, "S3": -p * beta, "G": -e, "u": u}
        return {name: each % r for name, each in scalars.items()}

    def _challenges(self, evaluations: list[int]) -> tuple[int, ...]:
        script, spelling, size = self.script, self.script.spelling, length(self.curve.q)

        def challenge(*pieces: int | str, start: Spelled = (), key_bytes: int = 0) -> int:
            """Of scalars, and of the points with these names."""
            for each in pieces:
                if isinstance(each, int):
                    start += spelling.big_endian(spelling.of_scalar(each), 32)
                else:
                    start += sum((spelling.big_endian(c, size) for c in self._proof[each]), ())
            return spelling.modulo_r(keccak256(script, start, key_bytes))

        key = b"".join(c.to_bytes(size, "big") for each in self._key.commitments for c in each or (0, 0))
        inputs = (byte for i in self.public for byte in self.bytes_of(i)[::-1])
        beta = challenge("A", "B", "C", start=(*key, *inputs), key_bytes=len(key))
        gamma = challenge(beta)
        alpha = challenge(beta, gamma, "Z")
        xi = challenge(alpha, "T1", "T2", "T3")
        v = challenge(xi, *evaluations)
        rest = spelling.of_scalar(v), *self._proof["Wxi"], *self._proof["Wxiw"]
        digest = spelling.sha256(sum((spelling.little_endian(each, size) for each in rest), ()))
        digits = [spelling.modulo_r(digest[at : at + 4][::-1]) for at in range(0, 16, 4)]
        low, high = (from_halves(script, digits[at], digits[at + 1], _U_BITS) for at in (0, 2))
        return beta, gamma, alpha, xi, v, (low + (high << _U_BITS)) % self.curve.r

    def _find_inputs(self) -> None:
        """A guess: they are the numbers whose bytes are joined in front of A's."""
        script, numbers = self.script, [i for i in self.public if i not in self.fixed]
        [first] = script.holders(self._proof["A"][:1], "A")
        for node in script.way.nodes.values() if numbers else ():
            cuts = script.text(node) if node.op == "CAT" and node.items & first.node.items else ()
            ends = (cut.base for cut in cuts if isinstance(cut, Cut) and not cut.start)
            found = [each.args[0] for each in ends if each.op == "NUM2BIN"]
            if found[len(numbers) :][:1] == [first.node] and all(map(script.sources, found[: len(numbers)])):
                self.inputs = dict(zip(numbers, found, strict=False))
                return
        script.require(not numbers, "the inputs are not hashed with A: if one is fixed, give its value")
