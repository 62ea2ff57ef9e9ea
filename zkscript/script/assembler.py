"""Collects instructions, shortens neighbouring ones, and keeps track of where each came from."""

from zkscript.script import opcodes as op
from zkscript.script.compiled import Listing
from zkscript.script.opcodes import Instruction, pick, push, roll
from zkscript.script.staging import LONGEST_CHAIN, staged

_SHORTER: dict[tuple[Instruction, ...], tuple[Instruction, ...]] = {
    (pick(1), pick(1)): (op.DUP2,),
    (pick(3), pick(3)): (op.OVER2,),
    (pick(2), pick(2), pick(2)): (op.DUP3,),
    (roll(1), roll(1)): (),
    (roll(2), roll(2), roll(2)): (),
    (roll(3), roll(3)): (op.SWAP2,),
    (roll(5), roll(5)): (op.ROT2,),
    (op.SWAP, op.OVER): (op.TUCK,),
    (op.DUP, op.SWAP): (op.DUP,),
    (op.SWAP, op.DROP): (op.NIP,),
    (op.DROP, op.DROP): (op.DROP2,),
    (push(1), op.ADD): (op.ADD1,),
    (push(1), op.SUB): (op.SUB1,),
    (push(-1), op.ADD): (op.SUB1,),
    (push(-1), op.MUL): (op.NEGATE,),
    (op.NEGATE, op.ADD): (op.SUB,),
    (op.NEGATE, op.SUB): (op.ADD,),
    (op.EQUAL, op.VERIFY): (op.EQUALVERIFY,),
    (op.NUMEQUAL, op.VERIFY): (op.NUMEQUALVERIFY,),
    (op.CHECKSIG, op.VERIFY): (op.CHECKSIGVERIFY,),  # also puts the check where CHECKSIG itself can fail
    **{(op.SWAP, opcode): (opcode,) for opcode in op.COMMUTATIVE},
}
_ENDINGS = frozenset(pattern[-1] for pattern in _SHORTER)


class Assembler:
    def __init__(self) -> None:
        self._instructions: list[Instruction] = []
        self._parts: list[str] = []
        self._checks: dict[int, str] = {}

    def emit(self, instruction: Instruction, part: str) -> None:
        if not instruction:
            return
        instructions = self._instructions
        if instruction in _ENDINGS:
            for span in (2, 1):
                shorter = _SHORTER.get((*instructions[-span:], instruction))
                if shorter is not None and len(instructions) >= span:
                    del instructions[-span:], self._parts[-span:]
                    for replacement in shorter:
                        self.emit(replacement, part)
                    return
        instructions.append(instruction)
        self._parts.append(part)
        if instruction in op.COMMUTATIVE and (found := staged(instructions[-LONGEST_CHAIN:])):
            span, code = found
            instructions[-span:], self._parts[-span:] = code, [part] * len(code)

    def name_check(self, name: str) -> None:
        """Say which check the last instruction enforces."""
        self._checks[len(self._instructions) - 1] = name

    def reserve(self, part: str) -> int:
        """Leave a gap for `fill`. Nothing is shortened across it."""
        self._instructions.append(b"")
        self._parts.append(part)
        return len(self._instructions) - 1

    def fill(self, gap: int, code: bytes) -> None:
        self._instructions[gap] = code

    def finish(self) -> Listing:
        offset = 0
        checks: list[tuple[int, str]] = []
        parts: list[tuple[int, str]] = []
        for index, (instruction, part) in enumerate(zip(self._instructions, self._parts, strict=True)):
            if index in self._checks:
                checks.append((offset, self._checks[index]))
            if instruction and (not parts or parts[-1][1] != part):
                parts.append((offset, part))
            offset += len(instruction)
        return Listing(b"".join(self._instructions), tuple(checks), tuple(parts))
