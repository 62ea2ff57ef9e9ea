"""Files that go into a spend: a raw transaction, a private key, and bytes to hash."""

import json
from contextlib import suppress

from bitcoinx import PrivateKey

from zkscript import policy
from zkscript.formats.files import StrPath, about, read_bytes
from zkscript.formats.terms import parse_private_key
from zkscript.transaction import Spend


def read_spend(path: StrPath, satoshis: int, index: int) -> Spend:
    """The transaction may be hex or raw."""
    with about(path):
        content = read_bytes(path, 4 * policy.MAX_TRANSACTION_BYTES + 8)
        with suppress(ValueError):
            content = bytes.fromhex(_text(content))
        return Spend(content, satoshis, index)


def read_private_key(path: StrPath) -> PrivateKey:
    """The file's name is not shown either, in case the key itself was typed in its place."""
    with about("the key file"):
        return parse_private_key(_text(read_bytes(path, 1000)))


def read_data(path: StrPath) -> bytes:
    with about(path):
        return read_bytes(path, policy.MAX_SCRIPT_BYTES, may_be_empty=True)


def _text(content: bytes) -> str:
    return content.decode(json.detect_encoding(content), errors="replace")
