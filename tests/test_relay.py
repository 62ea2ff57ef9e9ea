from collections.abc import Iterator
from pathlib import Path

import pytest
from bitcoinx import Ops, Script

from regtest import Relay, fund, relay_pair, spending_tx
from regtest.relay import TOO_SLOW


def products(count: int) -> bytes:
    """A lock that squares a 4 kB number `count` times, at about 0.1 ms each."""
    square = bytes([Ops.OP_DUP, Ops.OP_DUP, Ops.OP_MUL, Ops.OP_DROP])
    return bytes(Script() << b"\x55" * 4000) + square * count


@pytest.fixture
def relay(bitcoind: Path) -> Iterator[Relay]:
    """A new pair each time, so that one test's slow spend cannot hold up another's."""
    with relay_pair(bitcoind) as pair:
        yield pair


def test_a_spend_too_slow_for_the_first_pool_still_travels(relay: Relay) -> None:
    tx = spending_tx(fund(relay.sender, products(80)), b"")
    assert relay.rejection(tx) is None
    assert tx.hex_hash() in relay.peer.rpc.call("getrawmempool")
    for node in (relay.sender, relay.peer):
        assert [peer["addr"].split(":")[0] for peer in node.rpc.call("getpeerinfo")] == ["127.0.0.1"]


def test_only_the_peer_refuses_a_slow_spend(bitcoind: Path) -> None:
    with relay_pair(bitcoind, ["-maxnonstdtxvalidationduration=100"]) as relay:
        tx = spending_tx(fund(relay.sender, products(12_000)), b"")
        assert relay.rejection(tx) == TOO_SLOW
        assert tx.hex_hash() in relay.sender.rpc.call("getrawmempool")
        assert tx.hex_hash() not in relay.peer.rpc.call("getrawmempool")


def test_the_senders_own_refusal_is_the_verdict(relay: Relay) -> None:
    tx = spending_tx(fund(relay.sender, bytes([Ops.OP_VERIFY])), bytes([Ops.OP_0]))
    assert "OP_VERIFY" in str(relay.rejection(tx))
