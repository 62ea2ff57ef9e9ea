"""PLONK wherever Groth16 goes, as a user runs it."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from coin_tools import BOB, OWNER, address, key_file, refusal, report, run
from support.plonk import FIXTURES, files, forge, trapdoor_key, write_proof
from test_contracts import funded, mined, number

import zkscript
from zkscript.cli import main, prover
from zkscript.composing import plonk, sha256

pytestmark = [pytest.mark.xdist_group("contracts"), pytest.mark.usefixtures("folder")]


@pytest.fixture
def real(folder):
    shutil.copytree(FIXTURES / "bn254/inputs-2", ".", dirs_exist_ok=True)


@pytest.mark.exhaustive
def test_from_snarkjs_to_a_block_with_no_option(real, bitcoind):
    assert report("gen-verifier verification_key.json --sym circuit.sym")["method"] == "sampled"
    assert run(f"broadcast verifier.json proof.json public.json --bitcoind {bitcoind}").exit_code == 0
    checked = report("inspect verifier.json --check verification_key.json")
    assert checked["confirmed"] and checked["terms"] == {f"Input {n + 1} (out[{n}])": "free" for n in (0, 1)}
    assert "key" in refusal(f"inspect verifier.json --check {files('bn254/inputs-8')[0]}")
    _, proof, public = files("../snarkjs/bn254/inputs-2")
    assert "a Groth16 one, and the key is for PLONK" in refusal(f"verify verifier.json {proof} {public}")


@pytest.mark.long
def test_a_contract_in_a_tree_takes_a_step_with_every_source(live, monkeypatch):
    sources = [7, "free:8", "sha256", "transaction", "state", "next-state", "deposit", "withdrawal"]
    sources += ["output:1:address", "output:1:satoshis"]
    key = trapdoor_key(len(sources))
    lock = plonk(key, inputs=dict(enumerate(sources, start=1))) & sha256(hashlib.sha256(b"word").digest())
    verifier = zkscript.gen_verifier(lock, method="sampled", refund=f"{address(OWNER)}@100")
    coin, told = funded(verifier, "5"), []

    def call(words, log):
        told.append(inputs := json.loads(Path(words[1]).read_text()))
        public = [int(each or 200) for each in inputs]
        write_proof(forge(key, public), words[2])
        Path(words[3]).write_text(json.dumps([*map(str, public)]))

    monkeypatch.setattr(prover, "_call", call)
    Path("data").write_bytes(b"any bytes")
    Path("witness.json").write_text(json.dumps({"plonk": {"data": {"3": "data"}}, "sha256": b"word".hex()}))
    options = f"--coin {coin} --next-state 6 --deposit 700 --withdrawal 3000 --pay {address(BOB)}:3000 --json"
    words = ["spend", "verifier.json", "witness.json", *options.split()]
    result = CliRunner().invoke(main, [*words, "--prove-with", "prover {inputs} {proof} {public}"])
    assert result.exit_code == 0, result.output
    step = json.loads(result.stdout)
    assert told[0][:2] + told[0][4:] == ["7", None, "5", "6", "700", "3000", str(number(BOB)), "3000"]
    assert (step["next_state"], step["next_satoshis"]) == (["6"], 97_700)
    mined(live, step["txid"])
    mined(live, report(f"refund verifier.json --coin {step['next_coin']} {key_file(OWNER)}")["txid"])


@pytest.mark.exhaustive
def test_a_batch_takes_two_different_proofs(bitcoind):
    key = trapdoor_key(1)
    verifier, proofs = (
        zkscript.gen_verifier(key, batch=2, method="sampled"),
        [forge(key, [n]) for n in (0, 1)],
    )
    assert zkscript.broadcast(verifier, proofs, [[0], [1]], bitcoind=bitcoind)
    assert "different" in zkscript.verify(verifier, [proofs[0]] * 2, [[0], [0]]).failed_check
    assert zkscript.verify(verifier, proofs, [[0], [2]]).failed_check == "proof 2: pairing equation holds"


@pytest.mark.exhaustive
def test_a_sweep(real, bitcoind):
    options = f"--methods sampled --thresholds 200B --rounds 1 --bitcoind {bitcoind}"
    result = run(f"sweep verification_key.json proof.json public.json {options}")
    assert result.exit_code == 0 and "PLONK" in result.stdout and "recommended" in result.stdout, (
        result.output
    )
