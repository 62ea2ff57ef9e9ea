"""Hashing to a field, after RFC 9380 section 5 with SHA-256, and points as the bytes that get hashed."""

import hashlib
from functools import reduce
from operator import add

from zkscript.curves.points import G1, G2, Point
from zkscript.fields.tower import F
from zkscript.script.either import (
    Data,
    Whole,
    big_endian,
    canonical,
    is_within,
    is_zero,
    sha256,
    split,
    to_big_endian,
    xor,
)


def expand_message(message: Data, tag: bytes, size: int) -> list[Data]:
    """expand_message_xmd, as blocks of 32 bytes, of which the last may be shorter."""
    if len(tag) > 255:
        tag = hashlib.sha256(b"H2C-OVERSIZE-DST-" + tag).digest()
    tag += bytes([len(tag)])
    seed = sha256(bytes(64) + message + (size.to_bytes(2, "big") + b"\0") + tag)
    blocks = [sha256(seed + b"\x01" + tag)]
    while 32 * len(blocks) < size:
        blocks.append(sha256(xor(seed, blocks[-1]) + bytes([len(blocks) + 1]) + tag))
    return [*blocks[:-1], split(blocks[-1], size % 32)[0]] if size % 32 else blocks


def hash_to_numbers(message: Data, tag: bytes, count: int, size: int) -> list[Whole]:
    """That many numbers of `size` bytes each, not yet reduced. For several, `size` is a multiple of 32."""
    blocks, each = expand_message(message, tag, count * size), -(-size // 32)
    return [big_endian(reduce(add, blocks[i : i + each])) for i in range(0, len(blocks), each)]


def uncompressed(point: Point[F]) -> Data:
    """A finite point as x then y, big-endian, c1 before c0."""
    size = (point.x.tower.q.bit_length() + 7) // 8
    scalars = (*reversed(point.x.scalars()), *reversed(point.y.scalars()))
    return reduce(add, [to_big_endian(canonical(c), size) for c in scalars])


def compressed(point: G1 | G2) -> Data:
    """A finite point of BLS12-381 in the compressed form of Zcash, with its flags derived from y."""
    q = point.x.tower.q
    is_larger: Whole = 0
    for y in map(canonical, point.y.scalars()):  # c1 decides, unless it is zero
        is_larger = is_within(y, q // 2 + 1, q) + is_zero(y) * is_larger
    first, *rest = map(canonical, reversed(point.x.scalars()))
    flags = (is_larger % 2 + 4) * (1 << 381)
    return reduce(add, [to_big_endian(number, 48) for number in (first + flags, *rest)])
