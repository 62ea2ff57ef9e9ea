"""RISC Zero's Groth16 receipts: a `Receipt` in JSON or bincode, and the arguments of its contract as JSON."""

import hashlib
import struct
from collections.abc import Mapping

from zkscript.errors import InputError
from zkscript.formats.cursor import Cursor
from zkscript.formats.files import about
from zkscript.formats.json_fields import byte_field, expect, has_any, natural, naturals
from zkscript.formats.solidity import PROOF_BYTES, proof_from_bytes
from zkscript.groth16 import Proof

_CONTROL_ID = "04446e66d300eb7fb45c9726bb53c793dda407a62e9601618bb43c5c14657ac0"
_RELEASES = {  # by selector: the control root and the BN254 control ID, as in ControlID.sol
    "310fe598": (  # 1.0
        "a516a057c9fbf5629106300934d48e0e775d4230e41e503347cad96fcbde7e2e",
        "0eb6febcf06c5df079111be116f79bd8c7e85dc9448776ef9a59aaf2624ab551",
    ),
    "50bd1769": (  # 1.1
        "8b6dcf11d463ac455361b41fb3ed053febb817491bdea00fdb340e45013b852e",
        "05a022e1db38457fb510bc347b30eb8f8cf3eda95587653d0eac19e1f10d164e",
    ),
    "c101b42b": ("8cdad9242664be3112aba377c5425a4df735eb1c6966472b561d2855932c0469", _CONTROL_ID),  # 1.2
    "9f39696c": ("539032186827b06719244873b17b2d4c122e2d02cfb1994fe958b2523b844576", _CONTROL_ID),  # 2.0
    "f536085a": ("884389273e128b32475b334dec75ee619b77cb33d41c332021fe7e44c746ee60", _CONTROL_ID),  # 2.1
    "bb001d44": ("ce52bf56033842021af3cf6db8a50d1b7535c125a34f1a22c6fdcf002c5a1529", _CONTROL_ID),  # 2.2
    "73c457ba": ("a54dc85ac99f851c92d7c96d7318af41dbe7c0194edfcc37eb4d422a998c1f56", _CONTROL_ID),  # 3.0
    "c27d1bc0": ("b1f64013f70bbb386a8b3a3d63552c5cb5ea4a549ec7fb1ecc2a031dbf488167", _CONTROL_ID),  # 5.0
}
_IMAGE_ID = ("image_id", "imageId", "imageID")
_ZERO = bytes(32)
_NOT_GROTH16 = (
    "is a RISC Zero receipt, but not a Groth16 one; prove with ProverOpts::groth16(), not in dev mode"
)
_NOT_HALTED = "the guest did not halt with exit code 0"


def is_receipt(document: object) -> bool:
    return has_any(document, "seal") or (has_any(document, "inner") and has_any(document, "journal"))


def parse_receipt(document: object) -> Proof:
    fields = expect(document, dict)
    if "seal" not in fields:
        return _parse_serde(fields)
    seal = byte_field(fields, "seal")
    if seal.startswith(b"\xff" * 4):
        raise InputError(_NOT_GROTH16)
    if len(seal) == PROOF_BYTES:
        raise InputError("seal: lacks the 4-byte selector that encode_seal puts first, or is truncated")
    claim = _claim_digest(byte_field(fields, *_IMAGE_ID, size=32), byte_field(fields, "journal"))
    return _proof(seal[4:], claim, seal[:4], fields)


def _parse_serde(fields: Mapping[str, object]) -> Proof:
    if not has_any(fields["inner"], "Groth16"):
        raise InputError(_NOT_GROTH16)
    receipt = _member(fields, "inner", "Groth16")
    if "Pruned" in (claim := _member(receipt, "claim")):
        digest = _digest(claim, "Pruned")
    else:
        if _member(claim, "Value").get("exit_code") not in ({"Halted": 0}, {"Halted": "0"}):
            raise InputError(f"exit_code: {_NOT_HALTED}")
        image_id = _serde_state(_member(claim, "Value", "pre"))
        digest = _claim_digest(image_id, byte_field(_member(fields, "journal"), "bytes"))
    return _proof(byte_field(receipt, "seal"), digest, _digest(receipt, "verifier_parameters")[:4], fields)


def _member(fields: Mapping[str, object], *path: str) -> Mapping[str, object]:
    for name in path:
        with about(name):
            fields = expect(fields.get(name), dict)
    return fields


def _serde_state(state: Mapping[str, object]) -> bytes:
    if "Pruned" in state:
        return _digest(state, "Pruned")
    value = _member(state, "Value")
    with about("pc"):
        pc = _words([natural(value.get("pc"))])
    return _tagged("SystemState", [_digest(value, "merkle_root")], pc)


def _digest(fields: Mapping[str, object], name: str) -> bytes:
    if isinstance(fields.get(name), str):
        return byte_field(fields, name, size=32)
    with about(name):
        return _words(naturals(fields.get(name), 8))


def _words(words: list[int]) -> bytes:
    if max(words) >> 32:
        raise InputError("a word does not fit in 32 bits")
    return struct.pack(f"<{len(words)}I", *words)


def is_saved_receipt(data: bytes) -> bool:
    """bincode: the variant Groth16, then the seal's length."""
    return data.startswith(struct.pack("<IQ", 2, PROOF_BYTES))


def parse_saved_receipt(data: bytes) -> Proof:
    cursor = Cursor(data, "little", position=12)

    def pruned(name: str) -> bytes | None:
        """The digest that stands for a part, or None if the part itself follows."""
        return cursor.take(32, name) if cursor.integer(4, name) else None

    def state(name: str) -> bytes:
        if digest := pruned(name):
            return digest
        pc = cursor.take(4, name)
        return _tagged("SystemState", [cursor.take(32, name)], pc)

    seal, claim, image_id = cursor.take(PROOF_BYTES, "seal"), pruned("claim"), _ZERO
    if not claim:
        image_id, _ = state("pre"), state("post")
        if cursor.integer(8, "exit_code"):
            raise InputError(f"exit_code: {_NOT_HALTED}")
        if not pruned("input"):
            cursor.take(1, "input")
        if not pruned("output") and cursor.integer(1, "output"):
            if not pruned("journal"):
                cursor.take(cursor.integer(8, "journal"), "journal")
            if not pruned("assumptions") and cursor.integer(8, "assumptions"):
                raise InputError("assumptions: the receipt depends on others that are not resolved")
    selector = cursor.take(32, "verifier_parameters")[:4]
    journal = cursor.take(cursor.integer(8, "journal"), "journal")
    cursor.take(32, "metadata")
    cursor.finish()
    return _proof(seal, claim or _claim_digest(image_id, journal), selector, {})


def _tagged(tag: str, digests: list[bytes], words: bytes = b"") -> bytes:
    tag_digest = hashlib.sha256(f"risc0.{tag}".encode()).digest()
    return hashlib.sha256(b"".join([tag_digest, *digests, words, struct.pack("<H", len(digests))])).digest()


def _claim_digest(image_id: bytes, journal: bytes) -> bytes:
    """The claim that this program wrote this journal and halted with 0, assuming nothing."""
    halted = _tagged("SystemState", [_ZERO], _words([0]))
    output = _tagged("Output", [hashlib.sha256(journal).digest(), _ZERO])
    return _tagged("ReceiptClaim", [_ZERO, image_id, halted, output], _words([0, 0]))


def _proof(seal: bytes, claim: bytes, selector: bytes, fields: Mapping[str, object]) -> Proof:
    if "control_root" in fields:
        root, control_id = (
            byte_field(fields, name, size=32) for name in ("control_root", "bn254_control_id")
        )
    elif selector.hex() in _RELEASES:
        root, control_id = map(bytes.fromhex, _RELEASES[selector.hex()])
    else:
        raise InputError(
            f"seal: the selector {selector.hex()!r} is of no RISC Zero release that zkscript knows; "
            "give the receipt as JSON, with control_root and bn254_control_id from ControlID.sol"
        )
    halves = [int.from_bytes(digest[i : i + 16], "little") for digest in (root, claim) for i in (0, 16)]
    with about("seal"):
        return proof_from_bytes(seal, (*halves, int.from_bytes(control_id, "big")))
