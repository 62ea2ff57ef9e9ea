"""The options that say how a transaction leaves: through what, whether to wait, and into which files."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from regtest.web import NodeError
from zkscript.chain.arc import Arc
from zkscript.chain.chain import Chain
from zkscript.chain.delivery import Delivery
from zkscript.chain.senders import Sender
from zkscript.chain.waiting import Watch
from zkscript.cli.connection import Connection, connection_options
from zkscript.cli.output import note
from zkscript.errors import InputError, about
from zkscript.formats.coins import parse_token, read_token
from zkscript.formats.files import write_together
from zkscript.transaction.parcels import Ancestor, Ancestry, beef, extended
from zkscript.transaction.wire import Tx, TxOutput

ARC_VARIABLE, TOKEN_VARIABLE = "ZKSCRIPT_ARC_URL", "ZKSCRIPT_ARC_TOKEN"
_WAIT_SECONDS = 7200
_FILE = click.Path(dir_okay=False, path_type=Path)

_OPTIONS = (
    click.option(
        "--arc",
        metavar="URL",
        help=f"Send through this ARC or Arcade, not the node. Default: ${ARC_VARIABLE}.",
    ),
    click.option("--arc-token-file", metavar="FILE", help=f"Its API key. Default: ${TOKEN_VARIABLE}."),
    click.option(
        "--no-send", is_flag=True, help="Print the raw transaction and send nothing, as with no node."
    ),
    click.option("--wait", is_flag=True, help="Follow the payment until it is mined, under whatever txid."),
    click.option(
        "--wait-timeout",
        metavar="SECONDS",
        type=click.IntRange(1, 10**7),
        default=_WAIT_SECONDS,
        help=f"How long to follow it. Default: {_WAIT_SECONDS}.",
    ),
    click.option("--ef", metavar="FILE", type=_FILE, help="Also write the transaction in Extended Format."),
    click.option(
        "--beef",
        metavar="FILE",
        type=_FILE,
        help="Also write it as BEEF. Needs coins as BEEF, --indexer, or --arc --wait.",
    ),
)


@dataclass(frozen=True)
class Sending:
    connection: Connection
    arc: str | None
    arc_token_file: str | None
    no_send: bool
    wait: bool
    wait_timeout: int
    ef: Path | None
    beef: Path | None

    def open(self) -> Chain:
        if self.wait_timeout != _WAIT_SECONDS and not self.wait:
            raise click.UsageError("--wait-timeout goes with --wait.")
        if self.ef and self.beef and self.ef.resolve() == self.beef.resolve():
            raise click.UsageError("--ef and --beef name the same file.")
        chain = self._with_arc(self.connection.open())
        if self.wait and not self.sender(chain):
            raise click.UsageError("--wait needs the transaction sent, through --arc or --rpc-url.")
        if self.wait and not chain.relay and chain.ledger and not chain.ledger.knows_spends:
            raise click.UsageError("This node does not tell what is mined: --wait needs an --indexer too.")
        return chain

    def _with_arc(self, chain: Chain) -> Chain:
        url = os.environ.get(ARC_VARIABLE) or None if self.arc is None else self.arc
        if url is None:
            if self.arc_token_file:
                raise click.UsageError("Name the service too, with --arc.")
            return chain
        # The service does not tell its chain, and on regtest no lock is refused.
        return replace(
            chain,
            relay=Arc(url, self._token(), self.connection.rpc_timeout, chain.is_regtest and not chain.ledger),
        )

    def _token(self) -> str | None:
        if self.arc_token_file:
            return read_token(self.arc_token_file)
        with about(f"${TOKEN_VARIABLE}"):
            return parse_token(token) if (token := os.environ.get(TOKEN_VARIABLE)) else None

    def sender(self, chain: Chain) -> Sender | None:
        return None if self.no_send else chain.sender

    def check_files(self, chain: Chain, tx: Tx, spent: Sequence[TxOutput], ancestry: Ancestry) -> None:
        """Before anything is sent."""
        for path in filter(None, (self.ef, self.beef)):
            if not os.access(path.resolve().parent, os.W_OK | os.X_OK):
                raise InputError(f"{path}: cannot be written: its folder is missing or read-only")
        is_path_coming = self.wait and chain.sender and chain.sender.gives_merkle_paths
        replace(self, beef=None if is_path_coming else self.beef)._files(chain, Ancestor(tx), spent, ancestry)

    def followed(self, chain: Chain, sender: Sender, delivery: Delivery) -> Delivery:
        if self.wait:
            needs_path = bool(self.beef) and sender.gives_merkle_paths
            ledger = chain.ledger if chain.ledger and chain.ledger.knows_spends else None
            return Watch(sender, ledger, delivery).until_mined(self.wait_timeout, note, needs_path)
        if delivery.rejection:
            raise NodeError(
                f"{delivery.tx.hex_hash()}: {sender.name} {delivery.rejection}. "
                f"It was sent again, and may yet be taken. {delivery.retry.advice('follow it', '--wait')}"
            )
        if delivery.standing and not delivery.standing.is_on_its_way:
            raise NodeError(
                f"{delivery.tx.hex_hash()} was sent, and {sender.name} {delivery.standing}. "
                + delivery.retry.advice("learn which is mined", "--wait")
            )
        return delivery

    def write(
        self, chain: Chain, tx: Tx, delivery: Delivery | None, spent: Sequence[TxOutput], ancestry: Ancestry
    ) -> None:
        """`tx` is ours, and spends `spent`. The network may have taken another in its place."""
        subject = Ancestor(tx)
        if delivery:
            subject = Ancestor(delivery.tx, delivery.standing.merkle_path if delivery.standing else b"")
        is_alike = [each.outpoint for each in subject.tx.inputs] == [each.outpoint for each in tx.inputs]
        with about(f"{subject.tx.hex_hash()} was sent, but its file was not written" if delivery else ""):
            for path, content in self._files(chain, subject, spent if is_alike else (), ancestry).items():
                with about(path):
                    write_together({path: content})

    def _files(
        self, chain: Chain, subject: Ancestor, spent: Sequence[TxOutput], ancestry: Ancestry
    ) -> dict[Path, bytes]:
        files = {}
        if self.ef:
            if not spent:
                raise InputError("--ef: the coins that this earlier transaction spends are not on record")
            files[self.ef] = extended(subject.tx, spent)
        if self.beef:
            parents = set() if subject.merkle_path else {each.outpoint.txid for each in subject.tx.inputs}
            for txid in parents - ancestry.keys():
                ancestry = {**(chain.ledger.ancestry(txid) if chain.ledger else {}), **ancestry}
            try:
                files[self.beef] = beef(subject, ancestry)
            except InputError as error:
                raise InputError(
                    f"--beef: {error}: give each coin as BEEF, or use --arc with --wait, or an --indexer"
                ) from None
        return files


def sending_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds sending, which holds the connection."""

    @wraps(command)
    def gathered(**options: Any) -> None:
        sending = Sending(**{field.name: options.pop(field.name) for field in fields(Sending)})
        command(sending=sending, **options)

    decorated: Callable[..., None] = connection_options(gathered)
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
