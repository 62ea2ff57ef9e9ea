"""BN254, also called alt_bn128 and bn128: y² = x³ + 3, with ξ = 9 + u and a D-type twist."""

from collections.abc import Callable

from zkscript.curves.curve import Curve, Integer, signed_digits
from zkscript.curves.points import Group, Point
from zkscript.fields import Fq, Fq2, Fq12, Tower
from zkscript.fields.packed import Lanes

_SEED = 0x44E992B44A6909F1


def _moduli(x: Integer) -> tuple[Integer, Integer]:
    six_x = x * 6
    r = (((x + 1) * six_x + 3) * x + 1) * six_x + 1
    return r + six_x * x, r


def _hard_part(f: Fq12, to_seed: Callable[[Fq12], Fq12]) -> Fq12:
    """f to the 2x(6x² + 3x + 1)(q⁴ − q² + 1)/r (Fuentes-Castañeda et al., 2011)."""
    x2 = to_seed(f).cyclotomic_square()  # each name is the exponent of f: here 2x
    x6 = x2.cyclotomic_square() * x2
    xx6 = to_seed(x6)
    a = to_seed(xx6.cyclotomic_square()) * xx6 * x6  # 12x³ + 6x² + 6x
    b = a * x2.conjugate()
    return a * xx6 * f * b.frobenius(1) * a.frobenius(2) * (b * f.conjugate()).frobenius(3)


_Q, _R = _moduli(_SEED)
_TOWER = Tower(_Q, xi=(9, 1))
_G2 = Point(
    Fq2(
        _TOWER,
        0x1800DEEF121F1E76426A00665E5C4479674322D4F75EDADD46DEBD5CD992F6ED,
        0x198E9393920D483A7260BFB731FB5D25F1AA493335A9E71297E485B7AEF312C2,
    ),
    Fq2(
        _TOWER,
        0x12C85EA5DB8C6DEB4AAB71808DCB408FE3D1E7690C43D37B4CE6CC0166FA7DAA,
        0x090689D0585FF075EC9E99AD690C3395BC4B313370B38EF355ACDADCD122975B,
    ),
)

BN254 = Curve(
    name="BN254",
    seed=_SEED,
    moduli=_moduli,
    tower=_TOWER,
    g1=Group(Fq(_TOWER, 3), Point(Fq(_TOWER, 1), Fq(_TOWER, 2)), _R, eigenvalue=1),
    g2=Group(3 * _TOWER.xi.inverse(), _G2, _R, eigenvalue=6 * _SEED**2),
    twist="D",
    loop=signed_digits(6 * _SEED + 2),
    frobenius_digits=(1, -1, 1),
    rings=(Lanes(_TOWER, 1, a=4, b=5), Lanes(_TOWER, 2, a=3, b=3)),
    hard_part=_hard_part,
    hard_multiple=2 * _SEED * (6 * _SEED**2 + 3 * _SEED + 1),
)
