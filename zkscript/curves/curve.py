"""What a pairing-friendly curve of embedding degree 12 consists of."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeVar

from zkscript.curves.points import G2, Group, Point
from zkscript.fields import Fq, Fq2, Fq12, Tower
from zkscript.fields.packed import Lanes
from zkscript.script import Number

Integer = TypeVar("Integer", int, Number)


@dataclass(frozen=True, eq=False)
class Curve:
    name: str
    seed: int
    """The x of which q and r are polynomials."""
    moduli: Callable[[Number], tuple[Number, Number]]
    """q and r from |x|, which in script is shorter than pushing them."""
    tower: Tower
    g1: Group[Fq]
    g2: Group[Fq2]
    twist: Literal["M", "D"]
    """G2 lies on y² = x³ + b·ξ (M) or y² = x³ + b/ξ (D)."""
    loop: tuple[int, ...]
    """The digits, each −1, 0 or 1, of the Miller loop's length n, the highest first."""
    frobenius_digits: tuple[int, ...]
    """The c₁, c₂ …, each ±1, for which n + c₁·q + c₂·q² + … is a multiple of r."""
    rings: tuple[Lanes, ...]
    """The packed rings, with one lane and with two."""
    hard_part: Callable[[Fq12, Callable[[Fq12], Fq12]], Fq12]
    """The second part of the final exponentiation, given a way to raise to the power x."""
    hard_multiple: int
    """`hard_part` raises to (q⁴ − q² + 1)/r times this, which is shorter and as good."""

    @property
    def q(self) -> int:
        return self.tower.q

    @property
    def r(self) -> int:
        return self.g1.r

    @property
    def final_exponent(self) -> int:
        """The power that takes the Miller value over |x| to the pairing."""
        return (self.q**12 - 1) // self.r * self.hard_multiple * (1 if self.seed > 0 else -1)

    @cached_property
    def untwist(self) -> Point[Fq12]:
        """What the coordinates of a point of G2 are multiplied by to put it on y² = x³ + b."""
        w = self.tower.w if self.twist == "D" else self.tower.w.inverse()
        return Point(w**2, w**3)

    def frobenius(self, point: G2, power: int = 1) -> G2:
        """ψ to the power 0, 1, 2 or 3. On G2, and nowhere else on the twist, ψ multiplies by q."""
        x, y = (point.x.conjugate(), point.y.conjugate()) if power % 2 else (point.x, point.y)
        factors = self.tower.frobenius_factors[power]
        if self.twist == "D":
            return Point(x * factors[2], y * factors[3])
        return Point(x / factors[2], y / factors[3])


def signed_digits(value: int) -> tuple[int, ...]:
    """A positive number in digits −1, 0 and 1, the highest first, with few of them and few not zero."""
    digits = []
    while value > 3:
        digits.append(2 - value % 4 if value % 2 else 0)
        value = (value - digits[-1]) // 2
    return (*map(int, bin(value)[2:]), *reversed(digits))
