"""Lines, the Miller loop, the final exponentiation and the residue check."""

from zkscript.pairing.context import Context
from zkscript.pairing.equation import Equation, Pair
from zkscript.pairing.forms import Form, Method, PairingScript, compile_smallest
from zkscript.pairing.tower_method import holds, pairing

__all__ = [
    "Context",
    "Equation",
    "Form",
    "Method",
    "Pair",
    "PairingScript",
    "compile_smallest",
    "holds",
    "pairing",
]
