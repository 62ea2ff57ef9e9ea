"""The certifier, on what the generator emits with a fault put in, and on scripts for another statement."""

from dataclasses import replace

import pytest
from scheme_cases import drand_info, kzg_statement, lock, public_key
from support.cases import EXHAUSTIVE, LONG
from support.certified import certified, key_with_commitments, matcher_for, trapdoor, verifier_for
from support.locks import compile_form

import zkscript
from zkscript.certify.certificate import certify
from zkscript.certify.equations import InputSum, PairingClaim
from zkscript.certify.graph import Uncertified
from zkscript.certify.packed import ByPacked
from zkscript.curves import BLS12_381, BN254, Combination, Term
from zkscript.fields.sampled import checking
from zkscript.fields.sampled.transcript import Transcript
from zkscript.lock.certifying import parts_of
from zkscript.pairing import Equation, Form, Pair, miller, packed_method
from zkscript.pairing.sampled import method as sampled_method
from zkscript.script import compiler
from zkscript.script.dependence import BLANK_DIGEST
from zkscript.script.program import Program

pytestmark = LONG
SIGNER = {"public_key": public_key(2), "message": "spender"}


def refusal_of(method, source="free:8"):
    verifier = verifier_for.__wrapped__(BN254 if method == "sampled" else BLS12_381, method, source=source)
    with pytest.raises(Uncertified) as refusal:
        certified(verifier)
    return refusal.value.reason


def certify_a_loop_with_no_lines():
    """e(x·P, Q) = e(5·P, Q). The sum rides on the loop, so most of its steps have no factor."""
    p, q = BLS12_381.g1.generator, BLS12_381.g2.generator
    base = -BLS12_381.g1.multiply(p, 5)

    def write(context):
        x = context.machine.number("x", 256, "x is a byte")
        context.require(Equation(BLS12_381, (Pair("sum", Combination(base, (Term(p, x, 8),)), q),)))

    script = matcher_for(compile_form(BLS12_381, write, Form.ONE_LANE).code, BLS12_381)
    claim = PairingClaim([], sum=InputSum(base.integers(), {1: p.integers()}, q.integers()))
    ByPacked(script).require_all([claim])
    assert not script.way.open_checks()


def test_the_miller_loops_old_fault_is_caught(monkeypatch):
    """Release 0.1.0 did not square at a step with no factor."""
    certify_a_loop_with_no_lines()
    step = packed_method._step
    monkeypatch.setattr(packed_method, "_step", lambda f, factors: step(f, factors) if factors else f)
    with pytest.raises(Uncertified, match="not the equation's Miller value"):
        certify_a_loop_with_no_lines()


def test_one_skipped_squaring_of_a_groth16_loop_is_caught(monkeypatch):
    step, steps = packed_method._step, iter(range(999))

    def skipping(f, factors):
        return f * packed_method._product(factors) if next(steps) == 40 else step(f, factors)

    monkeypatch.setattr(packed_method, "_step", skipping)
    assert "not the equation's Miller value" in refusal_of("packed")


@EXHAUSTIVE
@pytest.mark.parametrize(("module", "method"), [(packed_method, "packed"), (sampled_method, "sampled")])
def test_a_missing_subgroup_check_is_caught(monkeypatch, module, method):
    assert module.require_in_g2 is miller.require_in_g2
    monkeypatch.setattr(module, "require_in_g2", lambda *_: None)
    assert any(words in refusal_of(method) for words in ("G2", "subgroup check"))


def test_a_challenge_must_hash_the_code(monkeypatch):
    monkeypatch.setattr(compiler, "sealed", lambda code: (code, BLANK_DIGEST))
    assert "own code" in refusal_of("sampled")


@EXHAUSTIVE
def test_a_challenge_must_hash_the_inputs(monkeypatch):
    admit = Transcript.number
    monkeypatch.setattr(checking, "require_only_hashed", lambda *_: None)
    monkeypatch.setattr(Transcript, "number", lambda self, n: n if n.hi == 255 else admit(self, n))
    assert "not hashed" in refusal_of("sampled")


@pytest.mark.parametrize(
    ("scheme", "statement", "check", "reason"),
    [
        ("bls", SIGNER, "y has the sign of u", "y has the sign of u"),
        ("bls", SIGNER, "S is in G1", "root of the signature is on its curve"),
        *(
            pytest.param(*case, marks=EXHAUSTIVE)
            for case in [
                ("bls", SIGNER, "x is the SWU map's", "the map's x is right"),
                ("bls", SIGNER, "y is a root on that branch", "the map's point is on its curve"),
                ("bls", SIGNER, "inverse is the kernel polynomial's", "the isogeny's inverse is right"),
                ("bls", SIGNER, "hash avoids the map's exceptional points", "exceptional points"),
                ("bls", SIGNER | {"batch": 2}, "are for different messages", "two messages differ"),
                (
                    "bls",
                    {"public_keys": [public_key(2, 5), public_key(2, 6)], "messages": ["spender", "abcd"]},
                    "messages are distinct",
                    "two messages differ",
                ),
                ("kzg", kzg_statement("commitment"), "commitment is in G1", "root of the commitment"),
            ]
        ),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_schemes_missing_check_is_named(monkeypatch, scheme, statement, check, reason):
    require = Program.require
    monkeypatch.setattr(
        Program, "require", lambda self, it, name: None if name.endswith(check) else require(self, it, name)
    )
    verifier = zkscript.gen_verifier(statement, scheme=scheme, method="packed", allow_weak=True)
    with pytest.raises(Uncertified, match=reason):
        certified(verifier)


@pytest.mark.parametrize(
    ("scheme", "statement", "change"),
    [
        ("drand", drand_info(2) | {"round": 9}, {"round": 10}),
        ("bls", SIGNER, {"tag": b"another"}),
        *(
            pytest.param(*case, marks=EXHAUSTIVE)
            for case in [
                ("drand", drand_info(1) | {"round": 9}, {"round": 10}),
                ("bls", SIGNER, {"messages": ("transaction",)}),
                ("bls", SIGNER, {"keys": (BLS12_381.g2.generator.integers(),)}),
                ("kzg", kzg_statement(), {"y": 55}),
                ("kzg", kzg_statement(), {"z": 8}),
                ("kzg", kzg_statement("y"), {"y": 54}),
                (
                    "pairing",
                    {"curve": "BN254", "pairs": [["spender"] * 2]},
                    {"pairs": (((1, 2), "spender"),)},
                ),
            ]
        ),
    ],
    ids=lambda each: each if isinstance(each, str) else next(iter(each)),
)
def test_another_statement_is_refused(scheme, statement, change):
    verifier = lock(scheme, statement, method="packed")
    [[plain]] = parts_of(verifier.lock)
    with pytest.raises(Uncertified):
        certify(verifier.locking_script, [(replace(plain, **change),)])


@EXHAUSTIVE
@pytest.mark.parametrize("change", [{"commitment_hash": "sha256"}, {"commitments": [()]}], ids=str)
def test_another_hash_of_a_commitment_is_refused(change):
    key = key_with_commitments(BLS12_381, (1,))
    verifier = zkscript.gen_verifier(key, method="sampled", inputs={1: 5}, allow_weak=True)
    [[plain]] = parts_of(verifier.lock)
    if "commitments" in change:
        change = {"commitments": (replace(plain.commitments[0], committed=()),)}
    with pytest.raises(Uncertified, match="not the commitment's hash"):
        certify(verifier.locking_script, [(replace(plain, **change),)])


@EXHAUSTIVE
def test_a_batch_must_keep_its_proofs_apart(monkeypatch):
    require = Program.require
    monkeypatch.setattr(
        Program, "require", lambda self, it, name: None if "different" in name else require(self, it, name)
    )
    key = trapdoor(BLS12_381).key
    verifier = zkscript.gen_verifier(key, method="sampled", inputs={1: "free:8"}, batch=2, allow_weak=True)
    with pytest.raises(Uncertified, match="different inputs"):
        certified(verifier)
