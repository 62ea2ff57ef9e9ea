"""Points that are on a curve but outside its subgroup of order r."""

from functools import cache
from itertools import count
from math import gcd, isqrt

from zkscript.curves import Point
from zkscript.fields import Fq2


def trace(curve):
    """Of the Frobenius map over Fq. It is q + 1 modulo r, and far smaller than r."""
    return (curve.q + 1 + curve.r // 2) % curve.r - curve.r // 2


def g1_cofactor(curve):
    return (curve.q + 1 - trace(curve)) // curve.r


@cache
def twist_order(curve):
    t = trace(curve) ** 2 - 2 * curve.q
    f = isqrt((4 * curve.q**2 - t * t) // 3)
    (order,) = (n for sign in (1, -1) if (n := curve.q**2 + 1 - (t + sign * 3 * f) // 2) % curve.r == 0)
    return order


def least_prime(number):
    return next(p for p in count(2) if number % p == 0)


def twist_points(curve):
    for x in (Fq2(curve.tower, i, 1) for i in count()):
        for y in (x**3 + curve.g2.b).roots(2)[:1]:
            yield Point(x, y)


@cache
def twist_point(curve, prime=None):
    """A point of that prime order, by default the least that the twist has: 13 for BLS12-381."""
    rest = twist_order(curve)
    prime = prime or least_prime(rest)
    while rest % prime == 0:
        rest //= prime
    point = next(filter(None, (curve.g2.multiply(each, rest) for each in twist_points(curve))))
    while multiple := curve.g2.multiply(point, prime):
        point = multiple
    return point


def order_three_point(curve):
    """(0, 2), on a curve with b = 4."""
    b = curve.g1.b
    return Point(b.constant(0), b.constant(2)) if b == b.constant(4) else None


def kernel_orders(curve, coefficients):
    """A multiple of the order of every point of the twist that Σ cᵢ·ψⁱ takes to infinity.

    ψ² = trace·ψ − q, so the map is some a + b·ψ, and the size of its kernel divides its norm.
    """
    t, a, b = trace(curve), 0, 0
    for c in reversed(coefficients):
        a, b = c - b * curve.q, a + b * t
    return gcd(a * a + a * b * t + b * b * curve.q, twist_order(curve))


def additions(curve):
    """Each addition of the Miller loop: T and the point added, as polynomials in ψ applied to Q."""
    n = 1
    for digit in curve.loop[1:]:
        if digit:
            yield [2 * n], [digit]
        n = 2 * n + digit
    for power, sign in enumerate(curve.frobenius_digits[:-1], start=1):
        yield [n, *curve.frobenius_digits[: power - 1], 0], [0] * power + [sign]


def loop_end(curve):
    """T after the loop, as a polynomial in ψ applied to Q."""
    n = sum(digit << i for i, digit in enumerate(reversed(curve.loop)))
    return [n, *curve.frobenius_digits[:-1]]


def colliding_orders(curve, sign):
    """1 if no point of the twist makes the loop add sign·T to T. Else a multiple of their orders."""
    orders = 1
    for t, added in additions(curve):
        orders *= kernel_orders(curve, [a - sign * b for a, b in zip(t, added, strict=True)])
    return orders
