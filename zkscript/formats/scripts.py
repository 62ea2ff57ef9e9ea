"""Reads scripts that were made elsewhere."""

import codecs
import re

from zkscript import policy
from zkscript.errors import InputError
from zkscript.formats.files import StrPath, about, read_bytes

MAX_SCRIPT_BYTES = policy.MAX_TRANSACTION_BYTES // 2
"""Far more than policy allows, so that the node gives that verdict, yet small enough to fund."""

_MAX_FILE_BYTES = 4 * MAX_SCRIPT_BYTES
_SHORTEST_TEXT = 8  # a few opcodes can all be letters by chance: OP_1 is "Q"


def read_script(path: StrPath, *, may_be_empty: bool = False) -> bytes:
    """Raw bytes, or hex in UTF-8 or UTF-16 with any spacing, and perhaps quotes or 0x."""
    with about(path):
        script = _decode(read_bytes(path, _MAX_FILE_BYTES, may_be_empty=True))
        if len(script) > MAX_SCRIPT_BYTES:
            raise InputError(f"the script is larger than the limit of {MAX_SCRIPT_BYTES:,} bytes")
        if not (script or may_be_empty):
            raise InputError("the script is empty")
    return script


def _decode(data: bytes) -> bytes:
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
    raise InputError(f"expected a script in hex or raw bytes, but this text {fault}")
