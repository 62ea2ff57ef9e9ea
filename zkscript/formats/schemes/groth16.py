"""A Groth16 statement: the key as snarkjs writes it, and the source of each input."""

from zkscript.formats import snarkjs
from zkscript.formats.json_fields import Fields, expect
from zkscript.formats.schemes.scheme import Document, Scheme
from zkscript.formats.terms import parse_source
from zkscript.locks import Groth16Statement


def _parse(document: Document) -> Groth16Statement:
    fields = Fields(document)
    key = fields.parsed("key", dict, snarkjs.parse_key)
    sources = fields.parsed("inputs", list, lambda texts: tuple(parse_source(expect(t, str)) for t in texts))
    return Groth16Statement(key, sources)


def _document(statement: Groth16Statement) -> dict[str, object]:
    return {
        "inputs": [str(source) for source in statement.sources],
        "key": snarkjs.key_document(statement.key),
    }


SCHEME = Scheme(_parse, _document)
