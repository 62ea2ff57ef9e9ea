"""Batches of Groth16 proofs, in script: on bitcoinx and on the node."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import pytest
from bitcoinx import Script
from support.interpreters import judge

import regtest
import zkscript
from regtest.spending import Coin, spending_tx
from unlock_builders.layout import lay_out
from zkscript import InputError, InvalidProof, composing, example
from zkscript.curves import BLS12_381, BN254, Point
from zkscript.fields import Fq2
from zkscript.fields.square_roots import sqrt
from zkscript.lock import Part, generate
from zkscript.pairing.context import point_values
from zkscript.report.trapdoor import Trapdoor
from zkscript.schemes.registry import parse_statement, statement_document
from zkscript.transaction import Spend

pytestmark = pytest.mark.xdist_group("batch")

ONE, THREE, BN = Trapdoor(BLS12_381, 1), Trapdoor(BLS12_381, 3), Trapdoor(BN254, 1)
INPUTS = [[BLS12_381.r - 1], [0], [ONE.secret("third")], [1 << 64]]
PROOFS = [ONE.prove(each) for each in INPUTS]


@cache
def lock(count, trapdoor=ONE, sources=(), **options):
    return zkscript.gen_verifier(
        trapdoor.key, batch=count, inputs=dict(enumerate(sources, 1)), **{"method": "packed"} | options
    )


def shifted(proof, sign):
    """The proof with its equation off by e(G, δ) to the power `sign`."""
    group = proof.curve.g1
    return replace(proof, c=group.sum(proof.c, group.generator if sign > 0 else -group.generator))


def pushes(verifier, unlock):
    items = (item for _, item in Script(unlock).ops_and_items())
    return dict(zip(verifier.script.hints, items, strict=True))


def altered(verifier, unlock, changes):
    return lay_out(verifier.script.hints, pushes(verifier, unlock) | changes)


def failure(verifier, unlock, changes, spend=None, relay=True):
    return judge(verifier, altered(verifier, unlock, changes), spend, relay=relay).failed_check


@pytest.fixture(scope="module")
def four():
    return lock(4), zkscript.unlock(lock(4), PROOFS, INPUTS)


@pytest.mark.long
def test_four_proofs_take_at_most_85_percent_of_four_spends():
    verifier = zkscript.gen_verifier(zkscript.read_key(example.key_path()), method="packed", batch=4)
    sizes = len(verifier.locking_script), verifier.unlock_size
    assert sizes == (43_121, 2876)
    assert sum(sizes) <= 0.85 * 4 * (14_909 + 719)


@pytest.mark.long
def test_the_node_mines_four_proofs_and_rejects_them_with_a_wrong_one(node, four):
    verifier, unlock = four
    assert regtest.broadcast(node, verifier.locking_script, unlock).block_height
    with pytest.raises(regtest.Rejected, match="VERIFY"):
        regtest.broadcast(node, verifier.locking_script, altered(*four, {"proof 4: input.1": 5}))


@pytest.mark.parametrize("name", ["proof 1", "proof 2", "proof 3", "proof 4"])
@pytest.mark.long
def test_a_proof_for_other_inputs_is_named_in_each_lane_and_accumulator(four, name):
    assert failure(*four, {f"{name}: input.1": 5}) == f"{name}: pairing equation holds"


@pytest.mark.parametrize("name", ["proof 2", "proof 3"])
@pytest.mark.long
def test_b_outside_g2_is_named_in_each_lane(four, name):
    xs = (Fq2(BLS12_381.tower, k, 0) for k in range(1, 20))
    outside = next(Point(x, y) for x in xs if (y := sqrt(x.square() * x + BLS12_381.g2.b)))
    assert failure(*four, point_values(**{f"{name}: B": outside})) == f"{name}: B is in G2"


@pytest.mark.parametrize(("first", "second"), list(combinations(range(1, 5), 2)))
def test_a_proof_counts_once(four, first, second):
    old, new = f"proof {first}", f"proof {second}"
    copy = {name.replace(old, new): value for name, value in pushes(*four).items() if name.startswith(old)}
    assert failure(*four, copy) == f"{old} and {new} are for different public inputs"


@pytest.mark.long
def test_items_that_fix_different_inputs_cannot_share_a_proof():
    keys = Trapdoor(BN254, 2)
    items = [{"inputs": [5, "free:8"]}, {"inputs": ["free:8", 7]}]
    document = statement_document(composing.groth16(keys.key).condition) | {"batch": 2, "items": items}
    verifier = generate(Part(parse_statement("groth16", document)), method="sampled")

    def spend(*inputs):
        return zkscript.unlock(verifier, [keys.prove(each) for each in inputs], inputs)

    assert judge(verifier, spend([5, 9], [9, 7]))
    with pytest.raises(InvalidProof, match="are for different public inputs"):
        spend([5, 7], [5, 7])


@pytest.mark.parametrize("other_zero", [b"\0", b"\x80"])
def test_another_encoding_of_an_input_is_not_another_statement(four, other_zero):
    check = failure(*four, {"proof 4: input.1": other_zero}, relay=False)
    assert check == "proof 2 and proof 4 are for different public inputs"


@pytest.mark.long
def test_sources_apply_to_each_proof_and_an_odd_last_one_is_checked():
    """The proofs differ in their first inputs alone."""
    verifier = lock(3, THREE, ("sha256", "free:8", "transaction"))
    coin = Coin("11" * 32, 0, 100_000, verifier.locking_script, 0, 0)
    spend, data = Spend(spending_tx(coin, b"").to_bytes(), coin.satoshis), [{1: bytes([i])} for i in range(3)]
    required = [zkscript.public_inputs(verifier, spend, data=each) for each in data]
    inputs = [[hashed, 255, bound] for hashed, _, bound in required]
    proofs = [*map(THREE.prove, inputs)]
    unlock = zkscript.unlock(verifier, proofs, inputs, data=data, spend=spend)
    assert failure(verifier, unlock, {"proof 3: input.2": 254}, spend) == "proof 3: pairing equation holds"
    assert "different public inputs" in failure(verifier, unlock, {"proof 3: input.1": b"\1"}, spend)
    with pytest.raises(InvalidProof, match=r"^proof 2: the proof is for input 1"):
        zkscript.unlock(verifier, proofs, inputs[:1] * 3, data=data, spend=spend)


@pytest.mark.long
def test_on_bn254_two_valid_proofs_pass_and_two_whose_errors_cancel_do_not():
    verifier, inputs = lock(2, BN), [[3], [BN254.r - 1]]
    first, second = map(BN.prove, inputs)
    assert zkscript.verify(verifier, [first, second], inputs)
    verdict = zkscript.verify(verifier, [shifted(first, 1), shifted(second, -1)], inputs)
    assert verdict.failed_check == "proof 1: pairing equation holds"


def test_a_batch_near_the_time_limit_has_a_warning():
    (warning,) = lock(4).warnings
    assert "-maxnonstdtxvalidationduration" in warning


def test_who_can_spend_says_that_the_statements_differ():
    assert "who has 4 proofs for different public inputs, each a valid proof with" in lock(4).who_can_spend


@pytest.mark.parametrize(
    ("count", "sources", "message"),
    [
        (2, ("7",), "cannot differ in 2 ways"),
        (2, ("transaction",), "cannot differ in 2 ways"),
        (3, ("free:1",), "cannot differ in 3 ways"),
        *((count, (), "from 1 to 32") for count in (0, 33, 10**12, 2.5, "4")),
    ],
)
def test_a_batch_that_makes_no_sense_is_refused(count, sources, message):
    with pytest.raises(InputError, match=message):
        lock(count, ONE, sources)


def test_too_many_inputs_in_all_are_refused():
    with pytest.raises(InputError, match="over 1,024 public inputs in all"):
        zkscript.gen_verifier(replace(BN.key, ic=BN.key.ic * 17), batch=32)


@pytest.mark.parametrize(
    ("proofs", "public", "message"),
    [
        (PROOFS[0], INPUTS[0], "proof: must be a list of 4"),
        (PROOFS[:3], INPUTS[:3], "proof: must be a list of 4"),
        (PROOFS, INPUTS[:1], "public: must be a list of 4"),
        (PROOFS, [1, 2, 3, 4], "proof 1 of 4: public: must be a list"),
        (PROOFS, [[1], [1, 2], [3], [4]], "proof 2 of 4: public: the key takes 1 public input"),
    ],
)
def test_witnesses_of_the_wrong_shape_are_refused(proofs, public, message):
    with pytest.raises(InputError, match=message):
        zkscript.unlock(lock(4), proofs, public)
