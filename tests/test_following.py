"""Telling a contract's own coins from look-alikes, on a node with -txindex and on one without."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from coin_tools import BOB, OWNER, address, key_file, refusal, report, run, saved
from support.arc import HANG_UP, standing_in
from support.contracts import HELD, Spender, counter, counting, made_by, output
from support.workplace import point_at

import regtest
import zkscript
from regtest.wallet import P2PKH
from zkscript.chain import arc
from zkscript.chain.following import follow
from zkscript.chain.ledgers import Search, Sighting
from zkscript.composing import formula
from zkscript.transaction.covenant import OWN_FEE
from zkscript.transaction.outpoint import NamedCoin, Outpoint
from zkscript.transaction.wire import Tx, TxInput

pytestmark = pytest.mark.xdist_group("following")
CAP = 1000


@cache
def contract():
    def function(script):
        counting(script)
        script.allow_fee(CAP)

    return zkscript.gen_verifier(formula(function), refund=f"{address(OWNER)}@50")


@pytest.fixture(scope="module", params=[0, 1], ids=["no txindex", "txindex"])
def running(request, bitcoind):
    with regtest.RegtestNode(bitcoind, [f"-txindex={request.param}"]) as node:
        yield node


@pytest.fixture
def live(running, folder, monkeypatch):
    point_at(running, monkeypatch)
    saved(contract())
    return running


def funded(node, state=0):
    """The wallet's next payment spends the change, so that only an index can find the transaction."""
    coin = regtest.fund(node, contract().script_for([state]), HELD)
    regtest.fund(node, P2PKH)
    return coin


def name(coin):
    return f"{coin.txid}:{coin.index}:{coin.satoshis}"


def status(coin, options=""):
    return report(f"status verifier.json --coin {name(coin)} {options}")


def spend(next_state):
    Path("witness.json").write_text(json.dumps({"next-state:1": next_state}))
    return "spend verifier.json witness.json"


def stepped(node, coin, verifier=None):
    verifier = verifier or contract()
    [state] = verifier.state_of(coin.script)
    spender = Spender(verifier, {"state:1": state, "next-state:1": state + 1})
    tx = spender.spend([coin], [output(coin.satoshis - 500, verifier.script_for([state + 1]))])
    regtest.submit(node, tx)
    return made_by(tx)


@pytest.mark.long
def test_a_contract_is_followed_through_blocks_and_the_mempool_to_its_end(live):
    origin = funded(live)
    assert (status(origin)["coin"], status(origin)["steps"]) == (name(origin), [])
    heights = []
    for state, blocks in enumerate((0, 3, 1, 0, 0), start=1):
        step = report(f"{spend(state)} --origin {origin.txid}:0")
        heights.append(live.height + 1 if state < 4 else None)
        live.mine(blocks)
    found = status(origin)
    assert (found["status"], found["coin"], found["state"]) == ("unspent", step["next_coin"], ["5"])
    assert [each["height"] for each in found["steps"]] == heights
    assert "Steps   5\n" in run(f"status verifier.json --coin {origin.txid}:0").stdout

    end = report(f"refund verifier.json --origin {origin.txid}:0 {key_file(OWNER)}")["txid"]
    assert status(origin)["ended_by"] == {"txid": end, "height": None}
    live.mine()
    found = status(origin)
    assert (found["status"], found["coin"], found["ended_by"]["height"]) == ("ended", None, live.height)
    assert f"has ended, in {end}" in refusal(f"{spend(6)} --origin {origin.txid}:0")


def test_a_step_is_found_after_a_stranger_changes_its_txid(live):
    origin = funded(live)
    ours = report(f"{spend(1)} --coin {name(origin)} --no-send")
    spender = Spender(contract(), {"state:1": 0, "next-state:1": 1})
    theirs = spender.spend([origin], [output(HELD - CAP, contract().script_for([1]))], {OWN_FEE: CAP})
    regtest.submit(live, theirs)
    assert theirs.hex_hash() != ours["txid"]
    assert status(origin)["coin"] == name(made_by(theirs))
    live.mine()
    assert "is not a coin of" in refusal(f"{spend(2)} --origin {name(origin)} --coin {ours['next_coin']}")
    assert report(f"{spend(2)} --origin {name(origin)}")["coin"] == name(made_by(theirs))


@pytest.mark.parametrize("running", [1], indirect=True, ids=["txindex"])
def test_each_advice_to_retry_names_the_coin_that_origin_found(live, monkeypatch):
    monkeypatch.setattr(arc, "time", SimpleNamespace(sleep=lambda _: None))
    origin = funded(live)
    step, pin = f"{spend(1)} --origin {name(origin)}", f"--coin {origin.txid}:0"

    def told(word, options="", faults=()):
        with standing_in() as service:
            service.word, service.faults = word, [*faults]
            return run(f"{step} --arc {service.url} {options}").output

    lost = [(HANG_UP, False)] * 5
    for text, advice in (
        (told("STORED", faults=lost), "to find out"),
        (told("STORED"), "--wait to follow it"),
        (told("DOUBLE_SPEND_ATTEMPTED"), "--wait to learn which is mined"),
        (told("STORED", "--wait --wait-timeout 1"), "to go on waiting"),
    ):
        assert f"Run the command again with {pin} {advice}: --origin alone may take another step" in text
        assert "same command" not in text and "cannot pay twice" not in text
    named = told("STORED", pin, lost)
    assert "same command again to find out: that cannot pay twice" in named and "another step" not in named

    sent = run(step)
    assert f"with {pin} to resume" in sent.stderr
    assert report(f"{step} {pin}")["status"] == "already sent"
    assert "already spent" in refusal(f"{step} {pin} --dry-run")


def test_a_step_that_a_miner_has_padded_is_still_a_step(live):
    origin = funded(live)
    spender = Spender(contract(), {"state:1": 0, "next-state:1": 1})
    tx = spender.spend([origin], [output(HELD - CAP, contract().script_for([1]))])
    tx.inputs[0].script_sig = b"\x51\x4c\x01\x07" + tx.inputs[0].script_sig
    assert regtest.block_rejection(live, tx) is None
    assert status(origin)["coin"] == name(made_by(tx))


def test_a_look_alike_is_refused_even_if_the_contracts_end_made_it(live):
    origin, fake = funded(live), funded(live, 1)
    real = stepped(live, origin)
    options = f"--origin {name(origin)} --coin"
    assert f"whose latest is {real.txid}:0" in refusal(f"{spend(2)} {options} {name(fake)}")
    assert "is not a coin of" in refusal(f"refund verifier.json {key_file(OWNER)} {options} {name(fake)}")
    assert report(f"{spend(2)} {options} {name(real)} --dry-run")["valid"]

    names = [each for each in contract().parts if each != "formula"]
    mimic = output(real.satoshis - 500, contract().script_for([2]))
    end = Spender(contract(), names=names, keys=[OWNER]).spend([real], [mimic], locktime=50)
    regtest.submit(live, end)
    for blocks in (0, 1):
        live.mine(blocks)
        found = status(origin)
        assert (found["status"], len(found["steps"])) == ("ended", 1)
        assert "is not a coin of" in refusal(f"{spend(3)} {options} {name(made_by(end))}")


def test_the_scan_is_bounded(live):
    origin = funded(live)
    start = live.height - 1
    second = stepped(live, origin)
    live.mine(4)
    last = stepped(live, second)
    live.mine(20)
    command = f"status verifier.json --coin {name(origin)}"
    if "-txindex=0" in live.flags:
        assert "height of its block (--from-height)" in refusal(f"{command} --max-blocks 7")
    assert status(origin, f"--from-height {start} --max-blocks 7")["coin"] == name(last)
    message = refusal(f"{command} --from-height {start} --max-blocks 6")
    assert f"follow {second.txid}:0, which is its coin at height {start + 5}" in message
    assert "--from-height" in refusal(f"{command} --from-height {start + 3}")
    assert "the chain is only at" in refusal(f"{command} --from-height {live.height + 1}")


def test_a_lock_with_no_steps_is_spent_or_unspent(live):
    def function(script):
        script.require_equal(script.output_address(0), script.to_number(BOB.public_key.hash160()), "pays Bob")

    saved(verifier := zkscript.gen_custom_verifier(function))
    coin = regtest.fund(live, verifier.locking_script, HELD)
    assert status(coin)["status"] == "unspent"
    Path("witness.json").write_text(json.dumps({"output:0:address": address(BOB)}))
    assert report(f"spend verifier.json witness.json --coin {name(coin)}")["to"] == address(BOB)
    live.mine()
    assert run(f"status verifier.json --coin {name(coin)}").stdout.endswith("Status  spent\n")


def test_a_coin_that_cannot_be_followed(live, monkeypatch):
    origin = funded(live)
    for coin, cause in (
        (replace(origin, index=1), "is not locked by this verifier's script"),
        (replace(origin, index=2), "has 2 output(s)"),
        (replace(origin, satoshis=5), "holds 100,000 satoshis, not 5"),
        (replace(origin, txid="ab" * 32), "is not in the mempool, nor in blocks"),
    ):
        assert cause in refusal(f"status verifier.json --coin {name(coin)} --max-blocks 3")
    assert "'--coin', or for a contract '--origin'" in refusal(spend(1))
    assert "go with --origin" in refusal(f"{spend(1)} --coin {name(origin)} --from-height 3")
    monkeypatch.delenv("ZKSCRIPT_RPC_URL")
    assert "needs a node" in refusal(f"status verifier.json --coin {name(origin)}")


def test_a_hundred_steps_in_a_row(live):
    saved(verifier := counter(CAP))
    coin = origin = regtest.fund(live, verifier.script_for([0]), HELD)
    for number in range(100):
        coin = stepped(live, coin, verifier)
        live.mine(int(number % 30 == 0))
    found = status(origin)
    assert (found["coin"], found["state"], len(found["steps"])) == (name(coin), ["100"], 100)


class Unchecked(Search):
    """A chain that takes any transaction, for rules that the node at hand may lack."""

    def __init__(self, *transactions):
        self._found = [Sighting(tx, None) for tx in transactions]

    def sighting(self, txid):
        return next(each for each in self._found if each.tx.hex_hash() == txid)

    def spender(self, outpoint, height):
        return next((each for each in self._found if each.tx.inputs[0].outpoint == outpoint), None)

    is_unspent = history = None


# Each leaves the stack as it was, and ends in pushes that would choose the other branch.
COMPUTING = {
    "a drop": "00 75 51 75 00 75",
    "another drop": "51 75",
    "a branch not taken": "00 63 00 51 68",
    "the alt stack": "6b 51 8d 8e 75 6c",  # with Chronicle's 2MUL and 2DIV
    "a signature check": "00 21 02"
    + "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"
    + "ac 75",
    "a return": "6a 00 4c",
}


def computed(coin, is_step, code):
    """A spend of version 2, whose first output has the contract's script whichever way it takes."""
    outputs = [output(coin.satoshis - 500, contract().script_for([1]))]
    if is_step:
        tx = Spender(contract(), {"state:1": 0, "next-state:1": 1}).spend([coin], outputs, version=2)
    else:
        names = [each for each in contract().parts if each != "formula"]
        tx = Spender(contract(), names=names, keys=[OWNER]).spend([coin], outputs, locktime=50, version=2)
    tx.inputs[0].script_sig += bytes.fromhex(code)
    return tx


@pytest.mark.parametrize("is_step", [True, False])
@pytest.mark.parametrize("code", COMPUTING.values(), ids=COMPUTING)
def test_an_unlocking_script_that_computes_its_items_is_followed(code, is_step):
    first = Tx(1, [TxInput(Outpoint("11" * 32, 0))], [output(HELD, contract().script_for([0]))], 0)
    chain = Unchecked(first, computed(made_by(first), is_step, code))
    trail = follow(contract(), NamedCoin(Outpoint(first.hex_hash(), 0), None), chain)
    assert (len(trail.links), trail.is_unspent) == (1 + is_step, is_step)


def test_under_chronicle_a_node_takes_such_scripts_and_before_it_does_not(live):
    has_chronicle = tuple(map(int, live.version.split("."))) >= (1, 2)
    for code in COMPUTING.values():
        origin = funded(live)
        tx = computed(origin, True, code)
        assert (regtest.block_rejection(live, tx) is None) == has_chronicle
        assert status(origin)["coin"] == name(made_by(tx) if has_chronicle else origin)
