"""Where each public input comes from. That decides what a lock means."""

from dataclasses import dataclass
from typing import TypeAlias, overload

from zkscript.pairing import Context
from zkscript.script.either import Data, Whole, big_endian, sha256

DIGEST_BITS = 253
"""A digest becomes an input as a big-endian number cut to this many low bits: below r on both curves."""


@dataclass(frozen=True)
class Fixed:
    """A number that the lock holds. It is folded into the key, and costs no bytes."""

    value: int

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class Free:
    """Any number that the spender likes, of at most that many bits if `bits` is set."""

    bits: int | None = None

    def __str__(self) -> str:
        return "free" if self.bits is None else f"free:{self.bits}"


@dataclass(frozen=True)
class Sha256:
    """The hash of any bytes that the spender likes, which the spend then publishes."""

    def __str__(self) -> str:
        return "sha256"


@dataclass(frozen=True)
class Transaction:
    """The signature hash of the spending input, so that a proof spends one coin in one transaction."""

    def __str__(self) -> str:
        return "transaction"


Source: TypeAlias = Fixed | Free | Sha256 | Transaction


def input_name(index: int) -> str:
    """What the unlocking script's layout calls a public input, counting from 0."""
    return f"input.{index + 1}"


@overload
def digest_input(digest: bytes) -> int: ...
@overload
def digest_input(digest: Data) -> Whole: ...
def digest_input(digest: Data) -> Whole:
    return big_endian(digest) % (1 << DIGEST_BITS)


def width(source: Source, r: int) -> int:
    """The most bits that an input from this source has."""
    return (source.bits or r.bit_length()) if isinstance(source, Free) else DIGEST_BITS


def public_input(context: Context, source: Source, index: int) -> Whole:
    machine, name, label = context.machine, input_name(index), f"input {index + 1}"
    match source:
        case Fixed(value):
            return value
        case Free(bits) if bits and 1 << bits < context.curve.r:
            return machine.number(name, 1 << bits, f"{label} is below 2^{bits}")
        case Free():
            return machine.number(name, context.r, f"{label} is below r")
        case Sha256():
            return digest_input(sha256(machine.data(name)))
        case Transaction():
            return digest_input(context.sighash())
