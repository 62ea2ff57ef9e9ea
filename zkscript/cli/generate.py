"""The gen-verifier command."""

from pathlib import Path
from typing import get_args

import click

from zkscript import example, locks, policy
from zkscript.cli.options import Parsed, curve_option, format_option, json_option
from zkscript.cli.output import note, progress, show_json, show_rows, warn
from zkscript.curves import Curve
from zkscript.errors import InputError
from zkscript.formats import read_key, write_verifier
from zkscript.formats.sizes import parse_size
from zkscript.pairing import Method


@click.command("gen-verifier")
@click.argument("key_path", metavar="[KEY]", required=False)
@click.option(
    "--threshold",
    type=Parsed("size", parse_size),
    help="The longest number that the script may use, such as 2kB. Default: 10kB, the relay limit.",
)
@click.option(
    "--method",
    type=click.Choice(get_args(Method), case_sensitive=False),
    default="auto",
    help="auto, the default, takes the smallest script that fits the threshold.",
)
@click.option("-o", "--output", type=click.Path(path_type=Path), default="verifier.json", show_default=True)
@format_option
@curve_option
@json_option
def gen_verifier(
    key_path: str | None,
    threshold: int | None,
    method: Method,
    output: Path,
    format: str | None,
    curve: Curve | None,
    as_json: bool,
) -> None:
    """Turn a verification key into a locking script.

    Writes the verifier file, which holds the script and all that is needed to unlock it: keep it
    for as long as it locks coins. With no KEY, uses a bundled example key.

    \b
    Example:
      zkscript gen-verifier verification_key.json --threshold 2kB -o verifier.json
    """
    key = read_key(example.key_path() if key_path is None else key_path, format=format, curve=curve)
    if key_path and Path(key_path).resolve() == output.resolve():
        raise InputError(f"{output}: is the key itself; name another file with -o")
    if key_path is None:
        proof, public = example.proof_paths()[0]
        note(
            "No KEY given: using the bundled example key. Its proofs are public: lock no real coins with it."
        )
        note(f"Try: zkscript verify {output} {proof} {public}")
    with progress("Generating the verifier"):
        verifier = locks.gen_verifier(key, method=method, threshold=threshold)
    if backup := write_verifier(verifier, output):
        note(f"{output} held something else, which is now {backup}.")
    for warning in verifier.warnings:
        warn(warning)
    if as_json:
        show_json({"file": str(output), **summary(verifier)})
    else:
        show_rows({**summary_rows(verifier), "Written to": str(output)})


def summary(verifier: locks.Verifier, fee_rate: int = policy.FEE_RATE) -> dict[str, object]:
    lock, unlock = len(verifier.locking_script), verifier.unlock_size
    return {
        "curve": verifier.key.curve.name,
        "public_inputs": verifier.key.input_count,
        "method": verifier.method,
        "form": verifier.form.value,
        "threshold": verifier.threshold,
        "longest_number": verifier.script.longest_number,
        "lock_bytes": lock,
        "unlock_bytes": unlock,
        "total_bytes": lock + unlock,
        "fee_satoshis": policy.fee(lock + unlock, fee_rate),
        "fee_rate": fee_rate,
        "warnings": verifier.warnings,
    }


def summary_rows(verifier: locks.Verifier, fee_rate: int = policy.FEE_RATE) -> dict[str, str]:
    key, lock, unlock = verifier.key, len(verifier.locking_script), verifier.unlock_size
    total = lock + unlock
    form = "" if verifier.method == verifier.form.value else f" ({verifier.form.value})"
    return {
        "Key": f"Groth16 on {key.curve.name}, {key.input_count} public input{'s' * (key.input_count != 1)}",
        "Method": f"{verifier.method}{form}, no number over {verifier.script.longest_number:,} bytes",
        "Lock": f"{lock:,} bytes",
        "Unlock": f"{unlock:,} bytes at most",
        "Fee": f"{policy.fee(total, fee_rate):,} satoshis for {total:,} bytes at {fee_rate} sat/kB",
    }
