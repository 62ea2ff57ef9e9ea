"""The JSON that snarkjs writes: verification_key.json, proof.json and public.json."""

import re

from zkscript.curves import CURVES, Curve, Group, Point
from zkscript.errors import InputError
from zkscript.fields.tower import F
from zkscript.formats.files import about
from zkscript.formats.json_fields import expect, natural
from zkscript.groth16 import Proof, VerificationKey


def parse_key(document: object) -> VerificationKey:
    fields = _groth16_object(document, "vk_alpha_1", "a verification key")
    curve = curve_named(fields.get("curve"))
    with about("IC"):
        ic = expect(fields.get("IC"), list)
    if "nPublic" in fields and fields["nPublic"] != len(ic) - 1:
        raise InputError(f"nPublic: does not match the {len(ic)} points of IC")
    beta, gamma, delta = (
        _point(curve.g2, fields.get(name), name) for name in ("vk_beta_2", "vk_gamma_2", "vk_delta_2")
    )
    alpha = _point(curve.g1, fields["vk_alpha_1"], "vk_alpha_1")
    points = tuple(_point(curve.g1, point, f"IC[{i}]") for i, point in enumerate(ic))
    return VerificationKey(curve, alpha, beta, gamma, delta, points)


def parse_proof(document: object) -> Proof:
    fields = _groth16_object(document, "pi_a", "a proof")
    curve = curve_named(fields.get("curve"))

    def finite(group: Group[F], name: str) -> Point[F]:
        point = _point(group, fields.get(name), name)
        if point is None:
            raise InputError(f"{name}: is the point at infinity, which no prover writes")
        return point

    return Proof(curve, finite(curve.g1, "pi_a"), finite(curve.g2, "pi_b"), finite(curve.g1, "pi_c"))


def parse_public(document: object) -> list[int]:
    if not isinstance(document, list):
        raise InputError("is not a list of public inputs")
    inputs = []
    for i, value in enumerate(document, start=1):
        with about(f"input {i}"):
            inputs.append(natural(value))
    return inputs


def key_document(key: VerificationKey) -> dict[str, object]:
    curve = key.curve

    def written(group: Group[F], point: Point[F] | None) -> list[object]:
        lifted = group.lift(point)
        coordinates = [[str(c) for c in each.integers()] for each in (lifted.x, lifted.y, lifted.z)]
        return [each[0] if len(each) == 1 else each for each in coordinates]

    return {
        "protocol": "groth16",
        "curve": curve.name,
        "nPublic": key.input_count,
        "vk_alpha_1": written(curve.g1, key.alpha),
        "vk_beta_2": written(curve.g2, key.beta),
        "vk_gamma_2": written(curve.g2, key.gamma),
        "vk_delta_2": written(curve.g2, key.delta),
        "IC": [written(curve.g1, point) for point in key.ic],
    }


def curve_named(name: object) -> Curve:
    def plain(text: str) -> str:
        return re.sub(r"[^a-z0-9]", "", text.lower())

    with about("curve"):
        for curve in CURVES.values():
            if plain(curve.name) == plain(expect(name, str)):
                return curve
        raise InputError(f"{str(name)[:40]!r} is not supported; the curves are {', '.join(CURVES)}")


def _groth16_object(document: object, field: str, kind: str) -> dict[str, object]:
    if isinstance(document, dict) and document.get("protocol", "groth16") != "groth16":
        raise InputError(f"protocol: is {str(document['protocol'])[:40]!r}, and only groth16 is supported")
    if not isinstance(document, dict) or field not in document:
        raise InputError(f"is not {kind}: it has no field {field}")
    return document


def _point(group: Group[F], value: object, name: str) -> Point[F] | None:
    """[x, y, 1], or [0, 1, 0] for the point at infinity."""
    with about(name):
        coordinates = [_coordinate(group.b, each) for each in expect(value, list)]
        if len(coordinates) != 3:
            raise InputError("must be [x, y, z]")
        x, y, z = coordinates
        if z == z.constant(1):
            return Point(x, y)
        if x.is_zero() and y == y.constant(1) and z.is_zero():
            return None
        raise InputError("z must be 1, or the point [0, 1, 0] at infinity")


def _coordinate(like: F, value: object) -> F:
    degree = len(like.scalars())
    numbers = [natural(each) for each in ([value] if degree == 1 else expect(value, list))]
    if len(numbers) != degree:
        raise InputError(f"a coordinate must have {degree} numbers")
    if max(numbers) >= like.tower.q:
        raise InputError("a coordinate is not below the field's prime q")
    return like.with_scalars(numbers)
