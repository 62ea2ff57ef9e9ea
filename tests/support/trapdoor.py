"""Keys whose discrete logarithms are known, so that any statement has a valid proof."""

from dataclasses import dataclass
from functools import cache

from zkscript.curves import Curve
from zkscript.groth16 import Proof, VerificationKey


@cache
def g1(curve, scalar):
    return curve.g1.multiply(curve.g1.generator, scalar % curve.r)


@cache
def g2(curve, scalar):
    return curve.g2.multiply(curve.g2.generator, scalar % curve.r)


@dataclass(frozen=True)
class Trapdoor:
    """The logarithm of each point of a key. Zero gives the point at infinity."""

    curve: Curve
    ic: tuple[int, ...] = (1009, 1013)
    alpha: int = 1019
    beta: int = 1021
    gamma: int = 1031
    delta: int = 1033

    @property
    def key(self):
        return _key(self)

    def prove(self, inputs, b=1039, c=1049):
        """The proof with these logarithms of B and C. Others give another proof of the same inputs."""
        curve = self.curve
        total = self.ic[0] + sum(k * value for k, value in zip(self.ic[1:], inputs, strict=True))
        a = (self.alpha * self.beta + total * self.gamma + c * self.delta) * pow(b, -1, curve.r)
        return Proof(curve, g1(curve, a), g2(curve, b), g1(curve, c))


@cache
def _key(trapdoor):
    curve = trapdoor.curve
    return VerificationKey(
        curve,
        g1(curve, trapdoor.alpha),
        *(g2(curve, scalar) for scalar in (trapdoor.beta, trapdoor.gamma, trapdoor.delta)),
        tuple(g1(curve, scalar) for scalar in trapdoor.ic),
    )
