"""Waters's identity-based signatures by different signers, with hashes cut into Z digits of 32 bits."""

from math import prod
from random import Random
from typing import Any

from toolkit import G1, G2, Sample, Values, demonstrate, messages, pair, power, product, secret, secrets

from zkscript.batching import Batcher, Item, Scheme, e

Z = 5
BASES = [f"u{i}" for i in range(1, Z + 1)]

scheme = Scheme("Waters05")
g, uk, um = (scheme.g2(name, "fixed") for name in ("g", "uk", "um"))
u, A = [scheme.g2(name, "fixed") for name in BASES], scheme.gt("A", "fixed")
K = scheme.hash_to_scalar("K", scheme.data("identity", "pinned"), tag=b"Waters05-identity")
M = scheme.hash_to_scalar("M", scheme.data("message", "supplied"), tag=b"Waters05-message")
k, m = scheme.digits("k", K, count=Z, bits=32), scheme.digits("m", M, count=Z, bits=32)
S1, S2, S3 = (scheme.g1(name, "supplied") for name in ("S1", "S2", "S3"))
of_identity, of_message = prod(map(pow, u, k), start=uk), prod(map(pow, u, m), start=um)
scheme.require(e(S1, g) * e(S2, of_identity) * e(S3, of_message), A)
batcher = Batcher(scheme)


def setup(rng: Random) -> tuple[Any, Values, Values]:
    """The master key, the parameters in G1, for signers, and the fixed values."""
    master, logs = power(G1, secret(rng)), secrets(rng, " ".join(["uk", "um", *BASES]))
    in_g1, in_g2 = ({name: power(base, log) for name, log in logs.items()} for base in (G1, G2))
    return master, in_g1, in_g2 | {"g": G2, "A": pair(master, G2)}


def waters_hash(in_g1: Values, digit: str, **given: bytes) -> Any:
    powers = [
        power(in_g1[base], scheme.derive(f"{digit}{i}", **given)) for i, base in enumerate(BASES, start=1)
    ]
    return product(in_g1[f"u{digit}"], *powers)


def extract(rng: Random, master: Any, in_g1: Values, identity: bytes) -> tuple[Any, Any]:
    r = secret(rng)
    return product(master, power(waters_hash(in_g1, "k", identity=identity), r)), power(G1, -r)


def sign(rng: Random, in_g1: Values, identity: bytes, key: tuple[Any, Any], message: bytes) -> Item:
    s = secret(rng)
    S1 = product(key[0], power(waters_hash(in_g1, "m", message=message), s))
    return scheme.item(identity=identity, message=message, S1=S1, S2=key[1], S3=power(G1, -s))


def sample(rng: Random, size: int) -> Sample:
    master, in_g1, fixed = setup(rng)
    signers = [(b"author of " + message, message) for message in messages(size)]
    return fixed, [sign(rng, in_g1, who, extract(rng, master, in_g1, who), m) for who, m in signers]


if __name__ == "__main__":
    demonstrate(batcher, sample)
