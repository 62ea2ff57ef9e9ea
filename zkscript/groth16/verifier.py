"""The Groth16 verifier (Groth, 2016): e(A, B) = e(α, β) · e(IC₀ + Σ aᵢ·ICᵢ, γ) · e(C, δ)."""

from collections.abc import Sequence

from zkscript.curves import G1, G2, Combination, Term
from zkscript.groth16.inputs import Fixed, Free, Source, input_in_script, width
from zkscript.groth16.keys import VerificationKey
from zkscript.pairing import Equation, Pair, PairingScript
from zkscript.script import Number


def constant_term(key: VerificationKey, sources: Sequence[Source]) -> G1 | None:
    """IC₀ with the fixed inputs folded in."""
    group, pairs = key.curve.g1, zip(key.ic[1:], sources, strict=False)
    return group.sum(
        key.ic[0], *(group.multiply(p, source.value) for p, source in pairs if isinstance(source, Fixed))
    )


def equation(
    key: VerificationKey, a: G1, b: G2, c: G1, inputs: Sequence[Number | int], sources: Sequence[Source] = ()
) -> Equation:
    """With no sources, every input is free. A pairing with the point at infinity is one, and is left out."""
    sources = sources or [Free()] * key.input_count
    base = constant_term(key, sources)
    terms = tuple(
        Term(point, value, width(source, key.curve.r))
        for point, value, source in zip(key.ic[1:], inputs, sources, strict=True)
        if point and not isinstance(source, Fixed)
    )
    pairs, fixed = [Pair("B", a, b)], []
    if key.gamma and terms:
        pairs.append(Pair("gamma", Combination(base, terms), -key.gamma))
    elif key.gamma and base:
        fixed.append(Pair("gamma", base, -key.gamma))
    if key.delta:
        pairs.append(Pair("delta", c, -key.delta))
    if key.alpha and key.beta:
        fixed.append(Pair("beta", key.alpha, -key.beta))
    return Equation(key.curve, tuple(pairs), tuple(fixed))


def require_proof(script: PairingScript, key: VerificationKey, sources: Sequence[Source] = ()) -> None:
    sources = sources or [Free()] * key.input_count
    with script.program.part("public inputs"):
        inputs = [input_in_script(script, source, i) for i, source in enumerate(sources)]
    script.require(
        equation(key, script.g1_hint("A"), script.g2_hint("B"), script.g1_hint("C"), inputs, sources)
    )
