"""What a certificate says: for each way through a script, all that a spend must show."""

from dataclasses import dataclass, field
from typing import Final, Literal, TypeAlias

CHALLENGE_BYTES = 24
Point: TypeAlias = tuple[int, ...]
"""x and y; in G2 each is c0, then c1."""


OPEN: Final = "spender"
"""In place of a value that the spender supplies."""
PointOrOpen: TypeAlias = Point | Literal["spender"] | None
"""None is the point at infinity. Each point of a statement is known to lie in its subgroup."""


@dataclass(frozen=True)
class PlainCommitment:
    g: Point
    g_sigma_neg: Point
    committed: tuple[int, ...]
    """The inputs that are hashed after it."""


@dataclass(frozen=True)
class PlainKey:
    """Of Groth16."""

    curve: str
    alpha: Point
    beta: Point
    gamma: Point
    delta: Point
    ic: tuple[Point | None, ...]
    commitments: tuple[PlainCommitment, ...] = ()
    commitment_hash: str = "default"
    fixed: tuple[tuple[int, int], ...] = ()
    """The inputs that the script is claimed to fix, from 1, with their values. Bytes cannot show those."""


@dataclass(frozen=True)
class PlainPlonkKey:
    curve: str
    input_count: int
    power: int
    k1: int
    k2: int
    commitments: tuple[Point | None, ...]
    """Qm, Ql, Qr, Qo, Qc, S1, S2 and S3."""
    tau: Point | None
    fixed: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class PlainProduct:
    """The pairings multiply to one, or to the value."""

    curve: str
    pairs: tuple[tuple[PointOrOpen, PointOrOpen], ...]
    value: tuple[int, ...] | None
    """An element of GT, as arkworks has it."""


@dataclass(frozen=True)
class PlainOpening:
    """Of KZG."""

    tau: Point
    commitment: PointOrOpen
    z: int | Literal["spender"]
    y: int | Literal["spender"]
    curve: str = "BLS12-381"


@dataclass(frozen=True)
class PlainSigners:
    """One aggregate BLS signature, by each key on its message."""

    keys: tuple[Point, ...]
    messages: tuple[bytes | Literal["spender", "transaction"], ...]
    tag: bytes
    curve: str = "BLS12-381"


@dataclass(frozen=True)
class PlainBeacon:
    """Of drand."""

    key: Point
    tag: bytes
    round: int
    is_chained: bool
    curve: str = "BLS12-381"


Plain: TypeAlias = PlainKey | PlainPlonkKey | PlainProduct | PlainOpening | PlainSigners | PlainBeacon
Statements: TypeAlias = tuple[Plain, ...]
"""One statement, or the items of a batch."""


@dataclass(frozen=True)
class Difference:
    """Two items of a batch, from 1, and the inputs in some of which they differ. With none, the messages."""

    first: int
    second: int
    inputs: tuple[int, ...] = ()


@dataclass(frozen=True)
class NeedsWitness:
    """A proof, signature or solution for each statement."""

    statements: Statements
    inputs: tuple[tuple[str, ...], ...]
    """For each statement, the source of each of its public inputs."""
    differences: tuple[Difference, ...] = ()
    method: str = field(default="", compare=False)
    bad_challenges: int = field(default=0, compare=False)
    """For method sampled: how many of its challenges' 2¹⁹² values let one false set of hints through."""


@dataclass(frozen=True)
class NeedsSignature:
    key_hash: bytes
    is_whole: bool
    """Whether its flag must be ALL|FORKID."""


@dataclass(frozen=True)
class NeedsPreimage:
    digest: bytes


@dataclass(frozen=True)
class NeedsHeight:
    height: int
    is_alone: bool
    """Whether the spend must have one input."""


@dataclass(frozen=True)
class NeedsPayment:
    key_hash: bytes
    satoshis: int


@dataclass(frozen=True)
class NeedsNextCoin:
    """Output 0 has this code. Its state and its amount differ only by a proof's inputs, and by a fee."""

    fee_cap: int


Demand: TypeAlias = NeedsWitness | NeedsSignature | NeedsPreimage | NeedsHeight | NeedsPayment | NeedsNextCoin


@dataclass(frozen=True)
class Certificate:
    ways: tuple[tuple[Demand, ...], ...]
    longest_number: int
    """In bytes, in any run that passes with the least selector for its way."""
    state_length: int

    @property
    def witnesses(self) -> list[NeedsWitness]:
        return [each for way in self.ways for each in way if isinstance(each, NeedsWitness)]

    @property
    def bad_challenges(self) -> int:
        """On the way that has the most."""
        return max(sum(getattr(each, "bad_challenges", 0) for each in way) for way in self.ways)
