"""Runs scripts on a real Bitcoin SV node, on a private chain."""

from regtest.binary import NodeUnavailable, find_bitcoind
from regtest.consensus import block_rejection
from regtest.node import RegtestNode
from regtest.relay import Relay, relay_pair
from regtest.rpc import NodeError, Rejected, Rpc
from regtest.spending import Broadcast, Coin, broadcast, fund, rejection, spending_tx, submit

__all__ = [
    "Broadcast",
    "Coin",
    "NodeError",
    "NodeUnavailable",
    "RegtestNode",
    "Rejected",
    "Relay",
    "Rpc",
    "block_rejection",
    "broadcast",
    "find_bitcoind",
    "fund",
    "rejection",
    "relay_pair",
    "spending_tx",
    "submit",
]
