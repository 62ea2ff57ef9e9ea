"""Pays for locks out of a regtest chain's block rewards.

The node's own wallet pays only to addresses, slows as it grows, and is missing from some builds.
"""

from collections.abc import Sequence

from bitcoinx import (
    SEQUENCE_FINAL,
    BitcoinRegtest,
    PrivateKey,
    Script,
    SigHash,
    Tx,
    TxInput,
    TxOutput,
    pack_byte,
)

from regtest.rpc import NodeError, Rpc
from zkscript import policy
from zkscript.errors import InputError

_KEY = PrivateKey.from_int(1)  # known to everyone, so for regtest coins only
ADDRESS: str = _KEY.public_key.to_address(network=BitcoinRegtest).to_string()
P2PKH: bytes = _KEY.public_key.P2PKH_script().to_bytes()

MAX_PAYMENT = 1_000_000_000
"""Satoshis. Small enough that one more block reward always covers a payment and its fee."""

_SIGHASH = SigHash(SigHash.ALL | SigHash.FORKID)
_LONGEST_UNLOCK = Script() << bytes(72) << bytes(33)  # a low-S signature with its type, and a public key


class Wallet:
    """Spends its last change, and adds the reward of one of `blocks` when that runs low."""

    def __init__(self, rpc: Rpc, blocks: Sequence[str]) -> None:
        self._rpc = rpc
        self._blocks = list(blocks)
        self._coins: list[tuple[Tx, int]] = []

    def pay(self, lock: bytes, satoshis: int) -> tuple[Tx, int]:
        """Sends a transaction whose first output is `lock`. Returns it and its fee."""
        if not 0 < satoshis <= MAX_PAYMENT:
            raise InputError(f"a regtest coin holds 1 to {MAX_PAYMENT:,} satoshis, not {satoshis:,}")
        if sum(self._values()) < 2 * MAX_PAYMENT:
            self._coins.append((self._next_reward(), 0))
        inputs = [TxInput(tx.hash(), index, _LONGEST_UNLOCK, SEQUENCE_FINAL) for tx, index in self._coins]
        change = TxOutput(0, Script(P2PKH))
        tx = Tx(1, inputs, [TxOutput(satoshis, Script(lock)), change], 0)
        fee = policy.fee(tx.size())
        change.value = sum(self._values()) - satoshis - fee
        for index, value in enumerate(self._values()):
            signature = _KEY.sign(tx.signature_hash(index, value, P2PKH, _SIGHASH), hasher=None)
            inputs[index].script_sig = (
                Script() << signature + pack_byte(_SIGHASH) << _KEY.public_key.to_bytes()
            )
        self._rpc.call("sendrawtransaction", tx.to_hex())
        self._coins = [(tx, 1)]
        return tx, fee

    def _values(self) -> list[int]:
        return [tx.outputs[index].value for tx, index in self._coins]

    def _next_reward(self) -> Tx:
        if not self._blocks:
            raise NodeError("the regtest wallet is empty: start a new node")
        txid = self._rpc.call("getblock", self._blocks.pop(0))["tx"][0]
        return Tx.from_hex(self._rpc.call("getrawtransaction", txid))
