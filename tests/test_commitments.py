"""gnark proofs with commitments, made by gnark itself, in script."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import regtest
import zkscript
from regtest.local import judge
from unlock_builders import Groth16Witness, attempt_unlock

FOLDER = Path(__file__).parent / "fixtures/gnark/bn254"
ONE, TWO = "inputs-2-commitment", "inputs-2-two-commitments"
pytestmark = pytest.mark.xdist_group("commitments")


@cache
def case(name, **options):
    key = zkscript.read_key(FOLDER / name / "vk.compressed.bin")
    proof = zkscript.read_proof(FOLDER / name / "proof.compressed.bin")
    return (
        zkscript.gen_verifier(key, **options),
        proof,
        zkscript.read_public(FOLDER / name / "public_witness.bin"),
    )


@pytest.mark.parametrize("name", [ONE, TWO])
def test_a_proof_with_commitments_spends(node, name):
    verifier, proof, public = case(name)
    assert regtest.rejection(node, verifier.locking_script, zkscript.unlock(verifier, proof, public)) is None


@pytest.mark.parametrize("name", [ONE, TWO])
def test_each_part_of_the_proof_is_checked(name):
    verifier, proof, public = case(name)
    *others, last = proof.commitments
    for forged, check in (
        (replace(proof, knowledge=-proof.knowledge), "knowledge equation holds"),
        (replace(proof, commitments=(*others, -last)), "knowledge equation holds"),
        (replace(proof, c=-proof.c), "pairing equation holds"),
    ):
        assert zkscript.verify(verifier, forged, public).failed_check == check


def test_a_commitment_that_is_known_but_not_the_proofs_is_stopped():
    verifier, proof, public = case(ONE)
    forged = replace(proof, commitments=(-proof.commitments[0],), knowledge=-proof.knowledge)
    assert zkscript.verify(verifier, forged, public).failed_check == "pairing equation holds"


def test_fixed_inputs_are_hashed_with_the_commitment_too():
    verifier, proof, public = case(ONE)
    fixed = zkscript.gen_verifier(verifier.statement.key, inputs=dict(enumerate(public, start=1)))
    assert zkscript.verify(fixed, proof)


@pytest.mark.exhaustive
def test_the_tower_verifies_commitments_but_passes_the_size_limit():
    verifier, proof, public = case(ONE, method="tower")
    assert "-maxscriptsizepolicy" in verifier.warnings[0]
    assert judge(verifier, attempt_unlock(verifier, Groth16Witness(proof, public)), relay=False)


def test_a_gnark_key_bound_to_the_transaction_draws_a_warning():
    key = zkscript.read_key(FOLDER / "inputs-1/vk.compressed.bin")
    assert "constraint of its own" in zkscript.gen_verifier(key, inputs={1: "transaction"}).warnings[0]


def test_commitment_keys_that_are_equal_up_to_sign_are_weak():
    key = zkscript.read_key(FOLDER / TWO / "vk.compressed.bin")
    first, second = key.commitments
    for twin in (-first.g, first.g_sigma_neg):
        weak = replace(key, commitments=(first, replace(second, g_sigma_neg=twin)))
        with pytest.raises(zkscript.InputError, match=r"commitments\[1\].g_sigma_neg are equal up to sign"):
            zkscript.gen_verifier(weak)
