"""A product of pairings as in EIP-2537 and EIP-197, and a KZG opening as in EIP-4844."""

from zkscript.certify.demands import OPEN, PlainOpening, PlainProduct, Point
from zkscript.certify.equations import Argument, InputSum, PairingClaim, PairingMethod
from zkscript.certify.graph import Vertex, cone
from zkscript.certify.spec import Projective, flat
from zkscript.certify.statements import points
from zkscript.certify.statements.base import Specified
from zkscript.certify.sums import multiple_of


class ProductSpec(Specified):
    """Each of the spender's points is in its subgroup, and may be the point at infinity."""

    def __init__(self, method: PairingMethod, product: PlainProduct) -> None:
        super().__init__(method)
        script, claim = self.script, PairingClaim([], value=product.value)
        for number, (p, q) in enumerate(product.pairs, start=1):
            first = Argument(p or (0, 0), is_known=True) if p != OPEN else None
            if not first:
                first = Argument(points.on_curve(script, 1, f"P{number}", may_be_infinite=True))
                points.require_in_g1(script, first.coordinates, f"P{number}")
            if q == OPEN:
                claim.pairs.append(
                    self._finite(first, points.on_curve(script, 2, f"Q{number}", may_be_infinite=True))
                )
            elif q and p == OPEN:
                claim.pairs.append((first, Argument(q, is_known=True)))
            elif q and p:
                claim.fixed.append((first.coordinates, q))
        self.claims.append(claim)

    def _finite(self, p: Argument, q: Point) -> tuple[Argument, Argument]:
        """For a q at infinity, the generator takes its place, and p goes to infinity."""
        is_infinite, modulus = self.script.is_zero(*q), self.curve.q
        moved = (c + g * is_infinite for c, g in zip(q, flat(*self.curve.generator(2)), strict=True))
        first = (*(c * (1 - is_infinite) % modulus for c in p.coordinates),)
        return Argument(first, is_known=not any(first)), Argument((*(c % modulus for c in moved),))


class OpeningSpec(Specified):
    """e(commitment − y·G₁ + z·proof, G₂) = e(proof, τ·G₂). A fixed z goes with τ."""

    def __init__(self, method: PairingMethod, opening: PlainOpening) -> None:
        super().__init__(method)
        script, curve = self.script, self.curve
        g1, g2 = flat(*curve.generator(1)), flat(*curve.generator(2))
        proof = points.on_curve(script, 1, "the proof", may_be_infinite=True)
        roots = points.require_in_g1(script, proof, "the proof")
        moving, still, tau, self._free = None, None, opening.tau, list[Vertex]()
        if opening.commitment == OPEN:
            moving = points.on_curve(script, 1, "the commitment", may_be_infinite=True)
            points.require_in_g1(script, moving, "the commitment")
        else:
            still = opening.commitment
        if opening.z == OPEN:
            total = self._times_z(roots)
            total = curve.complete_sum(total, points.lifted(script, moving)) if moving else total
            moving = points.affine(script, total, "the sum")
        else:
            tau = curve.combination([(tau, 1), (g2, -opening.z)]) or ()
            script.require(tau, "z is the set-up's secret")
        pairs = [(Argument(points.negated(script, proof)), Argument(tau, is_known=True))]
        pairs += [(Argument(moving), Argument(g2, is_known=True))] if moving else []
        if opening.y == OPEN:
            self._sum = InputSum(still, {1: points.negated(script, g1)}, g2)
        else:
            self._sum = InputSum(curve.combination([(still, 1), (g1, -opening.y)]), {}, g2)
        self.claims.append(PairingClaim(pairs, sum=self._sum))

    def finish(self) -> dict[int, str]:
        free = [*self._free, *self._sum.inputs.values()]
        is_free = all((source := self.script.sources(node)) and source.name == "free" for node in free)
        self.script.require(
            is_free and len({*free}) == len(free), "z or y is not any number of the spender's"
        )
        return {}

    def _times_z(self, roots: list[Projective]) -> Projective:
        """The proof is (1 + |x|)·R. On G1, (x, y) → (β·x, −y) multiplies by the seed's square."""
        script, curve, size = self.script, self.curve, -self.curve.seed
        x, _ = curve.generator(1)
        beta = int((curve.combination([(flat(*curve.generator(1)), size**2)]) or ())[0] / x)
        images = [(x * beta % curve.q, -y % curve.q, z) for x, y, z in roots]
        total, scalar = multiple_of(script, {p: size**i for i, p in enumerate([*roots, *images])})
        self._free = [node for node in cone([scalar]) if node.op == "NUM"]
        wanted = [script.spelling.scalar(z) * (1 + size) % curve.r for z in self._free]
        scalar.require(wanted == [script.spelling.scalar(scalar)], "the proof is not multiplied by z")
        return total
