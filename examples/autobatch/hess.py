"""Hess: identity-based signatures by different signers. S1 is an element of GT."""

from random import Random
from typing import Any

from authority import IDENTITY_TAG, extract, setup
from toolkit import G1, G2, Sample, demonstrate, messages, pair, power, product, secret

from zkscript.batching import Batcher, Item, Scheme, e

scheme = Scheme("Hess")
g, P = scheme.g2("g", "fixed"), scheme.g2("P", "fixed")
pk = scheme.hash_to_g1("pk", scheme.data("identity", "pinned"), tag=IDENTITY_TAG)
m, S1, S2 = scheme.data("m", "supplied"), scheme.gt("S1", "supplied"), scheme.g1("S2", "supplied")
a = scheme.hash_to_scalar("a", m, S1, tag=b"Hess")
scheme.require(e(S2, g), e(pk, P) ** a * S1)
batcher = Batcher(scheme)


def sign(rng: Random, identity: bytes, key: Any, message: bytes) -> Item:
    nonce = power(G1, secret(rng))
    S1 = pair(nonce, G2)
    S2 = product(power(key, scheme.derive("a", m=message, S1=S1)), nonce)
    return scheme.item(identity=identity, m=message, S1=S1, S2=S2)


def sample(rng: Random, size: int) -> Sample:
    master, fixed = setup(rng)
    signers = [b"author of " + message for message in messages(size)]
    return fixed, [
        sign(rng, who, extract(master, who), m) for who, m in zip(signers, messages(size), strict=True)
    ]


if __name__ == "__main__":
    demonstrate(batcher, sample)
