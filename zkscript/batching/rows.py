"""A batch's values, as one row for each item, and the random exponents that are hashed from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

from zkscript.batching import values
from zkscript.batching.scheme import Item, Scheme
from zkscript.batching.symbols import CURVE, EXPONENT_BITS, Role, Symbol
from zkscript.batching.values import Plain, Value
from zkscript.errors import InputError
from zkscript.pairing import Context
from zkscript.pairing.context import Known
from zkscript.script.either import Data, Whole, little_endian, sha256, split

_TAG = b"zkscript batch exponents v1"


@dataclass(frozen=True)
class Row:
    scheme: Scheme
    name: str
    """What the item's hints and checks are called after."""
    values: Mapping[Symbol, Value]
    """The fixed ones too."""
    uncleared: frozenset[Symbol] = frozenset()
    """The hashes to G1 whose value here has yet to be multiplied by the cofactor."""

    def label(self, symbol: Symbol) -> str:
        return f"{self.name}.{symbol.name}"

    def extended(self, more: Mapping[Symbol, Value]) -> "Row":
        return replace(self, values={**self.values, **more})


def declared(scheme: Scheme, *roles: Role) -> list[Symbol]:
    return [symbol for symbol in scheme.symbols.values() if symbol.role in roles and not symbol.rule]


def read(scheme: Scheme, given: Mapping[str, Plain], role: Role) -> dict[Symbol, Value]:
    return {symbol: values.parse(symbol, values.look_up(symbol, given)) for symbol in declared(scheme, role)}


def with_derived(context: Context, row: Row, role: Role) -> Row:
    """The row with what the scheme derives from values of that role and of those before it."""
    found = dict(row.values)
    for symbol in row.scheme.symbols.values():
        if symbol.role == role and symbol.rule:
            found[symbol] = values.derive(
                context, symbol, found.__getitem__, row.label(symbol), clear=symbol not in row.uncleared
            )
    return row.extended(found)


def fixed_rows(schemes: Sequence[Scheme], fixed: Mapping[str, Plain], items: Sequence[Item]) -> list[Row]:
    """For each item, a row of the fixed values alone."""
    for name in sorted(
        fixed.keys() - {symbol.name for each in schemes for symbol in declared(each, "fixed")}
    ):
        raise InputError(f"{name}: is not a fixed value of the batch")
    shared: dict[Symbol, Value] = {}
    for scheme in schemes:
        shared |= with_derived(Known(CURVE), Row(scheme, "", read(scheme, fixed, "fixed")), "fixed").values
    for i, item in enumerate(items):
        if not isinstance(item, Item) or item.scheme not in schemes:
            raise InputError(f"item{i}: is not an item of this batch's schemes")
    return [Row(item.scheme, f"item{i}", shared) for i, item in enumerate(items)]


def with_given(row: Row, item: Item, role: Role) -> Row:
    """The row with the item's values of that role, and what follows from them."""
    try:
        return with_derived(Known(CURVE), row.extended(read(row.scheme, item.values, role)), role)
    except InputError as error:
        raise InputError(f"{row.name}.{error}") from None


def with_exponents(rows: Sequence[Row], exponents: Sequence[Symbol]) -> list[Row]:
    """Each δ of each item is a different hash of one seed, and the seed is a hash of every value."""

    def encoded(*roles: Role) -> list[Data]:
        return [values.encode(s, row.values[s]) for row in rows for s in declared(row.scheme, *roles)]

    names = [sha256(row.scheme.name.encode()) for row in rows]
    known = sha256(reduce(add, [_TAG + len(rows).to_bytes(4, "little"), *names, *encoded("fixed", "pinned")]))
    seed = sha256(reduce(add, [known, *encoded("supplied")]))
    slots = [
        (i, delta) for i, row in enumerate(rows) for delta in exponents if delta.owner == row.scheme.name
    ]
    drawn: list[dict[Symbol, Whole]] = [{} for _ in rows]
    for number, (i, delta) in enumerate(slots):
        digest, _ = split(sha256(seed + str(number).encode()), EXPONENT_BITS // 8)
        drawn[i][delta] = little_endian(digest)
    return [row.extended(each) for row, each in zip(rows, drawn, strict=True)]
