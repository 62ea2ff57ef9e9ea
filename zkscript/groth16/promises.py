"""A key and its inputs' sources, as a certificate would state them."""

from itertools import groupby

from zkscript.certify.demands import PlainCommitment, PlainKey
from zkscript.circuits.inputs import Free, Source
from zkscript.groth16.keys import VerificationKey
from zkscript.groth16.public_values import Constant
from zkscript.groth16.runs import OfRun, Sp1Run, claim_of


def plain_key(key: VerificationKey, fixed: tuple[tuple[int, int], ...]) -> PlainKey | None:
    """None if α, β, γ or δ is at infinity."""
    if not (key.alpha and key.beta and key.gamma and key.delta):
        return None
    return PlainKey(
        key.curve.name,
        key.alpha.integers(),
        key.beta.integers(),
        key.gamma.integers(),
        key.delta.integers(),
        tuple(point.integers() if point else None for point in key.ic),
        tuple(
            PlainCommitment(c.g.integers(), c.g_sigma_neg.integers(), c.committed) for c in key.commitments
        ),
        key.commitment_hash,
        fixed,
    )


def source_name(source: Source, r: int) -> str:
    if source.constant is not None:
        return str(source.constant)
    if isinstance(source, Free) and source.width(r) >= r.bit_length():
        return "free"
    if not isinstance(source, OfRun):
        return str(source)
    fields = source.run.values.fields
    output = _hashed(*(each.data if isinstance(each, Constant) else str(each) for each in fields))
    if isinstance(source.run, Sp1Run):
        return {"sha256(bytes)": "sha256"}.get(output, output)
    start = 16 * source.position
    return f"{claim_of(source.run.program, output, _hashed)}[{start}:{start + 16}]"


def _hashed(*pieces: bytes | str) -> str:
    fields: list[str] = []
    for is_known, run in groupby(filter(None, pieces), lambda piece: isinstance(piece, bytes)):
        texts = [each.hex() if isinstance(each, bytes) else each.replace(":u8be", ":u8le") for each in run]
        fields += [f"0x{''.join(texts)}"] if is_known else texts
    return f"sha256({','.join(fields)})"
