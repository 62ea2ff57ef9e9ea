"""What a spender gives the commands: the witness's files, the transaction, and a private key."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import click
from bitcoinx import PrivateKey

from unlock_builders import Groth16Witness
from unlock_builders.groth16 import check_public
from zkscript.cli.options import Parsed, format_option
from zkscript.formats import read_proof, read_public, schemes
from zkscript.formats.files import about
from zkscript.formats.spends import read_data, read_private_key, read_spend
from zkscript.formats.terms import parse_numbered, parse_private_key
from zkscript.locks import BatchStatement, Groth16Statement, Statement
from zkscript.locks.batch import items_of
from zkscript.transaction import Spend

Command = TypeVar("Command", bound=Callable[..., None])
Numbered = Sequence[tuple[int, str]]
Hashed = Mapping[int, bytes]
KEY_VARIABLE = "ZKSCRIPT_PRIVATE_KEY"

key_file_option = click.option(
    "--key-file", metavar="FILE", help=f"A private key in WIF, for a signature. Default: ${KEY_VARIABLE}."
)


def witness_arguments(command: Command) -> Command:
    """Adds verifier_path, files, format, data and key_file."""
    data = click.option(
        "--data",
        type=Parsed("N=FILE", parse_numbered),
        multiple=True,
        help="The file whose bytes hash to input N, for a sha256 input. For a batch, once for each proof.",
    )
    files = click.argument("files", metavar="PROOF [PUBLIC]...", nargs=-1)
    return click.argument("verifier_path", metavar="VERIFIER")(
        files(format_option(data(key_file_option(command))))
    )


def spend_options(command: Command) -> Command:
    """Adds tx, satoshis and index."""
    tx = click.option("--tx", metavar="FILE", help="The spending transaction, for a lock that is tied to it.")
    satoshis = click.option(
        "--satoshis", type=click.IntRange(min=0), help="With --tx: the locked coin's value."
    )
    index = click.option(
        "--index", type=click.IntRange(min=0), default=0, help="With --tx: which input spends it. Default: 0."
    )
    return tx(satoshis(index(command)))


def files_per_witness(statement: Statement, count: int) -> int:
    """How many of that many files make one witness: a proof may come with its public inputs."""
    items = items_of(statement)
    return len(items) * (2 if isinstance(items[0], Groth16Statement) and count % (2 * len(items)) == 0 else 1)


def read_witness(
    statement: Statement, files: Sequence[str], data: Sequence[Hashed] = (), format: str | None = None
) -> object:
    """`data` is from `read_hashed_data`."""
    hashed = data or [{}] * len(items_of(statement))
    if isinstance(statement, BatchStatement):
        return _read_batch(statement, files, hashed, format)
    return _read_one(statement, files, hashed[0], format)


def _read_one(statement: Statement, files: Sequence[str], data: Hashed, format: str | None) -> object:
    if not isinstance(statement, Groth16Statement):
        if len(files) != 1 or data or format:
            raise click.UsageError(
                f"After VERIFIER, give the {statement.witness}'s file, and no --data or --format."
            )
        return schemes.read_witness(statement, files[0])
    if not 1 <= len(files) <= 2:
        raise click.UsageError("After VERIFIER, give PROOF, and PUBLIC if the lock has a free input.")
    proof = read_proof(files[0], format=format, curve=statement.curve)
    public = read_public(files[1], format=format, curve=proof.curve) if files[1:] else proof.public
    with about(files[-1] if public is not None else "PUBLIC"):
        check_public(statement, public)
    return Groth16Witness(proof, public, data)


def _read_batch(
    batch: BatchStatement, files: Sequence[str], data: Sequence[Hashed], format: str | None
) -> object:
    """The items' files come one item after another."""
    count, first = len(batch.items), batch.items[0]
    if len(files) != files_per_witness(batch, len(files)):
        each = "PROOF PUBLIC" if isinstance(first, Groth16Statement) else "one file"
        raise click.UsageError(
            f"After VERIFIER, give {each} for each of the batch's {count} {first.witness}s."
        )
    size = len(files) // count
    witnesses = []
    for i, item in enumerate(batch.items):
        with about(f"{batch.label(i)} of {count}"):
            witnesses.append(_read_one(item, files[i * size : (i + 1) * size], data[i], format))
    return witnesses


def read_hashed_data(statement: Statement, data: Numbered) -> list[Hashed]:
    """The --data of each item of the statement. An input's options go to the items in turn."""
    count = len(items_of(statement))
    paths = {number: [path for each, path in data if each == number] for number, _ in data}
    for number, given in paths.items():
        if len(given) != count:
            times = "once" if count == 1 else f"{count} times, in the order of the proofs"
            raise click.UsageError(f"Give --data {number}=FILE {times}.")
    return [{number: read_data(given[i]) for number, given in paths.items()} for i in range(count)]


def given_spend(tx: str | None, satoshis: int | None, index: int) -> Spend | None:
    if (tx is None) != (satoshis is None):
        raise click.UsageError("--tx and --satoshis go together.")
    return None if tx is None or satoshis is None else read_spend(tx, satoshis, index)


def given_key(key_file: str | None) -> PrivateKey | None:
    if key_file is not None:
        return read_private_key(key_file)
    with about(KEY_VARIABLE):
        return parse_private_key(text) if (text := os.environ.get(KEY_VARIABLE)) else None
