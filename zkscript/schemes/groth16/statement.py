"""A lock that asks for a Groth16 proof."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

from zkscript.certify.demands import PlainKey
from zkscript.circuits.keys import CircuitProof
from zkscript.errors import InvalidProof
from zkscript.example.keys import is_example
from zkscript.groth16 import Proof, VerificationKey, require_proof
from zkscript.groth16.keys import SELECTOR
from zkscript.groth16.origins import other_constants, other_key
from zkscript.groth16.promises import plain_key
from zkscript.groth16.runs import ProgramRun, run_of
from zkscript.groth16.shared_keys import SharedKeyUse, shared_use
from zkscript.groth16.verifier import other_hash
from zkscript.groth16.weak_keys import weaknesses
from zkscript.pairing import Context
from zkscript.pairing.context import Given
from zkscript.pairing.equation import HOLDS
from zkscript.schemes.circuit.statement import CircuitStatement, stated_name
from zkscript.script.either import Whole


@dataclass(frozen=True)
class Groth16Statement(CircuitStatement):
    kind = "groth16"

    key: VerificationKey = field(repr=False)

    def require_proof(self, context: Context) -> Sequence[Whole]:
        return require_proof(context, self.key, self.sources)

    @cached_property
    def run(self) -> ProgramRun | None:
        return run_of(self.sources)

    @property
    def terms(self) -> dict[str, str]:
        terms = super().terms | (
            {"Commitment hash": self.key.commitment_hash} if self.key.commitments else {}
        )
        if not self.run:
            return terms
        program = f"{self.run.system}, 0x{self.run.program.hex()}"
        return terms | {"Program": program, "Public values": str(self.run.values)}

    def foreign(self, proof: CircuitProof) -> str | None:
        return other_key(self.key, proof.selector) if isinstance(proof, Proof) else None

    def check_witness(self, given: Given, sighash: bytes | None) -> None:
        try:
            super().check_witness(given, sighash)
        except InvalidProof as error:
            raise InvalidProof(self._other_release(given) or str(error)) from None

    def why_not(self, given: Given, check: str) -> str | None:
        if release := self._other_release(given):
            return release
        if not (self.key.commitments and check.endswith(HOLDS)):
            return None
        public = [given.get(stated_name(i), source.constant) for i, source in enumerate(self.sources)]
        known = [value for value in public if isinstance(value, int)]
        if known == public and (name := other_hash(self.key, given, known)):
            return (
                f"its commitment was hashed with {name}, and the lock uses {self.key.commitment_hash}; "
                f"prove again with the lock's hash, or make the lock with `commitment_hash` {name}"
            )
        return None

    def _other_release(self, given: Given) -> str | None:
        fixed = {i + 1: source.constant for i, source in enumerate(self.sources)}
        stated = {number: given.get(stated_name(number - 1)) for number in fixed}
        selector = cast(bytes, given.get(SELECTOR, b""))
        return other_key(self.key, selector) or other_constants(self.key, fixed, stated)

    @property
    def plain(self) -> PlainKey | None:
        return plain_key(self.key, self.fixed)

    def public_values(self, given: Given, sighash: bytes | None) -> str | None:
        return self.run.values.pattern(given, sighash) if self.run else None

    def fault_with(self, inputs: Sequence[int | None]) -> str | None:
        return super().fault_with(inputs) or (self._shared.fault_with(inputs) if self._shared else None)

    @property
    def is_example(self) -> bool:
        return is_example(self.key)

    @property
    def chosen(self) -> list[int]:
        """Under a run, a nonce is not one."""
        return [i for i in super().chosen if not self.run or i + 1 in self.run.numbers]

    @property
    def how_to_differ(self) -> str:
        return "the public values must have a field of bytes" if self.run else super().how_to_differ

    @cached_property
    def weakness(self) -> str | None:
        return next(weaknesses(self.key, self.sources), None)

    @cached_property
    def _shared(self) -> SharedKeyUse | None:
        return shared_use(self.key, self.sources)

    @property
    def loophole(self) -> str | None:
        return self._shared.loophole if self._shared else None

    @property
    def dead_end(self) -> str | None:
        return self._shared.dead_end if self._shared else None

    @property
    def warnings(self) -> list[str]:
        found = self._shared.warnings if self._shared else []
        if self.run:
            found += self.run.values.warnings
        elif self.key.prover == "gnark" and (self.is_bound or self.facts):
            found.append(
                "gnark's set-up may leave an input that no constraint uses out of the proof. Make sure that "
                "the circuit gives each input from the transaction a constraint of its own, "
                "or proofs can be moved"
            )
        return found
