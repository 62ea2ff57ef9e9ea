"""Sums of points of G1 or G2 times scalars, with long scalars cut by the group's endomorphism."""

from collections.abc import Iterator, Sequence
from typing import Any

from zkscript.batching.symbols import CURVE
from zkscript.batching.values import GROUPS
from zkscript.curves import Point, Projective
from zkscript.curves.msm import multi_scalar, operation_counts
from zkscript.fields import Machine
from zkscript.script.either import Whole

_RADIX = {"G1": CURVE.g1.eigenvalue, "G2": -CURVE.seed}
_WINDOWS = (4, 2, 1)


def scaled_sum(
    machine: Machine, kind: str, terms: Sequence[tuple[Point[Any], Whole, int]]
) -> Projective[Any]:
    """The sum of each finite point of the subgroup times its scalar of at most that many bits."""
    group, radix, limbs = GROUPS[kind], _RADIX[kind], []
    for point, scalar, bits in terms:
        *lower, last = limb_lengths(kind, bits)
        for length in lower:
            limbs.append((group.lift(point), scalar % radix, length))
            point, scalar = _times_radix(kind, point), scalar // radix
        limbs.append((group.lift(point), scalar, last))
    limbs.sort(key=lambda limb: -limb[2])
    return multi_scalar(group, machine, limbs, best_window([bits for _, _, bits in limbs]))


def limb_lengths(kind: str, bits: int) -> Iterator[int]:
    """The bits in each digit of a scalar. The last may be a little longer, to save a digit."""
    radix, most = _RADIX[kind], (1 << bits) - 1
    while most >> radix.bit_length() + 4:
        yield radix.bit_length()
        most //= radix
    yield most.bit_length()


def _times_radix(kind: str, point: Point[Any]) -> Point[Any]:
    return Point(point.x * CURVE.g1.endomorphism[0], -point.y) if kind == "G1" else -CURVE.frobenius(point)


def best_window(lengths: Sequence[int]) -> int:
    def weight(window: int) -> int:
        counted = operation_counts(lengths, window)
        return counted["lookup"] + counted["table entry"]

    return min(_WINDOWS, key=weight)
