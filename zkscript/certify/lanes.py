"""Reads a number of method packed as elements of Fq12, one in each lane."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from zkscript.certify import spec
from zkscript.certify.graph import Vertex
from zkscript.certify.spec import CurveSpec, Fq12


class Ring(NamedTuple):
    """Fq[W], where W^(6·lanes) is a + b·u, and a number is a polynomial at W = 2^width."""

    lanes: int
    a: int
    b: int
    width: int
    stride: int


RINGS = {
    "BLS12-381": (Ring(2, 0, 16, 816, 24 * 816 - 8), Ring(1, 1, 1, 792, 12 * 792)),
    "BN254": (Ring(2, 3, 3, 552, 24 * 552), Ring(1, 4, 5, 552, 12 * 552)),
}


@cache
def lanes_of(curve: CurveSpec, ring: Ring) -> list[list[Fq12]]:
    """For each lane, the powers of its W. An element that is zero in every lane has only zero slots."""
    x, xi = curve.fq2([ring.a, ring.b]), curve.fq2([curve.xi, 1])
    roots = [(curve.root(x / xi ** (j * ring.lanes), 6 * ring.lanes), j) for j in (1, 5)]
    first = next(curve.fq12(c) * curve.w**j for c, j in roots if c)
    return [
        spec.powers(root, 12 * ring.lanes)
        for root in (first, first * curve.fq12(curve.fq2([0, 1])))[: ring.lanes]
    ]


def in_lanes(curve: CurveSpec, ring: Ring, node: Vertex, marks: Mapping[int, int]) -> list[Fq12]:
    is_element = all(at % ring.width == 0 and at // ring.width < 12 * ring.lanes for at in marks)
    node.require(is_element, "this number is no element of a ring that is understood")
    slots = [marks.get(ring.width * i, 0) for i in range(12 * ring.lanes)]
    return [spec.evaluate(slots, lane) for lane in lanes_of(curve, ring)]


def filled(values: list[Fq12]) -> list[int]:
    return [lane for lane, value in enumerate(values) if not spec.is_zero(value)]
