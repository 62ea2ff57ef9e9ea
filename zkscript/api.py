"""The public functions that span the packages. `zkscript` exports them; docs/api.md lists them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from bitcoinx import PrivateKey

from regtest import Broadcast, RegtestNode
from regtest.local import Verdict
from regtest.rehearsal import NodeRehearsal, rehearse
from unlock_builders import Groth16Witness, build_refund, build_unlock
from unlock_builders.groth16 import required_inputs
from zkscript.errors import InputError
from zkscript.formats.files import StrPath, about
from zkscript.formats.schemes import parse_statement, parse_witness
from zkscript.formats.terms import parse_address, parse_private_key, parse_refund, parse_source
from zkscript.groth16 import Proof, VerificationKey
from zkscript.locks import Groth16Statement, Statement, Verifier, generate
from zkscript.pairing import Method
from zkscript.transaction import Spend

Witness: TypeAlias = Proof | Mapping[str, object] | bytes | str
"""A Groth16 proof, or what another scheme's witness file holds, with bytes allowed in place of hex."""


def gen_verifier(
    key: VerificationKey | Mapping[str, object],
    *,
    scheme: str = "groth16",
    method: Method = "auto",
    threshold: int | None = None,
    inputs: Mapping[int, int | str] | None = None,
    payee: str | None = None,
    refund: str | None = None,
    allow_weak: bool = False,
) -> Verifier:
    """The smallest verifier of that method in which no number is longer than `threshold` bytes.

    For a scheme other than groth16, `key` is that scheme's JSON object.
    `inputs` gives sources for public inputs by their numbers from 1; the rest are free. Read the
    result's `who_can_spend` and `warnings` before you lock coins with it.
    """
    if isinstance(key, VerificationKey) != (scheme == "groth16") or (inputs and scheme != "groth16"):
        raise InputError(
            "scheme: groth16 takes a key from `read_key` and `inputs`; the others take a mapping"
        )
    statement = (
        groth16_statement(key, inputs or {})
        if isinstance(key, VerificationKey)
        else parse_statement(scheme, key)
    )
    if not allow_weak:
        refuse_weak(statement)
    with about("payee"):
        address = None if payee is None else parse_address(payee)
    with about("refund"):
        terms = None if refund is None else parse_refund(refund)
    return generate(statement, method, threshold, address, terms)


def groth16_statement(key: VerificationKey, inputs: Mapping[int, int | str]) -> Groth16Statement:
    numbers = range(1, key.input_count + 1)
    for number in inputs.keys() - numbers:
        raise InputError(f"input {number}: the key has {key.input_count} public input(s), counted from 1")
    sources = []
    for number in numbers:
        with about(f"input {number}"):
            sources.append(parse_source(inputs.get(number, "free")))
    return Groth16Statement(key, tuple(sources))


def refuse_weak(statement: Statement) -> None:
    if statement.weakness:
        raise InputError(
            f"{statement.weakness}, so a {statement.witness} can be forged; "
            "--allow-weak makes the lock all the same"
        )


def public_inputs(
    verifier: Verifier, spend: Spend, *, data: Mapping[int, bytes] | None = None
) -> list[int | None]:
    """The public inputs to prove for this spend, with None for each that is free."""
    if not isinstance(verifier.statement, Groth16Statement):
        raise InputError("only a Groth16 lock has public inputs; see Spend.sighash for what to sign")
    return required_inputs(verifier.statement, spend.sighash(verifier.locking_script), data or {})


def unlock(
    verifier: Verifier,
    proof: Witness,
    public: Sequence[int] | None = None,
    *,
    data: Mapping[int, bytes] | None = None,
    spend: Spend | None = None,
    private_key: str | None = None,
) -> bytes:
    """The unlocking script. Raises InvalidProof if the proof does not verify.

    `data` holds the bytes behind each sha256 input. A lock with a payee or a transaction input needs
    the `spend`, and one with a payee needs that `private_key`, in wallet import format.
    """
    return build_unlock(verifier, _witness(verifier, proof, public, data), spend, _key(private_key))


def verify(
    verifier: Verifier,
    proof: Witness,
    public: Sequence[int] | None = None,
    *,
    data: Mapping[int, bytes] | None = None,
    spend: Spend | None = None,
    private_key: str | None = None,
) -> Verdict:
    """Run both scripts on bitcoinx under default relay policy."""
    return rehearse(verifier, _witness(verifier, proof, public, data), spend, _key(private_key))


def broadcast(
    verifier: Verifier,
    proof: Witness,
    public: Sequence[int] | None = None,
    *,
    data: Mapping[int, bytes] | None = None,
    private_key: str | None = None,
    bitcoind: StrPath | None = None,
) -> Broadcast:
    """Start a regtest node, fund the lock, spend it and mine the spend."""
    rehearsal = NodeRehearsal(verifier, _witness(verifier, proof, public, data), _key(private_key))
    with RegtestNode(None if bitcoind is None else Path(bitcoind)) as node:
        return rehearsal.run(node)


def refund(verifier: Verifier, spend: Spend, private_key: str) -> bytes:
    """The unlocking script that takes the coins back.

    The transaction's nLockTime must be a height, the lock's or more, and this input's sequence not final.
    """
    return build_refund(verifier, spend, _key(private_key))


def _witness(
    verifier: Verifier, proof: Witness, public: Sequence[int] | None, data: Mapping[int, bytes] | None
) -> object:
    if isinstance(proof, Proof):
        return Groth16Witness(proof, public, data or {})
    return parse_witness(verifier.statement, dict(proof) if isinstance(proof, Mapping) else proof)


def _key(text: str | None) -> PrivateKey | None:
    with about("private_key"):
        return None if text is None else parse_private_key(text)
