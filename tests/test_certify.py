"""The certifier, on what the generator emits and on what it emits with a fault put in."""

import json
from dataclasses import replace
from random import Random

import pytest
from click.testing import CliRunner
from py_ecc import optimized_bls12_381, optimized_bn128
from py_ecc.secp256k1 import secp256k1
from support.cases import EXHAUSTIVE, LONG
from support.certified import certified, trapdoor, verifier_for
from support.released import unpack

import zkscript
from zkscript import composing
from zkscript.certify import binding, spec
from zkscript.certify.certificate import certify
from zkscript.certify.demands import NeedsHeight, NeedsNextCoin, NeedsPreimage, NeedsSignature
from zkscript.certify.graph import Uncertified
from zkscript.certify.slots import Arithmetic, Grid, Spill, number
from zkscript.cli import main
from zkscript.curves import BLS12_381, BN254
from zkscript.errors import InputError
from zkscript.fields.sampled import checking
from zkscript.fields.sampled.transcript import Transcript
from zkscript.formats.snarkjs import key_document
from zkscript.lock import generate
from zkscript.lock.certifying import parts_of, require_as_described
from zkscript.pairing import miller, packed_method
from zkscript.pairing.sampled import method as sampled_method
from zkscript.script import compiler
from zkscript.script import opcodes as op
from zkscript.script.dependence import BLANK_DIGEST
from zkscript.transaction import Address
from zkscript.transaction.reading import Reading

ALICE, BOB = (str(Address.of(bytes([n]) * 20, is_main=False)) for n in (1, 2))
SECRET = composing.sha256(bytes(range(32)))


@pytest.mark.parametrize(
    ("curve", "method", "threshold"),
    [
        (BLS12_381, "packed", None),
        (BN254, "sampled", None),
        (BN254, "packed", 1350),
        (BN254, "tower", None),
        *(pytest.param(BLS12_381, "packed", size, marks=EXHAUSTIVE) for size in (1900, 3000, 5000)),
        *(pytest.param(BN254, "packed", size, marks=EXHAUSTIVE) for size in (3000, None)),
        *(pytest.param(BLS12_381, method, None, marks=EXHAUSTIVE) for method in ("sampled", "tower")),
    ],
    ids=lambda each: getattr(each, "name", each),
)
@pytest.mark.long
@pytest.mark.exhaustive_for("1350")
def test_each_form_is_certified_within_the_generators_own_figures(curve, method, threshold):
    verifier = verifier_for(curve, method, threshold)
    certificate = certified(verifier)
    [[proof]] = certificate.ways
    assert (proof.method, proof.inputs) == (method, ("free",))
    assert (
        0.9 * verifier.figures.longest_number < certificate.longest_number <= verifier.figures.longest_number
    )
    assert 0.9 * verifier.figures.bad_challenges <= proof.bad_challenges <= verifier.figures.bad_challenges


@LONG
def test_a_contract_in_a_tree_is_certified_with_its_sources():
    sources = ("state", "next-state", "withdrawal", "output:1:address", 42)
    step = composing.groth16(trapdoor(BN254, 5).key, inputs=dict(enumerate(sources, start=1)), fee_cap=9000)
    lock = step | composing.signed_by(BOB) & composing.after(900)
    first, second = certified(zkscript.gen_verifier(lock, method="sampled", allow_weak=True)).ways
    assert first[0].inputs == ("state:1", "next-state:1", "withdrawal", "output:1:address", "42")
    assert (first[1:], second) == (
        (NeedsNextCoin(9000),),
        (NeedsSignature(bytes([2]) * 20, True), NeedsHeight(900, True)),
    )


@EXHAUSTIVE
@pytest.mark.parametrize("method", ["packed", "sampled"])
@pytest.mark.parametrize(
    "sources",
    [
        ("transaction", "sha256", "free:8"),
        ("next-state", "deposit", "output:2:satoshis"),
        (5,),
        (5, "free:70"),
    ],
)
def test_every_source_is_named(method, sources):
    key, inputs = trapdoor(BLS12_381, len(sources)).key, dict(enumerate(sources, start=1))
    [[proof, *_]] = certified(zkscript.gen_verifier(key, method=method, inputs=inputs, allow_weak=True)).ways
    assert proof.inputs == tuple(str(each).replace("state", "state:1") for each in sources)


@EXHAUSTIVE
@pytest.mark.parametrize(
    "name", ["groth16-every-option", "groth16-bls12-381-two-lane", "groth16-bn254-one-lane"]
)
def test_the_first_releases_scripts_are_certified(name, tmp_path):
    unpack(f"1/{name}", tmp_path)
    assert certified(zkscript.read_verifier(tmp_path / "verifier.json")).ways


def random_tree(random, depth, leaves):
    if not depth or random.random() < 0.3:
        n = next(leaves)
        guard = random.choice(
            [composing.sha256(bytes([n]) * 32), composing.signed_by(str(Address.of(bytes([n]) * 20, False)))]
        )
        return random.choice(
            [guard, guard & composing.after(100 + n), guard & composing.pays(ALICE, 500 + n)]
        )
    branches = [random_tree(random, depth - 1, leaves) for _ in range(random.randint(2, 3))]
    return composing.at_least(random.randint(1, len(branches)), *branches)


@pytest.mark.parametrize("seed", range(12))
def test_a_random_trees_script_has_just_its_ways(seed):
    lock = random_tree(Random(seed), 2, iter(range(1, 99)))
    certificate = certified(generate(lock))
    with pytest.raises(InputError, match="described"):
        require_as_described(certificate, lock & SECRET, False)


@pytest.mark.parametrize(
    ("left_out", "reason"), [("require_first_input", "two coins"), ("verify", "not understood")]
)
def test_a_payment_needs_its_guards(monkeypatch, left_out, reason):
    monkeypatch.setattr(Reading, left_out, lambda *_: None)
    with pytest.raises(Uncertified, match=reason):
        certify(generate(SECRET & composing.pays(ALICE, 500)).locking_script, [])


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("51", "open to anyone"),
        ("63{}675168", "open to anyone"),
        ("76a975{}", "accounts for"),
        ("76{}", "leaves items behind"),
        ("76556e7f6d6d{}", "may stop an honest spend"),
        ("{}b1", "opcode 0xb1"),
        ("{}4c", "past the end"),
        ("63{}", "still open"),
        ("00{}", "fails for every spend"),
        ("6368" * 7 + "{}", "more than 64 ways"),
    ],
)
def test_what_is_not_understood_is_refused_at_its_byte(script, reason):
    code = generate(SECRET).locking_script
    assert certify(code, []).ways == ((NeedsPreimage(bytes(range(32))),),)
    with pytest.raises(Uncertified, match=rf"byte \d+: .*{reason}"):
        certify(bytes.fromhex(script.format(code.hex())), [])


def refusal_of(method, source="free:8"):
    verifier = verifier_for.__wrapped__(BN254 if method == "sampled" else BLS12_381, method, source=source)
    with pytest.raises(Uncertified) as refusal:
        certified(verifier)
    return refusal.value.reason


@LONG
def test_a_skipped_squaring_is_caught(monkeypatch):
    """Release 0.1.0 skipped it at a step with no factor. A Groth16 loop has none, so one step stands in."""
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


@LONG
def test_a_challenge_must_hash_the_code(monkeypatch):
    monkeypatch.setattr(compiler, "sealed", lambda code: (code, BLANK_DIGEST))
    assert "own code" in refusal_of("sampled")


@EXHAUSTIVE
def test_a_challenge_must_hash_the_inputs(monkeypatch):
    admit = Transcript.number
    monkeypatch.setattr(checking, "require_only_hashed", lambda *_: None)
    monkeypatch.setattr(Transcript, "number", lambda self, n: n if n.hi == 255 else admit(self, n))
    assert "not hashed" in refusal_of("sampled")


@EXHAUSTIVE
@pytest.mark.parametrize("method", ["packed", "sampled", "tower"])
@pytest.mark.parametrize(
    "change", [{"alpha": 7}, {"gamma": 7}, {"delta": 7}, {"ic": (7, 1051)}, {"ic": (1009, 7)}], ids=str
)
def test_another_key_is_refused(method, change):
    other = composing.groth16(replace(trapdoor(BN254), **change).key)
    with pytest.raises(Uncertified):
        certify(verifier_for(BN254, method, source="free:8").locking_script, parts_of(other))


@LONG
def test_the_command_needs_a_fixed_inputs_value_for_bare_hex(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "key.json").write_text(json.dumps(key_document(trapdoor(BN254).key)))
    (tmp_path / "script.hex").write_text(
        verifier_for(BN254, "sampled", source=42).locking_script.hex() + "\r\n"
    )
    good = CliRunner().invoke(main, ["certify", "script.hex", "key.json", "--input", "1=42"])
    assert (good.exit_code, "input 1: 42" in good.output) == (0, True), good.output
    bad = CliRunner().invoke(main, ["certify", "script.hex", "key.json", "--input", "1=43"])
    assert (bad.exit_code, "script.hex: not certified: byte" in bad.output) == (1, True), bad.output


def test_another_releases_script_is_confirmed_by_its_certificate():
    made = generate(SECRET & composing.signed_by(ALICE))
    other = replace(made.listing, code=bytes.fromhex("5175") + made.locking_script)
    later = replace(made, listing=other, release="9.0.0")
    assert later.is_confirmed and any("certified" in each for each in later.warnings)
    assert not replace(later, release=made.release).is_confirmed
    assert not replace(later, lock=generate(SECRET & composing.signed_by(BOB)).lock).is_confirmed


@LONG
@pytest.mark.parametrize(
    ("name", "library"), [("BLS12-381", optimized_bls12_381), ("BN254", optimized_bn128)]
)
def test_the_specification_is_py_eccs_pairing(name, library):
    curve, q = spec.CURVES[name], library.multiply(library.G2, 5)
    p = tuple(c.n for c in library.normalize(library.G1))
    walk = spec.PointWalk(curve, p, library.normalize(q))
    assert curve.final_power(curve.walked(walk)) == library.pairing(q, library.G1)
    assert all(map(spec.is_zero, walk.outside_g2()))
    assert curve.final_power(curve.to_lambda(curve.w + curve.fq12(3))) == curve.fq12(1)


def test_the_binding_key_is_one_over_the_generators_x():
    x, y = secp256k1.multiply(secp256k1.G, pow(secp256k1.G[0], -1, secp256k1.N))
    assert (secp256k1.N, secp256k1.G[0]) == (binding.ORDER, binding.R)
    assert bytes([2 + y % 2]) + x.to_bytes(32, "big") == binding.PUBLIC_KEY


@pytest.mark.parametrize(("lo", "hi", "reason"), [(0, 1 << 64, "spill"), (-1, 5, "borrow")])
def test_a_mask_needs_slots_that_keep_apart(lo, hi, reason):
    rules = Arithmetic(101, Grid(64, 128))
    assert rules.mask(
        number({0: rules.free(0, (1 << 64) - 1), 64: rules.free(0, 5)}), (1 << 64) - 1
    ).slots.keys() == {0}
    with pytest.raises(Spill, match=reason):
        rules.mask(number({0: rules.free(lo, hi), 64: rules.free(0, 5)}), (1 << 64) - 1)


def test_a_wide_slot_is_no_constant_although_its_number_is():
    rules = Arithmetic(BN254.q, None)
    x, one = rules.free(0, 99), rules.free(-50, 50)
    product = rules.multiply(number({0: x}), number({0: one}, (1, 1)))
    assert product.slots[0].mark == x.mark * one.mark % BN254.q


def with_ranges(*parts):
    """Eight items held below q, and then that code."""
    ranges = (op.pick(depth) + op.push(0) + op.push(BN254.q) + op.WITHIN + op.VERIFY for depth in range(8))
    is_zero = op.push(BN254.q) + op.MOD + op.NOT + op.VERIFY
    all_used = op.DUP + b"".join(op.pick(depth) + op.ADD for depth in range(2, 9)) + op.VERIFY
    return b"".join([*ranges, all_used, *parts, is_zero, op.DROP2 * 4, op.push(1)])


_RESIDUAL = (
    op.OVER + op.DUP + op.MUL + op.OVER + op.DUP + op.DUP + op.MUL + op.MUL + op.SUB + op.push(3) + op.SUB
)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (_RESIDUAL, "B is not checked"),
        (_RESIDUAL + op.push(1) + op.pick(3) + op.NOT + op.SUB + op.MUL, "NOT may stop"),
        (
            _RESIDUAL
            + op.push(BN254.q**3)
            + op.ADD
            + op.push(99)
            + op.NUM2BIN
            + b"\1\x80"
            + op.CAT
            + op.BIN2NUM,
            "negative zero",
        ),
    ],
    ids=["plain", "void where y is zero", "negated"],
)
def test_a_curve_check_is_read_as_a_node_would_run_it(code, reason):
    with pytest.raises(Uncertified, match=reason):
        certify(with_ranges(code), parts_of(composing.groth16(trapdoor(BN254).key)))
