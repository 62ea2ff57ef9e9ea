"""Camenisch and Lysyanskaya: signatures without random oracles, all by one signer."""

from random import Random

from toolkit import G1, G2, Sample, Values, demonstrate, messages, power, secret, secrets

from zkscript.batching import Batcher, Item, Scheme, e

scheme = Scheme("CL")
g, X, Y = (scheme.g2(name, "fixed") for name in "gXY")
m = scheme.hash_to_scalar("m", scheme.data("message", "supplied"), tag=b"CL")
a, b, c = (scheme.g1(name, "supplied") for name in "abc")
scheme.require(e(a, Y), e(b, g))
scheme.require(e(a, X) * e(b, X) ** m, e(c, g))
batcher = Batcher(scheme)


def keygen(rng: Random) -> tuple[Values, Values]:
    key = secrets(rng, "x y")
    return key, {"g": G2, "X": power(G2, key["x"]), "Y": power(G2, key["y"])}


def sign(rng: Random, key: Values, message: bytes) -> Item:
    x, y, m = key["x"], key["y"], scheme.derive("m", message=message)
    a = power(G1, secret(rng))
    return scheme.item(message=message, a=a, b=power(a, y), c=power(a, x + m * x * y))


def sample(rng: Random, size: int) -> Sample:
    key, fixed = keygen(rng)
    return fixed, [sign(rng, key, message) for message in messages(size)]


if __name__ == "__main__":
    demonstrate(batcher, sample)
