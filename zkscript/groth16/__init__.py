"""Groth16 keys, proofs and the verifier."""

from zkscript.groth16.inputs import input_name
from zkscript.groth16.keys import Proof, VerificationKey
from zkscript.groth16.verifier import equation, require_proof

__all__ = ["Proof", "VerificationKey", "equation", "input_name", "require_proof"]
