"""BLS12-381: y² = x³ + 4, with ξ = 1 + u and an M-type twist."""

from collections.abc import Callable

from zkscript.curves.curve import Curve, Integer, signed_digits
from zkscript.curves.points import Group, Point
from zkscript.fields import Fq, Fq2, Fq12, Tower
from zkscript.fields.packed import Lanes

_SEED = -0xD201000000010000


def _moduli(size: Integer) -> tuple[Integer, Integer]:
    square, above = size * size, size + 1
    r = (square - 1) * square + 1
    return above * above * r // 3 - size, r


def _hard_part(f: Fq12, to_seed: Callable[[Fq12], Fq12]) -> Fq12:
    """f to the (x − 1)²(x + q)(x² + q² − 1) + 3, which is 3(q⁴ − q² + 1)/r (Hayashida et al., 2020)."""
    a = to_seed(f) * f.conjugate()
    a = to_seed(a) * a.conjugate()
    a = to_seed(a) * a.frobenius(1)
    a = to_seed(to_seed(a)) * a.frobenius(2) * a.conjugate()
    return a * (f.cyclotomic_square() * f)


_Q, _R = _moduli(-_SEED)
_TOWER = Tower(_Q, xi=(1, 1))
_G1 = Point(
    Fq(
        _TOWER,
        0x17F1D3A73197D7942695638C4FA9AC0FC3688C4F9774B905A14E3A3F171BAC586C55E83FF97A1AEFFB3AF00ADB22C6BB,
    ),
    Fq(
        _TOWER,
        0x08B3F481E3AAA0F1A09E30ED741D8AE4FCF5E095D5D00AF600DB18CB2C04B3EDD03CC744A2888AE40CAA232946C5E7E1,
    ),
)
_G2 = Point(
    Fq2(
        _TOWER,
        0x024AA2B2F08F0A91260805272DC51051C6E47AD4FA403B02B4510B647AE3D1770BAC0326A805BBEFD48056C8C121BDB8,
        0x13E02B6052719F607DACD3A088274F65596BD0D09920B61AB5DA61BBDC7F5049334CF11213945D57E5AC7D055D042B7E,
    ),
    Fq2(
        _TOWER,
        0x0CE5D527727D6E118CC9CDC6DA2E351AADFD9BAA8CBDD3A76D429A695160D12C923AC9CC3BACA289E193548608B82801,
        0x0606C4A02EA734CC32ACD2B02BC28B99CB3E287E85A763AF267492AB572E99AB3F370D275CEC1DA1AAA9075FF05F79BE,
    ),
)

BLS12_381 = Curve(
    name="BLS12-381",
    seed=_SEED,
    moduli=_moduli,
    tower=_TOWER,
    g1=Group(Fq(_TOWER, 4), _G1, _R, eigenvalue=_SEED**2),
    g2=Group(4 * _TOWER.xi, _G2, _R, eigenvalue=-_SEED),
    twist="M",
    loop=signed_digits(-_SEED),
    frobenius_digits=(1,),
    rings=(Lanes(_TOWER, 1, a=1, b=1), Lanes(_TOWER, 2, a=0, b=16)),
    hard_part=_hard_part,
    hard_multiple=3,
)
