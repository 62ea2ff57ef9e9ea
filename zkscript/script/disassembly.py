"""A script as text, with its parts and checks marked."""

from collections.abc import Iterator
from dataclasses import dataclass

from bitcoinx import Ops, int_to_item, item_to_int

from zkscript.script import opcodes as op
from zkscript.script.anatomy import Piece, pieces
from zkscript.script.compiled import Listing

_WIDTH = 72
_LONGEST_DECIMAL = 4  # bytes
_NAMES = {opcode.value: opcode.name for opcode in Ops}


@dataclass
class Line:
    """Neighbouring instructions of one part."""

    offset: int
    part: str
    asm: str
    """Short numbers are in decimal. Other data is 0x and its bytes in the script's order."""
    check: str | None = None
    """The check that the last instruction enforces."""


def disassemble(listing: Listing) -> Iterator[Line]:
    """A line ends when it is full, at the end of a part, and after a check. A depth stays with its move."""
    checks = dict(listing.checks)
    line: Line | None = None
    for piece in pieces(listing):
        word = _word(piece)
        if line and line.part == piece.part and not line.check and _has_room(line, piece, word):
            line.asm += f" {word}"
        else:
            if line:
                yield line
            line = Line(piece.offset, piece.part, word)
        line.check = checks.get(piece.offset)
    if line:
        yield line


def _has_room(line: Line, piece: Piece, word: str) -> bool:
    return piece.code in (op.PICK, op.ROLL) or len(line.asm) + len(word) < _WIDTH


def _word(piece: Piece) -> str:
    if (data := piece.data) is None:
        return str(_NAMES.get(piece.code[0], f"OP_UNKNOWN_{piece.code[0]}"))
    if len(data) <= _LONGEST_DECIMAL and int_to_item(number := item_to_int(data)) == data:
        return str(number)
    return f"0x{data.hex()}"
