"""Reads scripts that were made elsewhere."""

import codecs
import re
from pathlib import Path

from regtest.sweep.cases import Case
from zkscript import policy
from zkscript.errors import InputError

MAX_SCRIPT_BYTES = policy.MAX_TRANSACTION_BYTES // 2
"""Far more than policy allows, so that the node gives that verdict, yet small enough to fund."""
MAX_NAME_LENGTH = 60

_MAX_FILE_BYTES = 4 * MAX_SCRIPT_BYTES
_SHORTEST_TEXT = 8  # a few opcodes can all be letters by chance: OP_1 is "Q"


def compared_case(script: str, name: str, lock: Path, unlock: Path) -> Case:
    """The scripts in two files, to be shown as `name` beside the other cases labelled `script`."""
    if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME_LENGTH):
        raise InputError(f"a script's name must be 1 to {MAX_NAME_LENGTH} printable characters")
    if not (locking := read_script(lock)):
        raise InputError(f"{lock}: the locking script is empty")
    return Case(script, name, None, locking, (read_script(unlock),))


def read_script(path: Path) -> bytes:
    """Raw bytes, or hex in UTF-8 or UTF-16 with any spacing, and perhaps quotes or 0x."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(data) > _MAX_FILE_BYTES or len(script := _decode(data, path)) > MAX_SCRIPT_BYTES:
        raise InputError(f"{path}: too large; a script may have at most {MAX_SCRIPT_BYTES:,} bytes")
    return script


def _decode(data: bytes, path: Path) -> bytes:
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        return data
    digits = re.sub(r"[ \t\r\n]", "", text).strip("\"'").lower().removeprefix("0x")
    stray = re.search(r"[^0-9a-f]", digits)
    if not stray and len(digits) % 2 == 0:
        return bytes.fromhex(digits)
    if len(data) < _SHORTEST_TEXT or not digits.isprintable():
        return data
    fault = f"holds {stray[0]!r}" if stray else "has an odd number of digits"
    raise InputError(f"{path}: expected a script in hex or raw bytes, but this text {fault}")
