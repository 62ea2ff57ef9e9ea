"""The Groth16 verifier (Groth, 2016): e(A, B) = e(α, β) · e(IC₀ + Σ aᵢ·ICᵢ, γ) · e(C, δ)."""

from collections.abc import Sequence

from zkscript.curves import G1, G2, Combination, Term
from zkscript.groth16.keys import VerificationKey
from zkscript.pairing import Equation, Pair, PairingScript
from zkscript.script import Number


def equation(key: VerificationKey, a: G1, b: G2, c: G1, inputs: Sequence[Number | int]) -> Equation:
    """A pairing with the point at infinity is one, and is left out."""
    pairs, fixed = [Pair("B", a, b)], []
    bits = key.curve.r.bit_length()
    terms = tuple(Term(point, value, bits) for point, value in zip(key.ic[1:], inputs, strict=True) if point)
    if key.gamma and terms:
        pairs.append(Pair("gamma", Combination(key.ic[0], terms), -key.gamma))
    elif key.gamma and key.ic[0]:
        fixed.append(Pair("gamma", key.ic[0], -key.gamma))
    if key.delta:
        pairs.append(Pair("delta", c, -key.delta))
    if key.alpha and key.beta:
        fixed.append(Pair("beta", key.alpha, -key.beta))
    return Equation(key.curve, tuple(pairs), tuple(fixed))


def input_name(index: int) -> str:
    """What the unlocking script's layout calls a public input, counting from 0."""
    return f"input.{index + 1}"


def require_proof(script: PairingScript, key: VerificationKey) -> None:
    program = script.program
    with program.part("range and curve checks"):
        inputs = [
            program.hint(input_name(i), script.r, f"input {i + 1} is below r") for i in range(key.input_count)
        ]
    script.require(equation(key, script.g1_hint("A"), script.g2_hint("B"), script.g1_hint("C"), inputs))
