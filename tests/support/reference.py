"""py_ecc as the reference, and hypothesis strategies for field elements."""

import sys
from importlib import import_module

from hypothesis import strategies as st

from zkscript.fields import Fq, Fq2

_MODULES = {"BLS12-381": "optimized_bls12_381", "BN254": "optimized_bn128"}


def py_ecc(curve):
    limit = sys.getrecursionlimit()
    module = import_module(f"py_ecc.{_MODULES[curve.name]}")
    sys.setrecursionlimit(limit)  # the import raises it, which would hide deep recursion in our code
    return module


def theirs(curve, element):
    """Their Fq12 is flat: a polynomial in w, where u is w⁶ less the real part of ξ."""
    library = py_ecc(curve)
    if isinstance(element, Fq):
        return library.FQ(element.value)
    if isinstance(element, Fq2):
        return library.FQ2(element.integers())
    pairs, real = [c.integers() for c in element.coefficients()], curve.tower.xi.c0
    return library.FQ12([c0 - real * c1 for c0, c1 in pairs] + [c1 for _, c1 in pairs])


def their_point(curve, group, point):
    lifted = group.lift(point)
    return tuple(theirs(curve, c) for c in (lifted.x, lifted.y, lifted.z))


def below(limit):
    """Integers in [0, limit), most of them at an end or full width."""
    wide = st.integers(0, 2**16).map(lambda seed: pow(seed + 2, 1001, limit))
    return st.sampled_from([0, 1, limit - 1]) | wide


def elements(like):
    count = len(like.scalars())
    return st.lists(below(like.tower.q), min_size=count, max_size=count).map(like.with_scalars)
