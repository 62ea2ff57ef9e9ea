"""What the examples share: arithmetic for signers, on the batcher's plain values, and a demonstration.

The signers are for study. They take any random generator, and their arithmetic is not constant-time.
"""

import sys
from collections.abc import Callable
from functools import reduce
from operator import mul
from random import Random, SystemRandom
from typing import Any, TypeAlias

from zkscript.batching import Batcher, Item
from zkscript.batching.values import from_coordinates, plain
from zkscript.curves import BLS12_381 as CURVE
from zkscript.pairing import pairing

R = CURVE.r
G1, G2 = plain(CURVE.g1.generator), plain(CURVE.g2.generator)

Values: TypeAlias = dict[str, Any]
Sample: TypeAlias = tuple[Values, list[Item]]
"""The fixed values, and some valid items."""


def power(base: Any, exponent: int) -> Any:
    value = from_coordinates(base)
    if len(base) == 12:
        return plain(value ** (exponent % R))
    return plain((CURVE.g1 if len(base) == 2 else CURVE.g2).multiply(value, exponent % R))


def product(*factors: Any) -> Any:
    values = [from_coordinates(factor) for factor in factors]
    if len(factors[0]) == 12:
        return plain(reduce(mul, values))
    return plain((CURVE.g1 if len(factors[0]) == 2 else CURVE.g2).sum(*values))


def pair(p: Any, q: Any) -> Any:
    return plain(pairing(CURVE, from_coordinates(p), from_coordinates(q)))


def secret(rng: Random) -> int:
    return rng.randrange(1, R)


def secrets(rng: Random, names: str) -> dict[str, int]:
    return {name: secret(rng) for name in names.split()}


def messages(size: int) -> list[bytes]:
    return [b"message %d" % i for i in range(size)]


def demonstrate(batcher: Batcher, sample: Callable[[Random, int], Sample], size: int = 8) -> None:
    """Print the report and the derivation, and check a batch. With --latex, print the derivation alone."""
    if "--latex" in sys.argv:
        print(batcher.derivation(size, latex=True))
        return
    print(batcher.report(size), batcher.derivation(size), sep="\n\n")
    fixed, items = sample(SystemRandom(), 4)
    print(f"\nInvalid among {len(items)} honest items: {batcher.invalid(fixed, items)}")
    victim = items[2]
    donor = next(item for item in items if item is not victim and item.scheme is victim.scheme)
    name = list(victim.values)[-1]
    items[2] = victim.scheme.item(**{**victim.values, name: donor.values[name]})
    print(f"With another item's {name} in item 2: {batcher.invalid(fixed, items)}")
