"""The Miller loop's point in affine coordinates, with each gradient supplied and checked."""

from zkscript.curves import G2, Curve, Point, Projective
from zkscript.fields import Fq, Fq2, Fq12, Machine


class AffineWalk:
    """For a fixed Q every gradient is known when the lock is made, and the script holds only the lines."""

    def __init__(self, curve: Curve, machine: Machine, name: str, p: Projective[Fq], q: G2) -> None:
        self._curve, self._machine, self._name = curve, machine, name
        self._p, self._q, self._t = p, q, q
        self._moves = 0

    def double(self) -> Fq12:
        # The denominator is never zero: T is on a curve of odd order, which has no point with y = 0.
        with self._machine.part("point steps"):
            t = self._t
            return self._move(3 * t.x.square(), 2 * t.y, t.x, "gradient is the tangent's")

    def add(self, sign: int, power: int = 0) -> Fq12:
        with self._machine.part("point steps"):
            t, q = self._t, self._image(sign, power)
            run = t.x - q.x
            self._machine.require_nonzero(run, "chord is not vertical")
            return self._move(t.y - q.y, run, q.x, "gradient is the chord's")

    def require_in_g2(self, sign: int, power: int) -> None:
        if not self._q.is_known():
            self.require_at(self._image(sign, power), f"{self._name} is in G2")

    def require_at(self, expected: G2, check: str) -> None:
        for difference in (self._t.x - expected.x, self._t.y - expected.y):
            self._machine.require_zero(difference, check)

    def _image(self, sign: int, power: int) -> G2:
        image = self._curve.frobenius(self._q, power)
        return image if sign > 0 else -image

    def _move(self, rise: Fq2, run: Fq2, other_x: Fq2, check: str) -> Fq12:
        self._moves += 1
        t, p = self._t, self._p
        gradient = self._machine.divide(rise, run, f"{self._name}.gradient.{self._moves}", check)
        offset = gradient * t.x - t.y
        x = gradient.square() - t.x - other_x
        self._t = Point(x, offset - gradient * x)
        # y − gradient·x + offset, untwisted. For an M-type twist it is multiplied by w⁴, which is in Fq6.
        with self._machine.part("lines"):
            terms = (Fq2(p.y.tower, p.y.value, 0), -gradient.scaled(p.x.value), offset.scaled(p.z.value))
            powers = (0, 1, 3) if self._curve.twist == "D" else (4, 3, 1)
            return self._curve.tower.polynomial(dict(zip(powers, terms, strict=True)))
