"""The certifier, on what the generator emits with a fault put in, and on scripts for another statement."""

from dataclasses import replace

import pytest
from scheme_cases import drand_info, kzg_statement, lock, public_key
from support import mutants, plonk
from support.cases import EXHAUSTIVE, LONG
from support.certified import certified, key_with_commitments, matcher_for, trapdoor, verifier_for
from support.locks import compile_form

import zkscript
from zkscript import composing
from zkscript.certify.certificate import certify
from zkscript.certify.equations import InputSum, PairingClaim
from zkscript.certify.graph import Uncertified
from zkscript.certify.packed import ByPacked
from zkscript.circuits.inputs import Free
from zkscript.curves import BLS12_381, BN254, Combination, Term
from zkscript.curves.hashing import uncompressed
from zkscript.fields.sampled import checking
from zkscript.fields.sampled.transcript import Transcript
from zkscript.groth16 import commitments
from zkscript.keccak import side_by_side
from zkscript.lock import generate
from zkscript.lock.certifying import parts_of
from zkscript.pairing import Equation, Form, Pair, miller, packed_method
from zkscript.pairing.sampled import method as sampled_method
from zkscript.schemes.circuit.statement import CircuitStatement
from zkscript.schemes.plonk import transcript as plonk_transcript
from zkscript.schemes.plonk import verifier as plonk_verifier
from zkscript.script import compiler
from zkscript.script import opcodes as op
from zkscript.script.dependence import BLANK_DIGEST
from zkscript.script.either import to_little_endian
from zkscript.script.program import Program
from zkscript.transaction.covenant import Covenant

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


@pytest.mark.parametrize(
    ("left", "used"), [(op.push(0), op.NOT + op.VERIFY), (op.DUP, op.SIZE + op.DROP2)], ids=["zero", "copy"]
)
def test_the_hashed_code_may_not_read_what_other_code_leaves(left, used):
    """A row of such entries can spell any number, which the author could choose after the challenge."""
    verifier = verifier_for(BN254, "sampled", source=42)
    script, parts = verifier.locking_script, parts_of(verifier.lock)

    def sealed(code):
        return mutants.edited(script, (0, 0, code), mutants.digest_in(script))

    assert certify(sealed(left + used), parts).witnesses
    with pytest.raises(Uncertified, match="own code"):
        certify(left + sealed(used), parts)


def test_a_file_cannot_hide_that_its_script_is_sampled():
    made = verifier_for(BN254, "sampled", source=42)
    other = replace(made.listing, code=op.push(1) + op.DROP + made.locking_script)
    later = replace(made, listing=other, release="9.0.0")
    assert (
        later.is_certified
        and not replace(later, figures=replace(made.figures, bad_challenges=0)).is_confirmed
    )


def test_a_check_of_a_bare_item_is_refused():
    verifier = verifier_for(BN254, "sampled", source=42)
    with pytest.raises(Uncertified):
        certify(op.OVER + op.VERIFY + verifier.locking_script, parts_of(verifier.lock))


def paying_lock():
    return composing.groth16(trapdoor(BN254).key, inputs={1: "output:0:address"})


def test_a_height_cannot_go_with_a_check_that_there_is_none(monkeypatch):
    def require_undated(self, others):
        self._program.require(self._reading.has_no_locktime(), "spend has no nLockTime")

    monkeypatch.setattr(Covenant, "_require_unparked", require_undated)
    with pytest.raises(Uncertified, match="dated ahead"):
        certified(generate(paying_lock() & composing.after(900), method="sampled"))


@EXHAUSTIVE
def test_no_output_may_be_checked_that_no_proof_is_about(monkeypatch):
    close = Covenant.close
    monkeypatch.setattr(Covenant, "close", lambda self, cap: (self._output(1), close(self, cap)))
    with pytest.raises(Uncertified, match="no proof is about it"):
        certified(generate(paying_lock(), method="sampled"))


@EXHAUSTIVE
def test_a_number_of_the_spend_that_is_read_must_be_an_input():
    script = matcher_for(generate(paying_lock(), method="sampled").locking_script, BN254)
    [node] = [each for each in script.way.nodes.values() if each.op == "BIN2NUM" and script.sources(each)]
    assert script.sources.facts_in([node]) == {"output:0:address"}
    with pytest.raises(Uncertified, match="is no input"):
        script.sources.facts_in([])


@EXHAUSTIVE
def test_a_challenge_must_hash_the_inputs(monkeypatch):
    admit = Transcript.number
    monkeypatch.setattr(checking, "require_only_hashed", lambda *_: None)
    monkeypatch.setattr(Transcript, "number", lambda self, n: n if n.hi == 255 else admit(self, n))
    assert "not hashed" in refusal_of("sampled")


def leave_out(monkeypatch, check):
    require = Program.require
    monkeypatch.setattr(
        Program, "require", lambda self, it, name: None if name.endswith(check) else require(self, it, name)
    )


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
    leave_out(monkeypatch, check)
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
    leave_out(monkeypatch, "are for different public inputs")
    key = trapdoor(BLS12_381).key
    verifier = zkscript.gen_verifier(key, method="sampled", inputs={1: "free:8"}, batch=2, allow_weak=True)
    with pytest.raises(Uncertified, match="different inputs"):
        certified(verifier)


@EXHAUSTIVE
def test_a_batch_must_differ_in_a_public_input_and_not_in_a_commitment(monkeypatch):
    """A prover can blind a commitment afresh."""
    hashed, with_hashes = [], commitments.with_hashes

    def require(self, context, compared):
        self.require_proof(context)
        return to_little_endian(hashed[-1], 32)

    monkeypatch.setattr(
        commitments, "with_hashes", lambda *a: hashed.extend(found := with_hashes(*a)) or found
    )
    monkeypatch.setattr(CircuitStatement, "require", require)
    key = key_with_commitments(BN254, ())
    verifier = zkscript.gen_verifier(key, method="sampled", inputs={1: "free:8"}, batch=2, allow_weak=True)
    with pytest.raises(Uncertified, match="different inputs"):
        certified(verifier)


@EXHAUSTIVE
def test_a_commitments_hash_must_be_reduced(monkeypatch):
    """Its bytes go into the next hash."""

    def unreduced(context, key, points, public):
        return [*public, commitments._hashed(context, key, "hash", uncompressed(points[0]))]

    monkeypatch.setattr(commitments, "with_hashes", unreduced)
    monkeypatch.setattr(Free, "width", lambda self, r: 256)
    key = key_with_commitments(BLS12_381, (), commitment_hash="sha256")
    with pytest.raises(Uncertified, match="not the commitment's hash"):
        certified(zkscript.gen_verifier(key, method="tower", inputs={1: 5}, allow_weak=True))


def plonk_refusal():
    with pytest.raises(Uncertified) as refusal:
        certified(zkscript.gen_verifier(plonk.trapdoor_key(1), method="sampled", allow_weak=True))
    return refusal.value.reason


@EXHAUSTIVE
@pytest.mark.parametrize(
    ("check", "reason"),
    [
        ("gamma is the right hash", "no check pins a Keccak hash"),
        ("inverse is the denominator's", "the Lagrange inverse is right"),
        ("gradient is the tangent's", "a tangent's slope is right"),
        ("chord is not vertical", "a chord is not vertical"),
        ("eval_a is below r", "range check"),
    ],
)
def test_plonks_missing_check_is_named(monkeypatch, check, reason):
    leave_out(monkeypatch, check)
    assert reason in plonk_refusal()


@EXHAUSTIVE
@pytest.mark.parametrize("name", ["Z", "Wxiw", "S3", "G"])
def test_a_wrong_scalar_of_plonks_is_named(monkeypatch, name):
    scalars = plonk_verifier._scalars
    monkeypatch.setattr(
        plonk_verifier, "_scalars", lambda *a: (right := scalars(*a)) | {name: right["B"] * 2 % a[0].r}
    )
    assert f"{name} is multiplied by a wrong scalar" in plonk_refusal()


@EXHAUSTIVE
def test_a_point_that_plonks_transcript_leaves_out_is_missed(monkeypatch):
    challenges = plonk_transcript.challenges

    def without_t3(context, key, inputs, points, evaluations):
        return challenges(context, key, inputs, {**points, "T3": points["T2"]}, evaluations)

    monkeypatch.setattr(plonk_verifier, "challenges", without_t3)
    assert "does not check a Keccak hash" in plonk_refusal()


@EXHAUSTIVE
def test_a_wrong_round_of_keccak_is_caught(monkeypatch):
    *first, last = side_by_side.ROUND_CONSTANTS
    monkeypatch.setattr(side_by_side, "ROUND_CONSTANTS", (*first, last ^ 2))
    key = key_with_commitments(BN254, (), commitment_hash="keccak256")
    with pytest.raises(Uncertified, match="does not check a Keccak hash"):
        certified(zkscript.gen_verifier(key, method="sampled", inputs={1: 5}, allow_weak=True))
