"""Locks for a program of SP1 or RISC Zero. All but the deployed receipts are under trapdoor keys."""

import json
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path

import pytest
from bitcoinx import Tx
from click.testing import CliRunner
from coin_tools import BOB, address, refusal, report, run, saved
from prover_files import packed, risc0_files, sp1_files, trapdoor_key, trapdoor_words
from prover_files import saved as saved_file
from support.cases import EXHAUSTIVE, LONG
from support.certified import certified
from support.interpreters import judge
from support.unlocks import attempt_unlock, parse_witness, proof_given, statement_of

import zkscript
from zkscript.cli import main
from zkscript.composing import groth16
from zkscript.formats.public_values import parse_public_values

pytestmark = [pytest.mark.xdist_group("zkvms"), pytest.mark.usefixtures("folder")]
SP1, RISC0 = "fixtures/groth16/deployed/sp1-v4", "fixtures/more/deployed/risc0-v3"
PROGRAM = f"0x{0xABCDEF << 200:064x}"
COIN = f"{'ab' * 32}:0:100000"
STEP = (
    "0xc0de,state:u64le,next-state:u64le,withdrawal,output:1:address,output:1:satoshis:u32le,bytes:2,sighash"
)
key_of = cache(trapdoor_key)


@cache
def lock(values, zkvm="sp1-5", method="sampled", **options):
    key = key_of(2 if zkvm == "sp1-5" else 5)
    return zkscript.gen_verifier(
        key, program=PROGRAM, public_values=values, zkvm=zkvm, method=method, **options
    )


def receipt(output, zkvm="sp1-5", path="receipt.json", nonce=0):
    """Under a trapdoor key. Its inputs are what the reader of receipts makes of it."""

    def write(words):
        proof = packed(words).hex()
        extra = (
            "" if zkvm == "sp1-5" else packed([0, statement(zkvm=zkvm).sources[3].constant or 0, nonce]).hex()
        )
        sp1 = {"vkey": PROGRAM, "publicValues": output.hex(), "proof": f"11223344{extra}{proof}"}
        risc0 = {"imageId": PROGRAM, "journal": output.hex(), "seal": f"73c457ba{proof}"}
        Path(path).write_text(json.dumps(sp1 if zkvm.startswith("sp1") else risc0))
        return zkscript.read_proof(path)

    return write(trapdoor_words(write(trapdoor_words([])).public))


def statement(values=None, zkvm="sp1-5", **options):
    key = key_of(2 if zkvm == "sp1-5" else 5)
    return groth16(key, **{"program": PROGRAM, "public_values": values, "zkvm": zkvm, **options}).condition


def failed_check(verifier, given, spend=None):
    """Past the refusals that come before the script, with hints that fit the lie."""
    given = {name: value for name, value in given.items() if not name.startswith("stated.")}
    return judge(verifier, attempt_unlock(verifier, given, spend), spend, relay=False).failed_check


def deployed(shared, name):
    for each in ("verification_key.json", "receipt.json"):
        Path(each).write_bytes((shared / name / each).read_bytes())
    fields = json.loads(Path("receipt.json").read_text())
    return f"verification_key.json --program {fields.get('image_id') or fields['program_vkey']}"


@pytest.mark.parametrize(
    ("name", "terms", "field"),
    [
        (SP1, "--public-values 20:u256be,bytes:32,bytes", "value.2"),
        (RISC0, "--public-values 0x6a757374,bytes --public receipt.json", "value.2"),
    ],
    ids=["sp1", "risc0"],
)
@pytest.mark.long
def test_the_script_builds_the_digest_of_a_deployed_receipt(shared, name, terms, field):
    terms = f"{deployed(shared, name)} {terms}"
    made = run(f"gen-verifier {terms} --method sampled")
    assert ("declared it unsound" in made.stderr) == (name == SP1) and "every user of" not in made.stderr
    assert report("verify verifier.json receipt.json")["valid"]
    assert report(f"inspect verifier.json --check {terms}")["matches"]
    check = "inspect verifier.json --check verification_key.json"
    assert "program: is 0x" in refusal(f"{check} --program {PROGRAM}")
    assert "public_values: is 0x" in refusal(f"{check} --public-values bytes")
    assert "you ask for none" in refusal(f"{check} --public receipt.json")
    assert ("input 1: is" if name == RISC0 else "does not fit") in refusal(f"{check} --zkvm risc0-2.3")

    verifier = zkscript.read_verifier("verifier.json")
    given = proof_given(verifier, zkscript.read_proof("receipt.json"))
    assert failed_check(verifier, given) is None
    assert failed_check(verifier, {**given, field: given[field][:-1] + b"?"})
    if name == SP1:  # the same bytes, cut in another place
        moved = {"value.2": given["value.2"][:-1], "value.3": given["value.2"][-1:] + given["value.3"]}
        assert failed_check(verifier, given | moved) == "value.2 has 32 byte(s)"


@pytest.mark.parametrize("name", [SP1, RISC0])
def test_fixed_values_give_the_deployed_inputs(shared, name):
    program, proof = deployed(shared, name).split()[-1], zkscript.read_proof("receipt.json")
    zkvm = "risc0-3.0" if name == RISC0 else None
    fixed = groth16(
        "verification_key.json", program=program, public_values=[proof.output], zkvm=zkvm
    ).condition
    assert [each.constant for each in fixed.sources] == zkscript.read_public(shared / name / "public.json")


def test_risc0s_release_is_never_guessed(shared):
    terms = deployed(shared, RISC0)
    message = refusal(f"gen-verifier {terms}")
    assert "--zkvm" in message and "risc0-3.0" in message and "risc0-2.1" not in message
    assert "of another release" in refusal(
        f"gen-verifier {terms} --zkvm risc0-2.3 --public receipt.json --public-values bytes"
    )
    assert "--public-values: is needed" in refusal(f"gen-verifier {terms} --public receipt.json")
    assert "unsound" in groth16("verification_key.json", program=PROGRAM, zkvm="risc0-2.1").condition.loophole


def test_every_form_of_a_receipt_keeps_its_output(tmp_path):
    for files, output in (
        (sp1_files(), b"fibonacci"),
        (sp1_files([0, 1, 2]), b"fibonacci"),
        (risc0_files(), b"hello"),
    ):
        for content in files[1].values():
            assert zkscript.read_proof(saved_file(tmp_path, content)).output == output
    other = sp1_files()[1]["bincode"].replace(b"fibonacci", b"Fibonacci")
    assert zkscript.read_proof(saved_file(tmp_path, other)).output is None


def test_a_sha256_input_takes_its_data_from_the_receipt():
    hashed = groth16(key_of(2), inputs={1: PROGRAM, 2: "sha256"}).condition
    assert parse_witness(hashed, receipt(b"hello"))["input.2"] == b"hello"


@pytest.mark.parametrize(
    ("zkvm", "method"),
    [
        ("risc0-3.0", "sampled"),
        pytest.param("sp1-6.1", "packed", marks=LONG),
        pytest.param("sp1-5", "tower", marks=EXHAUSTIVE),
        pytest.param("risc0-3.0", "packed", marks=EXHAUSTIVE),
    ],
)
@pytest.mark.long
def test_a_step_binds_program_output_and_transaction(zkvm, method):
    verifier = lock(STEP, zkvm, method, fee_cap=90_000)
    assert "of no release of" in verifier.warnings[0] and not verifier.is_open_to_copying
    saved(verifier)
    options = f"--coin {COIN} --state 7 --pay {address(BOB)}:600 --network regtest"
    told = run(f"spend verifier.json {options} --print-inputs --next-state 8 --withdrawal 600").stdout.strip()
    payee = BOB.public_key.hash160().hex()
    assert told[:-64] == f"c0de07{0:014}08{0:014}{600:064x}{payee:0>64}58020000????"
    output = bytes.fromhex(told.replace("????", "abcd"))

    receipt(output, zkvm, nonce=5)
    step = report(f"spend verifier.json receipt.json {options}")
    assert step["next_state"] == ["8"] and Tx.from_hex(step["transaction"]).outputs[1].value == 600
    if method == "sampled":
        assert "output the sighash" in refusal(f"spend verifier.json receipt.json {options} --fee-rate 101")
        receipt(b"\0" + output[1:], zkvm)
        assert "the lock asks for 0xc0" in refusal(f"spend verifier.json receipt.json {options}")
        receipt(output + b"\0", zkvm)
        assert "are 121 bytes, and the lock asks for 120" in refusal(
            f"spend verifier.json receipt.json {options}"
        )


@LONG
def test_a_step_is_mined_and_no_value_is_cut_short(node):
    verifier = lock("state:u8,next-state:u8", fee_cap=9000)
    saved(verifier)
    given = proof_given(verifier, receipt(b"\xff\x80"))
    assert report(f"broadcast verifier.json receipt.json --bitcoind {node.bitcoind}")["block_height"]
    tx = Tx.from_hex(
        report(f"spend verifier.json receipt.json --coin {COIN} --network regtest")["transaction"]
    )
    assert "256 does not fit in u8be" in statement_of(verifier).cannot_read([256])

    def check(state, after):
        tx.outputs[0].script_pubkey = type(tx.outputs[0].script_pubkey)(verifier.script_for([after]))
        spend = replace(zkscript.Spend(tx.to_bytes(), 100_000), state=(state,))
        points = {name: value for name, value in given.items() if not name.startswith("transaction.")}
        return failed_check(verifier, points, spend)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(statement_of(verifier)), "check_witness", lambda *_: None)
        assert check(0xFF, 0x80) is None and check(0xFF, 0x81)
        assert check(0x1FF, 0x80) == "state:1 fits in u8be"
        assert check(0xFF, 0x180) == "next-state:1 fits in u8be"


@LONG
def test_a_batch_counts_an_output_once_whatever_its_nonce():
    verifier = lock("0x01,bytes", "sp1-6.1", batch=2)
    first, again, second = (
        receipt(b"\1" + data, "sp1-6.1", nonce=n) for n, data in enumerate([b"", b"", b"a"])
    )
    assert zkscript.verify(verifier, [first, second])
    assert "are for different" in zkscript.verify(verifier, [first, again]).failed_check
    with pytest.raises(zkscript.InputError, match="must have a field of bytes"):
        statement("sighash", "sp1-6.1", batch=2)


@pytest.mark.long
def test_a_lock_file_and_a_draft_with_bytes_of_any_length(monkeypatch):
    Path("key.json").write_text(json.dumps(zkscript.formats.snarkjs.key_document(key_of(2))))
    part = {"key": "key.json", "program": PROGRAM, "public_values": ["bytes", "sighash"]}
    Path("lock.json").write_text(json.dumps({"groth16": part}))
    assert "that outputs any bytes they like, then" in run("gen-verifier lock.json --method sampled").stdout
    options = f"--coin {COIN} --to {address(BOB)} --network regtest"
    assert "depends on the length" in refusal(f"spend verifier.json {options} --print-inputs")
    Path("draft").write_bytes(b"x" * 300 + bytes(32))
    told = report(f"spend verifier.json {options} --print-inputs --data 2=draft")
    output = bytes.fromhex(told["public_values"])
    assert output == b"x" * 300 + bytes.fromhex(told["sighash"])
    assert told["inputs"][1] == str(int(sha256(output).hexdigest(), 16) % 2**253)
    receipt(output)
    assert report(f"spend verifier.json receipt.json {options}")["transaction"]

    def prover(words, log):
        receipt(bytes.fromhex(json.loads(Path(words[1]).read_text())["public_values"]), path=words[2])

    monkeypatch.setattr("zkscript.cli.prover._call", prover)
    line = f"spend verifier.json {options} --data 2=draft".split()
    proved = CliRunner().invoke(main, [*line, "--prove-with", "prover {inputs} {proof}"])
    assert proved.exit_code == 0, proved.output


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"values": "bytes,0x00,bytes"}, "in several ways"),
        ({"values": "256:u8"}, "256 does not fit"),
        ({"values": "output:0:address:u64le"}, "160 bits"),
        ({"values": "state:u64"}, "is not a type"),
        ({"values": "state:u12le"}, "is not a type"),
        ({"values": "sighash:u64le"}, "field 1: 'sighash:u64le' is not"),
        ({"values": "0x00,20"}, "field 2: '20' is not"),
        ({"values": "0xabc"}, "odd number"),
        ({"values": "bytes:0"}, "is not"),
        ({"values": "bytes:100001"}, "the limit"),
        ({"values": "0x," * 300}, "the limit"),
        ({"values": [5]}, "must be text"),
        ({"program": "0x12"}, "32 bytes"),
        ({"program": None}, "is needed"),
        ({"inputs": {2: "transaction"}}, "takes no source"),
        ({"zkvm": None}, "name it"),
        ({"zkvm": "risc0-9"}, "does not fit this key"),
    ],
)
def test_bad_terms_are_refused(options, cause):
    with pytest.raises(zkscript.InputError, match=cause):
        statement(**options)


def test_what_the_fields_say():
    values = parse_public_values(" 258:U16LE, 0x10:u32be ,state, next_state:u64le,transaction")
    assert str(values) == "0x0201,0x00000010,state:1:u256be,next-state:1:u64le,sighash"
    with pytest.raises(zkscript.InputError, match="an earlier field"):
        parse_public_values("deposit:u8,deposit:u8").stated(b"\1\2")
    assert "no step can follow" in statement("state:u64le,next-state").warnings[-1]
    assert "as short as 5" in statement(program=f"{5:064x}").dead_end


@pytest.mark.long
@pytest.mark.exhaustive_for("risc0")
@pytest.mark.parametrize(
    ("zkvm", "values"),
    [
        ("sp1-5", "bytes:4,output:0:address:u256be,bytes"),
        ("risc0-3.0", "0xaa,sighash,state:1:u64le,next-state:1:u64be"),
    ],
)
def test_a_certificate_shows_the_public_values(zkvm, values):
    [[proof, *_]] = certified(lock(values, zkvm)).ways
    assert any(f"sha256({values})" in each for each in proof.inputs[0])
