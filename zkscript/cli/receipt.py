"""How fund, spend and refund report a transaction."""

from collections.abc import Mapping

import click

from zkscript.chain.chain import Chain
from zkscript.chain.delivery import Delivery
from zkscript.chain.senders import Stage
from zkscript.cli.output import reporting, show_json, show_rows, with_flags
from zkscript.transaction.wire import Tx


def show_receipt(
    delivery: Delivery | None,
    chain: Chain,
    tx: Tx,
    fields: Mapping[str, object],
    rows: Mapping[str, str],
    as_json: bool,
) -> None:
    """A transaction that is not sent has standard output to itself."""
    is_printed, name = delivery is None, chain.sender.name if chain.sender else "the node"
    status, meaning = _status(delivery, name)
    report: dict[str, object] = {
        "status": status,
        "network": chain.network,
        "txid": tx.hex_hash(),
        "bytes": tx.size(),
    }
    if delivery and (standing := delivery.standing):
        report |= {"stage": standing.stage.name.lower(), "tx_status": standing.word} if standing.word else {}
        report |= {"height": standing.height} if delivery.is_mined else {}
    summary = {
        "Network": chain.network or "unknown",
        **rows,
        "Transaction": f"{tx.hex_hash()}  {tx.size():,} bytes",
        "Status": f"{status}: {meaning}",
    }
    with reporting("nothing was sent" if is_printed else f"{name} has the transaction {tx.hex_hash()}"):
        if as_json:
            show_json({**report, **fields, **({"transaction": tx.to_hex()} if is_printed else {})})
            return
        show_rows(summary, err=is_printed)
        if is_printed:
            click.echo(tx.to_hex())


def _status(delivery: Delivery | None, name: str) -> tuple[str, str]:
    """A word for programs, and what it means."""
    if delivery is None:
        return "printed", "this command sent nothing"
    standing, again = delivery.standing, "; nothing more was paid" * (not delivery.is_new)
    if standing and delivery.is_mined:
        return "mined", (f"at height {standing.height}" if standing.height else "it is in a block") + again
    if standing and standing.stage in (Stage.RECEIVED, Stage.STALE):
        advice = with_flags(delivery.retry.advice("follow it", "--wait"))
        return "pending", f"{name} {standing}{again}. {advice}"
    if not delivery.is_new:
        return "already sent", "nothing more was paid"
    return "sent", f"{name} {standing if standing and standing.word else 'has accepted it'}"
