"""lock.json and witness.json, as a user runs them."""

import hashlib
import json
from pathlib import Path

import pytest
from bitcoinx import Bitcoin
from coin_tools import ALICE, BOB, KEY, OWNER, address, guarded, refusal, report, run, write_proof
from scheme_cases import beacon, drand_info
from support.interpreters import judge
from support.workplace import point_at

import zkscript
from regtest.playground import playground
from zkscript.composing import after, groth16, sha256, signed_by
from zkscript.formats import snarkjs
from zkscript.script.opcodes import push

SECRET = b"open sesame"
HASH = {"name": "secret", "sha256": hashlib.sha256(SECRET).hexdigest()}
SOLUTION = {"name": "solution", "groth16": {"key": "keys/key.json", "inputs": {"1": 42, "2": "transaction"}}}
SIGNERS = [
    {"name": name, "signed_by": address(key)} for name, key in (("a", ALICE), ("b", BOB), ("c", OWNER))
]
PAYMENT = {"pays": {"to": address(OWNER), "satoshis": 700}}
LOCK = {
    "any": [
        {"all": [SOLUTION, HASH]},
        {"all": [{"at_least": 2, "of": SIGNERS}, {"after": 120}, PAYMENT]},
    ]
}
FUND = f"fund verifier.json --satoshis 5000 --from {'ab' * 32}:1:90000 --key-file a.wif --journal journal"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("locks/keys").mkdir(parents=True)
    Path("locks/keys/key.json").write_text(json.dumps(snarkjs.key_document(KEY)))
    for name, key in (("a", ALICE), ("b", BOB), ("c", OWNER)):
        Path(f"{name}.wif").write_text(key.to_WIF())


def written(document, path="locks/lock.json"):
    Path(path).write_text(json.dumps(document))
    return path


@pytest.mark.long
def test_each_branch_of_a_composed_lock_is_paid_on_a_node(bitcoind, monkeypatch):
    made = run(f"gen-verifier {written(LOCK)}")
    assert "    solution: Groth16 on BLS12-381, 2 public inputs\n" in made.stdout
    with playground(bitcoind) as (node, _):
        point_at(node, monkeypatch)
        monkeypatch.setattr("zkscript.lock.Verifier._remade", property(lambda self: self))  # saves time
        coins = [report(f"fund verifier.json --satoshis 5000 --journal j --again {n}")["coin"] for n in "xyz"]
        first, second, third = (f"--coin {coin} --to {address(BOB)}" for coin in coins)

        inputs = json.loads(run(f"spend verifier.json {first} --print-inputs").stdout)
        write_proof(inputs, "locks/proof.json")
        witness = written({"solution": {"proof": "proof.json"}, "secret": SECRET.hex()}, "locks/witness.json")
        assert "this very --coin" in refusal(f"spend verifier.json {witness} {second}")
        sent = [report(f"spend verifier.json {witness} {first}")]

        keys = "--key-file a.wif --key-file c.wif"
        assert "branch 2 needs height 120, and the chain is at" in refusal(
            f"spend verifier.json {second} {keys}"
        )
        node.mine(120 - node.height)
        assert "1 more of its branches" in refusal(f"spend verifier.json {second} --key-file a.wif")
        sent.append(report(f"spend verifier.json {second} {keys}"))
        assert sent[1]["required_payments"] == [PAYMENT["pays"]]

        draft = written({"b": {}}, "witness.json")
        digest = report(f"spend verifier.json {draft} {third} --print-inputs")["parts"]["b"]["sighash"]
        signature = BOB.sign(bytes.fromhex(digest), hasher=None).hex() + "41"
        written({"b": {"signature": signature, "public_key": BOB.public_key.to_hex()}}, draft)
        sent.append(report(f"spend verifier.json {draft} {third} --key-file a.wif"))

        node.mine()
        for receipt, index in zip(sent, (0, 1, 1), strict=True):
            output = node.rpc.call("gettxout", receipt["txid"], index, False)
            assert (output["scriptPubKey"]["addresses"], output["value"] * 10**8) == (
                [address(BOB)],
                receipt["satoshis"],
            )


def test_broadcast_verify_and_refund_take_a_composed_lock(bitcoind):
    run(f"gen-verifier {written({'any': [HASH, LOCK['any'][1]]})}")
    keys, witness = (
        "--key-file a.wif --key-file b.wif",
        written({"secret": {"file": "secret"}}, "locks/w.json"),
    )
    Path("locks/secret").write_bytes(SECRET)
    assert run(f"unlock verifier.json {witness}").stdout.strip() == (push(SECRET) + push(0)).hex()
    assert report(f"broadcast verifier.json {keys} --bitcoind {bitcoind}")["block_height"] > 120
    assert report(f"refund verifier.json --coin {'ab' * 32}:0:5000 {keys}")["to"] == address(ALICE)

    Path("locks/secret").write_bytes(b"wrong")
    assert "another preimage for 'secret'" in refusal(f"verify verifier.json {witness}")
    fallen_back = run(f"spend verifier.json {witness} --coin {'ab' * 32}:0:5000 --to {address(BOB)} {keys}")
    assert "another branch is taken, since 'secret' fails" in fallen_back.stderr
    assert "w.json: 'secrets' is not one of" in refusal(
        f"verify verifier.json {written({'secrets': '00'}, 'w.json')}"
    )


@pytest.mark.long
def test_a_mistyped_name_in_a_witness_is_not_only_taken_for_a_bad_proof():
    run(f"gen-verifier {written({'any': [SOLUTION, SIGNERS[0]]})}")
    line = refusal(f"verify verifier.json {written({'solutoin': {'proof': 'proof.json'}}, 'w.json')}")
    assert "In a witness.json, this part's entry is 'solution'" in line


def test_every_way_in_is_a_short_way_to_write_one_tree():
    proof = {"groth16": {"key": "keys/key.json", "inputs": {"1": 7, "2": 8}}}
    refund = {"all": [{"signed_by": address(OWNER)}, {"after": 150}]}
    from_json = zkscript.read_lock(
        written({"any": [{"all": [{"signed_by": address(ALICE)}, proof]}, refund]})
    )
    solved = groth16(KEY, inputs={1: 7, 2: 8})
    assert from_json == signed_by(address(ALICE)) & solved | signed_by(address(OWNER)) & after(150)
    assert zkscript.gen_verifier(from_json).locking_script == guarded().locking_script


def test_check_compares_trees(monkeypatch):
    run(f"gen-verifier {written({'any': [HASH, LOCK['any'][1]]})}")
    assert report("inspect verifier.json --check locks/lock.json")["matches"]
    later = json.loads(Path("locks/lock.json").read_text().replace("120", "121"))
    assert "any[1].all[1]: is not as in locks/lock.json" in refusal(
        f"inspect verifier.json --check {written(later)}"
    )
    assert "is composed of several parts" in refusal("inspect verifier.json --check locks/keys/key.json")


@pytest.mark.parametrize(
    ("branch", "flags"),
    [
        ({"after": 5}, ["--allow-weak", "--allow-copying"]),
        (HASH, ["--allow-copying"]),
        ({"signed_by": address(BOB, Bitcoin)}, []),
    ],
)
def test_one_open_branch_makes_the_lock_open(branch, flags):
    run(f"gen-verifier {written({'any': [{'signed_by': address(ALICE, Bitcoin)}, branch]})}")
    for flag in flags:
        assert flag in refusal(f"{FUND} {' '.join(set(flags) - {flag})}")
    assert report(f"{FUND} {' '.join(flags)}")


def test_funding_minds_every_address_and_payment():
    owed = {"pays": {"to": address(BOB), "satoshis": 5000}}
    run(f"gen-verifier {written({'all': [{'signed_by': address(ALICE, Bitcoin)}, owed]})}")
    assert "test-network address" in refusal(f"{FUND} --network main")
    assert "cannot pay for their own spend" in refusal(f"{FUND} --network regtest")


def nested(depth):
    return {("all", "any")[depth % 2]: [{"after": depth}, nested(depth - 1)]} if depth else {"after": 99}


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"any": [HASH, {"all": [PAYMENT, {"after": -1}]}]}, "any[1].all[1].after: the height must be"),
        ({"any": [HASH, {"after": "soon"}]}, "any[1].after: expected int, got str"),
        ({"any": [HASH, {"afterr": 5}]}, "any[1]: 'afterr' is not one of all, any"),
        ({"all": [{"signed_by": "1abc"}]}, "all[0].signed_by: is not an address"),
        ({"all": [{"sha256": "abcd"}]}, "all[0].sha256: has 2 bytes"),
        ({"all": [{"pays": {"to": address(BOB)}}]}, "all[0].pays: object missing required field satoshis"),
        ({"all": [{"pays": {"to": address(BOB), "satoshis": 0}}]}, "all[0].pays: satoshis: must be"),
        (
            {"all": [{"groth16": {"key": "nowhere.json"}}]},
            "all[0].groth16: locks/nowhere.json: cannot be read",
        ),
        (
            {"all": [{"groth16": {"key": "keys/key.json", "inputs": {"3": 1}}}]},
            "all[0].groth16: input 3: the key has 2",
        ),
        (
            {"all": [{"groth16": {"key": "keys/key.json", "input": {}}}]},
            "all[0].groth16: 'input' is not one of",
        ),
        ({"all": [HASH | {"after": 5}]}, "all[0]: has both sha256 and after"),
        ({"all": [HASH | {"name": "a\nb"}]}, "all[0]: name: must be"),
        ({"all": [HASH, HASH]}, "all[1]: name: all[0] is called 'secret' too"),
        ({"all": [{"after": 5}, HASH | {"name": "after"}]}, "name: 2 parts are called 'after'"),
        ({"or": [HASH, {"after": 5}]}, "'or' is not one of all, any"),
        ([HASH, {"after": 5}], "must be an object"),
        ({"all": [HASH], "name": "x"}, "'name' does not go with all"),
        ({"all": []}, "all: must have one lock or more"),
        ({"any": HASH}, "any: must be a list"),
        ({"at_least": 4, "of": SIGNERS}, "at_least: the count must be a whole number from 1 to 3"),
        ({"at_least": 2}, "of: is missing"),
        (nested(9), "nests deeper than the limit of 8 levels"),
        ({"any": [{"after": 5}] * 10_000}, "any[64].after: is past the limit of 64 parts"),
    ],
)
def test_a_mistake_is_named_by_its_path(document, message):
    line = refusal(f"gen-verifier {written(document)}")
    assert line.startswith("Error: locks/lock.json: ") and message in line
    assert not Path("verifier.json").exists()


def test_a_lock_at_both_limits_has_a_file():
    deep = nested(8)
    deep["all"] += [{"signed_by": address(BOB)}] * 55
    assert len(report(f"gen-verifier {written(deep)}")["names"]) == 64
    assert report("inspect verifier.json")["confirmed"]
    assert "--input does not go with" in refusal("gen-verifier locks/lock.json --input 1=2")


@pytest.mark.long
def test_a_users_own_script_runs_last_and_may_take_values_of_its_own():
    written(drand_info(2), "locks/info.json")
    drand = {"drand": {"file": "info.json", "round": 9, "condition": f"75a820{HASH['sha256']}87"}}
    assert "must be the last script" in refusal(
        f"gen-verifier {written({'at_least': 2, 'of': [drand, *SIGNERS]})}"
    )
    verifier = zkscript.gen_verifier(zkscript.read_lock(written(drand)) & sha256(HASH["sha256"]) & after(5))
    zkscript.write_verifier(verifier, "verifier.json")
    tx = bytes.fromhex(f"0100000001{'ab' * 36}00000000000005000000")
    spend = zkscript.Spend(tx, 900)
    unlock = zkscript.unlock(verifier, {"drand": beacon(2, 9), "sha256": SECRET}, spend=spend)
    assert not judge(verifier, unlock, spend) and judge(verifier, push(SECRET) + unlock, spend)
