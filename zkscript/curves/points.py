"""The group law on y² = x³ + b, over Fq or Fq2, off chain or in script."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, TypeAlias

from zkscript.errors import InputError
from zkscript.fields import Fq, Fq2
from zkscript.fields.tower import F


@dataclass(frozen=True)
class Point(Generic[F]):
    """An affine point. Where the point at infinity may occur, None stands for it."""

    x: F
    y: F

    def __neg__(self) -> Point[F]:
        return Point(self.x, -self.y)

    def is_known(self) -> bool:
        return self.x.is_known() and self.y.is_known()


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

    def residual(self, point: Point[F]) -> F:
        """Zero exactly when the point is on the curve."""
        return point.y.square() - point.x.square() * point.x - self.b

    def is_on_curve(self, point: Point[F]) -> bool:
        return self.residual(point).is_zero()

    def is_in_subgroup(self, point: Point[F]) -> bool:
        return self.is_on_curve(point) and self.multiply(point, self.r) is None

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
        base, total = self.lift(point), self.lift(None)
        for bit in bin(scalar)[2:]:
            total = self.add(self.double(total), base) if bit == "1" else self.double(total)
        return self.affine(total)
