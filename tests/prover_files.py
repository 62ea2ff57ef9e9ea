"""Provers' files for the tests of `zkscript.formats`: our fixtures, and files made from a trapdoor key."""

import json
import struct
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from zkscript.curves import BN254, Curve
from zkscript.groth16 import Proof, VerificationKey, equation
from zkscript.pairing import holds

FIXTURES = Path(__file__).parent / "fixtures"
SNARKJS = FIXTURES / "snarkjs/bn254/inputs-2"
ARKWORKS_BN = FIXTURES / "arkworks/bn254/inputs-1"
ARKWORKS_BLS = FIXTURES / "arkworks/bls12-381/inputs-2"
GNARK_BN = FIXTURES / "gnark/bn254/inputs-1"
GNARK_BLS = FIXTURES / "gnark/bls12-381/inputs-2"
GNARK_COMMITMENT = FIXTURES / "gnark/bls12-381/inputs-2-commitment"


def saved(folder: Path, content: object) -> Path:
    """Writes bytes or text as they are, and anything else as JSON."""
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    path = folder / "file"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def snarkjs_json(name: str) -> Any:
    return json.loads((SNARKJS / f"{name}.json").read_text())


def verifies(key: VerificationKey, proof: Proof, public: Sequence[int] | None) -> bool:
    assert public is not None
    return holds(equation(key, proof.a, proof.b, proof.c, public))


def trapdoor_key(count: int, curve: Curve = BN254) -> VerificationKey:
    """α = 2, β = 3, γ = 5, δ = 7 and ICᵢ = 11 + i."""
    beta, gamma, delta = (curve.g2.multiply(curve.g2.generator, each) for each in (3, 5, 7))
    alpha, *ic = (curve.g1.multiply(curve.g1.generator, each) for each in (2, *range(11, 12 + count)))
    return VerificationKey(curve, alpha, beta, gamma, delta, tuple(ic))


def trapdoor_words(public: Sequence[int]) -> list[int]:
    """A proof under `trapdoor_key`, as Ethereum takes it."""
    total = sum((11 + i) * value for i, value in enumerate([1, *public]))
    exponent = (13 * 17 - 2 * 3 - 5 * total) * pow(7, -1, BN254.r) % BN254.r
    a, c = (BN254.g1.multiply(BN254.g1.generator, each) for each in (13, exponent))
    b = BN254.g2.multiply(BN254.g2.generator, 17)
    assert a and b and c
    return [n for each in (a.x, a.y, b.x, b.y, c.x, c.y) for n in each.integers()[::-1]]


def packed(words: Sequence[int]) -> bytes:
    return b"".join(word.to_bytes(32, "big") for word in words)


def calldata(words: Sequence[int], public: Sequence[int]) -> str:
    w = [f"0x{word:064x}" for word in words]
    return json.dumps([w[:2], [w[2:4], w[4:6]], w[6:], [hex(each) for each in public]])[1:-1]


def contract(key: VerificationKey) -> str:
    assert key.alpha and key.beta and key.gamma and key.delta
    constants = {}
    for axis in "xy":
        for name, point in {"alpha": key.alpha, **{f"IC{i}": each for i, each in enumerate(key.ic)}}.items():
            constants[name + axis] = getattr(point, axis).value
        for name in ("beta", "gamma", "delta"):
            value = getattr(getattr(key, name), axis)
            constants |= {f"{name}{axis}1": value.c1, f"{name}{axis}2": value.c0}
    lines = "".join(f"  uint256 constant {name} = {value};\n" for name, value in constants.items())
    lines += "  // uint256 constant alphax = 5;\n  function verifyProof() {}\n"
    return f"pragma solidity ^0.8;\ncontract Verifier {{\n{lines}}}"


def _sized(data: bytes) -> bytes:
    return struct.pack("<Q", len(data)) + data


def sp1_files(extra: Sequence[int] = ()) -> tuple[list[int], dict[str, Any]]:
    """The inputs, and one proof in each of SP1's forms. Version 6 has three extra inputs."""
    values = b"fibonacci"
    public = [0xABCDEF << 200, int(sha256(values).hexdigest(), 16) & (1 << 253) - 1, *extra]
    encoded, decimals = packed([*extra, *trapdoor_words(public)]).hex(), [str(each) for each in public]
    strings = b"".join(_sized(each.encode()) for each in (*decimals, encoded, "00"))
    return public, {
        "contract": {
            "vkey": f"0x{public[0]:064x}",
            "publicValues": values.hex(),
            "proof": f"0x11223344{encoded}",
        },
        "serde": {
            "proof": {"Groth16": {"public_inputs": decimals, "encoded_proof": encoded}},
            "public_values": {"buffer": {"data": list(values)}},
        },
        "bincode": struct.pack("<I", 3) + strings + bytes(32) + _sized(values) + _sized(b"v5.0.0"),
    }


def risc0_files() -> tuple[list[int], dict[str, Any]]:
    """The inputs, and one receipt of release 3.0 in each form. The hashing follows the contract's."""

    def digest(*parts: bytes) -> bytes:
        return sha256(b"".join(parts)).digest()

    def halves(value: bytes) -> list[int]:
        return list(divmod(int(value[::-1].hex(), 16), 2**128))[::-1]

    journal, memory, zero, selector = b"hello", bytes(range(32)), bytes(32), bytes.fromhex("73c457ba")
    image_id = digest(digest(b"risc0.SystemState"), memory, b"\7\0\0\0", b"\1\0")
    halted = bytes.fromhex("a3acc27117418996340b84e5a90f3ef4c49d22c79e44aad822ec9c313e1eb8e2")
    output = digest(digest(b"risc0.Output"), digest(journal), zero, b"\2\0")
    claim = digest(digest(b"risc0.ReceiptClaim"), zero, image_id, halted, output, bytes(8), b"\4\0")
    root = bytes.fromhex("a54dc85ac99f851c92d7c96d7318af41dbe7c0194edfcc37eb4d422a998c1f56")
    public = [
        *halves(root),
        *halves(claim),
        0x04446E66D300EB7FB45C9726BB53C793DDA407A62E9601618BB43C5C14657AC0,
    ]
    seal, parameters = packed(trapdoor_words(public)), selector + bytes(28)

    def serde(claim: object) -> object:
        inner = {"seal": list(seal), "claim": claim, "verifier_parameters": struct.unpack("<8I", parameters)}
        return {"inner": {"Groth16": inner}, "journal": {"bytes": list(journal)}}

    def bincode(*claim: bytes) -> bytes:
        return b"".join([b"\2\0\0\0", _sized(seal), *claim, parameters, _sized(journal), parameters])

    value, pruned = bytes(4), b"\1\0\0\0"
    pre = {"Value": {"pc": 7, "merkle_root": struct.unpack("<8I", memory)}}
    states = value + b"\7\0\0\0" + memory + value + bytes(36)
    outputs = value + b"\1" + value + _sized(journal) + value + _sized(b"")
    return public, {
        "contract": {"seal": (selector + seal).hex(), "imageId": image_id.hex(), "journal": journal.hex()},
        "serde": serde({"Value": {"pre": pre, "exit_code": {"Halted": 0}}}),
        "serde, pruned": serde({"Pruned": struct.unpack("<8I", claim)}),
        "bincode": bincode(value, states, bytes(8), pruned, zero, outputs),
        "bincode, pruned": bincode(pruned, claim),
    }


def semaphore_files() -> tuple[list[int], dict[str, Any]]:
    """The message is 0 and the scope is 1, whose Keccak-256 as 32 bytes is well known."""
    message = 0x290DECD9548B62A8D60345A988386FC84BA6BC95484008F6362F93160EF3E563 >> 8
    scope = 0xB10E2D527612073B26EECDFD717E6A320CF44B4AFAC2B0732D9FCBE2B7FA0CF6 >> 8
    public = [123, 456, message, scope]
    words, root = [str(word) for word in trapdoor_words(public)], {"merkleTreeRoot": "123"}
    return public, {
        "4": root | {"nullifier": "456", "message": "0", "scope": "1", "points": words},
        "3": root | {"nullifierHash": "456", "signal": "0", "externalNullifier": "1", "proof": words},
    }
