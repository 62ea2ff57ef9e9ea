"""The key authority that the identity-based schemes of Hess, ChCh and CYH have in common."""

from random import Random
from typing import Any

from toolkit import G2, Values, power, secret

from zkscript.batching import Scheme

IDENTITY_TAG = b"identity"

_keys = Scheme("identities")
_keys.hash_to_g1("pk", _keys.data("identity", "pinned"), tag=IDENTITY_TAG)


def setup(rng: Random) -> tuple[int, Values]:
    master = secret(rng)
    return master, {"g": G2, "P": power(G2, master)}


def public_key(identity: bytes) -> Any:
    return _keys.derive("pk", identity=identity)


def extract(master: int, identity: bytes) -> Any:
    return power(public_key(identity), master)
