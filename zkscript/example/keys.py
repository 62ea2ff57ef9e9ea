"""Recognises a lock that was made from a bundled key."""

from pathlib import Path

from zkscript.formats import read_key
from zkscript.locks import Groth16Statement, Statement
from zkscript.locks.batch import items_of


def is_example(statement: Statement) -> bool:
    """Compares delta, which is the set-up's own, so that a key with other inputs is recognised too."""
    paths = Path(__file__).parent.rglob("verification_key.json")
    deltas = [read_key(path).delta for path in paths]
    return any(
        isinstance(item, Groth16Statement) and item.key.delta in deltas for item in items_of(statement)
    )
