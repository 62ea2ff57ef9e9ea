"""Hohenberger and Waters: hash-and-sign with a counter i, by one signer or by many.

A public key is the three precomputed pairings U, V and D. The parameters are common to all signers.
"""

from random import Random
from typing import Any

from toolkit import G1, G2, Sample, Values, demonstrate, messages, pair, power, product, secret, secrets

from zkscript.batching import Batcher, Scheme, e


def define(name: str, key_role: Any) -> Scheme:
    scheme = Scheme(name)
    g, w, z, h = (scheme.g2(name, "fixed") for name in "gwzh")
    U, V, D = (scheme.gt(name, key_role) for name in "UVD")
    M = scheme.hash_to_scalar("M", scheme.data("m", "supplied"), tag=b"HW")
    r, i = scheme.scalar("r", "supplied"), scheme.scalar("i", "supplied", bits=32)
    s1, s2 = scheme.g1("s1", "supplied"), scheme.g1("s2", "supplied")
    scheme.require(e(s1, g), U**M * V**r * D * e(s2, w ** scheme.ceil_log2("lg", i) * z**i * h))
    return scheme


ONE, MANY = define("HW, one signer", "fixed"), define("HW, many signers", "pinned")
one_signer, many_signers = Batcher(ONE), Batcher(MANY)


def setup(rng: Random) -> tuple[Values, Values]:
    """The parameters in G1, for signers, and in G2, for verifiers."""
    logs = secrets(rng, "u v d w z h")
    in_g1 = {name: power(G1, log) for name, log in logs.items()}
    return in_g1, {"g": G2} | {name: power(G2, logs[name]) for name in "wzh"}


def keygen(rng: Random, in_g1: Values) -> tuple[int, Values]:
    a = secret(rng)
    return a, {name.upper(): pair(in_g1[name], power(G2, a)) for name in "uvd"}


def sign(rng: Random, in_g1: Values, a: int, counter: int, message: bytes) -> Values:
    u, v, d, w, z, h = (in_g1[name] for name in "uvdwzh")
    r, t = secret(rng), secret(rng)
    chameleon = product(power(u, ONE.derive("M", m=message)), power(v, r), d)
    state = product(power(w, (counter - 1).bit_length()), power(z, counter), h)
    s1 = product(power(chameleon, a), power(state, t))
    return {"m": message, "r": r, "i": counter, "s1": s1, "s2": power(G1, t)}


def sample_one_signer(rng: Random, size: int) -> Sample:
    in_g1, fixed = setup(rng)
    a, key = keygen(rng, in_g1)
    return fixed | key, [ONE.item(**sign(rng, in_g1, a, i, m)) for i, m in enumerate(messages(size), start=2)]


def sample_many_signers(rng: Random, size: int) -> Sample:
    in_g1, fixed = setup(rng)
    signers = [(*keygen(rng, in_g1), message) for message in messages(size)]
    return fixed, [MANY.item(**key, **sign(rng, in_g1, a, 5, message)) for a, key, message in signers]


if __name__ == "__main__":
    demonstrate(one_signer, sample_one_signer)
    print()
    demonstrate(many_signers, sample_many_signers)
