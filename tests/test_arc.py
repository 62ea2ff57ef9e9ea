"""fund, spend and refund through a stand-in for ARC and for Arcade."""

import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from bsv.transaction.beef import parse_beef
from coin_tools import ALICE, BOB, address, refusal, report, run, saved
from support import indexer
from support.arc import ARC_STATUSES, HANG_UP, TOKEN, standing_in
from support.plain_coins import OWNERS_SCRIPT, hash_lock, write_files

import regtest
from regtest.web import Service
from zkscript.chain import arc
from zkscript.transaction.parcels import from_extended
from zkscript.transaction.wire import Tx

FUND = "fund verifier.json --satoshis 5000 --key-file key.wif --network regtest"
OFFLINE = f"{FUND} --from {'ab' * 32}:1:90000"
SPEND = f"spend verifier.json witness.json --network regtest --to {address(ALICE)}"
BOTH = pytest.mark.parametrize("is_arcade", [False, True], ids=["ARC", "Arcade"])


@pytest.fixture(autouse=True)
def pauses(folder, monkeypatch):
    write_files()
    monkeypatch.setattr(arc, "time", SimpleNamespace(sleep=(slept := []).append))
    return slept


@pytest.fixture(scope="module")
def relay(bitcoind):
    with regtest.relay_pair(bitcoind, ["-txindex=1"]) as pair:
        yield pair


@pytest.fixture
def is_arcade():
    return False


@pytest.fixture
def service(relay, is_arcade, pauses, monkeypatch):
    with standing_in(relay, is_arcade) as server:
        monkeypatch.setenv("ZKSCRIPT_ARC_URL", server.url)
        yield server


@pytest.fixture
def scripted(is_arcade, pauses, monkeypatch):
    with standing_in(None, is_arcade) as server:
        monkeypatch.setenv("ZKSCRIPT_ARC_URL", server.url)
        yield server


@pytest.fixture
def index(relay):
    with indexer.StandIn(relay.peer.rpc) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def mine(relay):
    relay.sender.mine()
    relay.synchronize()


def funding(relay):
    tx, _ = relay.sender.wallet.pay(OWNERS_SCRIPT, 90_000)
    mine(relay)
    return f"{FUND} --from {tx.hex_hash()}:0:90000"


def mining_when_asked(service):
    service.before_status = lambda txid: txid in service.held and mine(service.relay)


def node_options(relay):
    return f"--rpc-url {relay.peer.url} --rpc-cookie {relay.peer.cookie}"


def journal():
    return list(Path("journal").glob("*"))


@BOTH
def test_from_a_key_to_a_mined_spend_with_no_node(service, relay, is_arcade):
    service.token = TOKEN
    Path("token").write_text(f"Bearer {TOKEN}\r\n", encoding="utf-16")
    fund = f"{funding(relay)} --arc-token-file token"
    first = report(fund)
    assert (first["status"], first["stage"]) == (("pending", "received") if is_arcade else ("sent", "seen"))
    assert service.replies[0][0] == "GET /v1/policy"
    assert first["txid"] in relay.peer.rpc.call("getrawmempool")
    assert report(fund)["status"] == "already sent"

    mining_when_asked(service)
    height = relay.peer.height + 1
    assert report(f"{fund} --wait --beef coin.beef")["height"] == height
    assert len(service.posted) == 1
    spent = report(f"{SPEND} --coin coin.beef --wait --beef paid.beef", env={"ZKSCRIPT_ARC_TOKEN": TOKEN})
    assert spent["status"] == "mined" and relay.peer.rpc.call("gettxout", spent["txid"], 0)["confirmations"]
    [path] = parse_beef(Path("paid.beef").read_bytes()).bumps
    block = relay.peer.rpc.call("getblock", relay.peer.rpc.call("getblockhash", spent["height"]))
    assert path.compute_root(spent["txid"]) == block["merkleroot"]


@BOTH
def test_an_early_refund_is_never_called_sent(service, relay, is_arcade):
    saved(hash_lock(relay.sender.height + 2))
    refund = f"refund verifier.json --key-file key.wif --coin {report(funding(relay))['coin']}"
    assert "too early" in refusal(f"{refund} {node_options(relay)}")
    if is_arcade:
        assert "not final yet" in refusal(refund)
    else:
        early = run(f"{refund} --fee-rate 101")
        assert "pending" in early.stdout and "nothing tells the chain's height" in early.stderr
    mine(relay)
    mining_when_asked(service)
    assert report(f"{refund} --wait")["status"] == "mined"


@BOTH
@pytest.mark.parametrize("ledger", [None, "node", "indexer", "indexer that remembers ours"])
def test_a_payment_is_followed_under_another_txid(service, relay, ledger, index):
    coin, twins = report(funding(relay))["coin"], []

    def get_there_first(tx):
        twin = Tx.from_bytes(tx.to_bytes())
        twin.inputs[0].sequence -= 1
        assert relay.rejection(twin) is None
        twins.append(twin.hex_hash())
        if ledger == "indexer that remembers ours":
            index.beaten.append(tx)

    service.before_passing = get_there_first
    mining_when_asked(service)
    if ledger:
        options = node_options(relay) if ledger == "node" else f"--indexer {index.url}"
        result = report(f"{SPEND} --coin {coin} --wait --wait-timeout 20 {options}")
        assert [result["status"], result["txid"]] == ["mined", *twins]
    else:
        message = refusal(f"{SPEND} --coin {coin} --wait")
        assert f"{twins[0]} is mined" in message and "may be this payment" in message


def test_another_payment_of_the_coin_is_not_taken_for_ours(service, relay):
    coin = report(funding(relay))["coin"]
    theft = run(f"{SPEND} --coin {coin} --no-send".replace(address(ALICE), address(BOB))).stdout
    service.before_passing = lambda _: relay.rejection(Tx.from_hex(theft))
    assert "is another payment" in refusal(f"{SPEND} --coin {coin} --wait {node_options(relay)}")


@BOTH
def test_a_miners_refusal_comes_inside_a_200(service, relay, is_arcade):
    fund = funding(relay).replace(":90000", ":90001")  # which spoils the signature
    assert "mandatory-script-verify-flag-failed" in refusal(f"{fund} --wait")
    assert service.replies[-1][1] == 200 and journal()


def test_waiting_on_a_node_ends_at_its_time_and_goes_on_later(relay):
    fund = f"{funding(relay)} --rpc-url {relay.sender.url} --rpc-cookie {relay.sender.cookie} --wait"
    assert "not known to be mined after 1 s" in refusal(f"{fund} --wait-timeout 1")
    mine(relay)
    assert report(fund)["height"] == relay.sender.height


OUTCOMES = dict.fromkeys(ARC_STATUSES, "pending") | {
    "ACCEPTED_BY_NETWORK": "sent",
    "SEEN_ON_NETWORK": "sent",
    "MINED": "mined",
    **dict.fromkeys(("SEEN_IN_ORPHAN_MEMPOOL", "DOUBLE_SPEND_ATTEMPTED", "REJECTED")),
}


@pytest.mark.parametrize(("word", "outcome"), OUTCOMES.items())
def test_each_status_of_arc(scripted, word, outcome):
    scripted.word = word
    if outcome:
        assert report(OFFLINE).items() >= {"status": outcome, "tx_status": word}.items()
    else:
        assert word in refusal(OFFLINE)
    assert journal()


@pytest.mark.parametrize("is_arcade", [True])
@pytest.mark.parametrize(
    ("word", "stage"),
    [
        ("PENDING_RETRY", "received"),
        ("STUMP_PROCESSING", "received"),
        ("NEW_TO_US", "received"),
        ("SEEN_MULTIPLE_NODES", "seen"),
        ("IMMUTABLE", "mined"),
    ],
)
def test_each_status_that_only_arcade_has(scripted, word, stage):
    scripted.word = word
    assert report(OFFLINE)["tx_status"] == "RECEIVED"
    assert report(OFFLINE).items() >= {"stage": stage, "tx_status": word}.items()


@BOTH
@pytest.mark.parametrize("is_taken", [False, True])
@pytest.mark.parametrize("fault", [HANG_UP, 409, 429, 500, 503])
def test_no_fault_makes_a_second_funding(scripted, pauses, fault, is_taken, is_arcade):
    scripted.faults = [(fault, is_taken)] * 5
    assert "may have been sent" in refusal(OFFLINE)
    assert pauses == ([1, 1, 1] if is_arcade and fault == 503 else [1, 2, 4])
    assert report(f"{OFFLINE} --fee-rate 200")["txid"] in scripted.held
    assert len(scripted.held) == len({*scripted.posted}) == 1


@BOTH
@pytest.mark.parametrize(("code", "is_kept"), [(461, False), (465, False), (462, True), (466, True)])
def test_only_a_fault_of_the_transaction_clears_the_journal(scripted, code, is_kept):
    scripted.faults = [(code, False)]
    assert f"cause {code} (code {code})" in refusal(OFFLINE)
    assert bool(journal()) == is_kept


def test_a_refusal_after_a_lost_answer_leaves_the_journal(scripted):
    scripted.faults = [(HANG_UP, True), (465, False)]
    assert "stays in the journal" in refusal(OFFLINE) and journal()


def test_a_printed_funding_is_sent_later_with_its_coins(scripted):
    printed = run(f"{OFFLINE} --no-send").stdout.strip()
    assert not scripted.posted
    report(FUND)
    tx, [coin] = from_extended(*scripted.posted)
    assert (tx.to_hex(), coin.value, coin.script_pubkey) == (printed, 90_000, OWNERS_SCRIPT)


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ({"miningFee": {"satoshis": 1, "bytes": 2}}, "ARC mines nothing that pays under 500 sat/kB"),
        ({"maxscriptsizepolicy": 50}, "no script of over 50 bytes"),
        ({"maxtxsizepolicy": 200}, "no transaction of over 200 bytes"),
        ({"miningFee": {"satoshis": 1, "bytes": 0}}, "does not answer like ARC or Arcade"),
    ],
)
def test_the_policy_is_read_before_anything_is_made(scripted, policy, cause):
    scripted.policy |= policy
    assert cause in refusal(OFFLINE)
    assert not scripted.posted and not journal()


def test_a_fee_from_a_float_and_a_url_with_its_route(scripted):
    scripted.policy["miningFee"] = {"satoshis": 10**16 + 1, "bytes": 10**17}
    assert arc.Arc(f"{scripted.url}/v1/tx/", None, 5).terms.least_fee_rate == 100


@pytest.mark.parametrize(
    ("token", "cause"), [("", "wants a token"), ("wrong", "refused the token"), ("a\r\nX: b", "one word")]
)
def test_a_bad_token(scripted, token, cause):
    scripted.token = TOKEN
    assert cause in refusal(OFFLINE, env={"ZKSCRIPT_ARC_TOKEN": token})


def test_a_distant_service_gets_no_token_in_the_clear_and_is_not_taken_for_regtest(scripted, monkeypatch):
    monkeypatch.setattr(Service, "is_local", False)
    assert "use https" in refusal(OFFLINE, env={"ZKSCRIPT_ARC_TOKEN": TOKEN})
    assert "does not tell its chain" in refusal(OFFLINE)
    assert not scripted.replies


def test_a_preview_does_not_switch_off_the_check_of_the_spend(scripted, monkeypatch):
    monkeypatch.setattr(arc.Arc, "excess", lambda *_: "too long")
    assert report(f"{OFFLINE} --no-send")["status"] == "printed"
    assert "whose spend would be refused" in refusal(OFFLINE)
    assert not scripted.posted


@pytest.mark.parametrize("is_arcade", [True])
def test_a_retry_tells_of_a_rejection_that_arcade_only_receives_again(scripted):
    scripted.word = "REJECTED"
    assert report(OFFLINE)["status"] == "pending"
    assert "REJECTED" in refusal(OFFLINE)
