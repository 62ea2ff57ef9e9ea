"""Reads keys, proofs and public inputs from a prover's files."""

from zkscript.formats import snarkjs
from zkscript.formats.files import StrPath, about, read_bytes
from zkscript.formats.json_fields import parse_json
from zkscript.groth16 import Proof, VerificationKey

MAX_BYTES = 4_000_000


def read_key(path: StrPath) -> VerificationKey:
    with about(path):
        return snarkjs.parse_key(parse_json(read_bytes(path, MAX_BYTES)))


def read_proof(path: StrPath) -> Proof:
    with about(path):
        return snarkjs.parse_proof(parse_json(read_bytes(path, MAX_BYTES)))


def read_public(path: StrPath) -> list[int]:
    with about(path):
        return snarkjs.parse_public(parse_json(read_bytes(path, MAX_BYTES)))
