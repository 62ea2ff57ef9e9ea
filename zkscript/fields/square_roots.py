"""Square roots of known elements of Fq and Fq2, for q = 3 mod 4."""

from zkscript.fields.tower import F


def sqrt(value: F) -> F | None:
    """One of the two roots, or None if there is none."""
    q, scalars = value.tower.q, value.integers()
    root = value.with_scalars([_root(scalars[0], q)] if len(scalars) == 1 else _root_in_fq2(q, *scalars))
    return root if root.square() == value else None


def _root(a: int, q: int) -> int:
    """A root of a or of −a: exactly one of them is a square."""
    return pow(a, (q + 1) // 4, q)


def _root_in_fq2(q: int, a: int, b: int) -> list[int]:
    """If (x + y·u)² = a + b·u, then x² and −y² are (a ± √(a² + b²))/2, and 2xy = b."""
    half = (a + _root(a * a + b * b, q)) * pow(2, -1, q) % q if b else a
    first = _root(half, q)
    second = b * pow(2 * first, -1, q) if first else 0
    return [first, second] if first * first % q == half else [second, first]
