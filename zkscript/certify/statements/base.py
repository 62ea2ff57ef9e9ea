"""A statement whose points have been followed, and whose equations wait for the end of its part."""

from collections.abc import Hashable, Mapping

from zkscript.certify.equations import PairingClaim, PairingMethod
from zkscript.certify.graph import Vertex


class Specified:
    def __init__(self, method: PairingMethod) -> None:
        self.method, self.script, self.curve = method, method.script, method.curve
        self.claims: list[PairingClaim] = []
        self.authority: Hashable = self
        """Two items of a batch for which this is equal must be about different things."""

    def finish(self) -> Mapping[int, Vertex | str]:
        """Once the method has found the inputs. Gives each public one's node, or else a word for it."""
        return {}

    def require_apart(self, other: "Specified") -> tuple[int, ...]:
        """Gives the inputs in some of which the two must differ."""
        raise self.script.refusal("a batch of these statements is not understood")
