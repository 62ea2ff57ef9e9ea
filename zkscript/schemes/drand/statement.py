"""A lock that opens with one round's beacon from a drand network, such as the League of Entropy's."""

from dataclasses import dataclass, field
from datetime import datetime, timezone

from zkscript.certify.demands import PlainBeacon
from zkscript.curves import BLS12_381, Curve
from zkscript.curves.hashing import compressed
from zkscript.errors import InputError
from zkscript.lock.statement import Statement
from zkscript.pairing import Context
from zkscript.pairing.context import Given
from zkscript.pairing.equation import HOLDS
from zkscript.schemes.bls import SIGNATURE, Key, Signed, key_weakness, require_signature
from zkscript.script.either import Data, sha256

PREVIOUS = "previous_signature"


@dataclass(frozen=True)
class NetworkScheme:
    has_key_in_g1: bool
    tag: bytes
    is_chained: bool = False
    """Whether each round signs the previous round's signature too."""


_G1_TAG, _G2_TAG = (b"BLS_SIG_BLS12381G%d_XMD:SHA-256_SSWU_RO_NUL_" % group for group in (1, 2))
NETWORK_SCHEMES = {
    "pedersen-bls-chained": NetworkScheme(True, _G2_TAG, is_chained=True),
    "pedersen-bls-unchained": NetworkScheme(True, _G2_TAG),
    "bls-unchained-g1-rfc9380": NetworkScheme(False, _G1_TAG),
}
_LAST_TIME = datetime(9999, 1, 1, tzinfo=timezone.utc).timestamp()


@dataclass(frozen=True)
class DrandStatement(Statement):
    """The script ends with the round's randomness on the stack: true by itself, or for `condition` to use."""

    kind = "drand"
    witness = "beacon"

    key: Key = field(repr=False)
    network_scheme: str
    genesis_time: int
    period: int
    round: int
    condition: bytes = b""

    def __post_init__(self) -> None:
        if self.period < 1 or self.genesis_time > _LAST_TIME:
            raise InputError("period and genesis_time: must be in seconds, and the period not zero")
        if self.round < 1 or self._due > _LAST_TIME:
            raise InputError("round: must be 1 or more, and fall due before the year 9999")

    @property
    def _due(self) -> int:
        return self.genesis_time + (self.round - 1) * self.period

    @property
    def is_chained(self) -> bool:
        return NETWORK_SCHEMES[self.network_scheme].is_chained

    @property
    def curve(self) -> Curve:
        return BLS12_381

    @property
    def title(self) -> str:
        return f"the drand beacon of round {self.round}"

    @property
    def demand(self) -> str:
        due = datetime.fromtimestamp(self._due, timezone.utc)
        return f"the network's beacon for round {self.round}, due {due:%Y-%m-%d %H:%M:%S} UTC"

    @property
    def is_witness_public(self) -> bool:
        return True

    @property
    def terms(self) -> dict[str, str]:
        return {"Condition": self.condition.hex()} if self.condition else {}

    @property
    def ending(self) -> bytes:
        return self.condition

    @property
    def weakness(self) -> str | None:
        return key_weakness([self.key])

    @property
    def plain(self) -> PlainBeacon | None:
        """A condition is the user's own script."""
        tag = NETWORK_SCHEMES[self.network_scheme].tag
        return None if self.condition else PlainBeacon(self.key.integers(), tag, self.round, self.is_chained)

    def why_not(self, given: Given, check: str) -> str | None:
        if not check.endswith(HOLDS):
            return None
        tag = NETWORK_SCHEMES[self.network_scheme].tag.decode()
        return f"it is not this network's for this round, under {self.network_scheme} with the tag {tag}"

    def write(self, context: Context) -> None:
        context.leave(self.randomness(context))

    def randomness(self, context: Context, prefix: str = "") -> Data:
        """Require the beacon, whose values have that prefix to their names, and give its randomness."""
        # The round comes last and has a fixed length, so no choice of the bytes before it means another.
        previous = context.machine.data(prefix + PREVIOUS, 96) if self.is_chained else b""
        signed = Signed(self.key, sha256(previous + self.round.to_bytes(8, "big")), not self.is_chained)
        tag = NETWORK_SCHEMES[self.network_scheme].tag
        signature = require_signature(context, tag, [signed], prefix + SIGNATURE)
        with context.machine.part("randomness"):
            return sha256(compressed(signature))
