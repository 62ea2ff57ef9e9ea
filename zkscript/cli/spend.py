"""The commands that take coins out of a lock: spend and refund."""

import time
from collections.abc import Sequence
from dataclasses import replace

import click

from unlock_builders import Holding, Unlocker, refunding
from unlock_builders.ways import Lack
from zkscript import policy
from zkscript.chain.chain import Chain
from zkscript.chain.delivery import Retry, deliver
from zkscript.chain.drafts import draft
from zkscript.chain.orders import Order
from zkscript.chain.payments import Paid, attempted, pay, unbound_satoshis
from zkscript.cli.connection import fee_rate_option
from zkscript.cli.options import Parsed, json_option
from zkscript.cli.ordering import ADDRESS, Ordering, coin_option, ordering_options, origin_option
from zkscript.cli.origins import Origin
from zkscript.cli.output import note, progress, show_json, show_rows, warn, with_flags
from zkscript.cli.payment_report import fields_of, rows_of
from zkscript.cli.proofs import warn_of_failed_parts
from zkscript.cli.prover import Prover, parse_command
from zkscript.cli.proving import Proving
from zkscript.cli.receipt import show_receipt
from zkscript.cli.sending import Sending, sending_options
from zkscript.cli.telling import show_draft
from zkscript.cli.witness import WitnessFiles, given_keys, key_files_option, state_option, witness_arguments
from zkscript.documents import read_verifier
from zkscript.errors import InputError, InvalidProof
from zkscript.formats.coin_files import GivenCoin
from zkscript.lock import Part, Verifier
from zkscript.lock.conditions import After
from zkscript.lock.risks import blocking
from zkscript.transaction import Address


@click.command()
@witness_arguments
@ordering_options
@click.option("--print-inputs", is_flag=True, help="Only print the public inputs to prove for this payment.")
@click.option(
    "--prove-with",
    type=Parsed("COMMAND", parse_command),
    help="Run this for each proof, with no shell. It reads {inputs}, and writes {proof} and {public}. "
    "{part} is the part's name, and {number} counts its proofs from 1.",
)
@click.option(
    "--private-inputs",
    metavar="FILE",
    help="With --prove-with: the circuit's other inputs, as JSON by name, to put in {inputs} too.",
)
@click.option("--dry-run", is_flag=True, help="Only show the payment, its fee, and any check that fails.")
@sending_options
@json_option
def spend(
    verifier_path: str,
    witness: WitnessFiles,
    ordering: Ordering,
    print_inputs: bool,
    prove_with: Sequence[str] | None,
    private_inputs: str | None,
    dry_run: bool,
    sending: Sending,
    as_json: bool,
) -> None:
    """Spend locked coins with a proof, or a composed lock's witness.

    Runs the scripts here before it sends. With no node, prints the raw transaction. For a lock that is
    tied to the transaction, first use --print-inputs, which takes no PROOF; then prove those inputs,
    and spend with the same options. Several such coins take a proof each, in their order.
    --prove-with does all that in one step.

    \b
    Example:
      zkscript spend verifier.json --coin TXID:0 --to ADDRESS --print-inputs > inputs.json
      zkscript spend verifier.json proof.json public.json --coin TXID:0 --to ADDRESS
      zkscript spend verifier.json proof.json public.json --coin TXID:0  # a contract's step
      zkscript spend verifier.json --coin TXID:0 --to ADDRESS --private-inputs secret.json \\
        --prove-with 'snarkjs groth16 fullprove {inputs} c.wasm c.zkey {proof} {public}'
    """
    if prove_with and print_inputs:
        raise click.UsageError("--prove-with does not go with --print-inputs.")
    if private_inputs is not None and not prove_with:
        raise click.UsageError("--private-inputs goes with --prove-with.")
    verifier = read_verifier(verifier_path)
    proving = Proving(verifier, witness, Prover(prove_with, private_inputs)) if prove_with else None
    unlockers = [proving.unlocker] if proving else _unlockers(verifier, witness, ordering.count, print_inputs)
    chain = sending.open()
    order = ordering.order(unlockers[0], chain, witness.key_files)

    def lack(part: Part) -> str | None:
        height = part.condition.height if isinstance(part.condition, After) else 0
        return None if sending.no_send or dry_run else _too_early(chain, height)

    if proving or print_inputs or dry_run:  # a plain retry must go on, to find its earlier payment
        for coin in order.coins:
            coin.require_unspent()
    if proving:
        unlockers = proving.unlockers(order, lack)
    if print_inputs:
        show_draft(verifier, draft(unlockers[0], order, lack), as_json)
    elif dry_run:
        _rehearse(unlockers, chain, order, lack, as_json)
    else:
        paid = _paid(unlockers, order, lack)
        _warn_of(verifier, chain, order, paid)
        _finish(verifier, chain, paid, sending, ordering, as_json)


@click.command()
@click.argument("verifier_path", metavar="VERIFIER")
@coin_option
@origin_option
@click.option("--to", type=ADDRESS, help="Who gets the coin, less the fee. Default: the refund address.")
@key_files_option
@state_option
@fee_rate_option
@sending_options
@json_option
def refund(
    verifier_path: str,
    coins: Sequence[GivenCoin],
    origin: Origin | None,
    to: Address | None,
    key_files: Sequence[str],
    state: Sequence[str],
    fee_rate: int,
    sending: Sending,
    as_json: bool,
) -> None:
    """Take a locked coin back, from its refund height on.

    Needs the private key of the lock's refund address. With no node, prints the raw transaction.

    \b
    Example:
      zkscript refund verifier.json --coin TXID:0 --key-file key.wif
    """
    verifier = read_verifier(verifier_path)
    holding = Holding({}, given_keys(key_files))
    unlocker = Unlocker(verifier, refunding(verifier, holding))
    signers = unlocker.way().signers
    if not (to or signers):
        raise click.UsageError("This lock has no refund address: give --to.")
    chain = sending.open()
    ordering = Ordering(coins, to or signers[0].address, fee_rate, state, origin=origin)
    order = ordering.order(unlocker, chain, key_files)
    _finish(verifier, chain, pay([unlocker] * ordering.count, order), sending, ordering, as_json)


def _unlockers(verifier: Verifier, witness: WitnessFiles, count: int, is_draft: bool) -> list[Unlocker]:
    """One for each coin. They share the witness, unless that can serve one coin only."""
    size, rest = divmod(len(witness.files), count)
    if not size or rest or not any(part.condition.is_bound for part in verifier.parts.values()):
        return [Unlocker(verifier, witness.read(verifier, is_draft))] * count
    shares = (replace(witness, files=witness.files[i * size : (i + 1) * size]) for i in range(count))
    return [Unlocker(verifier, each.read(verifier, is_draft)) for each in shares]


def _paid(unlockers: Sequence[Unlocker], order: Order, lack: Lack) -> Paid:
    with progress("Running the scripts"):
        try:
            return pay(unlockers, order, lack)
        except InvalidProof as error:
            advice = "; it must be made for this very --coin, --to and --fee-rate (see --print-inputs)"
            parts, witness = unlockers[0].verifier.parts, unlockers[0].holding.witness
            is_bound = any(parts[name].condition.is_bound for name in witness)
            raise InvalidProof(f"{error}{advice * is_bound}") from None


def _rehearse(unlockers: Sequence[Unlocker], chain: Chain, order: Order, lack: Lack, as_json: bool) -> None:
    """Shows the payment even if the lock rejects it."""
    with progress("Running the scripts"):
        paid = attempted(unlockers, order, lack, is_strict=False)
    verdict = next((each.verdict for each in paid.attempts if not each.verdict), paid.attempts[0].verdict)
    _warn_of(unlockers[0].verifier, chain, order, paid)
    if early := _too_early(chain, paid.way.height):
        warn(f"too early: this opens at {early}")
    if as_json:
        outcome = {"valid": bool(verdict), "reason": verdict.reason, "failed_check": verdict.failed_check}
        show_json({"status": "dry run", **outcome, **fields_of(paid.payment), "bytes": paid.tx.size()})
    else:
        status = f"dry run: nothing was sent, and the lock {'accepts' if verdict else 'rejects'} this spend"
        show_rows({**rows_of(paid.payment), "Size": f"{paid.tx.size():,} bytes", "Status": status})
    if not verdict:
        raise InvalidProof(f"rejected: {verdict.reason}")


def _warn_of(verifier: Verifier, chain: Chain, order: Order, paid: Paid) -> None:
    way, payment = paid.way, paid.payment
    warn_of_failed_parts(paid.attempts[0].verdict)
    if payment.fee < policy.fee(paid.tx.size(), order.fee_rate):
        warn(
            "the fee does not cover all the bytes that you supply: for more, raise --fee-rate from the start."
        )
    for problem in verifier.stated_problems:
        warn(f"{problem}. That your own node accepts the spend does not show that its peers will.")
    for warning in blocking(verifier.lock, verifier.is_first_release, payment.spends[0]):
        warn(warning)
    if way.facts and (unbound := unbound_satoshis(way, payment)) > payment.fee:
        warn(f"nothing binds {unbound:,} satoshis: until this spend is mined, whoever sees it can take them.")
    elif not (chain.is_regtest or any(each.stops_copiers for each in way.conditions)):
        warn("until this spend is mined, anyone who sees it can redirect the coins.")


def _too_early(chain: Chain, height: int) -> str | None:
    """The node would seem to accept such a spend, and park it among the transactions that are not final."""
    if chain.ledger is None or (wait := height - chain.ledger.height) <= 0:
        return None
    blocks = f"{wait:,} block{'s' * (wait != 1)}"
    return f"height {height}, and the chain is at {chain.ledger.height}, with {blocks} to go"


def _finish(
    verifier: Verifier, chain: Chain, paid: Paid, sending: Sending, ordering: Ordering, as_json: bool
) -> None:
    payment, tx, height, sender = paid.payment, paid.tx, paid.way.height, sending.sender(chain)
    if paid.way.payments and not verifier.is_confirmed:
        warn("the script is unconfirmed: check that the payments below are those that you agreed to.")
    if early := _too_early(chain, height):
        if not sending.no_send:
            raise InputError(f"too early: the refund opens at {early}")
        warn(f"too early: this opens at {early}")
    elif height and chain.ledger is None and sender:
        warn(
            f"nothing tells the chain's height (--indexer would). Before {height} this is refused or parked."
        )
    elif height and chain.ledger is None:
        note(f"Send this once the chain has reached height {height}, and no sooner.")
    sending.check_files(chain, tx, payment.spent, ordering.ancestry)
    delivery = None
    if sender is None:
        for coin in (*payment.coins, *payment.paying):
            coin.require_unspent()
    else:
        retry = Retry(None if ordering.coins else payment.coins[0].outpoint)
        if retry.coin:
            note(with_flags(f"Sending. {retry.advice('resume, if this is cut short')}."))
        start = time.perf_counter()
        delivery = deliver(chain, sender, payment, tx, retry)
        if (
            delivery.is_new
            and not chain.relay
            and time.perf_counter() - start > policy.MAX_VALIDATION_SECONDS
        ):
            warn("the node took over 1 s. If validation is that slow, by default its peers drop the spend.")
        delivery = sending.followed(chain, sender, delivery)
    sending.write(chain, tx, delivery, payment.spent, ordering.ancestry)
    tx = delivery.tx if delivery else tx
    show_receipt(delivery, chain, tx, fields_of(payment, tx), rows_of(payment, tx), as_json)
    if not (as_json or (delivery and delivery.is_mined)):
        advice = "`zkscript status` finds the next coin" if paid.way.step else None
        advice = advice or "follow the coin, or the address that is paid"
        note(f"Anyone can change the txid until it is mined: {advice}.")
