"""What a pairing verifier is asked to check, whichever method checks it."""

from dataclasses import dataclass

from zkscript.curves import G1, G2, Combination, Curve
from zkscript.fields import Fq12


@dataclass(frozen=True)
class Pair:
    """The two arguments of one pairing. For p, (0, 0) stands for the point at infinity: each line is
    then a multiple of a power of w, which no pairing sees. q is finite.

    Whoever builds a pair has checked that its points are on their curves, and that a fixed q is in
    G2. For a q from the spender, the Miller loop makes the subgroup check, under q's `name`.
    """

    name: str
    p: G1 | Combination
    q: G2


@dataclass(frozen=True)
class Equation:
    """The claim that the product of all these pairings is one, or else the target."""

    curve: Curve
    pairs: tuple[Pair, ...]
    """Those in which something comes from the spender."""
    fixed: tuple[Pair, ...] = ()
    """Those that are known when the lock is made."""
    target: Fq12 | None = None
    """An element of GT."""
    name: str = ""
    """Tells this equation's hints and checks from those of others in the same script."""

    def hint_name(self, name: str) -> str:
        return f"{self.name}.{name}" if self.name else name

    @property
    def check(self) -> str:
        return f"{self.name or 'pairing'} equation holds"


@dataclass(frozen=True)
class Multiple:
    """The claim that a point of the twist, times the Miller loop's length, is another."""

    name: str
    point: G2
    multiple: G2

    @property
    def check(self) -> str:
        return f"{self.name} is the right multiple"
