"""Cha and Cheon: identity-based signatures by different signers."""

from random import Random
from typing import Any

from authority import IDENTITY_TAG, extract, public_key, setup
from toolkit import Sample, demonstrate, messages, power, secret

from zkscript.batching import Batcher, Item, Scheme, e

scheme = Scheme("ChCh")
g, P = scheme.g2("g", "fixed"), scheme.g2("P", "fixed")
pk = scheme.hash_to_g1("pk", scheme.data("identity", "pinned"), tag=IDENTITY_TAG)
m, S1, S2 = scheme.data("m", "supplied"), scheme.g1("S1", "supplied"), scheme.g1("S2", "supplied")
a = scheme.hash_to_scalar("a", m, S1, tag=b"ChCh")
scheme.require(e(S2, g), e(S1 * pk**a, P))
batcher = Batcher(scheme)


def sign(rng: Random, identity: bytes, key: Any, message: bytes) -> Item:
    s = secret(rng)
    S1 = power(public_key(identity), s)
    S2 = power(key, s + scheme.derive("a", m=message, S1=S1))
    return scheme.item(identity=identity, m=message, S1=S1, S2=S2)


def sample(rng: Random, size: int) -> Sample:
    master, fixed = setup(rng)
    signers = [b"author of " + message for message in messages(size)]
    return fixed, [
        sign(rng, who, extract(master, who), m) for who, m in zip(signers, messages(size), strict=True)
    ]


if __name__ == "__main__":
    demonstrate(batcher, sample)
