"""Coins as BEEF and in Extended Format. The SDK makes the files that we read, and reads ours."""

import random
from contextlib import suppress
from pathlib import Path

import pytest
from bsv import MerklePath, Script, Transaction, TransactionInput, TransactionOutput
from bsv.transaction.beef import Beef, parse_beef
from coin_tools import ALICE, address, refusal, report
from support.plain_coins import OWNERS_SCRIPT, write_files

from zkscript import InputError
from zkscript.transaction.parcels import beef, parse_parcel

FUND = "fund verifier.json --satoshis 5000 --key-file key.wif --network regtest"


@pytest.fixture(autouse=True)
def files(folder):
    write_files()


def paying(inputs, *scripts):
    return Transaction(inputs, [TransactionOutput(Script(each), 90_000) for each in scripts])


def spending(parent, index):
    return TransactionInput(parent, source_output_index=index, unlocking_script=Script(b"\x51"))


def mined():
    tx = paying([TransactionInput(source_txid="ab" * 32)], b"\x51", b"\x51")
    leaves = [{"offset": 0, "hash_str": "cd" * 32}, {"offset": 1, "hash_str": tx.txid(), "txid": True}]
    tx.merkle_path = MerklePath(800_000, [leaves])
    return tx


PAYMENT = paying([spending(mined(), 0)], b"\x51", OWNERS_SCRIPT)


def version_2(tx):
    held = Beef(0xEFBE0002)
    held.merge_transaction(tx)
    return held


FORMS = {
    "raw": PAYMENT.serialize(),
    "extended": PAYMENT.to_ef(),
    "BEEF 1": PAYMENT.to_beef(),
    "BEEF 2": version_2(PAYMENT).to_binary(),
    "atomic 1": b"\1\1\1\1" + PAYMENT.hash() + PAYMENT.to_beef(),
    "atomic 2": version_2(PAYMENT).to_binary_atomic(PAYMENT.txid()),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_funding(form):
    expected = report(f"{FUND} --from {PAYMENT.txid()}:1:90000")["transaction"]
    for number, content in enumerate((FORMS[form], f"{FORMS[form].hex()}\r\n".encode("utf-16"))):
        Path("coin").write_bytes(content)
        assert report(f"{FUND} --from coin{':1' * number} --again {number}")["transaction"] == expected


def test_a_funding_and_its_spend_pass_as_files():
    Path("coin").write_bytes(FORMS["BEEF 1"])
    funded = report(f"{FUND} --from coin --ef funding.ef --beef funding.beef")
    assert report(f"{FUND} --from coin") == funded
    spend = f"spend verifier.json witness.json --to {address(ALICE)}"
    spent = report(f"{spend} --coin funding.beef --beef spend.beef --ef spend.ef")
    assert spent == report(f"{spend} --coin funding.ef") == report(f"{spend} --coin {funded['coin']}")
    held = parse_beef(Path("spend.beef").read_bytes())
    assert held.is_valid() and [*held.txs] == [mined().txid(), PAYMENT.txid(), funded["txid"], spent["txid"]]
    assert held.txs[spent["txid"]].tx_obj.to_ef() == Path("spend.ef").read_bytes()


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (FORMS["raw"], "coin:0", "coin: output 0 is not locked by that private key"),
        (FORMS["raw"], "coin:2", "has 2 output(s)"),
        (mined().serialize(), "coin", "no output is locked by that private key"),
        (paying([spending(mined(), 0)], *[OWNERS_SCRIPT] * 2).to_ef(), "coin", "name one, as coin:0"),
        (FORMS["raw"], "coin --from coin:1", "named twice"),
        (FORMS["raw"], "lost", "or a file that exists"),
        (FORMS["extended"] + b"\0", "coin", "coin: is not exactly one transaction in Extended Format"),
        (FORMS["BEEF 2"][:-9], "coin", "coin: is not whole BEEF"),
        (b"\1\1\1\1" + bytes(32) + FORMS["BEEF 2"], "coin", "does not hold it"),
        (FORMS["extended"], "coin --beef out", "give each coin as BEEF"),
        (FORMS["extended"], "coin --ef lost/out", "cannot be written"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_mistake_is_refused_before_the_journal_is_written(content, options, cause):
    Path("coin").write_bytes(content)
    assert cause in refusal(f"{FUND} --from {options}")
    assert not Path("journal").exists()


def test_ancestors_that_are_reached_in_many_ways_are_read_and_written_once():
    chain = [mined()]
    for _ in range(60):
        chain.append(paying([spending(chain[-1], 0), spending(chain[-1], 1)], b"\x51", b"\x51"))
    data = chain[0].to_beef()
    start = data.index(chain[0].serialize())
    data = (
        data[: start - 1] + bytes([61]) + data[start:] + b"".join(tx.serialize() + b"\0" for tx in chain[1:])
    )
    parcel = parse_parcel(data)
    assert parcel.txid == chain[-1].txid() and len(parcel.ancestry) == 61
    assert parse_parcel(beef(parcel.ancestry[parcel.txid], parcel.ancestry)) == parcel


@pytest.mark.parametrize("form", FORMS)
def test_damage_is_refused_in_one_line_or_leaves_true_txids(form):
    rng, data = random.Random(form), FORMS[form]
    for place in range(len(data)):
        byte = rng.choice((b"\0", b"\xfe", b"\xff", rng.randbytes(1)))
        for damaged in (data[:place], data[:place] + byte + data[place + 1 :]):
            with suppress(InputError):
                parcel = parse_parcel(damaged)
                assert parcel.tx.hex_hash() == parcel.txid
                beef(parcel.ancestry[parcel.txid], parcel.ancestry)
