"""Recognises a lock that was made from a bundled key."""

from pathlib import Path

from zkscript.formats import read_key
from zkscript.locks import Groth16Statement, Statement


def is_example(statement: Statement) -> bool:
    """Compares delta, which is the set-up's own, so that a key with other inputs is recognised too."""
    paths = Path(__file__).parent.rglob("verification_key.json")
    keys = (read_key(path) for path in paths)
    return isinstance(statement, Groth16Statement) and any(
        key.curve is statement.curve and key.delta == statement.key.delta for key in keys
    )
