"""Verification keys and proofs. Both check their points when they are made."""

from dataclasses import dataclass

from zkscript.curves import G1, G2, Curve
from zkscript.errors import InputError


@dataclass(frozen=True)
class VerificationKey:
    """None is the point at infinity."""

    curve: Curve
    alpha: G1 | None
    beta: G2 | None
    gamma: G2 | None
    delta: G2 | None
    ic: tuple[G1 | None, ...]
    """The constant term, then a point for each public input."""

    def __post_init__(self) -> None:
        if not self.ic:
            raise InputError("IC: is empty, but a key has one point more than it has public inputs")
        for name, g1 in [("alpha", self.alpha), *((f"IC[{i}]", point) for i, point in enumerate(self.ic))]:
            self.curve.g1.validate(g1, name)
        for name, g2 in (("beta", self.beta), ("gamma", self.gamma), ("delta", self.delta)):
            self.curve.g2.validate(g2, name)

    @property
    def input_count(self) -> int:
        return len(self.ic) - 1


@dataclass(frozen=True)
class Proof:
    curve: Curve
    a: G1
    b: G2
    c: G1

    def __post_init__(self) -> None:
        self.curve.g1.validate(self.a, "A")
        self.curve.g2.validate(self.b, "B")
        self.curve.g1.validate(self.c, "C")
