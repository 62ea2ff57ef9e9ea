"""What a lock asks its spender to show. Each scheme has one such class."""

from abc import ABC, abstractmethod
from typing import ClassVar

from zkscript.curves import Curve
from zkscript.pairing import Context


class Statement(ABC):
    scheme: ClassVar[str]
    """The scheme's name in the verifier file."""
    witness: ClassVar[str]
    """What the spender shows, as a noun."""

    @property
    @abstractmethod
    def curve(self) -> Curve: ...

    @property
    @abstractmethod
    def title(self) -> str:
        """The statement in a few words."""

    @property
    @abstractmethod
    def demand(self) -> str:
        """What completes the sentence "anyone who has …"."""

    @abstractmethod
    def write(self, context: Context) -> None:
        """The check, as one formula that both makes the script and computes a spender's hints."""

    @property
    def terms(self) -> dict[str, str]:
        """What a counterparty should read besides the key, as labelled lines."""
        return {}

    @property
    def is_bound(self) -> bool:
        """Whether a witness serves for one coin in one transaction only."""
        return False

    @property
    def is_witness_public(self) -> bool:
        """Whether a witness is by its nature published, so that knowing one sets nobody apart."""
        return False

    @property
    def ending(self) -> bytes:
        """The user's own script, which runs on what `write` leaves on the stack."""
        return b""

    @property
    def weakness(self) -> str | None:
        """Why anyone could make a witness, if that is plain to see."""
        return None

    @property
    def warnings(self) -> list[str]:
        return []
