"""Point encodings, and the square roots and subgroup tests beneath them."""

import json
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pytest
from py_ecc import optimized_bls12_381 as reference
from py_ecc.bls.g2_primitives import G1_to_pubkey, G2_to_signature

from zkscript.curves import BLS12_381, BN254, Group, Point
from zkscript.errors import InputError
from zkscript.fields import Fq, Fq2
from zkscript.fields.square_roots import sqrt
from zkscript.formats import points

GROUPS = {"BLS G1": BLS12_381.g1, "BLS G2": BLS12_381.g2, "BN G1": BN254.g1, "BN G2": BN254.g2}


def curve_points(group: Group[Any]) -> Iterator[Point[Any]]:
    rng = random.Random(1)
    while True:
        x = group.b.with_scalars([rng.getrandbits(400) for _ in group.b.scalars()])
        if point := group.point_with_x(x, larger_y=True):
            yield point


@pytest.mark.parametrize("curve", [BLS12_381, BN254])
def test_square_roots(curve: Any) -> None:
    tower = curve.tower
    for a, b in [(0, 0), (5, 0), (0, 5), *((3**n, 7**n) for n in range(200, 210))]:
        for value in (Fq(tower, a), Fq2(tower, a, b)):
            assert sqrt(value.square()) in (value, -value)
    assert sqrt(Fq(tower, -1)) is None
    assert sqrt(tower.xi) is None


@pytest.mark.parametrize(
    ("name", "cofactor_primes"),
    [("BLS G1", (3, 11)), ("BLS G2", (13, 23)), ("BN G1", ()), ("BN G2", (10069,))],
)
def test_subgroup_test_agrees_with_multiplying_by_r(name: str, cofactor_primes: tuple[int, ...]) -> None:
    group = GROUPS[name]
    x = BLS12_381.seed
    cofactor = {
        "BLS G1": (x - 1) ** 2 // 3,
        "BLS G2": (x**8 - 4 * x**7 + 5 * x**6 - 4 * x**4 + 6 * x**3 - 4 * x**2 - 4 * x + 13) // 9,
        "BN G1": 1,
        "BN G2": 2 * BN254.q - BN254.r,
    }[name]
    samples = list(islice(curve_points(group), 3))
    for prime in cofactor_primes:
        rest = cofactor
        while rest % prime == 0:
            rest //= prime
        small = next(filter(None, (group.multiply(each, rest * group.r) for each in curve_points(group))))
        samples += [small, group.sum(small, group.generator)]
    for point in [*samples, group.generator, group.multiply(samples[0], cofactor)]:
        assert group.is_in_subgroup(point) == (group.multiply(point, group.r) is None)


@pytest.mark.parametrize(
    ("encoding", "curve"),
    [
        (points.ZCASH_COMPRESSED, BLS12_381),
        (points.ZCASH_UNCOMPRESSED, BLS12_381),
        (points.ARKWORKS_COMPRESSED, BN254),
        (points.ARKWORKS_UNCOMPRESSED, BN254),
        (points.GNARK_COMPRESSED, BN254),
        (points.EIP_197, BN254),
    ],
)
def test_a_point_has_one_encoding(encoding: points.Encoding, curve: Any) -> None:
    for group in (curve.g1, curve.g2):
        for point in (None, group.generator, -group.generator):
            data = encoding.encode(group, point)
            assert encoding.decode(group, data) == point
            for index, bit in ((i, bit) for i in (0, -1) for bit in (1, 0x20, 0x40, 0x80)):
                other = bytearray(data)
                other[index] ^= bit
                try:
                    decoded = encoding.decode_on_curve(group, bytes(other))
                except InputError:
                    continue
                # arkworks 0.3 leaves out the sign of an uncompressed point.
                unsigned = encoding is points.ARKWORKS_UNCOMPRESSED and data[index] & bit == 0x80
                assert decoded != point or unsigned


def test_zcash_encoding_is_py_eccs() -> None:
    for n in range(1, 6):
        for group, write, generator in (
            (BLS12_381.g1, G1_to_pubkey, reference.G1),
            (BLS12_381.g2, G2_to_signature, reference.G2),
        ):
            data = write(reference.multiply(generator, n))
            assert points.ZCASH_COMPRESSED.decode(group, data) == group.multiply(group.generator, n)


def test_x_is_not_reduced() -> None:
    with pytest.raises(InputError, match="not below"):
        points.GNARK_COMPRESSED.decode(BN254.g1, (BN254.q + 1 | 1 << 255).to_bytes(32, "big"))


@pytest.mark.parametrize(("name", "field"), [("G1", "pubkey"), ("G2", "signature")])
def test_ethereums_deserialization_vectors(shared: Path, name: str, field: str) -> None:
    for case in json.loads((shared / f"fixtures/vectors/eth-bls/deserialization_{name}.json").read_text()):
        try:
            points.ZCASH_COMPRESSED.decode(GROUPS[f"BLS {name}"], bytes.fromhex(case["input"][field]))
        except InputError:
            assert not case["output"], case["name"]
        else:
            assert case["output"], case["name"]
