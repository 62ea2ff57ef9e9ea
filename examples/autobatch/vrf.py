"""Hohenberger and Waters's verifiable random function, on inputs of BITS bits under one key."""

from random import Random

from toolkit import G1, G2, Sample, Values, demonstrate, pair, power, secret, secrets

from zkscript.batching import Batcher, Item, Scheme, e

BITS = 8

scheme = Scheme("VRF")
g1, U1 = scheme.g1("g1", "fixed"), scheme.g1("U1", "fixed")
g2, h, Uhat = (scheme.g2(name, "fixed") for name in ("g2", "h", "Uhat"))
U = {t: scheme.g2(f"U{t}", "fixed") for t in (0, *range(2, BITS + 1))}
bits = scheme.digits("x", scheme.scalar("x", "supplied", bits=BITS), count=BITS, bits=1)
y, pi = scheme.gt("y", "supplied"), [scheme.g1(f"pi{t}", "supplied") for t in range(BITS + 1)]
scheme.require(e(pi[1], g2), e(g1 ** (1 - bits[0]) * U1 ** bits[0], Uhat))
for t, bit in enumerate(bits[1:], start=2):
    scheme.require(e(pi[t], g2), e(pi[t - 1] ** (1 - bit), g2) * e(pi[t - 1] ** bit, U[t]))
scheme.require(e(pi[0], g2), e(pi[BITS], U[0]))
scheme.require(e(pi[0], h), y)
batcher = Batcher(scheme)


def keygen(rng: Random) -> tuple[Values, Values]:
    key = secrets(rng, " ".join(["Uhat", *(f"U{t}" for t in range(BITS + 1))]))
    fixed = {name: power(G1 if name == "U1" else G2, log) for name, log in key.items()}
    return key, fixed | {"g1": G1, "g2": G2, "h": power(G2, secret(rng))}


def prove(key: Values, fixed: Values, x: int) -> Item:
    proof, log = {}, key["Uhat"]
    for t in range(1, BITS + 1):
        log *= key[f"U{t}"] if x >> t - 1 & 1 else 1
        proof[f"pi{t}"] = power(G1, log)
    proof["pi0"] = power(G1, log * key["U0"])
    return scheme.item(x=x, **proof, y=pair(proof["pi0"], fixed["h"]))


def sample(rng: Random, size: int) -> Sample:
    key, fixed = keygen(rng)
    return fixed, [prove(key, fixed, x) for x in rng.sample(range(1 << BITS), size)]


if __name__ == "__main__":
    demonstrate(batcher, sample)
