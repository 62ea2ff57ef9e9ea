"""Keccak-256, after FIPS 202, with Ethereum's padding. The result of each permutation is a hint."""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import xor

from zkscript.certify.bits import Marks
from zkscript.certify.matching import Matcher
from zkscript.certify.spelling import Spelled

_RATE, _STATE, _DIGEST = 136, 200, 32  # bytes


def keccak256(script: Matcher, message: Spelled, key_bytes: int = 0) -> Spelled:
    """For a message of a fixed length. The blocks that lie in a key at its start take no hint."""
    size = _RATE - len(message) % _RATE
    padded, state = (*message, *(1 | 0x80 << 8 * size - 8).to_bytes(size, "little")), [0] * 8 * _STATE
    for at in range(0, len(padded), _RATE):
        block = script.bits.of((*padded[at : at + _RATE], *bytes(_STATE - _RATE)))
        state = permuted([*map(xor, state, block)], script.bits.both)
        is_last = at + _RATE == len(padded)
        if at + _RATE > key_bytes:
            hint = script.string_equal_to(state[: 8 * (_DIGEST if is_last else _STATE)], "a Keccak hash")
            state = script.bits.of(hint)
    return hint


def permuted(state: Marks, both: Callable[[int, int], int]) -> Marks:
    """Keccak-f[1600]. A lane is a list of its bits, the lowest first."""

    def plus(a: Marks, b: Marks) -> Marks:
        return [*map(xor, a, b)]

    def turned(lane: Marks, by: int) -> Marks:
        return lane[-by % 64 :] + lane[: -by % 64]

    places = [(x, y) for y in range(5) for x in range(5)]
    a = {place: [state[64 * i + z ^ 7] for z in range(64)] for i, place in enumerate(places)}
    constants = _constant_bits()
    for _ in range(24):
        sums = [reduce(plus, (a[x, y] for y in range(5))) for x in range(5)]  # θ
        a = {(x, y): plus(a[x, y], plus(sums[x - 1], turned(sums[x - 4], 1))) for x, y in places}
        b, (x, y) = {(0, 0): a[0, 0]}, (1, 0)
        for t in range(24):  # ρ and π
            b[y, (2 * x + 3 * y) % 5] = turned(a[x, y], (t + 1) * (t + 2) // 2)
            x, y = y, (2 * x + 3 * y) % 5
        for x, y in places:  # χ
            a[x, y] = plus(b[x, y], [*map(both, plus(b[(x + 1) % 5, y], [1] * 64), b[(x + 2) % 5, y])])
        for j in range(7):  # ι
            a[0, 0][2**j - 1] ^= next(constants)
    return [a[place][z ^ 7] for place in places for z in range(64)]


def _constant_bits() -> Iterator[int]:
    """rc(t): the constant term of xᵗ modulo x⁸ + x⁶ + x⁵ + x⁴ + 1."""
    power = 1
    while True:
        yield power & 1
        power = power << 1 ^ (0b101110001 if power >> 7 else 0)
