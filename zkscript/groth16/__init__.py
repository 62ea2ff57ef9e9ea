"""Groth16 keys, proofs and the verifier."""

from zkscript.groth16.keys import Proof, VerificationKey
from zkscript.groth16.verifier import equation, input_name, require_proof

__all__ = ["Proof", "VerificationKey", "equation", "input_name", "require_proof"]
