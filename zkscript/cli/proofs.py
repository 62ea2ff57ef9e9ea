"""The commands that take a verifier and a proof: unlock, verify and broadcast."""

from dataclasses import asdict
from pathlib import Path

import click

import regtest
from unlock_builders.groth16 import check_inputs
from zkscript import api, policy
from zkscript.cli.options import bitcoind_option, format_option, json_option, node_program, proof_arguments
from zkscript.cli.output import progress, show_json, show_rows, warn
from zkscript.errors import InvalidProof
from zkscript.formats import read_proof, read_public, read_verifier
from zkscript.formats.files import about
from zkscript.groth16 import Proof
from zkscript.locks import Verifier


def _read(
    verifier_path: str, proof_path: str, public_path: str | None, format: str | None
) -> tuple[Verifier, Proof, list[int]]:
    verifier = read_verifier(verifier_path)
    proof = read_proof(proof_path, format=format, curve=verifier.key.curve)
    public = (
        read_public(public_path, format=format, curve=proof.curve)
        if public_path
        else list(proof.public or ())
    )
    with about(public_path or ("PUBLIC" if proof.public is None else proof_path)):
        check_inputs(verifier, public)
    return verifier, proof, public


def _unlock(
    verifier_path: str, proof_path: str, public_path: str | None, format: str | None
) -> tuple[Verifier, bytes]:
    verifier, proof, public = _read(verifier_path, proof_path, public_path, format)
    try:
        return verifier, api.unlock(verifier, proof, public)
    except InvalidProof as error:
        raise InvalidProof(f"{proof_path}: {error}") from None


@click.command()
@proof_arguments
@format_option
def unlock(verifier_path: str, proof_path: str, public_path: str | None, format: str | None) -> None:
    """Turn a proof into an unlocking script.

    Prints the script's hex and nothing else. An invalid proof is refused.

    \b
    Example:
      zkscript unlock verifier.json proof.json public.json > unlock.hex
    """
    click.echo(_unlock(verifier_path, proof_path, public_path, format)[1].hex())


@click.command()
@proof_arguments
@format_option
@json_option
def verify(
    verifier_path: str, proof_path: str, public_path: str | None, format: str | None, as_json: bool
) -> None:
    """Run the lock on a proof, with no node.

    Runs both scripts on bitcoinx under default relay policy. A failure names the check, and exits with 1.

    \b
    Example:
      zkscript verify verifier.json proof.json public.json
    """
    with progress("Running the scripts"):
        verdict = api.verify(*_read(verifier_path, proof_path, public_path, format))
    if as_json:
        show_json({"valid": bool(verdict), **asdict(verdict)})
    if not verdict:
        raise InvalidProof(f"{proof_path}: rejected: {verdict.reason}")
    if not as_json:
        click.echo("Valid: the proof unlocks the script on bitcoinx, under default relay policy.")


@click.command()
@proof_arguments
@format_option
@bitcoind_option
@json_option
def broadcast(
    verifier_path: str,
    proof_path: str,
    public_path: str | None,
    format: str | None,
    bitcoind: Path | None,
    as_json: bool,
) -> None:
    """Spend the lock on a throw-away regtest node.

    Starts a private node with the default relay policy, funds the lock, spends it, mines the spend
    and stops the node. No real coins are involved.

    \b
    Example:
      zkscript broadcast verifier.json proof.json public.json
    """
    verifier, unlocking_script = _unlock(verifier_path, proof_path, public_path, format)
    program = node_program(bitcoind)
    with progress("Spending on a regtest node"), regtest.RegtestNode(program) as node:
        result = regtest.broadcast(node, verifier.locking_script, unlocking_script)
    if result.validation_seconds > policy.MAX_VALIDATION_SECONDS:
        warn("validation took over 1 s. A node accepts that from its owner, but by default not from a peer.")
    if as_json:
        sizes = {"lock_bytes": len(verifier.locking_script), "unlock_bytes": len(unlocking_script)}
        show_json({"node": node.version, **sizes, **asdict(result)})
    else:
        show_rows(broadcast_rows(node.version, result))


def broadcast_rows(node_version: str, result: regtest.Broadcast) -> dict[str, str]:
    return {
        "Node": f"Bitcoin SV {node_version}, regtest, default relay policy",
        "Funding": f"{result.funding_txid}  {result.funding_size:,} bytes",
        "Spend": f"{result.spending_txid}  {result.spending_size:,} bytes",
        "Fee": f"{result.funding_fee + result.spending_fee:,} satoshis for the two",
        "Validation": f"{result.validation_seconds * 1000:,.0f} ms",
        "Mined": f"in block {result.block_height}",
    }
