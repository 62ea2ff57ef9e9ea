"""The certifier's rules and its specification, on small scripts."""

from contextlib import nullcontext
from dataclasses import replace
from operator import and_
from random import Random

import pytest
from py_ecc import optimized_bls12_381, optimized_bn128
from py_ecc.secp256k1 import secp256k1
from support.cases import LONG
from support.certified import certified, matcher_for

from zkscript import composing
from zkscript.certify import binding, spec
from zkscript.certify.certificate import certify
from zkscript.certify.demands import NeedsPreimage
from zkscript.certify.digits import Digits
from zkscript.certify.evaluation import Evaluation
from zkscript.certify.folding import fold
from zkscript.certify.graph import Uncertified, encode
from zkscript.certify.lifting import lift
from zkscript.certify.polynomials import Expansion, Exponents
from zkscript.certify.slots import Arithmetic, Grid, Slot, Spill, number
from zkscript.certify.statements import keccak, points
from zkscript.certify.strings import Strings
from zkscript.curves import BN254
from zkscript.lock import generate
from zkscript.script import on_bitcoinx
from zkscript.script import opcodes as op
from zkscript.transaction import Address
from zkscript.transaction.reading import Reading

ALICE, BOB = (str(Address.of(bytes([n]) * 20, is_main=False)) for n in (1, 2))
SECRET = composing.sha256(bytes(range(32)))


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
        pytest.param(op.push(1 << 79_000).hex() + "769575{}", "longer than 10,000", id="a long constant"),
        pytest.param(
            "0340420f8075".join(op.push(n).hex() for n in range(1, 220)) + "{}",
            "too much memory",
            id="memory",
        ),
        pytest.param("7669" * 2 + "8b7669" * 12_000 + "{}", "over 12,000 checks", id="checks"),
    ],
)
def test_what_is_not_understood_is_refused_at_its_byte(script, reason):
    code = generate(SECRET).locking_script
    assert certify(code, []).ways == ((NeedsPreimage(bytes(range(32))),),)
    with pytest.raises(Uncertified, match=rf"byte \d+: .*{reason}"):
        certify(bytes.fromhex(script.format(code.hex())), [])


def test_a_way_binds_one_signature_hash():
    """A CODESEPARATOR makes a second one differ, and a script could tell the two apart."""
    code = generate(SECRET & composing.after(900)).locking_script
    with pytest.raises(Uncertified, match="bound twice"):
        certify(code + op.VERIFY + code, [])


def test_no_check_on_the_transaction_goes_unlisted(monkeypatch):
    monkeypatch.setattr(Reading, "require_height", lambda *_: None)
    with pytest.raises(Uncertified, match="no demand needs this check"):
        certify(generate(SECRET & composing.after(900)).locking_script, [])


def test_a_long_choice_of_branches_is_followed():
    branches = [composing.sha256(bytes([n]) * 32) for n in range(12)]
    assert len(certified(generate(composing.at_least(11, *branches))).ways) == 12


def test_a_file_cannot_raise_the_limit_on_numbers():
    made = generate(SECRET)
    for bits, is_confirmed in ((30_000, True), (79_000, False)):
        code = op.push(1 << bits) + op.DUP + op.MUL + op.DROP + made.locking_script
        figures, listing = replace(made.figures, longest_number=50_000), replace(made.listing, code=code)
        later = replace(made, listing=listing, figures=figures, threshold=50_000, release="9.0.0")
        assert later.is_confirmed == is_confirmed


@pytest.mark.parametrize("seed", range(20))
def test_bitwise_opcodes_are_folded_as_bitcoinx_runs_them(seed):
    random = Random(seed)
    a, b, by = random.randbytes(5), random.randbytes(5), encode(random.randrange(41))
    cases = {"AND": [a, b], "XOR": [a, b], "INVERT": [a], "LSHIFT": [a, by], "RSHIFT": [a, by]}
    for name, args in cases.items():
        lock = getattr(op, name) + op.push(fold(name, args)) + op.EQUAL
        assert on_bitcoinx.run(lock, b"".join(map(op.push, args))).error is None


def test_the_specification_is_keccak():
    message = b"abc"
    state = (message + b"\1").ljust(135, b"\0") + b"\x80".ljust(65, b"\0")
    bits = keccak.permuted([int(bit) for byte in state for bit in f"{byte:08b}"], and_)
    digest = int("".join(map(str, bits[:256])), 2)
    assert digest == 0x4E03657AEA45A94FC7D47BA826C8D667C0D1E6E33A64A036EC44F58FA12D6C45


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
    walk = spec.PointWalk(curve, p, spec.flat(*library.normalize(q)))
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


def test_an_index_from_the_end_of_a_string_is_refused():
    index = op.SIZE + op.push(2) + op.SUB + op.SPLIT + op.NIP + op.push(1) + op.SPLIT + op.DROP + op.BIN2NUM
    [way] = lift(op.push(70_000) + op.ADD + index + op.PICK, 100)
    [lookup] = way.checks
    with pytest.raises(Uncertified, match="no fixed length"):
        Digits(way, Strings(way), lambda node: 255 if node.op == "NUM" else None).lookup(lookup)


def test_no_carry_may_depend_on_a_challenge():
    """It would pass for a hint that was hashed, although it is chosen after the challenge."""
    [way] = lift(op.push(4) + op.DIV, 100)
    [quotient], q = way.checks, BN254.q
    for mark, is_refused in ((5, False), (Expansion.of(q, Exponents(z=1)), True)):
        leaves = {quotient.args[0]: Slot(0, 99, mark, 1)}
        evaluation = Evaluation(way, None, Arithmetic(q, None), leaves)
        with pytest.raises(Uncertified, match="no polynomial") if is_refused else nullcontext():
            assert evaluation(quotient).hi == 24


def evaluation_of(code, most):
    """Of code that reads one number, and ends in one value."""
    [way] = lift(code, 100)
    [result], [number] = way.checks, [node for node in way.nodes.values() if node.op == "NUM"]
    return Evaluation(way, None, Arithmetic(BN254.q, None), {number: Slot(0, most, 5, 1)}), number, result


def test_no_string_is_taken_for_a_number_to_go_on_from():
    evaluation, number, string = evaluation_of(op.push(40) + op.NUM2BIN, 99)
    assert evaluation.scalar(string) == evaluation.known(number) == 5
    assert evaluation.known(string) is None


def test_a_carry_is_not_kept_when_its_dividend_is_read_anew():
    evaluation, number, quotient = evaluation_of(op.push(4) + op.DIV, 3)
    assert evaluation(quotient).hi == 0
    evaluation.forget(quotient)
    evaluation.assume(number, Slot(4, 7, 6, 1))
    assert evaluation.scalar(quotient) == 1


def test_a_slots_bounds_cannot_outgrow_its_numbers_for_ever():
    code = op.push(1 << 200) + op.ADD + op.push(2) + op.MOD + (op.DUP + op.MUL) * 12
    evaluation, _, result = evaluation_of(code, BN254.q)
    with pytest.raises(Uncertified, match="too wide"):
        evaluation(result)


def require_on_curve(residual):
    """Two items are held below q, and that code's result must be zero modulo q."""
    ranges = (op.pick(depth) + op.push(0) + op.push(BN254.q) + op.WITHIN + op.VERIFY for depth in range(2))
    is_zero = op.push(BN254.q) + op.MOD + op.NOT + op.VERIFY
    script = matcher_for(b"".join([*ranges, residual, is_zero, op.DROP2, op.push(1)]), BN254)
    points.on_curve(script, 1, "A")
    return script.way


_RESIDUAL = (
    op.OVER + op.DUP + op.MUL + op.OVER + op.DUP + op.DUP + op.MUL + op.MUL + op.SUB + op.push(3) + op.SUB
)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (_RESIDUAL + op.push(1) + op.SUB, "no check says that A is on its curve"),
        (
            _RESIDUAL + op.push(1) + op.pick(3) + op.NOT + op.SUB + op.MUL,
            "no check says that A is on its curve",
        ),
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
    ids=["another curve", "void where y is zero", "negated"],
)
def test_a_curve_check_is_read_as_a_node_would_run_it(code, reason):
    assert not require_on_curve(_RESIDUAL).open_checks()
    with pytest.raises(Uncertified, match=reason):
        require_on_curve(code)
