"""Seeded mutants of real scripts. One may be certified only if it is seen by other means to be equivalent."""

from dataclasses import replace
from functools import cache

import pytest
from support import mutants
from support.cases import EXHAUSTIVE, LONG
from support.certified import trapdoor, verifier_for
from support.unlocks import attempt_unlock

from zkscript import composing
from zkscript.certify.certificate import certify
from zkscript.certify.graph import Uncertified
from zkscript.certify.lifting import instructions
from zkscript.curves import BLS12_381, BN254
from zkscript.lock.certifying import parts_of
from zkscript.pairing.context import point_values
from zkscript.script import interpreter
from zkscript.script import opcodes as op

LOCKS = {"packed": (BLS12_381, "free"), "sampled": (BN254, "free"), "tower": (BLS12_381, "free:8")}
COUNT, IN_CI = 1000, {"packed": 6, "sampled": 6, "tower": 3}


def verifier_of(method):
    curve, source = LOCKS[method]
    return verifier_for(curve, method, source=source)


@cache
def unlocks(method):
    """Three honest ones, and one whose proof is for another input, with all its hints computed to fit."""
    verifier, keys = verifier_of(method), trapdoor(LOCKS[method][0])
    cases = [(0, 0), (255, 255), (77, 77), (77, 78)]
    proofs = [(keys.prove([proved], b=1039 + i), stated) for i, (proved, stated) in enumerate(cases)]
    return [
        attempt_unlock(verifier, point_values(A=proof.a, B=proof.b, C=proof.c) | {"input.1": stated})
        for proof, stated in proofs
    ]


def verdicts(script, method):
    """On those, and on an honest one with each of its first items one higher."""
    pushed = [data for _, _, data in instructions(unlocks(method)[2])]
    spoilt = [
        b"".join(op.push(mutants.decode(data) + 1 if i == at else data) for i, data in enumerate(pushed))
        for at in range(len(pushed))[-16:]
    ]
    return [interpreter.run(script, each).error is None for each in (*unlocks(method), *spoilt)]


@pytest.mark.parametrize(
    ("method", "number"),
    [pytest.param(m, n, marks=LONG if n < IN_CI[m] else EXHAUSTIVE) for m in LOCKS for n in range(COUNT)],
)
def test_a_mutant_is_refused_or_equivalent(method, number, record_property):
    verifier = verifier_of(method)
    script = verifier.locking_script
    digest = mutants.digest_in(script) if method == "sampled" else b""
    changed = mutants.edited(script, mutants.edits(script, COUNT)[number], digest)
    assert changed != script
    try:
        certify(changed, parts_of(verifier.lock))
    except Uncertified as refusal:
        record_property("refusal", refusal.reason)
        assert 0 <= refusal.offset < len(changed)
    else:
        if method == "sampled":
            unlock, q = unlocks(method)[2], LOCKS[method][0].q
            assert mutants.claims_of(changed, unlock, q) == mutants.claims_of(script, unlock, q)
        else:
            assert verdicts(changed, method) == [True] * 3 + [False] * (len(verdicts(script, method)) - 3)


@pytest.mark.parametrize("method", LOCKS)
@pytest.mark.parametrize(
    "change",
    [{"alpha": 7}, {"beta": 7}, {"gamma": 7}, {"delta": 7}, {"ic": (7, 1051)}, {"ic": (1009, 7)}],
    ids=str,
)
@LONG
@pytest.mark.exhaustive_for("alpha", "beta", "gamma", "ic", "tower")
def test_another_key_is_refused(method, change):
    other = composing.groth16(replace(trapdoor(LOCKS[method][0]), **change).key)
    with pytest.raises(Uncertified):
        certify(verifier_of(method).locking_script, parts_of(other))
