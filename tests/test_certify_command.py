"""`zkscript certify`, as a user runs it."""

import json
from pathlib import Path

import pytest
from coin_tools import ALICE, BOB, address, refusal, report, run, saved
from scheme_cases import drand_info, lock
from support.cases import EXHAUSTIVE, LONG
from support.certified import trapdoor, verifier_for

import zkscript
from zkscript.curves import BN254
from zkscript.formats.snarkjs import key_document

pytestmark = pytest.mark.usefixtures("folder")
DIGEST = "ab" * 32
TREE = {
    "any": [
        {"all": [{"sha256": DIGEST}, {"pays": {"to": address(ALICE), "satoshis": 1500}}]},
        {"all": [{"signed_by": address(BOB)}, {"after": 900}]},
    ]
}


def written(path, document):
    Path(path).write_text(json.dumps(document))
    return path


def in_hex(verifier):
    Path("script.hex").write_text(verifier.locking_script.hex() + "\r\n")
    return "script.hex"


@pytest.fixture
def key(folder):
    return written("key.json", key_document(trapdoor(BN254).key))


@pytest.fixture
def tree(folder):
    assert run(f"gen-verifier {written('lock.json', TREE)}").exit_code == 0
    return zkscript.read_verifier("verifier.json")


@pytest.mark.parametrize("script", ["script.hex", "verifier.json"])
def test_each_way_is_listed(tree, script):
    in_hex(tree)
    said = run(f"certify {script} lock.json").stdout
    assert f"Certified: {len(tree.locking_script):,} bytes" in said and "Way 2 needs:" in said
    assert f"preimage of {DIGEST}" in said and "1,500 satoshis" in said and "above height 900" in said
    ways = report(f"certify {script} lock.json")["ways"]
    assert [[each["kind"] for each in way] for way in ways] == [
        ["preimage", "payment"],
        ["signature", "height"],
    ]


def test_a_lock_file_must_describe_all_of_the_script(tree):
    other = written("other.json", json.loads(json.dumps(TREE).replace("900", "901")))
    assert "other.json: the script does not demand" in refusal(f"certify {in_hex(tree)} {other}")


def test_a_verifier_file_is_not_believed(tree):
    Path("verifier.json").write_text(
        Path("verifier.json").read_text().replace(f'"{DIGEST}"', f'"{"cd" * 32}"')
    )
    assert "verifier.json: the script does not demand" in refusal("certify verifier.json lock.json")


def test_a_script_that_does_not_use_the_key_is_refused(tree, key):
    assert "it asks for nothing under key.json" in refusal(f"certify {in_hex(tree)} {key}")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "is empty"), ("51 5", "hex"), ("OP_1", "hex"), ("51b1", "not certified: byte 1: opcode 0xb1")],
)
def test_a_bad_script_gets_one_line(key, text, cause):
    Path("script.hex").write_text(text)
    message = refusal(f"certify script.hex {key}")
    assert message.startswith("Error: script.hex: ") and cause in message


def test_what_is_not_covered_is_said_to_be_so(tree):
    info = written("info.json", drand_info(2))
    message = refusal(f"certify {in_hex(tree)} {info} --scheme drand --round 9 --condition 7551")
    assert "info.json: not certified" in message and "is not covered" in message


@LONG
def test_bare_hex_needs_a_fixed_inputs_value(key):
    script = in_hex(verifier_for(BN254, "sampled", source=42))
    assert "input 1: 42" in run(f"certify {script} {key} --input 1=42").stdout
    assert "script.hex: not certified: byte" in refusal(f"certify {script} {key} --input 1=43")


@EXHAUSTIVE
def test_a_verifier_file_suggests_the_options_and_the_users_win(key):
    path = saved(verifier_for(BN254, "sampled", source=42))
    [[proof]] = report(f"certify {path} {key}")["ways"]
    assert (proof["key"], proof["items"], proof["method"]) == (key, [{"input 1": "42"}], "sampled")
    assert "input 1: is 42, and you ask for free" in refusal(f"certify {path} {key} --input 1=free")
    assert "batch: is 1, and you ask for 2" in refusal(f"certify {path} {key} --batch 2")


@EXHAUSTIVE
def test_a_batch_in_bare_hex_is_certified(key):
    options = {"inputs": {1: "free:8"}, "batch": 2, "method": "sampled"}
    batch = zkscript.gen_verifier(zkscript.read_key(key), allow_weak=True, **options)
    said = run(f"certify {in_hex(batch)} {key} --batch 2").stdout
    assert "a batch of 2" in said and "input 1: free:8" in said and "any two differ in input 1" in said


@LONG
def test_another_scheme_takes_its_own_options():
    script = in_hex(lock("drand", drand_info(2) | {"round": 9}, method="packed"))
    said = run(f"certify {script} {written('info.json', drand_info(2))} --scheme drand --round 9").stdout
    assert "a valid drand beacon under info.json" in said and "round: 9" in said
