"""What a lock demands of its spender, and the verifier that enforces it."""

from zkscript.locks.verifier import Verifier, gen_verifier

__all__ = ["Verifier", "gen_verifier"]
