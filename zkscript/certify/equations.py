"""What a statement asks of a method, and the comparison of a script's tables with the statement's points."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from zkscript.certify import spec
from zkscript.certify.demands import Point
from zkscript.certify.digits import Bit, Record, TableRead, make_up
from zkscript.certify.graph import Vertex
from zkscript.certify.matching import Matcher
from zkscript.certify.spec import CurveSpec, Fq12

LIMB_BITS = 64


class Argument(NamedTuple):
    """Of a pairing: a point's coordinates if the statement fixes it, and otherwise their marks."""

    coordinates: tuple[int, ...]
    is_known: bool = False


@dataclass
class InputSum:
    """A pair whose first point is a base plus each input times its point."""

    base: Point | None
    points: Mapping[int, Point]
    q: Point
    inputs: dict[int, Vertex] = field(default_factory=dict)
    """The node of each input, once a method has found it."""


@dataclass
class PairingClaim:
    """The product of these pairings is one, or the value, and each second point is in G2.

    Checks must have put each first point on the curve or at (0, 0), and each second point on the twist.
    """

    pairs: list[tuple[Argument, Argument]]
    fixed: list[tuple[Point | None, Point]] = field(default_factory=list)
    value: tuple[int, ...] | None = None
    sum: InputSum | None = None

    @property
    def points(self) -> Mapping[int, Point]:
        return self.sum.points if self.sum else {}

    def target(self, curve: CurveSpec, with_base: bool) -> Fq12:
        """What the pairings of the other pairs must multiply to."""
        pairs = [*self.fixed, *([(self.sum.base, self.sum.q)] if self.sum and with_base else [])]
        value = curve.from_tower(self.value) if self.value else curve.fq12(1)
        target = value ** pow(curve.convention, -1, curve.r)
        for p, q in pairs:
            target *= spec.conjugate(_pairing(curve, p, q)) if p else 1
        return target


class PairingMethod(ABC):
    name: str
    bad_challenges = 0

    def __init__(self, script: Matcher) -> None:
        self.script, self.curve = script, script.curve
        self.multiples: list[tuple[Point, Point]] = []

    def require_multiple(self, point: Point, multiple: Point) -> None:
        """On BLS12-381, the second is |x| times the first, which the checks so far put on the twist."""
        self.multiples.append((point, multiple))

    @abstractmethod
    def require_all(self, claims: Sequence[PairingClaim]) -> None:
        """At the end of a part."""


class Column(NamedTuple):
    """The script takes `base` 2^row times into the equation when the bit is set."""

    bit: Bit
    row: int
    base: Hashable


class Rider(NamedTuple):
    """A lookup whose entry goes into the Miller loop's product, and its table as elements of Fq12."""

    node: Vertex
    lookup: TableRead
    entries: Sequence[Fq12]


def row(lookup: TableRead) -> int:
    """How many squarings should follow it. Like any guess here, a wrong one only fails an identity."""
    return lookup.bits[0].position % LIMB_BITS


def require_product(script: Matcher, claim: PairingClaim, constant: Fq12, riders: Iterable[Rider]) -> None:
    """For a loop that multiplies in this constant, and each rider's entry at its `row`."""
    curve, columns, checked = script.curve, [], set()
    for node, lookup, entries in riders:
        bases = [entries[1 << i] for i in range(len(lookup.bits))]
        if lookup.entries not in checked:
            products = [curve.fq12(1)]
            for base in bases:
                products += [product * base for product in products]
            node.require(
                all(map(spec.is_alike, entries, products)), "a table is not of products of its bases"
            )
            checked.add(lookup.entries)
        columns += [
            Column(bit, row(lookup), base.coeffs) for bit, base in zip(lookup.bits, bases, strict=True)
        ]

    def is_multiple(base: Hashable, number: int, times: int) -> bool:
        assert claim.sum
        return bool(_final_power(curve, base) == _pairing(curve, claim.points[number], claim.sum.q) ** times)

    inputs = weigh(script, columns, [*claim.points], is_multiple)
    if claim.sum:
        claim.sum.inputs = inputs
    is_right = _final_power(curve, constant.coeffs) * claim.target(curve, with_base=True) == curve.fq12(1)
    script.require(
        is_right, "the equation's constant is not that of this key, with the values that are fixed"
    )


def weigh(
    script: Matcher,
    columns: Iterable[Column],
    numbers: Sequence[int],
    is_multiple: Callable[[Hashable, int, int], bool],
) -> dict[int, Vertex]:
    """Each of these inputs must be one scalar, all of whose bits count with their own weights."""
    r, is_multiple, inputs = script.curve.r, cache(is_multiple), dict[int, Vertex]()
    bits: dict[int, dict[Bit, None]] = {number: {} for number in numbers}
    # Sources mostly come in the inputs' order, so the first guess is mostly right.
    for bit, place, base in sorted(columns, key=lambda column: column.bit.whole.source.order):
        source, times = bit.whole.source, bit.weight * pow(2, -place, r) % r
        for number in bits:
            is_open = inputs.get(number, source) is source and bit not in bits[number]
            if is_open and is_multiple(base, number, times):
                inputs[number], bits[number][bit] = source, None
                break
        else:
            raise source.refusal("this input is multiplied by no point of the key that is left, or is fixed")
    for number, found in bits.items():
        script.require(found, f"input {number} is not in the script: if it is fixed, give its value")
        is_whole = make_up([*found], script.spelling.most(inputs[number]) or 0)
        inputs[number].require(is_whole, f"the bits that count for input {number} are not all of it")
    return inputs


def records_of(script: Matcher, count: int) -> list[Record]:
    """The next records, up to the one that completes that many scalars."""
    records, bits = [], dict[Vertex, set[Bit]]()
    while len(bits) < count or not all(
        make_up([*each], script.spelling.most(source) or 0) for source, each in bits.items()
    ):
        if (record := next(script.records, None)) is None:
            break
        records.append(record)
        for bit in script.digits.lookup(record[0]).bits:
            bits.setdefault(bit.whole.source, set()).add(bit)
    return records


@cache
def _pairing(curve: CurveSpec, p: Point, q: Point) -> Fq12:
    return curve.final_power(curve.miller(p, q))


@cache
def _final_power(curve: CurveSpec, coefficients: tuple[int, ...]) -> Fq12:
    return curve.final_power(curve.library.FQ12(coefficients))
