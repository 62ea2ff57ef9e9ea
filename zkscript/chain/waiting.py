"""Follows a transaction until it is mined, or one that makes the same payment under another txid is."""

import time
from collections.abc import Callable
from dataclasses import replace

from regtest.web import NodeError
from zkscript.chain.delivery import Delivery
from zkscript.chain.ledgers import Ledger, Reach, Sighting
from zkscript.chain.senders import Refused, Sender, Stage, Standing
from zkscript.errors import InputError
from zkscript.transaction.wire import Tx

_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 30.0


class Watch:
    """With no ledger it has only the sender's word, which does not show what another txid pays."""

    def __init__(self, sender: Sender, ledger: Ledger | None, delivery: Delivery) -> None:
        self._sender, self._ledger, self._delivery = sender, ledger, delivery

    def until_mined(self, seconds: float, tell: Callable[[str], None], needs_path: bool) -> Delivery:
        """`tell` hears of each change. A service that fails is asked again until the time is up."""
        deadline, pause, told = time.monotonic() + seconds, _FIRST_PAUSE, None
        while True:
            try:
                standing = self._look(needs_path)
            except Refused:
                raise
            except (NodeError, InputError) as error:
                news = str(error)
            else:
                if standing and standing.stage is Stage.MINED:
                    return replace(self._delivery, standing=standing)
                news = f"{self._sender.name} {standing or 'does not know it'}"
            txid = self._delivery.tx.hex_hash()
            if (left := deadline - time.monotonic()) <= 0:
                raise NodeError(
                    f"{txid} was sent, and is not known to be mined after {seconds:,g} s: {news}. "
                    f"It may yet be. {self._delivery.retry.advice('go on waiting')}"
                )
            if (txid, news) != told:
                tell(f"Waiting for {txid}: {news}.")
                told = txid, news
            time.sleep(min(pause, left))
            pause = min(2 * pause, _LONGEST_PAUSE)

    def _look(self, needs_path: bool) -> Standing | None:
        tx = self._delivery.tx
        standing = self._sender.standing(tx.hex_hash())
        if standing and standing.stage is Stage.MINED:
            return standing
        if self._ledger and (seen := _spend_of(self._ledger, tx)):
            if seen.tx != tx:
                if seen.tx.outputs != tx.outputs:
                    coin = tx.inputs[0].outpoint
                    raise Refused(f"{coin}: is spent by {seen.tx.hex_hash()}, which is another payment")
                self._delivery = replace(self._delivery, tx=seen.tx)
                standing = self._sender.standing(seen.tx.hex_hash())
            is_path_coming = needs_path and standing and standing.is_on_its_way
            if seen.height is not None and not is_path_coming:
                return Standing(Stage.MINED, height=seen.height)
            return standing
        if standing and not self._ledger:
            self._refuse_if_beaten(standing)
        if standing and standing.stage is Stage.REJECTED and not (self._ledger and standing.rivals):
            raise Refused(f"{tx.hex_hash()} was sent, and {self._sender.name} {standing}")
        return standing

    def _refuse_if_beaten(self, standing: Standing) -> None:
        for txid in standing.rivals[:10]:
            if (rival := self._sender.standing(txid)) and rival.stage is Stage.MINED:
                raise Refused(
                    f"{txid} is mined, and spends the same coin. It may be this payment under another txid: "
                    "look at the address that is paid, or run the command again with `indexer`"
                )


def _spend_of(ledger: Ledger, tx: Tx) -> Sighting | None:
    """Whatever spends its first coin. A ledger may remember the transaction itself after it has lost."""
    search = ledger.search(Reach())
    if (other := ledger.known_spender(tx.inputs[0].outpoint)) and other != tx:
        return search.sighting(other.hex_hash())
    if ledger.transaction(tx.hex_hash()):
        return search.sighting(tx.hex_hash())
    return search.spender(tx.inputs[0].outpoint, None)
