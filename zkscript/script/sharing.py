"""Shared reductions: independent values that wait for the same operation go through it together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from zkscript.script.items import Item, reachable
from zkscript.script.program import Program
from zkscript.script.values import Number

_LOOKAHEAD = 12  # how far work may run ahead of program order; further, its results crowd the stack


class Operation(Protocol):
    """Something that costs fewer bytes for several values at once than for each alone."""

    @property
    def capacity(self) -> int: ...

    def apply(self, requests: Sequence[Shared]) -> Sequence[Number]:
        """The code for one batch: a result for each request, in the same order."""


class Shared(Number):
    """The result of an operation on `operand`. Its code is written once its batch is known."""

    __slots__ = ("operand", "operation")

    def __init__(self, operation: Operation, operand: Number, lo: int, hi: int) -> None:
        super().__init__(operand.program, (operand,), lo, hi)
        self.constant = False
        self.operation, self.operand = operation, operand
        self.program.shared.append(self)


def form_batches(program: Program) -> None:
    """Give every live shared item its code.

    The first waiting item opens a batch, and the next few whose operands are ready join it. In a
    loop this overlaps the end of one step with the start of the next.
    """
    waits_for = _nearest_shared(program) if program.shared else {}
    waiting = [item for item in program.shared if item in waits_for]
    done: set[Shared] = set()
    while waiting:
        first = waiting[0]
        ready = [
            item
            for item in waiting[:_LOOKAHEAD]
            if item.operation is first.operation and waits_for[item] <= done
        ]
        batch = ready[: first.operation.capacity][::-1]  # the latest tends to have its operands on top
        with program.part("reductions"), program.at(first.order):
            for item, result in zip(batch, first.operation.apply(batch), strict=True):
                item.code = (result,)
        done.update(batch)
        waiting[:_LOOKAHEAD] = [item for item in waiting[:_LOOKAHEAD] if item not in done]
    program.shared.clear()


def _nearest_shared(program: Program) -> dict[Item, frozenset[Shared]]:
    """For each live item, the shared items that it needs with no other shared item between."""
    nearest: dict[Item, frozenset[Shared]] = {}
    for item in reachable([*program.checks, *program.results]):
        needs = [
            {need} if isinstance(need, Shared) else nearest[need] for need in (*item.operands(), *item.after)
        ]
        nearest[item] = frozenset().union(*needs)
    return nearest
