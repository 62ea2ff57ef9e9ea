"""Membership of GT, for elements that the spender supplies."""

from collections.abc import Sequence

from zkscript.curves import Curve
from zkscript.fields.packed import PackedRing
from zkscript.pairing.equation import Raised


def require_in_gt(curve: Curve, ring: PackedRing, claims: Sequence[Raised]) -> None:
    """On a BLS12 curve with x < 0, GT is the t with t^(q⁴ − q² + 1) = 1 and t^(q − x) = 1 (Scott, 2021).

    The second of these also rules out zero. Each lane checks one element.
    """
    for start in range(0, len(claims), ring.lanes.count):
        assert curve.frobenius_digits == (1,)
        bundle = claims[start : start + ring.lanes.count]
        images = [[each.base, each.base.frobenius(), each.base.frobenius(2)] for each in bundle]
        t, t1, t2, t4 = (
            ring.pack(values).compact()
            for values in zip(*([*each, each[-1].frobenius(2)] for each in images), strict=True)
        )
        power = t
        with ring.program.loop():
            for bit in bin(-curve.seed)[3:]:
                power = power.square() * t if bit == "1" else power.square()
        check = " and ".join(f"{each.name} is in GT" for each in bundle)
        for difference in (t4 * t - t2, power * t1 - ring.one):
            ring.program.require(difference.is_zero(), check)
