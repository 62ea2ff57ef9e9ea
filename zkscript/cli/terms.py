"""Turns the KEY argument and its options into a lock."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any, Final, Literal, TypeVar

import click

from zkscript.circuits.keys import CircuitKey
from zkscript.cli.options import Parsed
from zkscript.curves import Curve
from zkscript.documents.lock_file import is_lock_file, read_lock
from zkscript.errors import InputError
from zkscript.formats.coins import parse_satoshis
from zkscript.formats.public_values import FIELDS
from zkscript.formats.signals import read_names
from zkscript.formats.terms import SOURCES, numbered_sources, parse_address, parse_labelled, parse_refund
from zkscript.lock import Lock, Part, Statement
from zkscript.lock.distinct import MAX_BATCH
from zkscript.lock.shorthand import Refund, guarded
from zkscript.schemes.files import read_key
from zkscript.schemes.groth16 import programs
from zkscript.schemes.registry import SCHEMES, parse_statement, statement_document
from zkscript.transaction import Address

T = TypeVar("T")
NONE: Final = "none"


def _or_none(parse: Callable[[str], T]) -> Callable[[str], T | Literal["none"]]:
    return lambda text: NONE if text.strip().lower() == NONE else parse(text)


scheme_option = click.option(
    "--scheme",
    type=click.Choice(list(SCHEMES), case_sensitive=False),
    help="What the lock asks for. A key tells its own scheme. For the others, KEY is that scheme's JSON.",
)
_STATEMENT_OPTIONS = (
    click.option(
        "--input",
        "inputs",
        type=Parsed("N=SOURCE", parse_labelled),
        multiple=True,
        help=f"Where public input N (from 1, or a name from --sym) comes from: {SOURCES}.",
    ),
    click.option("--sym", metavar="FILE", help="circom's .sym file, which names the public inputs."),
    click.option("--program", metavar="ID", help="SP1 and RISC Zero: the program's key or image ID, in hex."),
    click.option(
        "--public-values",
        metavar="FIELD,...",
        help=f"All that the program must output, in order: {FIELDS}. Default: bytes.",
    ),
    click.option(
        "--zkvm",
        metavar="RELEASE",
        help="The program's release, such as risc0-3.0, if the key does not tell it.",
    ),
    click.option(
        "--commitment-hash",
        metavar="HASH",
        help="gnark: keccak256 or sha256, if the prover hashes its commitments for Solidity.",
    ),
    click.option(
        "--fee-cap",
        type=Parsed("satoshis", parse_satoshis),
        help="Let each step of a contract pay its own fee, up to this much.",
    ),
    click.option(
        "--public",
        metavar="FILE",
        help="Fix the inputs to those in this file; --input overrides it. "
        "With --program, it only tells the release.",
    ),
    click.option(
        "--batch",
        type=click.IntRange(1, MAX_BATCH),
        metavar="N",
        help="groth16, plonk and bls: ask for N proofs or signatures, all for different statements, at once.",
    ),
    click.option(
        "--round",
        type=click.IntRange(min=1),
        metavar="N",
        help="drand: the round whose beacon opens the lock.",
    ),
    click.option("--condition", metavar="HEX", help="drand: your own script, to run on the randomness."),
)
_GUARD_OPTIONS = (
    click.option(
        "--payee",
        type=Parsed("address", _or_none(parse_address)),
        help="Also demand this address's signature.",
    ),
    click.option(
        "--refund",
        type=Parsed("ADDRESS@HEIGHT", _or_none(parse_refund)),
        help="Let this address take the coins back from that block height.",
    ),
)


@dataclass(frozen=True)
class TermOptions:
    inputs: Sequence[tuple[str, str]] = ()
    sym: str | None = None
    program: str | None = None
    public_values: str | None = None
    zkvm: str | None = None
    commitment_hash: str | None = None
    fee_cap: int | None = None
    public: str | None = None
    batch: int | None = None
    round: int | None = None
    condition: str | None = None
    payee: Address | Literal["none"] | None = None
    refund: Refund | Literal["none"] | None = None
    format: str | None = None
    curve: Curve | None = None

    def lock(self, path: str, scheme: str | None) -> Lock:
        """From lock.json, or from a key or another scheme's statement."""
        if scheme is None and is_lock_file(path):
            self._given((), f"{path}, which states its own terms")
            lock = read_lock(path)
        elif scheme:
            lock = Part(self.statement(scheme, path))
        else:
            key = read_key(path, format=self.format, curve=self.curve)
            lock = Part(self.statement(key.system.lower(), key))
        return guarded(
            lock, None if self.payee == NONE else self.payee, None if self.refund == NONE else self.refund
        )

    def statement(self, scheme: str, path: str | CircuitKey, like: Statement | None = None) -> Statement:
        """Where both the file and the options are silent, it is `like` that other statement."""
        format = SCHEMES[scheme]
        given = self._given(format.options, f"--scheme {scheme}")
        theirs = {**statement_document(like), "curve": like.curve.name} if like else {}
        defaults = {name: theirs[name] for name in format.options if name in theirs}
        if given.keys() & {"public", "zkvm"} or ("program" in given and "program" not in defaults):
            defaults.pop("inputs", None)
        if "public" in given and not given.keys() & programs.FIELDS:
            defaults = {name: value for name, value in defaults.items() if name not in programs.FIELDS}
        if isinstance(sources := defaults.get("inputs"), list):
            # Never the other statement's names: whoever wrote those could have swapped them.
            names = read_names(given.pop("sym"), len(sources)) if "sym" in given else ()
            stated = numbered_sources(given.get("inputs", {}), names, len(sources))
            given["inputs"] = dict(enumerate(sources, start=1)) | stated
        return parse_statement(scheme, {**given, format.file_field: path}, defaults=defaults)

    def _given(self, allowed: tuple[str, ...], subject: str) -> dict[str, Any]:
        options = vars(self) | {"inputs": self._inputs() or None, "curve": self.curve and self.curve.name}
        given = {k: v for k, v in options.items() if v is not None and k not in ("payee", "refund")}
        for name in given.keys() - allowed:
            raise click.UsageError(
                f"--{name.replace('inputs', 'input').replace('_', '-')} does not go with {subject}."
            )
        return given

    def _inputs(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for label, text in self.inputs:
            if found.setdefault(label, text) != text:
                raise InputError(f"input {label[:40]}: is given twice")
        return found


def term_options(command: Callable[..., None], guards: bool = True) -> Callable[..., None]:
    """Adds terms, which also takes the command's format and curve, if it has those."""

    @wraps(command)
    def gathered(**options: Any) -> None:
        terms = {
            field.name: options.pop(field.name) for field in fields(TermOptions) if field.name in options
        }
        command(terms=TermOptions(**terms), **options)

    decorated: Callable[..., None] = gathered
    for option in reversed(_STATEMENT_OPTIONS + _GUARD_OPTIONS * guards):
        decorated = option(decorated)
    return decorated


def statement_options(command: Callable[..., None]) -> Callable[..., None]:
    return term_options(command, guards=False)
