"""Chow, Yiu and Hui: identity-based ring signatures, each with its own ring."""

from math import prod
from random import Random
from typing import Any

from authority import IDENTITY_TAG, extract, public_key, setup
from toolkit import G1, Sample, Values, demonstrate, messages, power, product, secret

from zkscript.batching import Batcher, Item, Scheme, e

RING = range(3)

scheme = Scheme("CYH")
g, P = scheme.g2("g", "fixed"), scheme.g2("P", "fixed")
ring, m = [scheme.data(f"id{y}", "pinned") for y in RING], scheme.data("m", "supplied")
u, S = [scheme.g1(f"u{y}", "supplied") for y in RING], scheme.g1("S", "supplied")
pk = [scheme.hash_to_g1(f"pk{y}", ring[y], tag=IDENTITY_TAG) for y in RING]
h = [scheme.hash_to_scalar(f"h{y}", m, *ring, u[y], tag=b"CYH") for y in RING]
first, *rest = (u[y] * pk[y] ** h[y] for y in RING)
scheme.require(e(prod(rest, start=first), P), e(S, g))
batcher = Batcher(scheme)


def sign(rng: Random, members: list[bytes], signer: int, key: Any, message: bytes) -> Item:
    values: Values = {f"id{y}": members[y] for y in RING} | {"m": message}
    others = []
    for y in RING:
        if y != signer:
            values[f"u{y}"] = power(G1, secret(rng))
            others += [values[f"u{y}"], power(public_key(members[y]), scheme.derive(f"h{y}", **values))]
    r = secret(rng)
    values[f"u{signer}"] = product(power(public_key(members[signer]), r), power(product(*others), -1))
    return scheme.item(**values, S=power(key, r + scheme.derive(f"h{signer}", **values)))


def sample(rng: Random, size: int) -> Sample:
    master, fixed = setup(rng)
    items = []
    for i, message in enumerate(messages(size)):
        members, signer = [b"member %d" % (i + y) for y in RING], rng.choice(RING)
        items.append(sign(rng, members, signer, extract(master, members[signer]), message))
    return fixed, items


if __name__ == "__main__":
    demonstrate(batcher, sample)
