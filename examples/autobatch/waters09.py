"""Waters's dual-system signatures, all by one signer.

The published verifier encrypts with random s1, s2 and t and then decrypts. Its equation is linear in
those three, so it is these three equations under random exponents, which the batcher supplies.
"""

from random import Random

from toolkit import G1, G2, Sample, Values, demonstrate, messages, pair, power, secret, secrets

from zkscript.batching import Batcher, Item, Scheme, e

scheme = Scheme("Waters09")
g, gb, ga1, ga2, gba1, gba2 = (scheme.g2(name, "fixed") for name in ("g", "gb", "ga1", "ga2", "gba1", "gba2"))
tau1, tau2, tau1b, tau2b = (scheme.g2(name, "fixed") for name in ("tau1", "tau2", "tau1b", "tau2b"))
u, w, h = (scheme.g2(name, "fixed") for name in "uwh")
A = scheme.gt("A", "fixed")
M = scheme.hash_to_scalar("M", scheme.data("m", "supplied"), tag=b"Waters09")
tag = scheme.scalar("tag", "supplied")
s1, s2, s3, s4, s5, s6, s7, sK = (scheme.g1(f"s{i}", "supplied") for i in "1234567K")
scheme.require(e(s1, gb) * e(s2, gba1) * e(s3, ga1), e(s6, tau1) * e(s7, tau1b))
scheme.require(e(s1, gb) * e(s4, gba2) * e(s5, ga2), e(s6, tau2) * e(s7, tau2b) * A)
scheme.require(e(s7, u**M * w**tag * h), e(sK, g))
batcher = Batcher(scheme)


def keygen(rng: Random) -> tuple[Values, Values]:
    key = secrets(rng, "alpha a1 a2 b v v1 v2 u w h")
    a1, a2, b = key["a1"], key["a2"], key["b"]
    tau1, tau2 = key["v"] + key["v1"] * a1, key["v"] + key["v2"] * a2
    logs = {"g": 1, "gb": b, "ga1": a1, "ga2": a2, "gba1": b * a1, "gba2": b * a2}
    logs |= {"tau1": tau1, "tau2": tau2, "tau1b": tau1 * b, "tau2b": tau2 * b} | {n: key[n] for n in "uwh"}
    fixed = {name: power(G2, log) for name, log in logs.items()}
    return key, fixed | {"A": pair(power(G1, key["alpha"]), fixed["gba1"])}


def sign(rng: Random, key: Values, message: bytes) -> Item:
    r1, r2, z1, z2, tag = (secret(rng) for _ in range(5))
    r, alpha, b = r1 + r2, key["alpha"], key["b"]
    logs = {
        "s1": alpha * key["a1"] + key["v"] * r,
        "s2": key["v1"] * r + z1 - alpha,
        "s3": -b * z1,
        "s4": key["v2"] * r + z2,
        "s5": -b * z2,
        "s6": b * r2,
        "s7": r1,
        "sK": r1 * (key["u"] * scheme.derive("M", m=message) + key["w"] * tag + key["h"]),
    }
    return scheme.item(m=message, tag=tag, **{name: power(G1, log) for name, log in logs.items()})


def sample(rng: Random, size: int) -> Sample:
    key, fixed = keygen(rng)
    return fixed, [sign(rng, key, message) for message in messages(size)]


if __name__ == "__main__":
    demonstrate(batcher, sample)
