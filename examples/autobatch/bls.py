"""Boneh, Lynn and Shacham: short signatures, all by one signer."""

from random import Random

from toolkit import G2, Sample, Values, demonstrate, messages, power, secret

from zkscript.batching import Batcher, Item, Scheme, e

scheme = Scheme("BLS")
g, pk = scheme.g2("g", "fixed"), scheme.g2("pk", "fixed")
m, sig = scheme.data("m", "supplied"), scheme.g1("sig", "supplied")
h = scheme.hash_to_g1("h", m, tag=b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_")
scheme.require(e(h, pk), e(sig, g))
batcher = Batcher(scheme)


def keygen(rng: Random) -> tuple[int, Values]:
    x = secret(rng)
    return x, {"g": G2, "pk": power(G2, x)}


def sign(x: int, message: bytes) -> Item:
    return scheme.item(m=message, sig=power(scheme.derive("h", m=message), x))


def sample(rng: Random, size: int) -> Sample:
    x, fixed = keygen(rng)
    return fixed, [sign(x, message) for message in messages(size)]


if __name__ == "__main__":
    demonstrate(batcher, sample)
