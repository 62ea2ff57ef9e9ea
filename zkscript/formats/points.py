"""Points from other tools' numbers and bytes. Nothing is reduced or repaired on the way in."""

from collections.abc import Sequence
from dataclasses import dataclass

from zkscript.curves import Group, Point
from zkscript.errors import InputError
from zkscript.fields.tower import F

_MALFORMED_INFINITY = "is a malformed point at infinity"


def point_from(group: Group[F], x: Sequence[int], y: Sequence[int]) -> Point[F]:
    """The point of the curve with these coordinates, c0 first. It may lie outside the subgroup."""
    if not any((*x, *y)):
        raise InputError(f"{_MALFORMED_INFINITY}: both coordinates are zero")
    if max((*x, *y)) < group.b.tower.q:
        point = Point(group.b.with_scalars(x), group.b.with_scalars(y))
        if group.is_on_curve(point):
            return point
    if any(_is_rounded(number) for number in (*x, *y)):
        raise InputError("a coordinate has been through floating point, which lost its last digits")
    for other_x, other_y in ((x[::-1], y[::-1]), (x[::-1], y), (x, y[::-1])):
        if group.is_on_curve(Point(_element(group, other_x), _element(group, other_y))):
            raise InputError("the two halves of a G2 coordinate are swapped")
    raise InputError("the point is not on the curve")


def finite(point: Point[F] | None) -> Point[F]:
    if point is None:
        raise InputError("is the point at infinity, which no prover writes here")
    return point


def _element(group: Group[F], numbers: Sequence[int]) -> F:
    if max(numbers) >= group.b.tower.q:
        raise InputError("a coordinate is not below the field's prime q")
    return group.b.with_scalars(numbers)


def _is_rounded(number: int) -> bool:
    """Whether a long number ends in the zeros, binary or decimal, that a double leaves."""
    return number > 2**200 and (number % 2**128 == 0 or number % 10**40 == 0)


@dataclass(frozen=True)
class Encoding:
    """x, or x then y, with flags in the spare top bits of one byte.

    Big-endian encodings put c1 before c0 and the flags in the first byte. Little-endian ones put
    c0 before c1 and the flags in the last.
    """

    compressed: bool
    flag_mask: int
    smaller_y: int
    larger_y: int
    infinity: int
    little_endian: bool = False

    def size(self, group: Group[F]) -> int:
        return _width(group) * len(group.b.scalars()) * (1 if self.compressed else 2)

    def decode(self, group: Group[F], data: bytes) -> Point[F] | None:
        """A point of the subgroup, or None for the point at infinity."""
        point = self.decode_on_curve(group, data)
        if point and not group.is_in_subgroup(point):
            raise InputError("the point is on the curve but outside the subgroup of order r")
        return point

    def decode_on_curve(self, group: Group[F], data: bytes) -> Point[F] | None:
        """For callers that test the subgroup themselves."""
        if len(data) != self.size(group):
            raise InputError(f"has {len(data):,} bytes, and a point has {self.size(group)}")
        flags, x, y = self._split(group, data)
        if flags == self.infinity and not any((*x, *y)):
            return None
        if flags not in (self.smaller_y, self.larger_y):
            if flags & self.infinity == self.infinity:
                raise InputError(f"{_MALFORMED_INFINITY}: it has the flag, but its other bits are not zero")
            raise InputError(f"the flag bits {flags:#04x} are not valid in this encoding")
        if self.compressed:
            point = group.point_with_x(_element(group, x), larger_y=flags == self.larger_y)
            if point is None:
                raise InputError("the point is not on the curve: no y goes with its x")
            return point
        point = point_from(group, x, y)
        # One way only, since arkworks 0.3 leaves the flag clear for either y.
        if flags != self.smaller_y and not point.has_larger_y():
            raise InputError("the flag bits contradict y")
        return point

    def encode(self, group: Group[F], point: Point[F] | None) -> bytes:
        flags, data = self.infinity, bytes(self.size(group))
        if point:
            flags = self.larger_y if point.has_larger_y() else self.smaller_y
            coordinates = [point.x] if self.compressed else [point.x, point.y]
            ordered = coordinates[::-1] if self.little_endian else coordinates
            data = b"".join(
                c.to_bytes(_width(group), "big") for each in ordered for c in each.integers()[::-1]
            )
        data = bytes([data[0] | flags]) + data[1:]
        return data[::-1] if self.little_endian else data

    def _split(self, group: Group[F], data: bytes) -> tuple[int, list[int], list[int]]:
        """The flags, x and y, with c0 first. y is empty if the point is compressed."""
        data = data[::-1] if self.little_endian else data
        flags, width, degree = data[0] & self.flag_mask, _width(group), len(group.b.scalars())
        data = bytes([data[0] ^ flags]) + data[1:]
        numbers = [int.from_bytes(data[i : i + width], "big") for i in range(0, len(data), width)]
        first, second = numbers[:degree][::-1], numbers[degree:][::-1]
        return (flags, second, first) if self.little_endian and second else (flags, first, second)


def _width(group: Group[F]) -> int:
    return (group.b.tower.q.bit_length() + 7) // 8


ZCASH_COMPRESSED = Encoding(True, flag_mask=0xE0, smaller_y=0x80, larger_y=0xA0, infinity=0xC0)
"""BLS12-381 nearly everywhere: bellman, arkworks, gnark, BLS signatures, drand and KZG."""
ZCASH_UNCOMPRESSED = Encoding(False, flag_mask=0xE0, smaller_y=0, larger_y=0, infinity=0x40)
ARKWORKS_COMPRESSED = Encoding(True, 0xC0, smaller_y=0, larger_y=0x80, infinity=0x40, little_endian=True)
"""BN254 in arkworks, and BLS12-381 up to arkworks 0.3."""
ARKWORKS_UNCOMPRESSED = Encoding(False, 0xC0, smaller_y=0, larger_y=0x80, infinity=0x40, little_endian=True)
GNARK_COMPRESSED = Encoding(True, flag_mask=0xC0, smaller_y=0x80, larger_y=0xC0, infinity=0x40)
"""BN254 in gnark."""
EIP_197 = Encoding(False, flag_mask=0, smaller_y=0, larger_y=0, infinity=0)
"""BN254 in Ethereum's contracts, and uncompressed in gnark."""
