"""certify: says from a script's bytes what it demands."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import click

from zkscript import policy
from zkscript.certify.demands import Certificate, PlainKey, PlainPlonkKey, Statements
from zkscript.certify.lifting import MOST_BYTES
from zkscript.cli import certificates
from zkscript.cli.options import curve_option, format_option, json_option
from zkscript.cli.output import progress, show_json, warn
from zkscript.cli.terms import TermOptions, scheme_option, statement_options
from zkscript.documents.lock_file import is_lock_file
from zkscript.documents.verifier_file import is_verifier_file, read_verifier
from zkscript.errors import InputError, about
from zkscript.formats.files import read_bytes
from zkscript.formats.terms import numbered_sources
from zkscript.formats.text import decode, from_hex
from zkscript.lock import Lock, Statement, Verifier, certifying, risks
from zkscript.lock.shorthand import shorthand_of
from zkscript.lock.tree import conditions


@dataclass(frozen=True)
class _Stated:
    """What the user says with one KEY."""

    path: str
    lock: Lock
    is_whole: bool
    """Whether it is a lock.json, and so describes all of the script."""


@click.command()
@click.argument("script_path", metavar="SCRIPT")
@click.argument("key_paths", metavar="KEY...", nargs=-1, required=True)
@scheme_option
@statement_options
@format_option
@curve_option
@json_option
def certify(
    script_path: str, key_paths: Sequence[str], scheme: str | None, terms: TermOptions, as_json: bool
) -> None:
    """Show from its bytes alone that a script is a key's verifier.

    SCRIPT is a locking script in hex, or a verifier file. KEY is a key, another scheme's statement, or
    lock.json. Lists all that each way to spend demands, or fails with the byte that it cannot account for.
    It shares no code with the generator.

    The options are those that made the lock. Bare hex needs the value of each input that it fixes. Any other
    --input fails unless the input has that source.

    \b
    Examples:
      zkscript certify verifier.json verification_key.json
      zkscript certify script.hex verification_key.json --input 1=42
      zkscript certify script.hex info.json --scheme drand --round 1000
      zkscript certify script.hex lock.json
    """
    from zkscript.certify import certificate as certifier  # py_ecc takes a second to load

    verifier = read_verifier(script_path) if is_verifier_file(script_path) else None
    stated = [_stated(path, scheme, terms, verifier) for path in key_paths]
    paths = {_subject(each): one.path for one in stated for each in certifying.parts_of(one.lock)}
    with about(script_path):
        if verifier:
            _require_covered(verifier.lock)
        script = (
            verifier.locking_script if verifier else from_hex(decode(read_bytes(script_path, 3 * MOST_BYTES)))
        )
        with progress("Certifying"):
            found = certifier.certify(script, _parts(stated, verifier), policy.MAX_NUMBER_BYTES)
        is_first_release = bool(verifier and verifier.is_first_release)
        if verifier:
            certifying.require_as_described(found, verifier.lock, is_first_release)
        for each in stated:
            if each.is_whole:
                with about(each.path):
                    certifying.require_as_described(found, each.lock, is_first_release)
            else:
                _require_stated(found, each, terms)
    named = {each.statements: paths[_subject(each.statements)] for each in found.witnesses}
    if as_json:
        show_json(certificates.document(found, named))
    else:
        certificates.show(found, len(script), named)
    for warning in dict.fromkeys(_warnings(stated, verifier)):
        warn(warning)


def _stated(path: str, scheme: str | None, terms: TermOptions, verifier: Verifier | None) -> _Stated:
    is_whole = scheme is None and is_lock_file(path)
    if not scheme and not is_whole and verifier and (short := shorthand_of(verifier.lock)):
        scheme = short.statement.kind
    lock = terms.lock(path, scheme)
    with about(path):
        _require_covered(lock)
    return _Stated(path, lock, is_whole)


def _require_covered(lock: Lock) -> None:
    if condition := certifying.uncovered(lock):
        raise InputError(f"not certified: {condition.title}: is not covered; see docs/certify.md")


def _subject(statements: Statements) -> Hashable:
    """What a KEY settles without its options."""
    keys = (replace(each, commitment_hash="") if isinstance(each, PlainKey) else each for each in statements)
    return frozenset(
        replace(each, fixed=()) if isinstance(each, PlainKey | PlainPlonkKey) else each for each in keys
    )


def _parts(stated: Sequence[_Stated], verifier: Verifier | None) -> list[Statements]:
    """A verifier file suggests the options that a KEY was used with. They are checked like any others."""
    suggested = certifying.parts_of(verifier.lock) if verifier else []
    return [
        part
        for one in stated
        for own in certifying.parts_of(one.lock)
        for part in [each for each in suggested if _subject(each) == _subject(own)] or [own]
    ]


def _require_stated(found: Certificate, stated: _Stated, terms: TermOptions) -> None:
    """An input is free by default, so that is required only where the user says it."""
    [wanted], [statement] = certifying.witnesses(stated.lock), conditions(stated.lock)
    assert isinstance(statement, Statement)
    named = numbered_sources(dict(terms.inputs), statement.members[0].input_names, len(wanted.inputs[0]))
    witnesses = [each for each in found.witnesses if _subject(each.statements) == _subject(wanted.statements)]
    if not witnesses:
        raise InputError(f"not certified: it asks for nothing under {stated.path}")
    for witness in witnesses:
        if terms.batch or wanted.statements[1:]:
            _require_same("batch", len(witness.statements), len(wanted.statements))
        if terms.commitment_hash and isinstance(key := witness.statements[0], PlainKey):
            _require_same("commitment hash", key.commitment_hash, terms.commitment_hash)
        for inputs, asked in zip(witness.inputs, cycle(wanted.inputs)):
            for number, (source, wish) in enumerate(zip(inputs, asked, strict=False), start=1):
                if wish != "free" or number in named:
                    _require_same(f"input {number}", source, wish)


def _require_same(name: str, found: object, asked: object) -> None:
    if found != asked:
        raise InputError(f"{name}: is {found!s:.90}, and you ask for {asked!s:.90}")


def _warnings(stated: Sequence[_Stated], verifier: Verifier | None) -> Iterator[str]:
    """Bare hex with a key has no description but the certificate."""
    for lock in [verifier.lock] if verifier else [each.lock for each in stated if each.is_whole]:
        yield from risks.warnings(lock)
    for each in stated:
        yield from (f"{each.path}: {one.weakness}" for one in conditions(each.lock) if one.weakness)
