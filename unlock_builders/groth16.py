"""The unlocking script for a Groth16 verifier."""

from collections.abc import Sequence

from unlock_builders.layout import equation_hints, lay_out, point_values
from zkscript.errors import InputError
from zkscript.groth16 import Proof, equation, input_name
from zkscript.locks import Verifier
from zkscript.pairing import Equation, holds


def check_inputs(verifier: Verifier, public: Sequence[int]) -> None:
    key = verifier.key
    if len(public) != key.input_count:
        raise InputError(f"the key takes {key.input_count} public input(s), and {len(public)} were given")
    for number, value in enumerate(public, start=1):
        if type(value) is not int or not 0 <= value < key.curve.r:
            raise InputError(
                f"input {number}: must be a whole number below the group order r of {key.curve.name}"
            )


def _claim(verifier: Verifier, proof: Proof, public: Sequence[int]) -> Equation:
    check_inputs(verifier, public)
    if proof.curve is not verifier.key.curve:
        raise InputError(f"the proof is on {proof.curve.name}, and the key on {verifier.key.curve.name}")
    if (given := len(proof.commitments)) != (wanted := len(verifier.key.commitments)):
        raise InputError(f"the proof has {given} commitment(s), and the key {wanted}")
    return equation(verifier.key, proof.a, proof.b, proof.c, public)


def is_valid(verifier: Verifier, proof: Proof, public: Sequence[int]) -> bool:
    return holds(_claim(verifier, proof, public))


def build_unlock(verifier: Verifier, proof: Proof, public: Sequence[int]) -> bytes:
    """The best attempt at unlocking: if the proof is invalid, the locking script will say so."""
    hints = equation_hints(_claim(verifier, proof, public), verifier.form)
    inputs = {input_name(i): value for i, value in enumerate(public)}
    return lay_out(verifier.script.hints, point_values(A=proof.a, B=proof.b, C=proof.c) | inputs | hints)
