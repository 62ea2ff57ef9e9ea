"""Sends a spend or a refund, and follows it by its coin.

A coin is spent once, so a retry cannot pay twice. But anyone can change the unlocking script, and with it
the txid, so the txid that we computed may never be mined though the payment is.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from regtest.rpc import NodeError
from zkscript.chain.chain import Chain
from zkscript.chain.ledgers import Ledger
from zkscript.chain.orders import Payment
from zkscript.chain.senders import Refused, Sender, Stage, Standing, Unanswered
from zkscript.errors import InputError
from zkscript.transaction.outpoint import Outpoint
from zkscript.transaction.wire import Tx, TxOutput


@dataclass(frozen=True)
class Retry:
    """How to run a command again so that it makes no second payment."""

    coin: Outpoint | None = None
    """The coin that the command found for itself. Unless a retry names it, that would find the next."""

    def advice(self, purpose: str, *options: str) -> str:
        added = " ".join([f"`coin` {self.coin}", *options] if self.coin else options)
        command = f"the command again with {added}" if added else "the same command again"
        outcome = "`origin` alone may take another step" if self.coin else "that cannot pay twice"
        return f"Run {command} to {purpose}: {outcome}"


@dataclass(frozen=True)
class Delivery:
    tx: Tx
    """The transaction that the network has, which may differ from ours in its unlocking script."""
    is_new: bool
    standing: Standing | None = None
    rejection: Standing | None = None
    """What the sender said before it was sent again, if it has since only received it."""
    retry: Retry = Retry()

    @property
    def is_mined(self) -> bool:
        return self.standing is not None and self.standing.stage is Stage.MINED


def submit(sender: Sender, tx: Tx, spent: Sequence[TxOutput], fee: int) -> Delivery:
    """One that the sender holds and no node has taken is sent again, which makes the sender try again."""
    known = sender.standing(tx.hex_hash())
    if known and known.stage in (Stage.ACCEPTED, Stage.SEEN, Stage.MINED):
        return Delivery(tx, False, known)
    if not known:
        sender.check(tx, spent, fee)
    try:
        standing = sender.send(tx, spent)
    except Refused as refused:
        raise Refused(str(refused), refused.is_final and not known, refused.is_known) from None
    if standing.stage in (Stage.ORPHAN, Stage.REJECTED):
        raise Refused(f"{sender.name} {standing}")
    is_retried = known and known.stage is Stage.REJECTED and standing.stage is Stage.RECEIVED
    return Delivery(tx, not (known and known.is_on_its_way), standing, known if is_retried else None)


def deliver(chain: Chain, sender: Sender, payment: Payment, tx: Tx, retry: Retry) -> Delivery:
    coin, ledger = payment.coins[0], chain.ledger
    if not (ledger and coin.is_gone):
        for each in (*payment.coins, *payment.paying):
            each.require_unspent()
        try:
            return replace(submit(sender, tx, payment.spent, payment.fee), retry=retry)
        except Unanswered as error:
            raise Unanswered(f"{error}; the payment may have been sent. {retry.advice('find out')}") from None
        except Refused:
            if ledger is None or ledger.unspent(coin.outpoint):
                raise
    return Delivery(_earlier_payment(ledger, payment, tx), is_new=False, retry=retry)


def _earlier_payment(ledger: Ledger, payment: Payment, tx: Tx) -> Tx:
    """It may have taken its fee from another coin of the purse, and so have other change."""
    outpoint, paid = payment.coins[0].outpoint, tx.outputs[: len(tx.outputs) - bool(payment.change)]
    if spender := ledger.known_spender(outpoint):
        if spender.outputs[: len(paid) if payment.paying else None] == paid:
            return spender
        raise InputError(f"{outpoint}: is already spent by {spender.hex_hash()}, which is another payment")
    if ledger.unspent(Outpoint(tx.hex_hash(), 0)) or ledger.transaction(tx.hex_hash()):
        return tx
    raise NodeError(
        f"{outpoint}: is already spent, or is not on this chain. If you sent this payment before, "
        "it may have been mined under another txid: look at the address that it pays"
    )
