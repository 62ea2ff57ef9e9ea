"""Real provers' and deployed systems' proofs, from their original encoding to a mined spend."""

from pathlib import Path

import pytest

import regtest
import zkscript
from zkscript.api import groth16_statement

JSON_KEY = "verification_key.json"
SNARKJS = [(f"proof{n}.json", f"public{n}.json") for n in ("", "-2", "-3")]
ARKWORKS = [(f"proof.{form}.bin", f"public.{form}.bin") for form in ("compressed", "uncompressed")]
GNARK = [(f"proof.{form}.bin", "public_witness.bin") for form in ("compressed", "raw")]
ZCASH = [(f"proof{n}.bellman.bin", f"public{n}.json") for n in ("", "-2", "-3")]
FOLDERS = {
    "snarkjs/bn254/inputs-1": (JSON_KEY, SNARKJS),
    "snarkjs/bn254/inputs-2": (JSON_KEY, SNARKJS),
    "arkworks/bn254/inputs-1": ("vk.compressed.bin", ARKWORKS),
    "arkworks/bls12-381/inputs-2": ("vk.uncompressed.bin", ARKWORKS),
    "gnark/bn254/inputs-1": ("vk.raw.bin", GNARK),
    "gnark/bls12-381/inputs-2": ("vk.compressed.bin", GNARK),
    "gnark/bls12-381/inputs-2-commitment": ("vk.raw.bin", GNARK),
    "deployed/zcash-sapling-spend": ("vk.bellman.bin", ZCASH),
    "deployed/sp1-v4": (JSON_KEY, [("receipt.json", "receipt.json")]),
    "deployed/semaphore-v4-depth-10": (JSON_KEY, [("semaphore_proof.json", "semaphore_proof.json")]),
}


@pytest.mark.parametrize("name", FOLDERS)
def test_mined_spend(shared: Path, node: regtest.RegtestNode, name: str) -> None:
    folder, (key, proofs) = shared / "fixtures/groth16" / name, FOLDERS[name]
    verifier = zkscript.gen_verifier(zkscript.read_key(folder / key))
    for proof, public in proofs:
        script = zkscript.unlock(
            verifier, zkscript.read_proof(folder / proof), zkscript.read_public(folder / public)
        )
        assert regtest.broadcast(node, verifier.locking_script, script).block_height > 0


@pytest.mark.parametrize(("name", "system"), [("sp1-v4", "SP1"), ("semaphore-v4-depth-10", "Semaphore")])
def test_a_key_that_all_users_share_draws_a_warning_until_the_naming_input_is_fixed(shared, name, system):
    key = zkscript.read_key(shared / "fixtures/groth16/deployed" / name / JSON_KEY)
    for inputs in ({}, {1: "sha256"}, {2: 5}, {2: "transaction"}):
        (warning,) = groth16_statement(key, inputs).warnings
        assert f"every user of {system} has this key" in warning and "Fix input 1 " in warning
    assert groth16_statement(key, {1: 5}).warnings == []
