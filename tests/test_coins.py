"""fund, spend, refund and node, as a user runs them, on regtest nodes and on stand-ins for bad ones."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from bitcoinx import Bitcoin, PrivateKey, Script, Tx
from bsv import Transaction
from coin_tools import (
    ALICE,
    BOB,
    KEY,
    OWNER,
    PASSWORD,
    REFUND_HEIGHT,
    Proxy,
    address,
    guarded,
    key_file,
    lock,
    prove,
    refusal,
    report,
    run,
    saved,
    write_proof,
)
from scheme_cases import public_key, sign
from support.unlocks import (
    groth16_statement,
)
from support.workplace import point_at

import regtest
import zkscript
from regtest.playground import playground
from zkscript import example, policy

ROOT = Path(__file__).parent.parent
FUND = "fund verifier.json --satoshis 5000"
OFFLINE = f"{FUND} --from {'ab' * 32}:1:90000 --key-file key.wif"


@pytest.fixture(autouse=True)
def files(folder):
    saved(lock())
    key_file(OWNER)


@pytest.fixture
def proxy(live, monkeypatch):
    monkeypatch.setenv("ZKSCRIPT_RPC_PASSWORD", PASSWORD)
    with Proxy(live.rpc) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


def mempool(node):
    return node.rpc.call("getrawmempool")


def proven(coin, to=ALICE, options=""):
    """The command that spends the coin, with its proof made."""
    payment = f"--coin {coin} --to {address(to)} {options}"
    inputs = json.loads(run(f"spend verifier.json {payment} --print-inputs").stdout)
    return f"spend verifier.json {write_proof(inputs, f'{address(to)}.json')} {payment}"


def assert_paid(node, receipt, key):
    assert receipt["txid"] in node.rpc.call("getblock", node.mine()[0])["tx"]
    output = node.rpc.call("gettxout", receipt["txid"], 0)
    assert output["scriptPubKey"]["addresses"] == [address(key)]
    assert output["value"] * 10**8 == receipt["satoshis"]
    assert receipt["satoshis"] + receipt["fee_satoshis"] == int(receipt["coin"].split(":")[2])
    assert 0 <= receipt["fee_satoshis"] - policy.fee(receipt["bytes"]) <= 10


def test_a_bound_lock_from_the_wallet_to_a_payment(live):
    funded = run(FUND)
    assert lock().who_can_spend in funded.stderr
    coin = re.search(r"Coin +(\w+:0):5000", funded.stdout)[1]
    spend = proven(coin)
    assert "very --coin" in refusal(spend.replace(f"--to {address(ALICE)}", f"--to {address(BOB)}"))
    receipt = report(spend)
    assert receipt["status"] == "sent"
    assert report(spend) == receipt | {"status": "already sent"}
    assert_paid(live, receipt, ALICE)
    assert report(spend) == receipt | {"status": "already sent"}
    assert "already spent" in refusal(f"{spend} --print-inputs")
    assert "already spent" in refusal(f"{spend} --no-send")
    assert "has since been spent" in refusal(FUND) and not mempool(live)


@pytest.mark.long
def test_hashed_data_is_paid_for_and_the_sighash_is_printed(live):
    verifier = lock("sha256")
    saved(verifier)
    Path("data").write_bytes(bytes(3000))
    coin = report(FUND)["coin"]
    spend = proven(coin, options="--data 1=data")
    plan = report(f"{spend} --print-inputs")
    unsigned = zkscript.Spend(bytes.fromhex(plan["unsigned_transaction"]), 5000)
    assert plan["sighash"] == unsigned.sighash(verifier.locking_script).hex()
    assert plan["sighash"] in run(f"{spend} --print-inputs").stderr
    assert_paid(live, report(spend), ALICE)


@pytest.mark.exhaustive
def test_a_bound_batch_with_hashed_data_from_its_inputs_to_a_payment(live):
    saved(lock("sha256", batch=2))
    for name in "ab":
        Path(name).write_text(name * 500)
    payment = f"--coin {report(FUND)['coin']} --to {address(ALICE)} --data 1=a --data 1=b"
    first, second = json.loads(run(f"spend verifier.json {payment} --print-inputs").stdout)
    assert first[0] != second[0] and first[1] == second[1]
    proofs = f"{write_proof(first, 'a.json')} {write_proof(second, 'b.json')}"
    assert_paid(live, report(f"spend verifier.json {proofs} {payment}"), ALICE)


@pytest.mark.long
def test_a_bls_signer_signs_the_printed_sighash(live):
    saved(zkscript.gen_verifier({"public_key": public_key(2), "message": "transaction"}, scheme="bls"))
    payment = f"--coin {report(FUND)['coin']} --to {address(ALICE)}"
    Path("signature").write_text(
        sign(2, bytes.fromhex(run(f"spend verifier.json {payment} --print-inputs").stdout))
    )
    spend = f"spend verifier.json signature {payment}"
    assert "very --coin" in refusal(spend.replace(address(ALICE), address(BOB)))
    assert_paid(live, report(spend), ALICE)


def test_the_whole_path_with_no_node(node):
    key = PrivateKey(OWNER.to_bytes(), compressed=False)
    key_file(key)
    coins = [regtest.fund(node, key.public_key.P2PKH_script().to_bytes(), 4000) for _ in range(2)]
    line = f"{FUND} --key-file key.wif " + " ".join(f"--from {coin.txid}:0:4000" for coin in coins)
    raw = run(line).stdout
    assert run(line).stdout == raw
    txid = node.rpc.call("sendrawtransaction", raw.strip())
    change = Tx.from_hex(raw.strip()).outputs[1]
    assert change.script_pubkey == key.public_key.P2PKH_script()
    assert 0 <= 3000 - change.value - policy.fee(len(raw) // 2) <= 1
    assert "value is needed" in refusal(
        f"spend verifier.json --coin {txid}:0 --to {address(BOB)} --print-inputs"
    )
    receipt = report(proven(f"{txid}:0:5000"))
    assert receipt["status"] == "printed"
    node.rpc.call("sendrawtransaction", receipt["transaction"])
    assert_paid(node, receipt, ALICE)
    assert all(key.to_WIF() not in path.read_text() for path in Path("journal").iterdir())


def test_named_coins_are_checked_on_a_node_with_no_wallet(node, monkeypatch):
    point_at(node, monkeypatch)
    assert "no wallet" in refusal(FUND)
    coin = f"{regtest.fund(node, OWNER.public_key.P2PKH_script().to_bytes(), 9000).txid}:0"
    assert "not locked by that private key" in refusal(f"{FUND} --from {coin} {key_file(BOB)}")
    line = f"{FUND} {key_file(OWNER)} --from {coin}"
    assert "holds 9,000 satoshis, not 8,000" in refusal(f"{line}:8000")
    assert "named twice" in refusal(f"{line} --from {coin}")
    assert "too few" in refusal(line.replace("--satoshis 5000", "--satoshis 8999"))
    assert report(f"{line} --no-send")["status"] == "printed" and not mempool(node)
    funded = report(line)
    assert mempool(node) == [funded["txid"]]
    assert "already spent" in refusal(f"{line} --again 2")
    node.mine()
    spend = f"spend verifier.json --to {address(BOB)} --print-inputs --coin"
    assert "not locked by this verifier" in refusal(f"{spend} {funded['txid']}:1")
    assert "has 2 output" in refusal(f"{spend} {funded['txid']}:2")
    assert "not on this chain" in refusal(f"{spend} {'00' * 32}:0")


def test_the_least_amount_can_be_spent(live):
    least = int(re.search(r"needs (\d+) or more", refusal("fund verifier.json --satoshis 1"))[1])
    assert "cannot pay" in refusal(f"fund verifier.json --satoshis {least - 1}")
    spend = proven(report(f"fund verifier.json --satoshis {least}")["coin"])
    assert "leaves nothing" in refusal(f"{spend} --fee-rate 110")
    receipt = report(spend)
    assert receipt["satoshis"] == 1
    assert_paid(live, receipt, ALICE)


def test_a_payee_spends_and_a_refund_waits_for_its_height(bitcoind, monkeypatch):
    saved(guarded())
    with playground(bitcoind) as (node, _):
        point_at(node, monkeypatch)
        first, second = (report(f"{FUND} --again {name}")["coin"] for name in "ab")
        spend = f"spend verifier.json {write_proof([7, 8])} --coin {first} --to {address(BOB)}"
        assert "private key is needed" in refusal(spend)
        assert_paid(node, report(spend, env={"ZKSCRIPT_PRIVATE_KEY": ALICE.to_WIF()}), BOB)

        refund = f"refund verifier.json --coin {second} --key-file key.wif"
        assert report(f"node --mine {REFUND_HEIGHT - 1 - node.height}") == {"height": REFUND_HEIGHT - 1}
        assert "1 block to go" in refusal(refund)
        assert "too early" in run(f"{refund} --no-send").stderr
        assert not node.rpc.call("getrawnonfinalmempool")
        node.mine()
        assert "main-network address" in refusal(f"{refund} --to {address(BOB, Bitcoin)}")
        assert_paid(node, report(refund), OWNER)
        assert report(refund)["status"] == "already sent"
        key_file(BOB)
        assert "not the one for" in refusal(refund)
        assert "taken at once" in run(FUND).stderr


@pytest.mark.parametrize("fault", ["lose_answer", "lose_request", "stall"])
def test_a_funding_in_doubt_is_paid_once(live, proxy, fault):
    proxy.overrides["sendrawtransaction"] = getattr(proxy, fault)
    message = refusal(f"{FUND} {proxy.options}" + " --rpc-timeout 2" * (fault == "stall"))
    assert "may have been sent" in message
    receipt = report(FUND)
    assert receipt["status"] == ("sent" if fault == "lose_request" else "already sent")
    assert mempool(live) == [receipt["txid"]] and receipt["txid"] in message
    live.mine()
    assert report(FUND.replace("verifier.json", saved(lock(), "copy.json")))["status"] == "already sent"
    assert not mempool(live)
    assert all(PASSWORD not in path.read_text() for path in Path("journal").iterdir())


def test_a_second_funding_needs_a_name_and_is_paid_once_too(live):
    first = report(FUND)
    assert "--again" in refusal("fund verifier.json --satoshis 6000")
    second = report(f"{FUND} --again 2")
    assert report(f"{FUND} --again 2") == second | {"status": "already sent"}
    assert sorted(mempool(live)) == sorted([first["txid"], second["txid"]])


def test_a_corrected_value_does_not_get_the_old_transaction():
    report(OFFLINE)
    assert "--again" in refusal(OFFLINE.replace("90000", "80000"))


def test_only_an_outright_first_rejection_clears_the_journal(live, proxy):
    assert "nothing was paid" in refusal(FUND, env=refusing(proxy, "66: insufficient priority"))
    assert not list(Path("journal").iterdir())
    assert "stays in the journal" in refusal(FUND, env=refusing(proxy, "258: txn-mempool-conflict"))
    assert "stays in the journal" in refusal(FUND, env=refusing(proxy, "66: insufficient priority"))
    assert len(list(Path("journal").iterdir())) == 1


def refusing(proxy, reason):
    def reject(_):
        raise regtest.Rejected(-26, reason)

    proxy.overrides["sendrawtransaction"] = reject
    url = proxy.options.split()[1]
    return {"ZKSCRIPT_RPC_URL": url, "ZKSCRIPT_RPC_USER": "alice", "ZKSCRIPT_RPC_COOKIE": None}


def test_nothing_is_paid_without_a_sound_journal(live):
    Path("file").touch()
    assert "file" in refusal(f"{FUND} --journal file")
    Path(report(f"{FUND} --no-send")["journal"]).write_text("{")
    assert "damaged" in refusal(FUND)
    assert not mempool(live)


@pytest.mark.long
def test_of_two_fundings_at_once_only_one_pays(live, proxy):
    def sign_while_another_pays(raw):
        subprocess.run([sys.executable, "-m", "zkscript", *FUND.split()], env=child_environment(), check=True)
        return live.rpc.call("signrawtransaction", raw)

    proxy.overrides["signrawtransaction"] = sign_while_another_pays
    assert "another command" in refusal(f"{FUND} {proxy.options}")
    assert len(mempool(live)) == 1 and "sendrawtransaction" not in proxy.calls


def test_a_spend_in_doubt_is_found_again(live, proxy):
    spend = proven(report(FUND)["coin"])
    assert "refused: 64: no" in refusal(spend, env=refusing(proxy, "64: no"))
    proxy.overrides["sendrawtransaction"] = proxy.lose_answer
    assert "may have been sent" in refusal(f"{spend} {proxy.options}")
    receipt = report(spend)
    assert receipt["status"] == "already sent"
    assert_paid(live, receipt, ALICE)


def test_a_spend_is_followed_by_its_coin_when_its_txid_changes(live):
    coin = report(FUND)["coin"]
    spend, other = proven(coin), proven(coin, BOB)
    plan = report(f"{spend} --print-inputs")
    unsigned, proof = zkscript.Spend(bytes.fromhex(plan["unsigned_transaction"]), 5000), prove(plan["inputs"])
    twin = zkscript.unlock(lock(), replace(proof, a=-proof.a, b=-proof.b), spend=unsigned)
    ours = report(f"{spend} --no-send")["txid"]
    theirs = live.rpc.call("sendrawtransaction", unsigned.completed(twin).hex())
    receipt = report(spend)
    assert receipt["status"] == "already sent" and receipt["txid"] == theirs != ours
    assert f"{theirs}, which is another payment" in refusal(other)
    live.mine()
    assert "under another txid" in refusal(spend)


def test_a_spend_that_fails_here_is_not_sent(proxy):
    listing = replace(lock().listing, code=lock().locking_script + (Script() << 0).to_bytes())
    saved(replace(lock(), listing=listing))
    assert "rejects this spend" in refusal(f"{proven(report(FUND)['coin'])} {proxy.options}")
    assert "sendrawtransaction" not in proxy.calls


@pytest.mark.long
def test_an_unlock_over_its_expected_size_raises_the_fee_or_a_warning(live, monkeypatch):
    for module in ("lock.verifier", "chain.payments"):
        monkeypatch.setattr(f"zkscript.{module}.longest", lambda *_, **__: 1)
    saved(lock(7, 8))
    payment = f"--coin {report(FUND)['coin']} --to {address(BOB)}"
    assert_paid(live, report(f"spend verifier.json {write_proof([7, 8])} {payment}"), BOB)
    saved(lock())
    assert "raise --fee-rate" in run(f"{proven(report(FUND)['coin'])} --no-send").stderr


def slow(monkeypatch):
    monkeypatch.setattr("zkscript.lock.verifier._SLOW_MILLISECONDS", 1)
    return lock()


def weak(_):
    key = replace(KEY, delta=KEY.gamma)
    return zkscript.gen_verifier(key, inputs={1: 7, 2: "transaction"}, allow_weak=True)


def shared_key(monkeypatch):
    monkeypatch.setattr("zkscript.schemes.groth16.statement.Groth16Statement.loophole", "all share this key")
    assert lock().who_can_spend.startswith("Anyone can spend, and needs no honest proof")
    return lock()


@pytest.mark.parametrize(
    ("make", "flags"),
    [
        (lambda _: lock(7, 8), ["--allow-copying"]),
        (slow, ["--allow-over-policy"]),
        (weak, ["--allow-weak", "--allow-copying"]),
        (shared_key, ["--allow-weak", "--allow-copying"]),
    ],
)
@pytest.mark.long
def test_each_risk_needs_its_own_flag_off_regtest(proxy, make, flags, monkeypatch):
    saved(make(monkeypatch))
    proxy.pretend("main")
    every = {"--allow-copying", "--allow-over-policy", "--allow-weak"}
    for line in (f"{FUND} {proxy.options}", f"{OFFLINE} --again offline"):
        env = {"ZKSCRIPT_RPC_URL": None}
        for flag in flags:
            assert flag in refusal(f"{line} {' '.join(every - {flag})}", env=env)
        assert report(f"{line} {' '.join(flags)}", env=env)
    assert proxy.calls.count("sendrawtransaction") == 1
    assert report(f"{OFFLINE} --network regtest", env=env)


def test_no_flag_funds_a_lock_that_no_one_can_spend(monkeypatch):
    monkeypatch.setattr(
        "zkscript.schemes.groth16.statement.Groth16Statement.dead_end", "input 2: is half of a digest"
    )
    assert "no one can spend it: input 2" in refusal(f"{OFFLINE} --allow-weak --allow-copying")
    assert "No one can spend" in report(f"{OFFLINE} --network regtest")["who_can_spend"]


@pytest.mark.parametrize(("inputs", "batch"), [(1, 1), (2, 1), (2, 2)])
@pytest.mark.long
def test_an_example_key_is_for_regtest_only(inputs, batch):
    statement = groth16_statement(example.key_path(inputs), {inputs: "transaction"}, batch)
    saved(replace(lock(), lock=replace(lock().lock, condition=statement)))
    for network in ("", "--network main", "--network test"):
        line = f"{OFFLINE} {network} --allow-copying --allow-weak --allow-over-policy"
        assert "bundled example" in refusal(line)
    assert report(f"{OFFLINE} --network regtest")


def test_the_network_must_fit(proxy):
    assert "is on regtest, not on main" in refusal(f"{FUND} --network main")
    spend = f"spend verifier.json --coin {'ab' * 32}:0 --print-inputs --to"
    assert "main-network address" in refusal(f"{spend} {address(BOB, Bitcoin)}")
    proxy.pretend("main")
    assert "test-network address" in refusal(f"{spend} {address(BOB)} {proxy.options}")
    assert "only a regtest node" in refusal(f"node --mine 1 {proxy.options}")
    proxy.overrides["getnetworkinfo"] = lambda: {"subversion": "/Satoshi:27.0.0/"}
    assert "not Bitcoin SV" in refusal(f"{FUND} {proxy.options}")
    saved(guarded())
    assert "test-network address" in refusal(f"{FUND} {proxy.options}")


def test_a_terminal_is_asked_before_real_coins_move(live, proxy, monkeypatch):
    monkeypatch.setattr(sys.modules["zkscript.cli.fund"], "is_interactive", lambda: True)
    proxy.pretend("main")
    declined = run(f"{FUND} {proxy.options}", input="n\n")
    assert declined.exit_code and declined.stderr.index("can spend") < declined.stderr.index("Lock 5,000")
    assert not mempool(live) and not Path("journal").exists()
    assert report(f"{FUND} {proxy.options} --yes")["status"] == "sent"


def test_a_password_comes_from_a_file_or_a_prompt(proxy, monkeypatch):
    line = f"node --mine 1 {proxy.options}"
    assert "refused the credentials" in refusal(line, env={"ZKSCRIPT_RPC_PASSWORD": PASSWORD + "!"})
    monkeypatch.delenv("ZKSCRIPT_RPC_PASSWORD")
    assert "--rpc-password-file" in refusal(line)
    Path("password").write_text(PASSWORD + "\r\n")
    assert report(f"{line} --rpc-password-file password")
    assert "cannot be read" in refusal(f"{line} --rpc-password-file {PASSWORD}")
    assert "name alone" in refusal(f"{line}:{PASSWORD}")
    monkeypatch.setattr("zkscript.cli.connection.is_interactive", lambda: True)
    assert run(line, input=PASSWORD + "\n").exit_code == 0


def test_a_node_that_is_down_silent_or_odd(proxy):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        line = f"{FUND} --rpc-url http://127.0.0.1:{port.getsockname()[1]} --rpc-timeout 1"
        assert "cannot reach" in refusal(line)
        port.listen()
        assert "did not answer" in refusal(line)
    proxy.overrides["fundrawtransaction"] = lambda *_: []
    assert "does not answer like" in refusal(f"{FUND} {proxy.options}")
    assert "Insufficient funds" in refusal(f"fund verifier.json --satoshis {10**15}")
    assert not Path("journal").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (FUND, "Name a node"),
        (f"{FUND} --rpc-user alice", "--rpc-url"),
        (f"{FUND} --key-file key.wif", "--from"),
        (f"{FUND} --from {'ab' * 32}:0:9000", "private key"),
        (f"{FUND} --from abc:0", "64 hex digits"),
        ("fund verifier.json --satoshis 0.5", "whole number"),
        (f"{FUND} --again ../x", "takes a name"),
        (f"{FUND} {OWNER.to_WIF()}", "(a private key)"),
        (f"spend verifier.json {OWNER.to_WIF()} --coin {'ab' * 32}:0 --to {address(BOB)}", "(a private key)"),
        (f"refund verifier.json --coin {'ab' * 32}:0", "no refund"),
        ("node --mine 1", "running node"),
    ],
)
def test_bad_input_gets_one_line(line, message):
    assert message in refusal(line)


def child_environment():
    return {**os.environ, "PYTHONPATH": str(ROOT)}


def test_the_node_command_mines_what_it_is_sent_and_cleans_up(bitcoind):
    command = [sys.executable, "-m", "zkscript", "node", "--bitcoind", str(bitcoind)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=child_environment(), **pipes) as process:
        try:
            exports = dict(process.stdout.readline().removeprefix("export ").strip().split("=") for _ in "12")
            report(FUND, env=exports)
            assert next(line for line in process.stderr if line.startswith("Mined")) == "Mined block 111\n"
        finally:
            process.send_signal(signal.SIGTERM)
    assert not Path(exports["ZKSCRIPT_RPC_COOKIE"]).exists()


def test_the_manuals_sdk_example_spends_a_bound_lock(node):
    manual = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/coins.md").read_text(), re.DOTALL)[1], manual)
    coin = regtest.fund(node, lock().locking_script, 5000)
    funding = Transaction.from_hex(node.rpc.call("getrawtransaction", coin.txid))
    tx = Tx.from_hex(manual["claim"](lock(), funding, 0, address(BOB), prove).hex())
    regtest.submit(node, tx)
    paid = tx.outputs[0].value
    receipt = {"txid": tx.hex_hash(), "bytes": tx.size(), "satoshis": paid, "fee_satoshis": 5000 - paid}
    assert_paid(node, receipt | {"coin": f"{coin.txid}:0:5000"}, BOB)


def test_a_fee_that_the_node_would_not_mine_is_refused(live):
    saved(guarded())
    assert "under 50 sat/kB" in refusal(f"{FUND} --fee-rate 49")
    coin = report(FUND)["coin"]
    live.mine(max(1, REFUND_HEIGHT - live.height))
    spend = f"spend verifier.json {write_proof([7, 8])} --coin {coin} --to {address(BOB)} --key-file key.wif"
    assert "under 50 sat/kB" in refusal(f"refund verifier.json --coin {coin} --key-file key.wif --fee-rate 1")
    key_file(ALICE)
    assert "under 50 sat/kB" in refusal(f"{spend} --fee-rate 1")
    assert "under 50 sat/kB" in refusal(f"{spend} --fee-rate 49 --print-inputs")
    assert not mempool(live)
    assert report(f"{spend} --fee-rate 50")["txid"] in live.rpc.call("getblock", live.mine()[0])["tx"]


def test_a_spend_is_not_sent_if_its_real_size_makes_its_fee_too_low(live):
    coin = report(FUND)["coin"]
    document = json.loads(Path("verifier.json").read_text())
    document["unlock"][0]["size"] = 0
    Path("verifier.json").write_text(json.dumps(document))
    message = refusal(proven(coin))
    assert re.search(r"nothing was sent: the transaction pays 1\d sat/kB, .* nothing under 50\b", message)
    assert mempool(live) == [coin[:64]]


def test_a_retried_funding_is_not_sent_with_a_fee_that_the_node_no_longer_mines(live, proxy):
    signed = report(f"{FUND} --no-send")
    proxy.overrides["getsettings"] = lambda: {"minminingtxfee": "0.00000200"}
    message = refusal(f"{FUND} {proxy.options} --fee-rate 200")
    assert re.search(
        r"nothing was sent: the transaction pays (99|100) sat/kB, .* under 200\b.*--again", message
    )
    assert "sendrawtransaction" not in proxy.calls and not mempool(live)
    assert report(FUND)["txid"] == signed["txid"]


@pytest.mark.long
def test_data_that_no_node_would_relay_is_refused(live):
    verifier = lock(7, "sha256")
    saved(verifier)
    payment = (
        f"--coin {report('fund verifier.json --satoshis 90000')['coin']} --to {address(BOB)} --data 2=data"
    )
    room = policy.MAX_SCRIPT_BYTES - verifier.unlock_size - 5
    Path("data").write_bytes(bytes(room + 200))
    spend = zkscript.Spend(
        regtest.spending_tx(regtest.Coin("ab" * 32, 0, 900, b"", 0, 0), b"").to_bytes(), 900
    )
    proof = write_proof(zkscript.public_inputs(verifier, spend, data={2: bytes(room + 200)}))
    for line in (
        f"spend verifier.json --print-inputs {payment}",
        f"unlock verifier.json {proof} --data 2=data",
    ):
        assert "nodes relay none over 500,000" in refusal(line)

    Path("data").write_bytes(bytes(room))
    inputs = json.loads(run(f"spend verifier.json --print-inputs {payment}").stdout)
    assert_paid(live, report(f"spend verifier.json {write_proof(inputs)} {payment}"), BOB)
