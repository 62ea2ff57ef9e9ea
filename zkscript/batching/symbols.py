"""The named values of a scheme, and the rules by which some are derived from others."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from zkscript.curves import BLS12_381

CURVE = BLS12_381
EXPONENT_BITS = 128

Kind: TypeAlias = Literal["G1", "G2", "GT", "scalar", "data", "exponent"]
Role: TypeAlias = Literal["fixed", "pinned", "supplied"]
"""The same for all items; different by item, and set by the lock; different by item, and the spender's."""


@dataclass(frozen=True)
class Symbol:
    name: str
    kind: Kind
    role: Role
    owner: str | None
    """The scheme in whose items it has a value. Schemes share their fixed symbols, so those have none."""
    limit: int = field(default=CURVE.r, hash=False)
    """A scalar is below this."""
    rule: Hash | Digit | CeilLog2 | None = field(default=None, hash=False)

    @property
    def is_known(self) -> bool:
        """Whether it has a value when the lock is made."""
        return self.role != "supplied"


@dataclass(frozen=True)
class Hash:
    inputs: tuple[Symbol, ...]
    tag: bytes


@dataclass(frozen=True)
class Digit:
    source: Symbol
    shift: int


@dataclass(frozen=True)
class CeilLog2:
    source: Symbol


def random_exponent(owner: str, number: int) -> Symbol:
    """The δ of the equation with that number, which has a value in each item of the scheme."""
    return Symbol(str(number), "exponent", "supplied", owner, 1 << EXPONENT_BITS)
