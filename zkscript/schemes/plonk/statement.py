"""A lock that asks for a PLONK proof."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from zkscript.certify.demands import PlainPlonkKey
from zkscript.circuits.inputs import Free
from zkscript.pairing import Context
from zkscript.schemes.circuit.statement import CircuitStatement
from zkscript.schemes.plonk.keys import PlonkKey
from zkscript.schemes.plonk.verifier import require_proof
from zkscript.script.either import Whole


@dataclass(frozen=True)
class PlonkStatement(CircuitStatement):
    kind = "plonk"

    key: PlonkKey = field(repr=False)

    def require_proof(self, context: Context) -> Sequence[Whole]:
        with context.machine.part("public inputs"):
            inputs = [source.write(context, i) for i, source in enumerate(self.sources)]
        require_proof(context, self.key, inputs)
        return inputs

    @property
    def plain(self) -> PlainPlonkKey:
        key, points = self.key, (*(each.integers() if each else None for each in self.key.commitments),)
        tau = key.tau.integers() if key.tau else None
        return PlainPlonkKey(
            key.curve.name, key.input_count, key.power, key.k1, key.k2, points, tau, self.fixed
        )

    @cached_property
    def weakness(self) -> str | None:
        return next(self.key.weaknesses(), None)

    @property
    def warnings(self) -> list[str]:
        """With no constant in any gate, a witness of zeros meets them all."""
        takes_zeros = all(isinstance(each, Free) or each.constant == 0 for each in self.sources)
        if self.key.named["Qc"] or not takes_zeros:
            return []
        return [
            "the circuit has no constant (Qc is the point at infinity), so anyone with its proving key can "
            "prove that every signal is 0, and this lock accepts that; fix an input that is not 0"
        ]
