"""RFC 9380's hashes to a field and to BLS12-381, with SHA-256. The constants and isogenies are py_ecc's."""

import hashlib
from typing import Any

from py_ecc.bls.hash_to_curve import hash_to_G1, hash_to_G2
from py_ecc.optimized_bls12_381 import constants
from py_ecc.optimized_bls12_381.optimized_swu import iso_map_G1, iso_map_G2

from zkscript.certify.chords import chord_sum
from zkscript.certify.demands import Point
from zkscript.certify.equations import PairingMethod
from zkscript.certify.matching import Matcher
from zkscript.certify.spec import CurveSpec, Element, flat
from zkscript.certify.spelling import Spelled
from zkscript.certify.statements.points import negated

_MAPS: dict[int, tuple[Element, Element, Element]] = {
    1: (constants.ISO_11_A, constants.ISO_11_B, constants.ISO_11_Z),
    2: (constants.ISO_3_A, constants.ISO_3_B, constants.ISO_3_Z),
}
_ISOGENIES: dict[int, tuple[Any, Any]] = {
    1: (iso_map_G1, constants.ISO_11_MAP_COEFFICIENTS),
    2: (iso_map_G2, constants.ISO_3_MAP_COEFFICIENTS),
}
_EXCEPTIONAL = "the hash avoids the map's exceptional points"


def _short(tag: bytes) -> bytes:
    return hashlib.sha256(b"H2C-OVERSIZE-DST-" + tag).digest() if len(tag) > 255 else tag


def of_known(curve: CurveSpec, degree: int, message: bytes, tag: bytes) -> Point:
    hash_to_curve: Any = hash_to_G1 if degree == 1 else hash_to_G2
    return flat(*curve.library.normalize(hash_to_curve(message, _short(tag), hashlib.sha256)))


def expand_message(script: Matcher, message: Spelled, tag: bytes, size: int) -> Spelled:
    spelling, suffix = script.spelling, (*_short(tag), len(_short(tag)))
    seed = spelling.sha256((*bytes(64), *message, *size.to_bytes(2, "big"), 0, *suffix))
    expanded = spelling.sha256((*seed, 1, *suffix))
    while len(expanded) < size:
        expanded += spelling.sha256((*spelling.xor(seed, expanded[-32:]), len(expanded) // 32 + 1, *suffix))
    return expanded[:size]


def uncleared(script: Matcher, degree: int, message: Spelled, tag: bytes) -> Point:
    """The hash before its cofactor is cleared. An isogeny respects sums, so the sum comes first."""
    data = expand_message(script, message, tag, 128 * degree)
    numbers = [script.spelling.modulo_q(data[at : at + 64]) for at in range(0, len(data), 64)]
    first, second = (_mapped(script, script.curve.element(u)) for u in (numbers[:degree], numbers[degree:]))
    return _isogeny(script, chord_sum(script, first, second))


def in_g2(method: PairingMethod, message: Spelled, tag: bytes) -> Point:
    """The cofactor is cleared as |x|·S − ψ(S) + 2ψ²(R) − R, with S = |x|·R + R (Budroni and Pintore)."""
    script, curve = method.script, method.curve
    r = uncleared(script, 2, message, tag)
    first = (*script.hints(4, "a multiple"),)
    s = chord_sum(script, first, r)
    total = (*script.hints(4, "a multiple"),)
    method.require_multiple(r, first)
    method.require_multiple(s, total)
    twice = flat(*curve.image(curve.point(r), 1, 2))
    for term in (flat(*curve.image(curve.point(s), -1, 1)), twice, twice, negated(script, r)):
        total = chord_sum(script, total, term)
    return total


def _mapped(script: Matcher, u: Element) -> Point:
    """The simplified SWU map. The cubic's values at x and at t·x differ by t³, so just one is a square."""
    degree = len(flat(u))
    a, b, z = _MAPS[degree]
    t = z * u * u
    script.require_nonzero([t * t + t], _EXCEPTIONAL)
    x = script.divide(-b * (t * t + t + t.one()), a * (t * t + t), "the map's x")
    x += (t * x - x) * script.evaluation.scalar(script.number(2, "the map's branch"))
    y = script.hint(degree, "the map's y")
    script.require_zero(y * y - x * x * x - a * x - b, "the map's point is on its curve")
    script.require_zero(_sign(script, y) - _sign(script, u), "y has the sign of u")
    return flat(x, y)


def _sign(script: Matcher, value: Element) -> int:
    real, *imaginary = flat(value)
    return script.is_odd(real) + sum(script.is_zero(real) * script.is_odd(c) for c in imaginary)


def _isogeny(script: Matcher, point: Point) -> Point:
    """Its one hint is the inverse of the kernel's polynomial, whose square and cube are the denominators."""
    curve, degree = script.curve, len(point) // 2
    (a, b, _), (isogeny, coefficients) = _MAPS[degree], _ISOGENIES[degree]
    x, y = curve.point(script.restart(point, "the sum of the map's points", curve.random_point(b, a)))
    square, cube = (sum((c * x**i for i, c in enumerate(coefficients[at])), x * 0) for at in (1, 3))
    script.require_nonzero([cube / square], _EXCEPTIONAL)
    inverse = script.divide(x.one(), cube / square, "the isogeny's inverse")
    script.restart(flat(inverse), "the isogeny's inverse", flat(square / cube))
    return script.restart(flat(*curve.library.normalize(isogeny(x, y, x.one()))), "the isogeny")
