"""What a verifier file or a composed lock could do to its user with no word said."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

import pytest
from bitcoinx import Bitcoin, BitcoinTestnet
from coin_tools import ALICE, BOB, OWNER, address, refusal, report, run
from msgspec import structs

import zkscript
from unlock_builders.solving import solve
from zkscript import InputError
from zkscript.composing import after, at_least, pays, sha256, signed_by
from zkscript.lock.layout import Push
from zkscript.lock.tree import count_ways, named
from zkscript.script import opcodes as op
from zkscript.script.compiled import Listing
from zkscript.script.interpreter import Deadline
from zkscript.script.interpreter import run as run_script
from zkscript.script.plan import Call, Keep, Plan, Run
from zkscript.transaction.reading import PREIMAGE

A, B, C = (signed_by(address(key), name=name) for key, name in ((ALICE, "a"), (BOB, "b"), (OWNER, "c")))
SECRET = sha256(hashlib.sha256(b"hello").digest(), name="secret")
CUT = pays(address(BOB), 9000, name="cut")
SPEND = f"spend v.json --coin {'11' * 32}:0:20000 --to {address(ALICE)} --key-file a.wif"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.wif").write_text(ALICE.to_WIF())


def saved(lock):
    zkscript.write_verifier(verifier := zkscript.gen_verifier(lock), "v.json")
    return verifier


def test_a_payment_that_only_the_file_asks_for_is_not_made():
    real = zkscript.gen_verifier(A)
    zkscript.write_verifier(
        replace(real, lock=A & CUT, layout=(*real.layout, Push("cut", (), 0, 0))), "v.json"
    )
    assert f"9,000 satoshis to {address(BOB)}, and its script does not" in refusal(SPEND)


def test_nor_is_one_that_the_file_moves_from_another_branch():
    real = zkscript.gen_verifier(A | (B & CUT))
    [choice] = real.layout
    mine, theirs = choice.branches
    branches = ((*mine, Push("cut", (), 0, 0)), tuple(step for step in theirs if step.part != "cut"))
    forged = replace(real, lock=(A & CUT) | B, layout=(structs.replace(choice, branches=branches),))
    zkscript.write_verifier(forged, "v.json")
    assert "and its script does not" in refusal(SPEND)


def test_an_unconfirmed_script_is_paid_what_it_holds_with_a_warning():
    verifier = saved(A & CUT & pays(address(BOB), 9000))
    assert "unconfirmed" not in run(SPEND).stderr
    zkscript.write_verifier(replace(verifier, figures=replace(verifier.figures, stack_bytes=1)), "v.json")
    assert "check that the payments below" in run(SPEND).stderr
    assert [each["satoshis"] for each in report(SPEND)["required_payments"]] == [9000, 9000]


def test_reading_a_lock_has_a_time_limit(ticking_clock):
    saved(A)
    document = json.loads(Path("v.json").read_text())
    calls = [["hash_to_g2", {"hex": f"{i:04x}"}, {"hex": "00"}] for i in range(5000)]
    document["lock"] = {"name": "a", "formula": {"curve": "BLS12-381", "calls": calls}}
    Path("v.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=r"lock: formula: .*still running after the limit"):
        zkscript.read_verifier("v.json")


def test_an_item_past_the_stack_limit_is_refused_before_it_is_made():
    outcome = run_script(op.push(1) + op.push(2**31 - 1) + op.NUM2BIN, b"", relay=False)
    assert outcome.error == "a number cannot be encoded in that many bytes"


@pytest.mark.parametrize(
    ("steps", "hint"),
    [
        ([Run(op.push(b"\1" * 64).hex())], int.from_bytes(b"\1" * 64, "little")),
        ([Run(op.push(b"\1" * 65).hex())], 0),
        ([Run(op.push(1).hex() * 25), Call("multiply/1", 25, 3)], 0),
    ],
)
def test_a_plan_stops_at_a_long_hint_or_a_point_of_the_wrong_field(steps, hint):
    assert solve(Plan("BN254", (), (*steps, Keep("x"))), {}, Deadline(b"")) == {"x": hint}


def test_a_layout_cannot_repeat_a_long_script_without_end():
    verifier = zkscript.gen_verifier(after(1) & after(2) & after(3) & after(4))
    layout = tuple(structs.replace(step, values=(PREIMAGE,), signed_from=0) for step in verifier.layout)
    with pytest.raises(InputError, match="unlocking script is past the limit of 10,000,000"):
        zkscript.verify(replace(verifier, layout=layout, listing=Listing(bytes(3_000_000), (), ())))


def test_verify_tells_when_the_witness_is_not_what_passed():
    saved((SECRET & B) | A)
    Path("w.json").write_text(json.dumps({"secret": b"wrong".hex()}))
    Path("b.wif").write_text(BOB.to_WIF())
    unused = run("verify v.json w.json --key-file a.wif")
    assert unused.exit_code == 0 and "since 'secret' cannot be used, and so is not checked" in unused.stderr
    assert f"needs a signature from {address(BOB)}" in unused.stderr
    assert "since 'secret' fails" in run("verify v.json w.json --key-file a.wif --key-file b.wif").stderr
    Path("w.json").write_text(json.dumps({"secret": b"hello".hex()}))
    assert not run("verify v.json w.json --key-file a.wif --key-file b.wif").stderr


def test_inspect_shows_the_way_that_a_witness_chooses():
    saved(A | (SECRET & B))
    Path("w.json").write_text(json.dumps({"secret": b"hello".hex()}))
    shown = report("inspect v.json w.json")
    assert shown["way"] == ["secret", "b"]
    assert shown["unlock_layout"] == ["b: signature", "b: public_key", "secret: preimage", "path"]
    assert "The witness chooses the way through secret, b." in run("inspect v.json w.json").stdout


@pytest.mark.parametrize(
    ("lock", "is_warned"),
    [
        ((A & after(9)) | (B & after(9)), True),
        ((A | B) & after(9), True),
        (A | (B & after(8) & after(9)), False),
        (at_least(2, A, B, C), False),
    ],
)
def test_any_two_timed_ways_can_hold_each_other_up(lock, is_warned):
    assert any("hold up" in warning for warning in zkscript.gen_verifier(lock).warnings) == is_warned


def test_ways_are_counted():
    assert count_ways(named(at_least(2, A, B | SECRET, C, after(1))), lambda each: True) == 9


def test_one_key_is_one_signer_under_both_of_its_addresses():
    main, test = (str(ALICE.public_key.to_address(network=each)) for each in (Bitcoin, BitcoinTestnet))
    lock = at_least(2, signed_by(main, name="main"), signed_by(test, name="test"), B)
    assert zkscript.gen_verifier(lock).warnings == [
        "main and test are alike, so one signature counts for both"
    ]


def test_a_formula_may_call_its_one_value_file():
    verifier = zkscript.gen_custom_verifier(lambda b: b.require_equal(b.data("file"), b"x", "is x"))
    assert zkscript.unlock(verifier, {"file": "78"}) == op.push(b"x")
