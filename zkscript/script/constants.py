"""Related constants: a constant modulo q that is a small fraction of an earlier one is built from it."""

from zkscript.script.values import Number

_LONGEST_TERM = 1 << 72  # with a longer numerator or denominator, pushing the constant is no worse
_MOST_REMEMBERED = 16


class ConstantPool:
    """Gives short code for constants modulo q."""

    def __init__(self, q: Number) -> None:
        self._modulus = q
        self._q = q.hi
        self._numbers: dict[int, Number] = {}
        self._bases: list[tuple[Number | None, int]] = [(None, 1)]  # each with its inverse; None is 1

    def signed(self, value: int, is_factor: bool = False) -> tuple[int, Number]:
        """A sign, zero for zero, and a number below q whose product is congruent to the value.

        Factors tend to be roots of unity and the like, which recur; others are a key's data.
        """
        value %= self._q
        size = min(value, self._q - value)
        if size not in self._numbers:
            self._numbers[size] = self._build(size, is_factor)
        return (0 if not value else 1 if value == size else -1), self._numbers[size]

    def _build(self, value: int, is_factor: bool) -> Number:
        q, program = self._q, self._modulus.program
        if value < _LONGEST_TERM:
            return program.number(value)
        for base, inverse in self._bases if is_factor else self._bases[:1]:
            if fraction := as_fraction(value * inverse % q, q):
                numerator, denominator = fraction
                scaled = program.number(numerator) if base is None else base * numerator
                lift = -scaled.hi * pow(q, -1, denominator) % denominator  # makes the division exact
                exact = (self._modulus * lift + scaled if lift else scaled) // denominator
                return (exact % self._modulus).known(-q, q)
        number = program.number(value)
        if is_factor and len(self._bases) < _MOST_REMEMBERED:
            self._bases.append((number, pow(value, -1, q)))
        return number


def as_fraction(value: int, q: int) -> tuple[int, int] | None:
    """A small numerator and a small positive denominator with this ratio, by Euclid's algorithm."""
    previous, numerator, previous_denominator, denominator = q, value, 0, 1
    while abs(denominator) < _LONGEST_TERM:
        if numerator < _LONGEST_TERM:
            return (numerator, denominator) if denominator > 0 else (-numerator, -denominator)
        quotient, remainder = divmod(previous, numerator)
        previous, numerator = numerator, remainder
        previous_denominator, denominator = denominator, previous_denominator - quotient * denominator
    return None
