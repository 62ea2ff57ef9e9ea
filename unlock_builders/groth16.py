"""The values that a Groth16 proof gives a lock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from zkscript.errors import InputError, InvalidProof
from zkscript.groth16 import Proof, input_name
from zkscript.groth16.commitments import KNOWLEDGE, commitment_name
from zkscript.groth16.inputs import Fixed, Free, Sha256, Transaction, digest_input
from zkscript.locks import Groth16Statement
from zkscript.pairing.context import Given, point_values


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


def groth16_values(statement: Groth16Statement, witness: Groth16Witness, sighash: bytes | None) -> Given:
    key, proof = statement.key, witness.proof
    if proof.curve is not key.curve:
        raise InputError(f"the proof is on {proof.curve.name}, and the key on {key.curve.name}")
    if len(proof.commitments) != len(key.commitments):
        raise InputError(
            f"the proof has {len(proof.commitments)} commitment(s), and the key {len(key.commitments)}"
        )
    public = proof.public if witness.public is None else witness.public
    check_public(statement, public)
    required = required_inputs(statement, sighash, witness.data)
    for number, (stated, value) in enumerate(zip(public or (), required, strict=False), start=1):
        if value not in (None, stated):
            raise InvalidProof(f"the proof is for input {number} = {stated}, and this spend needs {value}")

    points = {"A": proof.a, "C": proof.c} | {commitment_name(i): d for i, d in enumerate(proof.commitments)}
    values: dict[str, int | bytes] = {**point_values(B=proof.b, **points)}
    if proof.knowledge:
        values |= point_values(**{KNOWLEDGE: proof.knowledge})
    values |= {input_name(i): value for i, value in enumerate(public or ())}
    return values | {input_name(number - 1): data for number, data in witness.data.items()}
