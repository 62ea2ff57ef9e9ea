"""What a sweep can generate scripts for: a stand-alone pairing, or Groth16 under a key."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from regtest.sweep import paper
from unlock_builders.groth16 import build_unlock, is_valid
from unlock_builders.pairing import build_pairing_unlock
from zkscript import example
from zkscript.curves import BLS12_381, G1, G2, Curve
from zkscript.errors import InvalidProof
from zkscript.formats import read_key, read_proof, read_public
from zkscript.formats.files import StrPath, about
from zkscript.groth16 import VerificationKey
from zkscript.locks import Verifier, gen_verifier
from zkscript.pairing import Form, Method, compile_smallest, pairing
from zkscript.pairing.standalone import require_pairing
from zkscript.script import CompiledScript


class Subject(Protocol):
    label: str

    def compile(self, method: Method, threshold: int) -> tuple[Form, CompiledScript]: ...

    def unlocks(self, form: Form, script: CompiledScript) -> tuple[bytes, ...]:
        """Several different spends of that script."""


class PairingSubject:
    """e(P, Q) = e(G₁, G₂), spent with pairs (k·G₁, G₂/k)."""

    label = paper.PAIRING

    def __init__(self, curve: Curve = BLS12_381) -> None:
        self._curve = curve
        self._value = pairing(curve, curve.g1.generator, curve.g2.generator)
        self._pairs = [self._pair(k) for k in (2, 3, 5)]

    def _pair(self, k: int) -> tuple[G1, G2]:
        g1, g2 = self._curve.g1, self._curve.g2
        p, q = g1.multiply(g1.generator, k), g2.multiply(g2.generator, pow(k, -1, self._curve.r))
        assert p and q
        return p, q

    def compile(self, method: Method, threshold: int) -> tuple[Form, CompiledScript]:
        return compile_smallest(self._curve, partial(require_pairing, value=self._value), method, threshold)

    def unlocks(self, form: Form, script: CompiledScript) -> tuple[bytes, ...]:
        return tuple(build_pairing_unlock(self._curve, form, script, p, q) for p, q in self._pairs)


class Groth16Subject:
    """A key, and the files of some proofs under it, each with its public inputs if it has any."""

    def __init__(self, key: VerificationKey, proofs: Sequence[tuple[StrPath, StrPath | None]]) -> None:
        self.label = paper.groth16_label(key.input_count)
        self._key = key
        self._proofs = [
            (path, read_proof(path), [] if public is None else read_public(public)) for path, public in proofs
        ]

    def compile(self, method: Method, threshold: int) -> tuple[Form, CompiledScript]:
        verifier = gen_verifier(self._key, method=method, threshold=threshold)
        return verifier.form, verifier.script

    def unlocks(self, form: Form, script: CompiledScript) -> tuple[bytes, ...]:
        verifier = Verifier(self._key, form, None, script)
        for path, proof, public in self._proofs:
            with about(path):
                if not is_valid(verifier, proof, public):
                    raise InvalidProof(f"{path}: the proof is not valid for this key and its public inputs")
        return tuple(build_unlock(verifier, proof, public) for _, proof, public in self._proofs)


def _bundled(inputs: int) -> Subject:
    return Groth16Subject(read_key(example.key_path(inputs)), example.proof_paths(inputs))


PAPER_SUBJECTS: dict[str, Callable[[], Subject]] = {
    "pairing": PairingSubject,
    "groth16-1": partial(_bundled, 1),
    "groth16-2": partial(_bundled, 2),
}
"""The paper's three scripts, by the names that the command line takes."""
