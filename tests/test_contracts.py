"""Contracts and directed payments, as a user runs them. Their keys have a known trapdoor."""

import json
from functools import cache
from pathlib import Path

import pytest
from bitcoinx import Tx
from coin_tools import ALICE, BOB, OWNER, address, key_file, refusal, report, run, saved, write_proof
from support.trapdoor import Trapdoor

import zkscript
from zkscript.composing import after, groth16, pays, signed_by
from zkscript.curves import BLS12_381

pytestmark = [pytest.mark.xdist_group("contracts"), pytest.mark.usefixtures("folder")]
STEP = ("state", "next-state")
COIN = f"{'ab' * 32}:0:100000"
SPEND = "spend verifier.json proof.json public.json"


def trapdoor(count):
    return Trapdoor(BLS12_381, ic=tuple(1009 + 1000 * n for n in range(count + 1)))


def part(*sources, **options):
    return groth16(trapdoor(len(sources)).key, inputs=dict(enumerate(sources, start=1)), **options)


@cache
def lock(*sources, fee_cap=0, method="sampled", refund=None):
    return zkscript.gen_verifier(part(*sources, fee_cap=fee_cap), method=method, refund=refund)


def prove(*inputs):
    write_proof(inputs, trapdoor=trapdoor(len(inputs)))
    Path("public.json").write_text(json.dumps([*map(str, inputs)]))


def number(key):
    return int.from_bytes(key.public_key.hash160(), "big")


def funded(verifier, state="", satoshis=100_000):
    saved(verifier)
    return report(f"fund verifier.json --satoshis {satoshis} {state and f'--state {state}'}")["coin"]


def mined(node, txid):
    assert txid in node.rpc.call("getblock", node.mine()[0])["tx"]
    return Tx.from_hex(node.rpc.call("getrawtransaction", txid))


@pytest.mark.long
def test_a_contract_takes_steps_with_its_fee_from_the_wallet(live):
    verifier = lock(*STEP, method="packed")
    coin = funded(verifier, "0")
    for state in range(2):
        prove(state, state + 1)
        step = report(f"{SPEND} --coin {coin.rpartition(':')[0]}")
        assert (step["state"], step["next_state"]) == ([str(state)], [str(state + 1)])
        last, coin = coin, step["next_coin"]
    assert report(f"{SPEND} --coin {last}")["next_coin"] == coin
    tx = mined(live, step["txid"])
    assert (tx.outputs[0].value, bytes(tx.outputs[0].script_pubkey)) == (100_000, verifier.script_for([2]))
    assert len(tx.inputs[0].script_sig) + len(tx.outputs[0].to_bytes()) < 33_500
    assert 0 <= step["fee_satoshis"] - tx.size() / 10 < 20

    assert "is for 1 as value 1 of the coin's state, which is 2" in refusal(f"{SPEND} --coin {coin}")
    assert json.loads(run(f"spend verifier.json --coin {coin} --print-inputs").stdout) == ["2", None]
    prove(2, 3)
    assert "--to: would get nothing" in refusal(f"{SPEND} --coin {coin} --to {address(BOB)}")
    assert not live.rpc.call("getrawmempool")


@pytest.mark.long
def test_a_step_pays_its_own_fee_up_to_the_cap_and_the_refund_ends_the_contract(live):
    coin = funded(lock(*STEP, fee_cap=9000, refund=f"{address(OWNER)}@100"), "7")
    prove(7, 8)
    dear = report(f"{SPEND} --coin {coin} --fee-rate 200 --dry-run")
    assert (dear["next_satoshis"], len(dear["paid_from"])) == (100_000, 1)
    step = report(f"{SPEND} --coin {coin}")
    assert step["next_satoshis"] + step["fee_satoshis"] == 100_000 and not step["paid_from"]
    back = report(f"refund verifier.json --coin {step['next_coin']} {key_file(OWNER)}")
    assert back["bytes"] < 1500 and len(mined(live, back["txid"]).outputs) == 1


@pytest.mark.long
def test_a_step_changes_the_value_and_leaves_the_state_that_it_does_not_set(live):
    sources = ("state:1", "next-state:2", "deposit", "withdrawal", "output:1:address", "output:1:satoshis")
    coin = funded(lock(*sources), "5,6")
    prove(5, 9, 700, 3000, number(BOB), 3000)
    step = report(f"{SPEND} --coin {coin}")
    assert (step["next_state"], step["next_satoshis"]) == (["5", "9"], 97_700)
    assert step["required_payments"] == [{"to": address(BOB), "satoshis": 3000}]
    mined(live, step["txid"])
    assert run("verify verifier.json proof.json public.json").exit_code == 0
    prove(5, 9, 0, 10, number(BOB), 11)
    assert "takes 10 satoshis out, too few for payments of 11" in refusal(
        f"{SPEND} --coin {step['next_coin']}"
    )


@pytest.mark.long
def test_a_step_that_is_tied_to_its_transaction_is_drafted_and_signed_offline():
    saved(lock(*STEP, "transaction"))
    options = f"--coin {COIN} --state 3 --from {'cd' * 32}:1:20000 {key_file(ALICE)} --network regtest"
    assert "(--next-state)" in refusal(f"spend verifier.json {options} --print-inputs")
    prove(*json.loads(run(f"spend verifier.json {options} --print-inputs --next-state 4").stdout))
    step = report(f"{SPEND} {options}")
    tx = Tx.from_hex(step["transaction"])
    assert [output.value for output in tx.outputs] == [100_000, 20_000 - step["fee_satoshis"]]
    assert "or that coin (--from)" in refusal(f"{SPEND} --coin {COIN}")


@pytest.mark.long
def test_a_proof_names_its_payee_before_the_coin_exists(live):
    prove(number(BOB), 90_000)
    verifier = lock("output:0:address", "output:0:satoshis")
    assert not verifier.is_open_to_copying
    assert "What is left of the coin after output 0 is unbound" in verifier.who_can_spend
    coin = funded(verifier)
    assert "10,000 satoshis are left" in refusal(f"{SPEND} --coin {coin}")
    result = run(f"{SPEND} --coin {coin} --to {address(ALICE)} --dry-run")
    assert "nothing binds 10,000 satoshis" in result.stderr and "accepts" in result.stdout

    drafted = run(f"spend verifier.json --coin {coin} --to {address(BOB)} --print-inputs")
    payee, amount = json.loads(drafted.stdout)
    assert int(payee) == number(BOB) and 96_000 < int(amount) < 100_000
    prove(payee, 100_000)  # the whole coin, so that the wallet pays the fee
    assert mined(live, report(f"{SPEND} --coin {coin}")["txid"]).outputs[0].value == 100_000


@pytest.mark.long
def test_a_branch_ends_the_contract_and_a_step_makes_the_locks_payment(node):
    step = part(*STEP, "withdrawal", name="step") & pays(address(ALICE), 500)
    tree = step | part("state", 4, name="end") & signed_by(address(OWNER)) | after(5000)
    verifier = zkscript.gen_verifier(tree, method="sampled")
    assert "That is a step" in verifier.who_can_spend and "That ends the contract" in verifier.who_can_spend
    saved(verifier)
    for name, inputs in (("step", (1, 2, 600)), ("end", (2, 4))):
        prove(*inputs)
        Path("witness.json").write_text(json.dumps({name: {"proof": "proof.json", "public": "public.json"}}))
        assert report(f"broadcast verifier.json witness.json {key_file(OWNER)} --bitcoind {node.bitcoind}")


@pytest.mark.long
def test_several_coins_go_to_several_outputs(live):
    verifier = lock(7, "transaction")
    saved(verifier)
    coins = [report(f"fund verifier.json --satoshis 50000 --again {n}")["coin"] for n in "ab"]
    options = f"--coin {coins[0]} --coin {coins[1]} --pay {address(ALICE)}:1,000 --to {address(BOB)}"
    for name, line in zip(
        "ab", run(f"spend verifier.json {options} --print-inputs").stdout.splitlines(), strict=True
    ):
        write_proof(json.loads(line), f"{name}.json", trapdoor(2))
    assert coins[1][:66] in refusal(f"spend verifier.json a.json a.json {options}")
    spent = report(f"spend verifier.json a.json b.json {options}")
    tx = mined(live, spent["txid"])
    assert [output.value for output in tx.outputs] == [1000, 99_000 - spent["fee_satoshis"]]


def test_a_dry_run_shows_the_payment_and_the_check_that_fails():
    saved(lock(*STEP, fee_cap=9000, refund=f"{address(OWNER)}@100"))
    prove(7, 8)
    Path("public.json").write_text('["7", "9"]')
    result = run(f"{SPEND} --coin {COIN} --dry-run")
    assert result.exit_code == 1 and "Next state  9" in result.stdout and "rejects" in result.stdout
    assert 'the check "pairing equation holds" failed' in result.stderr
    result = run(f"{SPEND} --coin {COIN} --state 6 --dry-run --json")
    assert "which is 6" in json.loads(result.stdout)["reason"]


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ("", "coins hold 1 value(s), and 0 were given"),
        ("--state 1,2", "and 2 were given"),
        ("--state one", "'one' is not a whole number"),
        (f"--state {BLS12_381.r}", "input 1 must be below the group order"),
        (f"--state {2**256}", "below 2^256"),
    ],
)
def test_a_state_that_would_strand_the_coin_is_not_funded(state, cause):
    saved(lock(*STEP, method="packed"))
    assert cause in refusal(f"fund verifier.json --satoshis 5000 {state} --from {COIN} {key_file(OWNER)}")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: part("state", "state", "next-state"), "say which is which"),
        (lambda: part("state:2", "next-state"), "its number"),
        (lambda: part("state:0"), "count from 1 to 32"),
        (lambda: part("output:64:address"), "count from 0 to 63"),
        (lambda: part("state", fee_cap=5), "is for a step"),
        (lambda: part(*STEP, "output:0:address"), "use output 1 or later"),
        (lambda: part("output:0:address") & pays(address(BOB), 5), "use output 1 or later"),
        (lambda: part(*STEP) & part("deposit"), "only one can"),
        (lambda: part("output:1:address") & (part(*STEP) | after(5)), "both a step and an end"),
    ],
)
def test_a_lock_whose_facts_clash_is_refused(make, cause):
    with pytest.raises(zkscript.InputError, match=cause):
        zkscript.gen_verifier(make())


@pytest.mark.long
def test_the_warnings_of_a_contract():
    assert any("can never leave" in each for each in lock(*STEP, method="packed").warnings)
    assert not lock(*STEP, fee_cap=9000, refund=f"{address(OWNER)}@100").warnings
    assert any(
        "blocks every step" in each for each in lock("next-state", refund=f"{address(OWNER)}@9").warnings
    )
    assert any("can pay only 9 by itself" in each for each in lock("deposit", fee_cap=9).warnings)
    assert lock("withdrawal").is_open_to_copying
