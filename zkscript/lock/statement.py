"""A condition that is a formula over a curve. Each scheme has one such class."""

from abc import abstractmethod
from collections.abc import Sequence

from zkscript.certify.demands import Demand, Difference, NeedsNextCoin, NeedsWitness, Plain
from zkscript.curves import PlainCurve
from zkscript.lock.condition import Condition
from zkscript.pairing import Context
from zkscript.pairing.context import Given
from zkscript.transaction.facts import Fact


class Statement(Condition):
    @property
    @abstractmethod
    def witness(self) -> str: ...

    @property
    @abstractmethod
    def curve(self) -> PlainCurve: ...

    @abstractmethod
    def write(self, context: Context) -> None:
        """The check, as one formula that makes both the script and the plan for its hints."""

    @property
    def members(self) -> Sequence["Statement"]:
        """Those that each take a witness of their own: several, for a batch."""
        return [self]

    @property
    def input_names(self) -> Sequence[str]:
        """What the circuit calls its public inputs, if that is known."""
        return ()

    @property
    def plain(self) -> Plain | None:
        """As the certifier takes it, or None if that does not cover it."""
        return None

    @property
    def plain_inputs(self) -> tuple[str, ...]:
        """The source of each public input, in a certificate's words."""
        return ()

    @property
    def differences(self) -> tuple[Difference, ...]:
        """What the members must differ in."""
        return ()

    def promises(self, is_first_release: bool) -> tuple[Demand, ...] | None:
        if len(plain := [each.plain for each in self.members if each.plain]) < len(self.members):
            return None
        witness = NeedsWitness((*plain,), (*(each.plain_inputs for each in self.members),), self.differences)
        return (witness, NeedsNextCoin(self.fee_cap)) if self.is_step else (witness,)

    def stated(self, given: Given) -> dict[Fact, int]:
        """The facts for which the witness was made, as far as it says."""
        return {fact: value for fact in self.facts if isinstance(value := given.get(fact.name), int)}

    def cannot_read(self, state: Sequence[int]) -> str | None:
        """Why no witness fits a coin with that state."""
        return None

    def check_witness(self, given: Given, sighash: bytes | None) -> None:
        """Raise InvalidProof where the witness says of itself that it is for something else."""

    def why_not(self, given: Given, check: str) -> str | None:
        """Why a witness fails that check of the script, where more can be known than its name."""
        return None

    def public_inputs(self, given: Given, sighash: bytes | None) -> Sequence[object] | None:
        """What a prover must be told, for a scheme that has public inputs.

        `given` needs no proof. It has the facts that are known, under their names.
        """
        return None

    def public_values(self, given: Given, sighash: bytes | None) -> object:
        """What a zkVM's program must output, as far as that is known. None if there is no such program."""
        return None

    def published(self, given: Given) -> list[bytes]:
        """The bytes of the spender's choosing that are settled before the rest of a witness is made."""
        return []
