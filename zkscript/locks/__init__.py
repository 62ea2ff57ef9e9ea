"""What a lock demands of its spender, and the verifier that enforces it."""

from zkscript.locks.generation import differences, generate
from zkscript.locks.groth16 import Groth16Statement
from zkscript.locks.statement import Statement
from zkscript.locks.verifier import RefundPath, Verifier

__all__ = ["Groth16Statement", "RefundPath", "Statement", "Verifier", "differences", "generate"]
