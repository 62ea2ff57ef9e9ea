"""Turns the KEY argument and its options into a statement."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import click

from unlock_builders.groth16 import check_public
from zkscript import api, example
from zkscript.cli.witness import Numbered
from zkscript.errors import InputError
from zkscript.formats import read_key, read_public, schemes
from zkscript.formats.files import about
from zkscript.locks import Groth16Statement, Statement
from zkscript.locks.batch import items_of, repeated

_GROTH16_OPTIONS = ("input", "public", "format", "curve", "batch")


def read_statement(scheme: str, path: str | None, options: Mapping[str, Any]) -> Statement:
    """`options` are by their names on the command line. One that the scheme has no use for is refused."""
    given = {name: value for name, value in options.items() if value not in (None, ())}
    allowed = _GROTH16_OPTIONS if scheme == "groth16" else schemes.SCHEMES[scheme].options
    for name in given.keys() - allowed:
        raise click.UsageError(f"--{name} does not go with --scheme {scheme}.")
    if scheme == "groth16":
        return repeated(_groth16(path, given), given.get("batch", 1))
    if path is None:
        raise click.UsageError(f"--scheme {scheme} needs a file: only groth16 has a bundled example.")
    return schemes.read_statement(scheme, path, given)


def _groth16(path: str | None, options: Mapping[str, Any]) -> Statement:
    key = read_key(
        example.key_path() if path is None else path, format=options.get("format"), curve=options.get("curve")
    )
    inputs: dict[int, int | str] = {}
    if "public" in options:
        public = read_public(options["public"], curve=key.curve)
        with about(options["public"]):
            check_public(api.groth16_statement(key, {}), public)
        inputs.update(enumerate(public, start=1))
    return api.groth16_statement(key, inputs | _by_number(options.get("input", ())))


def _by_number(entries: Numbered) -> dict[int, str]:
    found: dict[int, str] = {}
    for number, text in entries:
        if found.setdefault(number, text) != text:
            raise InputError(f"input {number}: is given twice")
    return found


def restated(statement: Statement, path: str) -> Statement:
    """The statement that this file gives under the options of another."""
    items = items_of(statement)
    if isinstance(items[0], Groth16Statement):
        key = read_key(path, curve=items[0].curve)
        with about(path):
            return repeated(replace(items[0], key=key), len(items))
    document = schemes.statement_document(statement)
    options = {name: document.get(name) for name in schemes.SCHEMES[statement.scheme].options}
    return schemes.read_statement(statement.scheme, path, options)
