"""The group law on y² = x³ + b, over Fq or Fq2, off chain or in script."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeAlias

from zkscript.errors import InputError
from zkscript.fields import Fq, Fq2
from zkscript.fields.square_roots import sqrt
from zkscript.fields.tower import F
from zkscript.script.deadline import check_deadline


@dataclass(frozen=True)
class Point(Generic[F]):
    """An affine point. Where the point at infinity may occur, None stands for it."""

    x: F
    y: F

    def __neg__(self) -> Point[F]:
        return Point(self.x, -self.y)

    def is_known(self) -> bool:
        return self.x.is_known() and self.y.is_known()

    def integers(self) -> tuple[int, ...]:
        """Of a known point: x, then y."""
        return (*map(int, (*self.x.integers(), *self.y.integers())),)

    def has_larger_y(self) -> bool:
        """Whether y > −y as integers, comparing c1 first in Fq2."""
        return self.y.integers()[::-1] > (-self.y).integers()[::-1]


G1: TypeAlias = Point[Fq]
G2: TypeAlias = Point[Fq2]


@dataclass(frozen=True)
class Projective(Generic[F]):
    """The point (x/z, y/z), or the point at infinity if z is zero."""

    x: F
    y: F
    z: F


@dataclass(frozen=True)
class Group(Generic[F]):
    """A curve of odd order, and its subgroup of prime order r.

    The formulas are the complete ones of Renes, Costello and Batina (2016): equal points, opposite
    points and infinity are no special cases, so a script needs no branch and no hint.
    """

    b: F
    generator: Point[F]
    r: int
    eigenvalue: int
    """A short λ such that multiplying by λ is a map (x, y) → (a·x̄, b·ȳ) on the subgroup, and on no
    other point of the curve (Scott, 2021). It is 1 if the subgroup is the whole curve."""

    def residual(self, point: Point[F]) -> F:
        """Zero exactly when the point is on the curve."""
        return point.y.square() - point.x.square() * point.x - self.b

    def is_on_curve(self, point: Point[F]) -> bool:
        return self.residual(point).is_zero()

    def is_in_subgroup(self, point: Point[F]) -> bool:
        a, b = self.endomorphism
        image = Point(a * _conjugate(point.x), b * _conjugate(point.y))
        return self.is_on_curve(point) and self.multiply(point, self.eigenvalue) == image

    @cached_property
    def endomorphism(self) -> tuple[F, F]:
        """The a and b of the map that multiplies the subgroup by `eigenvalue`."""
        image = self.multiply(self.generator, self.eigenvalue)
        assert image is not None
        return image.x / _conjugate(self.generator.x), image.y / _conjugate(self.generator.y)

    def point_with_x(self, x: F, *, larger_y: bool) -> Point[F] | None:
        """The point of the curve, if there is one. It may lie outside the subgroup."""
        y = sqrt(x.square() * x + self.b)
        if y is None:
            return None
        point = Point(x, y)
        return point if point.has_larger_y() == larger_y else -point

    def validate(self, point: Point[F] | None, name: str) -> None:
        if point and not self.is_on_curve(point):
            raise InputError(f"{name}: the point is not on the curve")
        if point and not self.is_in_subgroup(point):
            raise InputError(f"{name}: the point is on the curve but outside the subgroup of order r")

    def lift(self, point: Point[F] | None) -> Projective[F]:
        zero, one = self.b.constant(0), self.b.constant(1)
        return Projective(zero, one, zero) if point is None else Projective(point.x, point.y, one)

    def affine(self, point: Projective[F]) -> Point[F] | None:
        if point.z.is_zero():
            return None
        scale = point.z.inverse()
        return Point(point.x * scale, point.y * scale)

    def add(self, p: Projective[F], q: Projective[F]) -> Projective[F]:
        b3 = 3 * self.b
        xx, yy, zz = 3 * (p.x * q.x), p.y * q.y, p.z * q.z * b3
        xy, yz, xz = p.x * q.y + q.x * p.y, p.y * q.z + q.y * p.z, (p.x * q.z + q.x * p.z) * b3
        plus, minus = yy + zz, yy - zz
        return Projective(xy * minus - yz * xz, plus * minus + xx * xz, yz * plus + xx * xy)

    def double(self, p: Projective[F]) -> Projective[F]:
        yy, zz = p.y.square(), p.z.square() * (3 * self.b)
        minus, yy8 = yy - 3 * zz, 8 * yy
        return Projective(2 * (p.x * p.y) * minus, minus * (yy + zz) + yy8 * zz, yy8 * (p.y * p.z))

    def sum(self, *points: Point[F] | None) -> Point[F] | None:
        total = self.lift(None)
        for point in points:
            total = self.add(total, self.lift(point))
        return self.affine(total)

    def multiply(self, point: Point[F] | None, scalar: int) -> Point[F] | None:
        """A known point times a known scalar that is not negative."""
        return self.affine(self.times(self.lift(point), scalar))

    def times(self, point: Projective[F], scalar: int) -> Projective[F]:
        check_deadline()
        total = point if scalar else self.lift(None)
        for bit in bin(scalar)[3:]:
            total = self.add(self.double(total), point) if bit == "1" else self.double(total)
        return total


def _conjugate(value: F) -> F:
    """The q-th power, in Fq or Fq2."""
    real, *imaginary = value.integers()
    return value.with_scalars([real, *(-c for c in imaginary)])
