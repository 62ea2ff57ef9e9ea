"""What a spender claims under any scheme: named values, and the equations that they must satisfy."""

from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from zkscript.locks import Statement
from zkscript.pairing import Equation, holds


@dataclass(frozen=True)
class Claim:
    values: dict[str, int | bytes]
    equations: tuple[Equation, ...]
    objection: str | None = None
    """Why the witness is invalid, if that is known without a pairing."""

    def is_valid(self) -> bool:
        return self.objection is None and all(map(holds, self.equations))


@singledispatch
def claim(statement: Statement, witness: Any, sighash: bytes | None) -> Claim:
    """`sighash` is the spending input's, and is given whenever the statement is bound to it."""
    raise NotImplementedError(statement.scheme)
