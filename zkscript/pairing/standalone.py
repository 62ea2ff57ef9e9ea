"""The stand-alone pairing script: the spender supplies P and Q, and e(P, Q) must be a fixed value."""

from zkscript.curves import G1, G2, Curve
from zkscript.fields import Fq12
from zkscript.pairing.equation import Equation, Pair
from zkscript.pairing.forms import PairingScript


def pairing_equation(curve: Curve, p: G1, q: G2, value: Fq12) -> Equation:
    return Equation(curve, (Pair("Q", p, q),), target=value)


def require_pairing(script: PairingScript, value: Fq12) -> None:
    script.require(pairing_equation(script.curve, script.g1_hint("P"), script.g2_hint("Q"), value))
