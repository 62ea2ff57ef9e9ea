"""What a lock asks its spender to show. Each scheme has one such class."""

from abc import ABC, abstractmethod
from typing import ClassVar

from zkscript.curves import Curve
from zkscript.pairing import PairingScript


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
    def write(self, script: PairingScript) -> None:
        """Make the script check the statement."""

    @property
    def is_bound(self) -> bool:
        """Whether a witness serves for one coin in one transaction only."""
        return False

    @property
    def weakness(self) -> str | None:
        """Why anyone could make a witness, if that is plain to see."""
        return None

    @property
    def warnings(self) -> list[str]:
        return []
