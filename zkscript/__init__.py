"""Generates Bitcoin (BSV) Script that verifies pairings and Groth16 proofs.

The names in `__all__` are the public API, and later releases keep them working. Every other name,
here and in `unlock_builders` and `regtest`, may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regtest import NodeError, NodeUnavailable
    from regtest.local import Verdict
    from zkscript.api import (
        broadcast,
        combine_shares,
        gen_custom_verifier,
        gen_verifier,
        public_inputs,
        refund,
        unlock,
        verify,
    )
    from zkscript.custom import Builder, Value
    from zkscript.errors import InputError, InvalidProof, ThresholdError, ZkscriptError
    from zkscript.formats import read_key, read_proof, read_public, read_verifier, write_verifier
    from zkscript.locks import Verifier
    from zkscript.transaction import Spend

__all__ = [
    "Builder",
    "InputError",
    "InvalidProof",
    "NodeError",
    "NodeUnavailable",
    "Spend",
    "ThresholdError",
    "Value",
    "Verdict",
    "Verifier",
    "ZkscriptError",
    "broadcast",
    "combine_shares",
    "gen_custom_verifier",
    "gen_verifier",
    "public_inputs",
    "read_key",
    "read_proof",
    "read_public",
    "read_verifier",
    "refund",
    "unlock",
    "verify",
    "write_verifier",
]
_HOMES = ("zkscript.errors", "zkscript.api", "zkscript.custom", "zkscript.formats", "regtest")


def __getattr__(name: str) -> object:
    # On demand, because the API builds on `unlock_builders` and `regtest`, which import this package.
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(home), name):
            return getattr(module, name)
    raise AttributeError(f"module 'zkscript' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
