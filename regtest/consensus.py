"""Judges a spend as a miner could: under consensus rules alone.

Minimal pushes, a clean stack and the size and time limits are only relay policy. A lock has to be sound
without them, because a miner can put any valid transaction in a block.
"""

import secrets
import time

from bitcoinx import (
    SEQUENCE_FINAL,
    UINT32_MAX,
    Script,
    Tx,
    TxInput,
    TxOutput,
    grind_header,
    hash_to_hex_str,
    header_hash,
    hex_str_to_hash,
    merkle_root,
    pack_list,
)

from regtest.node import RegtestNode
from regtest.rpc import NodeError
from regtest.wallet import P2PKH

_BLOCK_VERSION = 0x20000000


def block_rejection(node: RegtestNode, tx: Tx) -> str | None:
    """Why the node refuses a block that holds `tx`, or None if that block is now the tip."""
    tip = node.rpc.call("getblockheader", node.rpc.call("getbestblockhash"))
    txs = [_coinbase(tip["height"] + 1), tx]
    header = grind_header(
        _BLOCK_VERSION,
        hex_str_to_hash(tip["hash"]),
        merkle_root([each.hash() for each in txs]),
        max(int(time.time()), tip["mediantime"] + 1),
        int(tip["bits"], 16),
    )
    reason: str | None = node.rpc.call("submitblock", (header + pack_list(txs, Tx.to_bytes)).hex())
    if reason is None and node.rpc.call("getbestblockhash") != hash_to_hex_str(header_hash(header)):
        raise NodeError("the node neither refused the block nor made it the tip")
    return reason


def _coinbase(height: int) -> Tx:
    """Unique, so that a second try at a transaction gets a verdict rather than "duplicate"."""
    tag = Script() << height << secrets.token_bytes(8)
    return Tx(1, [TxInput(bytes(32), UINT32_MAX, tag, SEQUENCE_FINAL)], [TxOutput(0, Script(P2PKH))], 0)
