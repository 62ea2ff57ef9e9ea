"""The unlocking script for the stand-alone pairing script."""

from unlock_builders.layout import equation_hints, lay_out, point_values
from zkscript.curves import G1, G2, Curve
from zkscript.pairing import Form, pairing
from zkscript.pairing.standalone import pairing_equation
from zkscript.script import CompiledScript


def build_pairing_unlock(curve: Curve, form: Form, script: CompiledScript, p: G1, q: G2) -> bytes:
    hints = equation_hints(pairing_equation(curve, p, q, pairing(curve, p, q)), form)
    return lay_out(script.hints, point_values(P=p, Q=q) | hints)
