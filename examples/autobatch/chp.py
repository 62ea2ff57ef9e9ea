"""Camenisch, Hohenberger and Pedersen: different signers, each with one signature in a time period."""

from random import Random
from typing import Any

from toolkit import G2, Sample, demonstrate, messages, power, product, secret

from zkscript.batching import Batcher, Item, Scheme, e

scheme = Scheme("CHP")
g, period = scheme.g2("g", "fixed"), scheme.data("period", "fixed")
pk, m, sig = scheme.g2("pk", "pinned"), scheme.data("m", "supplied"), scheme.g1("sig", "supplied")
a, h = scheme.hash_to_g1("a", period, tag=b"CHP-a"), scheme.hash_to_g1("h", period, tag=b"CHP-h")
b = scheme.hash_to_scalar("b", m, period, tag=b"CHP-b")
scheme.require(e(sig, g), e(a, pk) * e(h, pk) ** b)
batcher = Batcher(scheme)


def keygen(rng: Random) -> tuple[int, Any]:
    x = secret(rng)
    return x, power(G2, x)


def sign(x: int, key: Any, when: bytes, message: bytes) -> Item:
    a, h, b = (scheme.derive(name, period=when, m=message) for name in "ahb")
    return scheme.item(pk=key, m=message, sig=power(product(a, power(h, b)), x))


def sample(rng: Random, size: int) -> Sample:
    when = b"period 1"
    return {"g": G2, "period": when}, [sign(*keygen(rng), when, message) for message in messages(size)]


if __name__ == "__main__":
    demonstrate(batcher, sample)
