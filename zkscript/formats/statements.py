"""The fields of a verifier file that belong to its scheme."""

from zkscript.errors import InputError
from zkscript.formats import snarkjs
from zkscript.formats.json_fields import Fields, expect
from zkscript.formats.terms import parse_source
from zkscript.locks import Groth16Statement, Statement


def statement_fields(statement: Statement) -> dict[str, object]:
    assert isinstance(statement, Groth16Statement)
    return {
        "inputs": [str(source) for source in statement.sources],
        "key": snarkjs.key_document(statement.key),
    }


def parse_statement(fields: Fields) -> Statement:
    if fields.get("scheme", str) != Groth16Statement.scheme:
        raise InputError("scheme: is not one that this release knows; upgrade")
    key = fields.parsed("key", dict, snarkjs.parse_key)
    return fields.parsed(
        "inputs",
        list,
        lambda texts: Groth16Statement(key, tuple(parse_source(expect(text, str)) for text in texts)),
    )
