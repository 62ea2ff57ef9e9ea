"""Boneh, Boyen and Shacham: group signatures, in the batchable form that carries R1 to R5 in place of c.

Four of the five equations are in G1. Each is written as a pairing with g2, which a batch has anyway.
"""

from random import Random
from typing import Any

from toolkit import G1, G2, R, Sample, Values, demonstrate, messages, pair, power, product, secret

from zkscript.batching import Batcher, Item, Scheme, e

COMMITMENTS = ("T1", "T2", "T3", "R1", "R2", "R4", "R5")

scheme = Scheme("BBS")
g1, h, u, v = (scheme.g1(name, "fixed") for name in ("g1", "h", "u", "v"))
g2, w = scheme.g2("g2", "fixed"), scheme.g2("w", "fixed")
T1, T2, T3, R1, R2, R4, R5 = points = [scheme.g1(name, "supplied") for name in COMMITMENTS]
R3 = scheme.gt("R3", "supplied")
sa, sb, sx, s1, s2 = (scheme.scalar(name, "supplied") for name in ("sa", "sb", "sx", "s1", "s2"))
c = scheme.hash_to_scalar("c", scheme.data("m", "supplied"), *points, R3, tag=b"BBS")
scheme.require(
    e(T3, g2) ** sx * e(h, w) ** (-sa - sb) * e(h, g2) ** (-s1 - s2) * (e(T3, w) / e(g1, g2)) ** c, R3
)
for relation in (u**sa / T1**c / R1, v**sb / T2**c / R2, T1**sx / u**s1 / R4, T2**sx / v**s2 / R5):
    scheme.require(e(relation, g2))
batcher = Batcher(scheme)


def setup(rng: Random) -> tuple[int, Values]:
    """The issuer's key, and the group's. The logarithms of h to u and to v would open signatures."""
    gamma, points = secret(rng), {name: power(G1, secret(rng)) for name in "huv"}
    return gamma, points | {"g1": G1, "g2": G2, "w": power(G2, gamma)}


def join(rng: Random, gamma: int) -> tuple[Any, int]:
    x = secret(rng)
    return power(G1, pow(gamma + x, -1, R)), x


def sign(rng: Random, group: Values, member: tuple[Any, int], message: bytes) -> Item:
    (A, x), (h, u, v, w) = member, (group[name] for name in "huvw")
    alpha, beta, ra, rb, rx, r1, r2 = (secret(rng) for _ in range(7))
    T1, T2, T3 = power(u, alpha), power(v, beta), product(A, power(h, alpha + beta))
    values: Values = {"m": message, "T1": T1, "T2": T2, "T3": T3, "R1": power(u, ra), "R2": power(v, rb)}
    values["R3"] = product(pair(product(power(T3, rx), power(h, -r1 - r2)), G2), pair(power(h, -ra - rb), w))
    values["R4"], values["R5"] = product(power(T1, rx), power(u, -r1)), product(power(T2, rx), power(v, -r2))
    c = scheme.derive("c", **values)
    hidden = {"sa": (ra, alpha), "sb": (rb, beta), "sx": (rx, x), "s1": (r1, x * alpha), "s2": (r2, x * beta)}
    return scheme.item(**values, **{name: (nonce + c * value) % R for name, (nonce, value) in hidden.items()})


def sample(rng: Random, size: int) -> Sample:
    gamma, group = setup(rng)
    return group, [sign(rng, group, join(rng, gamma), message) for message in messages(size)]


if __name__ == "__main__":
    demonstrate(batcher, sample)
