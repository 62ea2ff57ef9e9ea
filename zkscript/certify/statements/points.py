"""The checks on a spender's points. (0, 0) is on neither curve, and stands for the point at infinity."""

from zkscript.certify.demands import Point
from zkscript.certify.matching import Matcher
from zkscript.certify.spec import Projective, flat


def on_curve(script: Matcher, degree: int, name: str, may_be_infinite: bool = False) -> Point:
    """A point of the curve, or for degree 2, of the twist."""
    x, y = script.hint(degree, name), script.hint(degree, name)
    b = script.curve.b(degree) * (1 - script.is_zero(x, y) if may_be_infinite else 1)
    script.require_zero(y * y - x * x * x - b, f"{name} is on its curve")
    return flat(x, y)


def negated(script: Matcher, point: Point) -> Point:
    return flat(*script.curve.point(point, -1))


def lifted(script: Matcher, point: Point) -> Projective:
    is_infinite = script.is_zero(*point)
    return point[0], point[1] + is_infinite, 1 - is_infinite


def require_same(script: Matcher, point: Point, other: Projective, name: str) -> None:
    """The other is a point of the curve, so that its coordinates are not all zero."""
    x, y, z = lifted(script, point)
    for c, other_c in ((x, other[0]), (y, other[1])):
        script.require_zero(other_c * z - c * other[2], name)


def affine(script: Matcher, point: Projective, name: str) -> Point:
    hint = (*script.hints(2, name),)
    require_same(script, hint, point, f"{name} is the right point")
    return hint


def require_in_g1(script: Matcher, point: Point, name: str) -> list[Projective]:
    """On BLS12-381, it is (1 + |x|)·R for some R on the curve. Gives R and |x|·R. BN254 needs no check."""
    curve = script.curve
    if curve.seed > 0:
        return []
    total = root = (*on_curve(script, 1, f"the root of {name}"), 1)
    for bit in f"{-curve.seed:b}"[1:]:
        total = curve.complete_double(total)
        total = curve.complete_sum(total, root) if bit == "1" else total
    require_same(script, point, curve.complete_sum(total, root), f"{name} is in G1")
    return [root, total]
