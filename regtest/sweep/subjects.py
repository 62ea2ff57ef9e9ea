"""What a sweep generates scripts for: a statement, and some witnesses to spend it with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from regtest.sweep import paper
from unlock_builders import Groth16Witness, build_unlock
from zkscript import example
from zkscript.curves import BLS12_381
from zkscript.formats import read_key, read_proof, read_public
from zkscript.formats.files import about
from zkscript.groth16.inputs import Free
from zkscript.locks import Groth16Statement, Statement, Verifier, generate
from zkscript.locks.pairing import SPENDER, PairingStatement
from zkscript.pairing import Form, Method, pairing
from zkscript.pairing.context import point_values
from zkscript.script import CompiledScript


@dataclass(frozen=True)
class Subject:
    label: str
    statement: Statement
    witnesses: Mapping[str, object]
    """Each under the name to blame if it is invalid."""

    def compile(self, method: Method, threshold: int) -> tuple[Form, CompiledScript]:
        verifier = generate(self.statement, method, threshold)
        return verifier.form, verifier.script

    def unlocks(self, form: Form, script: CompiledScript) -> tuple[bytes, ...]:
        verifier, unlocks = Verifier(self.statement, None, None, form, None, script), []
        for name, witness in self.witnesses.items():
            with about(name):
                unlocks.append(build_unlock(verifier, witness))
        return tuple(unlocks)


def _pairing() -> Subject:
    """e(P, Q) = e(G₁, G₂), spent with pairs (k·G₁, G₂/k)."""
    curve, witnesses = BLS12_381, {}
    for k in (2, 3, 5):
        p, q = (
            curve.g1.multiply(curve.g1.generator, k),
            curve.g2.multiply(curve.g2.generator, pow(k, -1, curve.r)),
        )
        assert p and q
        witnesses[f"pair {k}"] = point_values(P1=p, Q1=q)
    value = pairing(curve, curve.g1.generator, curve.g2.generator)
    return Subject(paper.PAIRING, PairingStatement(curve, ((SPENDER, SPENDER),), value), witnesses)


def _bundled(inputs: int) -> Subject:
    statement = Groth16Statement(read_key(example.key_path(inputs)), (Free(),) * inputs)
    paths = example.proof_paths(inputs)
    witnesses = {
        proof.name: Groth16Witness(read_proof(proof), read_public(public)) for proof, public in paths
    }
    return Subject(paper.groth16_label(inputs), statement, witnesses)


PAPER_SUBJECTS: dict[str, Callable[[], Subject]] = {
    "pairing": _pairing,
    "groth16-1": partial(_bundled, 1),
    "groth16-2": partial(_bundled, 2),
}
"""The paper's three scripts, by the names that the command line takes."""
