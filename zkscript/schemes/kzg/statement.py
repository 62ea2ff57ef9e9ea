"""A lock that asks for a KZG opening, as EIP-4844's verify_kzg_proof checks it."""

from dataclasses import dataclass, field
from typing import Literal

from zkscript.certify.demands import PlainOpening
from zkscript.curves import BLS12_381, G1, G2, Combination, Curve, Term
from zkscript.curves.affine import lift, to_affine
from zkscript.curves.subgroup import Member
from zkscript.errors import InputError
from zkscript.lock.statement import Statement
from zkscript.pairing import Context, Equation, Pair
from zkscript.pairing.product import supplied, supplied_g1
from zkscript.schemes.pairing.statement import SPENDER, plain_point

COMMITMENT, PROOF = "commitment", "proof"


@dataclass(frozen=True)
class KzgStatement(Statement):
    """The committed polynomial is y at z: e(commitment − y·G₁, G₂) = e(proof, τ·G₂ − z·G₂)."""

    kind = "kzg"
    witness = "KZG opening"

    tau: G2 = field(repr=False)
    commitment: G1 | Literal["spender"] | None = field(repr=False)
    z: int | Literal["spender"]
    y: int | Literal["spender"]

    def __post_init__(self) -> None:
        for name, value in (("z", self.z), ("y", self.y)):
            if value != SPENDER and not 0 <= value < self.curve.r:
                raise InputError(f"{name}: must be below the group order r")
        if self.z != SPENDER and self._shifted_tau(self.z) is None:
            raise InputError("z: is the set-up's secret")
        if self.commitment is None and self.y not in (SPENDER, 0):
            raise InputError("y: the commitment is to the zero polynomial, so no one could spend")

    @property
    def curve(self) -> Curve:
        return BLS12_381

    @property
    def title(self) -> str:
        return "a KZG opening on BLS12-381"

    @property
    def demand(self) -> str:
        of = "any commitment" if self.commitment == SPENDER else "the lock's commitment"
        at = "any point" if self.z == SPENDER else "the lock's point"
        to = "any value" if self.y == SPENDER else "the lock's value"
        return f"an opening of {of} at {at} to {to}"

    @property
    def terms(self) -> dict[str, str]:
        return {"z": str(self.z), "y": str(self.y)}

    @property
    def is_witness_public(self) -> bool:
        return True

    @property
    def weakness(self) -> str | None:
        if self.commitment == SPENDER:
            return "the spender chooses the commitment, and so the polynomial"
        if self.tau.x == self.curve.g2.generator.x:
            return "the set-up's secret is 1 or -1"
        group = self.curve.g1
        constants = (0, 1, self.curve.r - 1) if self.y == SPENDER else (self.y,)
        if any(self.commitment == group.multiply(group.generator, y) for y in constants):
            return "the commitment is to a constant that anyone can see, whose proof is the point at infinity"
        return None

    @property
    def dead_end(self) -> str | None:
        """A constant has a proof of its own value at every point, so one of another value is a forgery."""
        generator = self.curve.g1.generator
        if self.y != SPENDER and self.commitment in (generator, -generator) and not self.weakness:
            return "y: the commitment is to the constant 1 or -1, which is not y, so no one could spend"
        return None

    @property
    def warnings(self) -> list[str]:
        if self.z != SPENDER or self.y != SPENDER:
            return []
        return ["z and y are both the spender's, so any opening of this commitment, ever published, will do"]

    @property
    def plain(self) -> PlainOpening:
        return PlainOpening(self.tau.integers(), plain_point(self.commitment), self.z, self.y)

    def _shifted_tau(self, z: int) -> G2 | None:
        group = self.curve.g2
        return group.sum(self.tau, group.multiply(-group.generator, z))

    def write(self, context: Context) -> None:
        curve, machine, group = self.curve, context.machine, self.curve.g1
        proof = supplied(context, group, PROOF).point
        member = Member(curve, machine, proof, PROOF)

        # Everything that pairs with G₂: what the script computes, and what the lock fixes.
        moving = supplied_g1(context, COMMITMENT).point if self.commitment == SPENDER else None
        still = None if self.commitment == SPENDER else self.commitment
        tau = self.tau if self.z == SPENDER else self._shifted_tau(self.z)
        if self.z == SPENDER:  # z·proof joins this side, because multiples are cheaper in G1 than in G2
            with machine.part("proof times z"):
                total = member.times(machine.number("z", context.r, "z is below r"), context.r)
                total = group.add(total, lift(machine, moving)) if moving else total
                moving = to_affine(machine, group, total, "sum")

        assert tau is not None
        pairs, fixed, generator = [Pair("tau", -proof, tau)], [], curve.g2.generator
        if moving:
            pairs.append(Pair("sum", moving, generator))
        if self.y == SPENDER:
            term = Term(
                -group.generator, machine.number("y", context.r, "y is below r"), curve.r.bit_length()
            )
            pairs.append(Pair("y", Combination(still, (term,)), generator))
        elif still := group.sum(still, group.multiply(-group.generator, self.y)):
            fixed.append(Pair("y", still, generator))
        context.require(Equation(curve, tuple(pairs), tuple(fixed)))
