"""The public functions that span the packages. `zkscript` exports them; docs/api.md lists them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import regtest
from unlock_builders.groth16 import build_unlock, is_valid
from zkscript.errors import InvalidProof
from zkscript.formats.files import StrPath
from zkscript.groth16 import Proof
from zkscript.locks import Verifier
from zkscript.script import interpreter


@dataclass(frozen=True)
class Verdict:
    """What the scripts made of a spend. It is true if the spend is valid."""

    reason: str | None = None
    failed_check: str | None = None
    """The name of the check that stopped the script, if one did."""

    def __bool__(self) -> bool:
        return self.reason is None


def unlock(verifier: Verifier, proof: Proof, public: Sequence[int] = ()) -> bytes:
    """The unlocking script. Raises InvalidProof if the proof does not verify."""
    if not is_valid(verifier, proof, public):
        raise InvalidProof("the proof is not valid for this key and these public inputs")
    return build_unlock(verifier, proof, public)


def verify(verifier: Verifier, proof: Proof, public: Sequence[int] = ()) -> Verdict:
    """Run both scripts on bitcoinx under default relay policy."""
    return judge(verifier, build_unlock(verifier, proof, public))


def judge(verifier: Verifier, unlocking_script: bytes) -> Verdict:
    outcome = interpreter.run(verifier.locking_script, unlocking_script)
    check = None if outcome.offset is None else verifier.script.listing.check_at(outcome.offset)
    return Verdict(f'the check "{check}" failed' if check else outcome.error, check)


def broadcast(
    verifier: Verifier, proof: Proof, public: Sequence[int] = (), *, bitcoind: StrPath | None = None
) -> regtest.Broadcast:
    """Start a regtest node, fund the lock, spend it and mine the spend."""
    unlocking_script = unlock(verifier, proof, public)
    with regtest.RegtestNode(None if bitcoind is None else Path(bitcoind)) as node:
        return regtest.broadcast(node, verifier.locking_script, unlocking_script)
