"""How much of each default policy limit a script takes."""

from dataclasses import dataclass
from typing import Literal

from zkscript import policy
from zkscript.script.compiled import CompiledScript

_TRANSACTION_OVERHEAD = 205
"""The bytes around a lock in a transaction with one P2PKH input and change. A spend has fewer."""


@dataclass(frozen=True)
class Limit:
    name: str
    setting: str
    """The node's option that sets it."""
    used: int
    limit: int
    unit: Literal["B", "ms"]
    basis: Literal["exact", "upper bound", "estimate"]

    @property
    def room(self) -> int:
        """Negative if the limit is passed."""
        return self.limit - self.used


def limits(script: CompiledScript) -> list[Limit]:
    size = max(len(script.code), script.unlock_size)
    return [
        Limit("script size", "maxscriptsizepolicy", size, policy.MAX_SCRIPT_BYTES, "B", "exact"),
        Limit(
            "number length",
            "maxscriptnumlengthpolicy",
            script.longest_number,
            policy.MAX_NUMBER_BYTES,
            "B",
            "upper bound",
        ),
        Limit(
            "validation time",
            "maxnonstdtxvalidationduration",
            script.milliseconds,
            round(1000 * policy.MAX_VALIDATION_SECONDS),
            "ms",
            "estimate",
        ),
        Limit(
            "stack memory",
            "maxstackmemoryusagepolicy",
            script.stack_bytes,
            policy.MAX_STACK_BYTES,
            "B",
            "upper bound",
        ),
        Limit(
            "transaction size",
            "maxtxsizepolicy",
            size + _TRANSACTION_OVERHEAD,
            policy.MAX_TRANSACTION_BYTES,
            "B",
            "estimate",
        ),
    ]
