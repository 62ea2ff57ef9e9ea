"""The gen-verifier command."""

from os.path import realpath
from pathlib import Path
from typing import get_args

import click

from regtest.wallet import P2PKH
from zkscript import example
from zkscript.chain.holdings import coin_on
from zkscript.cli.connection import Connection, connection_options
from zkscript.cli.options import DESTINATION, Parsed, curve_option, format_option, json_option
from zkscript.cli.origins import ledger_of
from zkscript.cli.output import note, progress, show_json, show_rows, warn
from zkscript.cli.summary import costs, costs_line, summary, summary_rows
from zkscript.cli.terms import TermOptions, scheme_option, term_options
from zkscript.documents import write_verifier
from zkscript.errors import InputError, about
from zkscript.formats.coin_files import CoinFile, GivenCoin, parse_given_coin
from zkscript.formats.durations import parse_milliseconds
from zkscript.formats.sizes import parse_size
from zkscript.lock.choice import MAX_TIME
from zkscript.lock.recovery import recover
from zkscript.lock.risks import refuse_weak
from zkscript.lock.tree import Lock
from zkscript.lock.verifier import Verifier, candidates
from zkscript.pairing import Method


@click.command("gen-verifier")
@click.argument("key_path", metavar="[KEY | LOCK]", required=False)
@scheme_option
@click.option(
    "--threshold",
    type=Parsed("size", parse_size),
    help="The longest number that the script may use, such as 2kB. Default: 10kB, the relay limit.",
)
@click.option(
    "--method",
    type=click.Choice(get_args(Method), case_sensitive=False),
    default="auto",
    help="auto, the default, takes the smallest script that fits the threshold and --max-time.",
)
@click.option(
    "--max-time",
    type=Parsed("time", parse_milliseconds),
    help=f"The longest that a slow node may take over a spend, such as 0.5s. Default for auto: {MAX_TIME}ms. "
    "With a named method, it only warns.",
)
@term_options
@click.option("--allow-weak", is_flag=True, help="Accept a key or an equation that anyone can satisfy.")
@click.option(
    "--coin",
    type=Parsed("COIN", parse_given_coin),
    help="Make a lost file again: try methods, thresholds and releases until the script is this coin's.",
)
@click.option("-o", "--output", type=DESTINATION, default="verifier.json", show_default=True)
@format_option
@curve_option
@connection_options
@json_option
def gen_verifier(
    key_path: str | None,
    scheme: str | None,
    threshold: int | None,
    method: Method,
    max_time: int | None,
    terms: TermOptions,
    allow_weak: bool,
    coin: GivenCoin | None,
    connection: Connection,
    output: Path,
    as_json: bool,
) -> None:
    """Turn a verification key, or a lock.json, into a locking script.

    Writes the verifier file, which holds the script and all that is needed to unlock it: keep it
    for as long as it locks coins. With no KEY, uses a bundled example key.

    \b
    Example:
      zkscript gen-verifier verification_key.json --threshold 2kB -o verifier.json
      zkscript gen-verifier verification_key.json --input 1=42 --input 2=transaction
      zkscript gen-verifier groth16_vk.bin --program 0x0056... --public-values sighash,bytes
      zkscript gen-verifier lock.json
      zkscript gen-verifier --scheme drand info.json --round 1000
      zkscript gen-verifier verification_key.json --input 1=42 --coin TXID:0 --indexer URL
    """
    if realpath(output) in (realpath(path) for path in (key_path, terms.public, terms.sym) if path):
        raise InputError(f"{output}: is one of the files being read; name another with -o")
    if key_path is None and scheme not in (None, "groth16"):
        raise click.UsageError(f"--scheme {scheme} needs a file: only groth16 has a bundled example.")
    lock = terms.lock(str(example.key_path()) if key_path is None else key_path, scheme)
    if not (allow_weak or coin):
        with about(key_path or "the example key"):
            refuse_weak(lock)
    if key_path is None:
        note(
            "No KEY given: using the bundled example key. Its proofs are public: lock no real coins with it."
        )
        if len(paths := example.proof_paths()) >= (count := terms.batch or 1):
            note(f"Try: zkscript verify {output} {' '.join(f'{a} {b}' for a, b in paths[:count])}")
    if coin:
        verifier, others = _recovered(lock, coin, connection, method, threshold), list[Verifier]()
    else:
        with progress("Generating the verifier"):
            verifier, *others = candidates(lock, method, threshold, max_time=max_time)
    if backup := write_verifier(verifier, output):
        note(f"{output} held something else, which is now {backup}.")
    for warning in verifier.warnings:
        warn(warning)
    if as_json:
        choice = {"max_time": verifier.max_time, "next_best": costs(others[0]) if others else None}
        show_json({"file": str(output), **summary(verifier), **choice})
    else:
        next_best = {"Next best": costs_line(others[0])} if others else {}
        show_rows({**summary_rows(verifier), **next_best, "Written to": str(output)})
        click.echo(f"\n{verifier.who_can_spend}")


def _recovered(
    lock: Lock, coin: GivenCoin, connection: Connection, method: Method, threshold: int | None
) -> Verifier:
    if isinstance(coin, CoinFile):
        coin = coin.coin(lambda script: len(script) > len(P2PKH), "more than an address")
    script = coin.script or coin_on(ledger_of(connection.open()), coin)[0].script
    with progress("Looking for the coin's script") as advance, about(str(coin.outpoint)):
        verifier = recover(lock, script, method, threshold, lambda text: advance(0, 1, text))
    state = verifier.state_of(script)
    held = f", which holds the state {','.join(map(str, state))}" if state else ""
    note(f"This is the script of {coin.outpoint}{held}, as release {verifier.release} makes it.")
    return verifier
