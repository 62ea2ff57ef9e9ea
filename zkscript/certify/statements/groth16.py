"""A Groth16 proof is A and C on the curve and B in G2, with

    e(A, B) · e(C, −δ) · e(α, −β) · e(IC₀ + Σ aᵢ·ICᵢ, −γ) = 1.

With gnark, the sum also has each commitment Dᵢ, and its hash as one more input. For a point K, and a
challenge c from those hashes, e(K, g) · Π e(cⁱ·Dᵢ, −σᵢ·g) = 1.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

from zkscript.certify.demands import PlainKey, Point
from zkscript.certify.equations import Argument, InputSum, PairingClaim, PairingMethod
from zkscript.certify.graph import Vertex, length
from zkscript.certify.spelling import Spelled
from zkscript.certify.statements import points
from zkscript.certify.statements.circuits import ProofSpec
from zkscript.certify.statements.hashing import expand_message
from zkscript.certify.statements.keccak import keccak256
from zkscript.certify.sums import multiple_of


class Groth16Spec(ProofSpec):
    def __init__(self, method: PairingMethod, key: PlainKey) -> None:
        super().__init__(method, len(key.ic) - len(key.commitments) - 1, dict(key.fixed))
        script, self._key = self.script, key
        self.authority = replace(key, fixed=())
        a, b, c = (points.on_curve(script, degree, name) for name, degree in (("A", 1), ("B", 2), ("C", 1)))
        beta, gamma, delta = (points.negated(script, each) for each in (key.beta, key.gamma, key.delta))
        base = self.curve.combination([(key.ic[number], value) for number, value in ((0, 1), *key.fixed)])
        open_points = {i: point for i, point in enumerate(key.ic) if i and point and i not in self.fixed}
        self._sum = InputSum(base, open_points, gamma)
        pairs = [(Argument(a), Argument(b)), (Argument(c), Argument(delta, is_known=True))]
        self._commitments = [points.on_curve(script, 1, "a commitment") for _ in key.commitments]
        self._weights: list[Vertex] = []
        if key.commitments:
            pairs.append((Argument(self._require_knowledge()), Argument(gamma, is_known=True)))
        self.claims.append(PairingClaim(pairs, [(key.alpha, beta)], sum=self._sum))

    def _require_knowledge(self) -> Point:
        """Gives the commitments' sum."""
        script, keys, (first, *others) = self.script, self._key.commitments, self._commitments
        weighted = [points.on_curve(script, 1, "the proof of knowledge"), first]
        for point in others:
            multiple, weight = multiple_of(script, {(*point, 1): 1})
            weighted.append(points.affine(script, multiple, "a commitment's multiple"))
            self._weights.append(weight)
        seconds = (Argument(q, is_known=True) for q in (keys[0].g, *(each.g_sigma_neg for each in keys)))
        self.claims.append(PairingClaim([*zip(map(Argument, weighted), seconds, strict=True)]))
        total = reduce(self.curve.complete_sum, [(*point, 1) for point in self._commitments])
        return points.affine(script, total, "the commitments' sum") if others else first

    def finish(self) -> Mapping[int, Vertex | str]:
        script, key, spelling = self.script, self._key, self.script.spelling
        self.inputs = self._sum.inputs
        count, hashes = len(key.ic) - len(key.commitments), list[Spelled]()
        for number, (point, commitment) in enumerate(
            zip(self._commitments, key.commitments, strict=True), count
        ):
            coordinates = [spelling.big_endian(c, length(self.curve.q)) for c in point]
            message = sum((*coordinates, *(self.bytes_of(i)[::-1] for i in commitment.committed)), ())
            wanted = spelling.modulo_r(self._hash(message))
            node = self._sum.inputs.get(number)
            script.require(
                node and spelling.scalars.is_reduced(node) and spelling.scalar(node) == wanted,
                f"input {number} is not the commitment's hash",
            )
            hashes.append(self.bytes_of(number)[::-1])
        for power, weight in enumerate(self._weights, start=1):
            challenge = spelling.modulo_r(expand_message(script, sum(hashes, ()), b"G16-BSB22", 48))
            is_power = spelling.scalar(weight) == pow(challenge, power, self.curve.r)
            weight.require(is_power, "a commitment is not multiplied by its power of the challenge")
        return self.named_inputs()

    def _hash(self, message: Spelled) -> Spelled:
        if self._key.commitment_hash == "sha256":
            return self.script.spelling.sha256(message)
        if self._key.commitment_hash == "keccak256":
            return keccak256(self.script, message)
        self.script.require(self._key.commitment_hash == "default", "the commitments' hash is not understood")
        return expand_message(self.script, message, b"bsb22-commitment", 48)
