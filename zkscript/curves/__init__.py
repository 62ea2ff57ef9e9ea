"""Curve parameters, the group law, and multi-scalar multiplication."""

from zkscript.curves.bls12_381 import BLS12_381
from zkscript.curves.bn254 import BN254
from zkscript.curves.curve import Curve
from zkscript.curves.msm import Combination, Term
from zkscript.curves.points import G1, G2, Group, Point, Projective

CURVES = {curve.name: curve for curve in (BLS12_381, BN254)}

__all__ = [
    "BLS12_381",
    "BN254",
    "CURVES",
    "G1",
    "G2",
    "Combination",
    "Curve",
    "Group",
    "Point",
    "Projective",
    "Term",
]
