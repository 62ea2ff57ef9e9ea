"""Method tower: the textbook pairing, one coordinate at a time, with the slopes and one inverse as hints.

Its degree is far too high for one random point. So it starts afresh after each step of the inputs' sum, after
the Miller loop and inside the last power.
"""

from collections.abc import Sequence

from zkscript.certify import spec
from zkscript.certify.demands import Point
from zkscript.certify.equations import PairingClaim, PairingMethod
from zkscript.certify.spec import Fq2, Fq12, Move, PointWalk
from zkscript.certify.sums import sum_of_inputs


class ByTower(PairingMethod):
    name = "tower"

    def require_multiple(self, point: Point, multiple: Point) -> None:
        for each in PointWalk(self.curve, (0, 0), point, self._slope, from_t=True).short_of(multiple):
            self.script.require_zero(each, "a point is the right multiple")

    def require_all(self, claims: Sequence[PairingClaim]) -> None:
        for claim in claims:
            self._require_power(
                self._miller_value(claim), claim.target(self.curve, with_base=not claim.points)
            )

    def _slope(self, rise: Fq2, run: Fq2, move: Move) -> Fq2:
        """A tangent's run is 2y, and the twist has no point with y = 0."""
        if move:
            self.script.require_nonzero([run], "a chord is not vertical")
        return self.script.divide(rise, run, "a slope")

    def _miller_value(self, claim: PairingClaim) -> Fq12:
        curve, script = self.curve, self.script
        walks = [
            PointWalk(curve, p.coordinates, q.coordinates, None if q.is_known else self._slope, from_t=True)
            for p, q in claim.pairs
        ]
        if claim.sum and claim.points:
            walks.append(PointWalk(curve, sum_of_inputs(script, claim.sum), claim.sum.q))
        f = curve.walked(*walks)
        # The script's lines are scaled by a power of w, which the final power takes to one.
        lines = sum(len(step) << place for place, (step, _) in enumerate(reversed(curve.steps))) * len(walks)
        f *= curve.w ** (lines * (1 if curve.untwist > 0 else 3))
        for walk, (_, q) in zip(walks, claim.pairs, strict=False):
            for each in () if q.is_known else walk.outside_g2():
                script.require_zero(each, "a point is in G2")
        return curve.from_tower(script.restart(curve.to_tower(f), "the equation's Miller value"))

    def _require_power(self, f: Fq12, target: Fq12) -> None:
        """The hint is u = f^(q⁶ − 1), so g is cyclotomic. With h = g^|x|, the result is gᵃ·hᵇ."""
        curve, script = self.curve, self.script
        script.require_nonzero(curve.to_tower(f), "the Miller value is not zero")
        hint = script.hints(12, "the inverse")
        for c in curve.to_tower(curve.from_tower(hint) * f - spec.conjugate(f)):
            script.require_zero(c, "the inverse is right")
        u = self._random_unitary()
        script.restart(hint, "the inverse", curve.to_tower(u))
        g, h = self._cyclotomic(u), self._cyclotomic(self._random_unitary())
        x, q = curve.seed, curve.q
        script.restart(curve.to_tower(g ** abs(x)), "the final power", curve.to_tower(h))

        # It is a multiple of the final power that r does not divide. Any guess at a is sound if a and b have
        # short digits in base q, as these do: the specification's degree must be low too.
        multiple, order = abs(curve.convention), q**4 - q**2 + 1
        a = 3 - (x - 1) * (x + q) * (x * x + q * q - 1) if x < 0 else 1 - q**3
        b = (multiple * order // curve.r - a) * pow(abs(x), -1, order)
        for c in curve.to_tower(curve.power(g, a % order) * curve.power(h, b % order) - target**multiple):
            script.require_zero(c, "the product is that of this key, with the values that are fixed")

    def _random_unitary(self) -> Fq12:
        value = self.curve.from_tower(self.curve.random(12))
        return spec.conjugate(value) / value

    def _cyclotomic(self, unitary: Fq12) -> Fq12:
        return self.curve.frobenius(unitary, 2) * unitary
