"""The certifier, on each form that the generator emits, and on what releases have emitted."""

from random import Random

import pytest
from scheme_cases import drand_info, kzg_statement, lock, pairing_value, public_key
from support import plonk
from support.cases import EXHAUSTIVE, LONG
from support.certified import certified, key_with_commitments, trapdoor, verifier_for
from support.released import FOLDER, unpack

import zkscript
from zkscript import composing
from zkscript.certify.demands import Difference, NeedsHeight, NeedsNextCoin, NeedsSignature
from zkscript.curves import BLS12_381, BN254
from zkscript.errors import InputError
from zkscript.lock import Part, generate
from zkscript.lock.certifying import require_as_described, uncovered
from zkscript.pairing import Form
from zkscript.schemes.registry import parse_statement, statement_document
from zkscript.transaction import Address

ALICE, BOB = (str(Address.of(bytes([n]) * 20, is_main=False)) for n in (1, 2))
OPEN = "spender"
FORMS = {
    "default": {"method": "packed"},
    "one-lane": {"method": "packed", "threshold": 2000},
    "sampled": {"method": "sampled"},
    "tower": {"method": "tower"},
}
SCHEMES = {
    "pairing": ("pairing", {"curve": "BLS12-381", "pairs": [[OPEN, OPEN]], "value": pairing_value(6)}),
    "pairing with infinity": (
        "pairing",
        {
            "curve": "BN254",
            "pairs": [[OPEN, "-generator"], ["generator"] * 2, ["00" * 64, OPEN], [OPEN, "00" * 128]],
        },
    ),
    "bls in G1": ("bls", {"public_key": public_key(2), "message": OPEN}),
    "bls in G2": ("bls", {"public_key": public_key(1), "message": "transaction"}),
    "bls aggregate": (
        "bls",
        {"public_keys": [public_key(2, k) for k in (5, 6, 7)], "messages": [OPEN, "transaction", "abcd"]},
    ),
    "bls batch": ("bls", {"public_key": public_key(2), "message": OPEN, "batch": 2}),
    "drand": ("drand", drand_info(2) | {"round": 9}),
    "drand chained": ("drand", drand_info(1) | {"round": 9}),
    "kzg": ("kzg", kzg_statement()),
    "kzg of y": ("kzg", kzg_statement("y")),
    "kzg of all": ("kzg", kzg_statement("commitment", "z", "y")),
}
SCHEMES_IN_CI = {
    ("pairing", "default"),
    ("pairing", "tower"),
    ("pairing with infinity", "sampled"),
    ("bls in G1", "default"),
    ("bls in G2", "default"),
    ("bls aggregate", "sampled"),
    ("drand", "default"),
    ("drand chained", "sampled"),
    ("kzg", "one-lane"),
    ("kzg of all", "sampled"),
}


@pytest.mark.parametrize(
    ("curve", "method", "threshold", "source", "form"),
    [
        (BLS12_381, "packed", None, "free", "two-lane"),
        (BLS12_381, "packed", 3000, "free:8", "one-lane"),
        (BLS12_381, "packed", 2000, "free:8", "one-lane"),  # which multiplies in halves
        (BLS12_381, "sampled", None, "free:8", "sampled"),
        (BLS12_381, "tower", None, "free:8", "tower"),
        (BN254, "packed", None, "free:8", "two-lane"),
        (BN254, "packed", 2000, "free:8", "one-lane"),
        (BN254, "sampled", None, "free", "sampled"),
        (BN254, "tower", None, "free:8", "tower"),
        *(
            pytest.param(*case, marks=EXHAUSTIVE)
            for case in [
                (BLS12_381, "packed", 5000, "free", "two-lane"),
                (BLS12_381, "packed", 1900, "free", "one-lane"),
                (BLS12_381, "sampled", 100, "free", "sampled"),
                (BLS12_381, "tower", 100, "free", "tower"),
                (BN254, "packed", 3400, "free", "two-lane"),
                (BN254, "packed", 1350, "free", "one-lane"),
                (BN254, "tower", None, "free", "tower"),
            ]
        ),
    ],
    ids=lambda each: getattr(each, "name", each),
)
@LONG
def test_each_form_is_certified_within_the_generators_own_figures(curve, method, threshold, source, form):
    verifier = verifier_for(curve, method, threshold, source)
    certificate, figures = certified(verifier), verifier.figures
    [[proof]] = certificate.ways
    assert (proof.method, proof.inputs, *verifier.forms.values()) == (method, ((source,),), Form(form))
    assert 0.9 * figures.longest_number < certificate.longest_number <= figures.longest_number
    assert 0.9 * figures.bad_challenges <= proof.bad_challenges <= figures.bad_challenges


@pytest.mark.parametrize(
    ("name", "form"),
    [
        pytest.param(n, f, marks=LONG if (n, f) in SCHEMES_IN_CI else EXHAUSTIVE)
        for n in SCHEMES
        for f in FORMS
    ],
)
def test_each_scheme_is_certified(name, form):
    [[witness]] = certified(lock(*SCHEMES[name], **FORMS[form])).ways
    assert witness.method == FORMS[form]["method"]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("curve", "committed", "hash_name", "source"),
    [
        (BLS12_381, [(1,)], "default", 5),
        (BN254, [(), (1, 2)], "sha256", "free:8"),
        (BN254, [(1,)], "keccak256", 5),
    ],
    ids=["single", "double", "keccak"],
)
@LONG
@pytest.mark.exhaustive_for("double", "keccak", "default", "one-lane", "tower")
def test_gnarks_commitments_are_certified(curve, committed, hash_name, source, form):
    key = key_with_commitments(curve, *committed, commitment_hash=hash_name)
    [[proof]] = certified(zkscript.gen_verifier(key, inputs={1: source}, allow_weak=True, **FORMS[form])).ways
    assert proof.inputs == ((str(source),),)


@pytest.mark.parametrize(
    ("folder", "inputs", "options"),
    [
        pytest.param("bn254/inputs-2", ("5", "transaction"), FORMS["sampled"], marks=LONG),
        *(
            pytest.param(*case, marks=EXHAUSTIVE)
            for case in [
                *(("bls12-381/inputs-2", ("free", "sha256"), each) for each in FORMS.values()),
                ("bn254/inputs-0", (), FORMS["default"]),
                ("bn254/inputs-2", ("state:1", "next-state:1"), FORMS["sampled"] | {"threshold": 100}),
                ("bn254/inputs-2", ("transaction",) * 2, FORMS["tower"]),
                ("bn254/inputs-2", ("free:8", "0"), FORMS["sampled"] | {"batch": 2}),
                ("bn254/inputs-8", ("free", "7") * 4, FORMS["sampled"]),
            ]
        ),
    ],
    ids=lambda each: "-".join(map(str, each.values())) if isinstance(each, dict) else None,
)
def test_plonk_is_certified(folder, inputs, options):
    key, sources = plonk.fixture(folder)[0], dict(enumerate(inputs, start=1))
    [[proof, *_]] = certified(zkscript.gen_verifier(key, inputs=sources, allow_weak=True, **options)).ways
    assert proof.inputs == (inputs,) * options.get("batch", 1)


@EXHAUSTIVE
def test_one_sampled_part_may_stand_twice():
    proof = composing.groth16(trapdoor(BN254).key, inputs={1: 5})
    tree = proof & composing.signed_by(ALICE) | proof & composing.signed_by(BOB)
    assert len(certified(generate(tree, method="sampled")).witnesses) == 2


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("count", [2, 3], ids=["two", "three"])
@LONG
@pytest.mark.exhaustive_for("three", "one-lane", "sampled", "tower")
def test_a_batch_is_certified_with_what_its_items_differ_in(count, form):
    key, inputs = trapdoor(BLS12_381, 2).key, {1: 5, 2: "free:8"}
    [[batch]] = certified(
        zkscript.gen_verifier(key, inputs=inputs, batch=count, allow_weak=True, **FORMS[form])
    ).ways
    assert batch.inputs == (("5", "free:8"),) * count
    assert (batch.differences[-1], len(batch.differences)) == (
        Difference(count - 1, count, (2,)),
        count * (count - 1) // 2,
    )


@EXHAUSTIVE
@pytest.mark.parametrize(
    ("inputs", "compared"), [(([5, "free:8"], ["free:8", 7]), (1, 2)), (([5, 6], [5, 7]), (2,))], ids=str
)
def test_a_batch_of_unlike_items_is_certified(inputs, compared):
    document = statement_document(composing.groth16(trapdoor(BLS12_381, 2).key).condition)
    statement = parse_statement(
        "groth16", document | {"batch": 2, "items": [{"inputs": each} for each in inputs]}
    )
    [[batch]] = certified(generate(Part(statement), method="sampled")).ways
    assert batch.differences == (Difference(1, 2, compared),)


@LONG
def test_a_contract_in_a_tree_is_certified_with_its_sources():
    sources = ("state", "next-state", "withdrawal", "output:1:address", 42)
    step = composing.groth16(trapdoor(BN254, 5).key, inputs=dict(enumerate(sources, start=1)), fee_cap=9000)
    tree = step | composing.signed_by(BOB) & composing.after(900)
    first, second = certified(zkscript.gen_verifier(tree, method="sampled", allow_weak=True)).ways
    assert first[0].inputs == (("state:1", "next-state:1", "withdrawal", "output:1:address", "42"),)
    assert (first[1:], second) == (
        (NeedsNextCoin(9000),),
        (NeedsSignature(bytes([2]) * 20, True), NeedsHeight(900, True)),
    )


@EXHAUSTIVE
@pytest.mark.parametrize("method", ["packed", "sampled"])
def test_several_statements_in_one_way_are_certified(method):
    signature = Part(parse_statement(*SCHEMES["bls in G1"]))
    proofs = [
        composing.groth16(trapdoor(curve).key, inputs={1: "transaction"}) for curve in (BN254, BLS12_381)
    ]
    [way] = certified(generate(proofs[0] & signature & proofs[1], method=method)).ways
    assert [each.inputs for each in way] == [(("transaction",),), ((),), (("transaction",),)]


@pytest.mark.parametrize("method", ["packed", "sampled"])
@pytest.mark.parametrize(
    "sources",
    [("transaction", "sha256", "free:70"), ("next-state", "deposit", "output:2:satoshis"), (5,)],
    ids=lambda each: str(each[0]),
)
@LONG
@pytest.mark.exhaustive_for("packed", "5")
def test_every_source_is_named(method, sources):
    key, inputs = trapdoor(BLS12_381, len(sources)).key, dict(enumerate(sources, start=1))
    [[proof, *_]] = certified(zkscript.gen_verifier(key, method=method, inputs=inputs, allow_weak=True)).ways
    assert proof.inputs == (tuple(str(each).replace("state", "state:1") for each in sources),)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=LONG if name == "1/groth16-every-option" else EXHAUSTIVE)
        for path in sorted(FOLDER.glob("[12]/*.json.gz"))
        for name in [f"{path.parent.name}/{path.name.removesuffix('.json.gz')}"]
        if not any(word in name for word in ("schnorr", "formula", "equations"))
    ],
)
def test_a_released_script_is_certified(name, tmp_path):
    unpack(name, tmp_path)
    verifier = zkscript.read_verifier(tmp_path / "verifier.json")
    assert not uncovered(verifier.lock)
    assert certified(verifier).witnesses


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
    tree = random_tree(Random(seed), 2, iter(range(1, 99)))
    certificate = certified(generate(tree))
    with pytest.raises(InputError, match="described"):
        require_as_described(certificate, tree & composing.sha256(bytes(range(32))), False)
