"""Names the values that a spender supplies, and lays them out in the order that a lock expects."""

from collections.abc import Mapping, Sequence

from zkscript.errors import InputError
from zkscript.script.opcodes import push


def lay_out(layout: Sequence[str], values: Mapping[str, int | bytes]) -> bytes:
    """The unlocking script that pushes the named values in this order."""
    for name in layout:
        if name not in values:
            raise InputError(f"unlock_layout: {name!r} is not a value that this verifier can use")
    return b"".join(push(values[name]) for name in layout)
