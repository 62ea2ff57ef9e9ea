"""Runs scripts on bitcoinx, an interpreter that shares no code with the compiler or with the node."""

from collections.abc import Iterator
from dataclasses import dataclass

from bitcoinx import (
    InterpreterError,
    InterpreterLimits,
    InterpreterState,
    MinerPolicy,
    Ops,
    Script,
    ScriptError,
    TxInputContext,
    cast_to_bool,
)

from zkscript import policy
from zkscript.script import opcodes as op


@dataclass(frozen=True)
class Outcome:
    stack: tuple[bytes, ...]
    error: str | None = None
    """Why the spend is invalid, or None if it is valid."""
    offset: int | None = None
    """Where in the locking script it stopped, if it stopped there."""


def run(
    lock: bytes,
    unlock: bytes,
    context: TxInputContext | None = None,
    *,
    relay: bool = True,
    longest_number: int = policy.MAX_NUMBER_BYTES,
) -> Outcome:
    """Under default relay policy, or else under consensus rules alone. `context` is for signatures."""
    rules = MinerPolicy(policy.MAX_SCRIPT_BYTES, longest_number, policy.MAX_STACK_BYTES, 2**32 - 1, 2**32 - 1)
    state = InterpreterState(
        InterpreterLimits(rules, True, not relay, "standard" if relay else "consensus"), context
    )
    for script in (unlock, lock):
        state.op_count = 0
        try:
            state.evaluate_script(Script(script))
        except (InterpreterError, ScriptError) as error:
            reason = (str(error) or type(error).__name__)[:200]
            return Outcome((), reason, _offset(lock, state.op_count) if script is lock else None)
    stack = tuple(state.stack[:])
    if not Script(unlock).is_push_only():
        return Outcome(stack, "the unlocking script does more than push")
    if not stack or not cast_to_bool(stack[-1]):
        return Outcome(stack, "the script ends with false")
    return Outcome(stack, "the stack is not clean" if relay and len(stack) > 1 else None)


def instructions(script: bytes) -> Iterator[tuple[int, Ops | int, bytes | None]]:
    """The offset, opcode and pushed data of each instruction of a script whose pushes are minimal."""
    offset = 0
    for opcode, data in Script(script).ops_and_items():
        yield offset, opcode, data
        offset += len(op.push(data)) if data is not None else 1


def _offset(script: bytes, count: int) -> int | None:
    """Where that many opcodes have run. As in the node, pushes are not counted."""
    for offset, opcode, _ in instructions(script) if count else ():
        count -= opcode > Ops.OP_16
        if not count:
            return offset
    return None
