"""The curves and their pairing, over py_ecc. `statements` says what must hold of them.

A pairing e is the Miller value over `CurveSpec.steps`, to the power (q¹² − 1)/r. That power takes all of Fq6*
to one, so a Miller value matters only up to such a factor.
"""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any, TypeAlias

from py_ecc import optimized_bls12_381, optimized_bn128

Element: TypeAlias = Any
"""Of Fq or Fq2."""
Fq2: TypeAlias = Any
Fq12: TypeAlias = Any
"""py_ecc has a class of each for each curve. Fq12 is Fq[w], with w⁶ = ξ, and Fq6 is its even part."""
G2: TypeAlias = tuple[Fq2, Fq2]
Projective: TypeAlias = tuple[int, ...]
Move: TypeAlias = tuple[int, int] | None
"""Add sign·ψ^power(Q), or for None, double."""


@dataclass(frozen=True, eq=False)
class CurveSpec:
    name: str
    library: ModuleType
    seed: int
    xi: int
    """ξ is this plus u."""
    length: int
    """The n of the Miller loop."""
    frobenius_signs: tuple[int, ...]
    """The c₁, c₂ … of λ = n + c₁·q + c₂·q² + …, which r divides."""
    untwist: int
    """With t = w to this power, (x, y) on the twist is (x/t², y/t³) on the curve."""
    convention: int
    """What arkworks and snarkjs call the pairing is e to this power."""

    @cached_property
    def q(self) -> int:
        return int(self.library.field_modulus)

    @cached_property
    def r(self) -> int:
        return int(self.library.curve_order)

    def element(self, coordinates: Sequence[int]) -> Element:
        return self.fq2(coordinates) if coordinates[1:] else self.library.FQ(coordinates[0])

    def point(self, coordinates: Sequence[int], sign: int = 1) -> tuple[Element, Element]:
        half = len(coordinates) // 2
        return self.element(coordinates[:half]), self.element(coordinates[half:]) * sign

    def generator(self, degree: int) -> tuple[Element, Element]:
        x, y = self.library.normalize(self.library.G1 if degree == 1 else self.library.G2)
        return x, y

    def b(self, degree: int) -> Element:
        """Of y² = x³ + b, for the curve or the twist."""
        return self.library.b if degree == 1 else self.library.b2

    def fq2(self, coordinates: Sequence[int]) -> Fq2:
        return self.library.FQ2([*coordinates])

    def ratio(self, a: Fq2, b: Fq2) -> Fq2:
        """Many times quicker than py_ecc's division."""
        real, imaginary = b.coeffs
        return a * self.fq2([real, -imaginary]) * pow(real**2 + imaginary**2, -1, self.q)

    def fq12(self, value: int | Fq2) -> Fq12:
        real, imaginary = (value, 0) if isinstance(value, int) else value.coeffs
        return self.library.FQ12([real - self.xi * imaginary, *[0] * 5, imaginary, *[0] * 5])

    def over_fq2(self, value: Fq12) -> list[Fq2]:
        """The coefficients of 1, w, … w⁵."""
        pairs = zip(value.coeffs[:6], value.coeffs[6:], strict=True)
        return [self.fq2([low + self.xi * high, high]) for low, high in pairs]

    @cached_property
    def w(self) -> Fq12:
        return self.library.FQ12([0, 1, *[0] * 10])

    @cached_property
    def t(self) -> list[Fq12]:
        """Its powers, from 0 to 12."""
        return powers(self.w if self.untwist > 0 else self.w.inv(), 13)

    @cached_property
    def _w_to_the_q(self) -> list[Fq12]:
        return powers(self.w**self.q, 12)

    def frobenius(self, value: Fq12, power: int = 1) -> Fq12:
        for _ in range(power):
            value = evaluate(value.coeffs, self._w_to_the_q)
        return value

    def final_power(self, value: Fq12) -> Fq12:
        """To the (q⁶ − 1)(q² + 1) · (q⁴ − q² + 1)/r, for a value that is not zero."""
        unitary = conjugate(value) / value
        return self.power(self.frobenius(unitary, 2) * unitary, (self.q**4 - self.q**2 + 1) // self.r)

    def power(self, value: Fq12, exponent: int) -> Fq12:
        """For an exponent below q⁴. Its four digits in base q share their squarings."""
        digits, products = [exponent // self.q**i % self.q for i in range(4)], [self.fq12(1)]
        for i in range(4):
            image = self.frobenius(value, i)
            products += [product * image for product in products]
        result = products[0]
        for bit in reversed(range(self.q.bit_length())):
            result *= result * products[sum((digit >> bit & 1) << i for i, digit in enumerate(digits))]
        return result

    def random(self, count: int) -> list[int]:
        return [secrets.randbelow(self.q) for _ in range(count)]

    def random_point(self, b: Element, a: Element | None = None) -> list[int]:
        """Any point of y² = x³ + ax + b, and so on the twist nearly never one of G2. q is 3 modulo 4."""
        while True:
            x = self.element(self.random(len(flat(b))))
            square = x * x * x + (a or b * 0) * x + b
            y = self.root(square, 2) if flat(b)[1:] else square ** ((self.q + 1) // 4)
            if y is not None and y * y == square:
                return [*flat(x, y * secrets.choice([1, -1]))]

    def root(self, value: Fq2, degree: int) -> Fq2 | None:
        """For a degree with no prime factor but 2 and 3."""
        order, unity = self._smooth_part
        guess = value ** pow(degree, -1, (self.q**2 - 1) // order)
        return next((guess * each for each in unity if (guess * each) ** degree == value), None)

    @cached_property
    def _smooth_part(self) -> tuple[int, list[Fq2]]:
        """The subgroup of Fq2* whose order has the factors 2 and 3. ξ is neither a square nor a cube."""
        order = max(d for d in (2**i * 3**j for i in range(9) for j in range(9)) if (self.q**2 - 1) % d == 0)
        return order, powers(self.fq2([self.xi, 1]) ** ((self.q**2 - 1) // order), order)

    def image(self, point: G2, sign: int, power: int) -> G2:
        """sign·ψ^power, where ψ is the Frobenius map, carried to the twist."""
        x, y = point
        for _ in range(power):
            x, y = (self.fq2([c.coeffs[0], -c.coeffs[1]]) * k for c, k in zip((x, y), self._psi, strict=True))
        return x, y * sign

    @cached_property
    def _psi(self) -> list[Fq2]:
        return [self.over_fq2(self.t[i] / self.frobenius(self.t[i]))[0] for i in (2, 3)]

    @cached_property
    def steps(self) -> list[tuple[list[Move], int]]:
        """Each step of the Miller loop, which starts by squaring the value: its moves, and its digit of n."""
        digits = signed_digits(self.length)
        steps: list[tuple[list[Move], int]] = [([], 1)]
        steps += [([None, (digit, 0)] if digit else [None], digit) for digit in digits[1:]]
        steps[-1][0].extend((sign, power) for power, sign in enumerate(self.frobenius_signs[:-1], start=1))
        return steps

    def miller(self, p: Sequence[int], q: Sequence[int]) -> Fq12:
        return self.walked(PointWalk(self, p, q))

    def walked(self, *walks: PointWalk) -> Fq12:
        f = self.fq12(1)
        for moves, _ in self.steps:
            f *= f
            for move in moves:
                for walk in walks:
                    f *= walk.line(move)
        return f

    def to_lambda(self, d: Fq12) -> Fq12:
        """d^λ, up to Fq6*: a conjugate stands for an inverse. Its final power is one."""
        value = d**self.length
        for power, sign in enumerate(self.frobenius_signs, start=1):
            value *= signed(self.frobenius(d, power), sign)
        return value

    def combination(self, terms: Sequence[tuple[Sequence[int] | None, int]]) -> tuple[int, ...] | None:
        """Of points of G1, or of G2, each with its scalar. None is the point at infinity."""
        library, total = self.library, None
        for x, y, scalar in ((*self.point(point), scalar) for point, scalar in terms if point):
            multiple = library.multiply((x, y, x.one()), scalar % self.r)
            total = library.add(total, multiple) if total else multiple
        return None if not total or library.is_inf(total) else flat(*library.normalize(total))

    @cached_property
    def cube_roots(self) -> tuple[int, int]:
        """The lesser λ of one modulo r, and β modulo q, with λ·(x, y) = (β·x, y) on G1."""
        root = next(each for n in range(2, 99) if (each := pow(n, self.r // 3, self.r)) != 1)
        root, generator = min(root, self.r - 1 - root), flat(*self.generator(1))
        return root, (self.combination([(generator, root)]) or ())[0] * pow(generator[0], -1, self.q) % self.q

    def complete_sum(self, p: Projective, q: Projective) -> Projective:
        """Renes, Costello and Batina's formulas, which hold for any two points of a curve of odd order."""
        (x1, y1, z1), (x2, y2, z2), b3 = p, q, 3 * self.library.b.n
        xx, xy, yz, xz = 3 * x1 * x2, x1 * y2 + x2 * y1, y1 * z2 + y2 * z1, (x1 * z2 + x2 * z1) * b3
        plus, minus = y1 * y2 + b3 * z1 * z2, y1 * y2 - b3 * z1 * z2
        return (*(c % self.q for c in (xy * minus - yz * xz, plus * minus + xx * xz, yz * plus + xx * xy)),)

    def complete_double(self, p: Projective, times: int = 1) -> Projective:
        for _ in range(times):
            (x, y, z), b3 = p, 3 * self.library.b.n
            minus = y * y - 3 * b3 * z * z
            p = 2 * x * y * minus, minus * (y * y + b3 * z * z) + 8 * b3 * (y * z) ** 2, 8 * y**3 * z
            p = (*(c % self.q for c in p),)
        return p

    def from_tower(self, coordinates: Sequence[int]) -> Fq12:
        """From twelve numbers in the order of arkworks."""
        parts = (self.fq12(self.fq2(coordinates[at : at + 2])) for at in range(0, 12, 2))
        return sum((part * self.w**i for part, i in zip(parts, _TOWER, strict=True)), self.fq12(0))

    def to_tower(self, value: Fq12) -> tuple[int, ...]:
        parts = self.over_fq2(value)
        return flat(*(parts[i] for i in _TOWER))


class PointWalk:
    """A point T that starts at Q and moves with the Miller loop, and its lines at P."""

    def __init__(
        self,
        curve: CurveSpec,
        p: Sequence[int],
        q: Sequence[int],
        slope: Callable[[Fq2, Fq2, Move], Fq2] | None = None,
        from_t: bool = False,
    ) -> None:
        """P may be projective. `slope` gives it from a rise and a run, where a hint stands for their ratio.

        A chord is drawn through the point that is added, or `from_t`. With the true slope that is one line.
        """
        self._curve, self._p, self._from_t = curve, p, from_t
        self._q = self._t = curve.point(q)
        self._slope = slope or (lambda rise, run, move: curve.ratio(rise, run))

    def line(self, move: Move) -> Fq12:
        """Times t³."""
        curve, (x, y) = self._curve, self._t
        other_x, other_y = curve.image(self._q, *move) if move else (x, y)
        rise, run = (y - other_y, x - other_x) if move else (x * x * 3, y * 2)
        slope = self._slope(rise, run, move)
        offset = slope * x - y if self._from_t else slope * other_x - other_y
        new_x = slope * slope - x - other_x
        self._t = new_x, offset - slope * new_x
        px, py, pz = (*self._p, 1)[:3]
        return curve.fq12(offset * pz) - curve.fq12(slope * px) * curve.t[2] + curve.t[3] * py

    def outside_g2(self) -> list[Fq2]:
        """After the loop, both are zero only if λ, with ψ for q, takes Q to infinity. Q is then in G2."""
        signs = self._curve.frobenius_signs
        return self._less(self._curve.image(self._q, -signs[-1], len(signs)))

    def short_of(self, multiple: Sequence[int]) -> list[Fq2]:
        """Walks a loop that has no Frobenius steps. Both are zero only if that is n·Q."""
        for moves, _ in self._curve.steps:
            for move in moves:
                self.line(move)
        return self._less(self._curve.point(multiple))

    def _less(self, point: G2) -> list[Fq2]:
        return [a - b for a, b in zip(self._t, point, strict=True)]


def flat(*values: Element | int) -> tuple[int, ...]:
    """Their coordinates over Fq."""
    return (*(int(c) for value in values for c in getattr(value, "coeffs", [value])),)


def signed_digits(value: int) -> list[int]:
    """The non-adjacent form, the highest digit first, except that it may start with 11."""
    digits = []
    while value > 3:
        digits.append({1: 1, 3: -1}.get(value % 4, 0))
        value = (value - digits[-1]) // 2
    return [*map(int, f"{value:b}"), *digits[::-1]]


def powers(base: Any, count: int) -> list[Any]:
    def each() -> Iterator[Any]:
        value = base.one()
        for _ in range(count):
            yield value
            value *= base

    return [*each()]


def evaluate(coefficients: Sequence[int], basis: Sequence[Fq12]) -> Fq12:
    terms = [(c, each.coeffs) for c, each in zip(coefficients, basis, strict=False) if c]
    return type(basis[0])([sum(c * coeffs[i] for c, coeffs in terms) for i in range(12)])


def conjugate(value: Fq12) -> Fq12:
    """To the power q⁶: w → −w."""
    return type(value)([-c if i % 2 else c for i, c in enumerate(value.coeffs)])


def signed(value: Fq12, sign: int) -> Fq12:
    return value if sign > 0 else conjugate(value)


def is_zero(value: Any) -> bool:
    return not any(value.coeffs)


def is_alike(a: Fq12, b: Fq12) -> bool:
    """Whether they differ by a factor in Fq6*."""
    product = a * conjugate(b)
    return not is_zero(product) and not any(product.coeffs[1::2])


_TOWER = (0, 2, 4, 1, 3, 5)
_X, _Y = -0xD201000000010000, 0x44E992B44A6909F1
CURVES = {
    "BLS12-381": CurveSpec("BLS12-381", optimized_bls12_381, _X, 1, -_X, (1,), 1, -3),
    "BN254": CurveSpec(
        "BN254", optimized_bn128, _Y, 9, 6 * _Y + 2, (1, -1, 1), -1, 2 * _Y * (6 * _Y**2 + 3 * _Y + 1)
    ),
}
