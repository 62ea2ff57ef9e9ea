"""Boyen: ring signatures without random oracles, all for one ring."""

from math import prod
from random import Random

from toolkit import G1, G2, R, Sample, Values, demonstrate, messages, power, product, secret, secrets

from zkscript.batching import Batcher, Item, Scheme, e

RING = range(3)

scheme = Scheme("Boyen")
g1, g2 = scheme.g1("g1", "fixed"), scheme.g2("g2", "fixed")
A, B, C = ([scheme.g2(f"{name}{y}", "fixed") for y in RING] for name in "ABC")
M = scheme.hash_to_scalar("M", scheme.data("m", "supplied"), tag=b"Boyen")
t, S = [scheme.scalar(f"t{y}", "supplied") for y in RING], [scheme.g1(f"S{y}", "supplied") for y in RING]
first, *rest = (e(S[y], A[y] * B[y] ** M * C[y] ** t[y]) for y in RING)
scheme.require(prod(rest, start=first), e(g1, g2))
batcher = Batcher(scheme)


def keygen(rng: Random) -> tuple[Values, Values, Values]:
    """The private key, and the public key in G1 and in G2."""
    key = secrets(rng, "A B C")
    in_g1, in_g2 = ({name: power(base, log) for name, log in key.items()} for base in (G1, G2))
    return key, in_g1, in_g2


def sign(rng: Random, ring_in_g1: list[Values], signer: int, key: Values, message: bytes) -> Item:
    M, t = scheme.derive("M", m=message), [secret(rng) for _ in RING]
    S, remainder = {}, G1
    for y, other in enumerate(ring_in_g1):
        if y != signer:
            s, base = secret(rng), product(other["A"], power(other["B"], M), power(other["C"], t[y]))
            S[f"S{y}"], remainder = power(G1, s), product(remainder, power(base, -s))
    S[f"S{signer}"] = power(remainder, pow(key["A"] + key["B"] * M + key["C"] * t[signer], -1, R))
    return scheme.item(m=message, **{f"t{y}": t[y] for y in RING}, **S)


def sample(rng: Random, size: int) -> Sample:
    keys, in_g1, in_g2 = zip(*(keygen(rng) for _ in RING), strict=True)
    fixed = {"g1": G1, "g2": G2} | {f"{name}{y}": in_g2[y][name] for y in RING for name in "ABC"}
    signers = [(rng.choice(RING), message) for message in messages(size)]
    return fixed, [sign(rng, list(in_g1), signer, keys[signer], message) for signer, message in signers]


if __name__ == "__main__":
    demonstrate(batcher, sample)
