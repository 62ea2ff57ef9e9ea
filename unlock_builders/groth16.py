"""A spender's claim under a Groth16 lock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from unlock_builders.claims import Claim, claim
from unlock_builders.layout import point_values
from zkscript.errors import InputError, InvalidProof
from zkscript.groth16 import Proof, equation, input_name
from zkscript.groth16.inputs import Fixed, Free, Sha256, Transaction, digest_input
from zkscript.locks import Groth16Statement


@dataclass(frozen=True)
class Groth16Witness:
    proof: Proof
    public: Sequence[int] | None = None
    """Every public input, as the prover wrote them. Not needed if none is free."""
    data: Mapping[int, bytes] = field(default_factory=dict)
    """The bytes behind each sha256 input, by its number from 1."""


def required_inputs(
    statement: Groth16Statement, sighash: bytes | None, data: Mapping[int, bytes]
) -> list[int | None]:
    """The value that the lock gives each public input, or None for one that is free."""
    hashed = {number for number, source in enumerate(statement.sources, start=1) if source == Sha256()}
    for number in sorted(hashed ^ data.keys()):
        problem = (
            "is a sha256 input, so the bytes to hash are needed" if number in hashed else "takes no data"
        )
        raise InputError(f"input {number}: {problem} (--data {number}=FILE)")
    values: list[int | None] = []
    for number, source in enumerate(statement.sources, start=1):
        match source:
            case Fixed(value):
                values.append(value)
            case Free():
                values.append(None)
            case Sha256():
                values.append(digest_input(sha256(data[number]).digest()))
            case Transaction():
                assert sighash is not None
                values.append(digest_input(sighash))
    return values


def check_public(statement: Groth16Statement, public: Sequence[int] | None) -> None:
    key = statement.key
    if public is None:
        if any(isinstance(source, Free) for source in statement.sources):
            raise InputError("is needed, because the lock has a free input")
        return
    if len(public) != key.input_count:
        raise InputError(f"the key takes {key.input_count} public input(s), and {len(public)} were given")
    for number, value in enumerate(public, start=1):
        if type(value) is not int or not 0 <= value < key.curve.r:
            raise InputError(
                f"input {number}: must be a whole number below the group order r of {key.curve.name}"
            )


@claim.register
def _claim(statement: Groth16Statement, witness: Groth16Witness, sighash: bytes | None) -> Claim:
    key, proof = statement.key, witness.proof
    if proof.curve is not key.curve:
        raise InputError(f"the proof is on {proof.curve.name}, and the key on {key.curve.name}")
    check_public(statement, witness.public)
    required = required_inputs(statement, sighash, witness.data)
    stated = [value or 0 for value in required] if witness.public is None else witness.public
    inputs = [mine if theirs is None else theirs for mine, theirs in zip(stated, required, strict=True)]

    objection = None
    for number, (source, mine, value) in enumerate(
        zip(statement.sources, stated, inputs, strict=True), start=1
    ):
        if mine != value:
            raise InvalidProof(f"the proof is for input {number} = {mine}, and this spend needs {value}")
        if isinstance(source, Free) and source.bits and value >> source.bits:
            objection = f"input {number} has more than the {source.bits} bits that the lock allows"

    values: dict[str, int | bytes] = {**point_values(A=proof.a, B=proof.b, C=proof.c)}
    values |= {input_name(i): witness.data.get(i + 1, value) for i, value in enumerate(inputs)}
    return Claim(values, (equation(key, proof.a, proof.b, proof.c, inputs, statement.sources),), objection)
