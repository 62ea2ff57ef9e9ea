"""The transactions that take coins out of a lock."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from unlock_builders import Unlocker
from unlock_builders.claims import claimed_bytes
from unlock_builders.unlocking import Attempt, check_unlock_size
from unlock_builders.ways import Lack, Way
from zkscript import policy
from zkscript.chain.lookup import Utxo
from zkscript.chain.orders import Order, Payment, payment_for
from zkscript.chain.outputs import is_same
from zkscript.errors import InputError, InvalidProof, about
from zkscript.lock import Statement, Verifier
from zkscript.lock.conditions import After, Pays
from zkscript.lock.contracts import can_end
from zkscript.lock.layout import longest
from zkscript.lock.tree import heaviest_way
from zkscript.script.interpreter import constants
from zkscript.script.opcodes import push
from zkscript.transaction import Spend
from zkscript.transaction.facts import DEPOSIT, Fact, Role, numbers
from zkscript.transaction.outpoint import Outpoint
from zkscript.transaction.signatures import SIGNATURE_SLACK, paying
from zkscript.transaction.wire import Tx


@dataclass(frozen=True)
class Paid:
    payment: Payment
    attempts: Sequence[Attempt]
    """One for each locked coin. They all take one way."""
    tx: Tx

    @property
    def way(self) -> Way:
        return self.attempts[0].way


def drafted(unlocker: Unlocker, order: Order, way: Way, size: int | None = None) -> Payment:
    """With a fee for `size` bytes of unlock besides its claims of the outputs and the other inputs."""
    if size is None:
        size = sum(each.size for each in way.pushes) if way.facts else 0
    stated = unlocker.stated(way.parts)
    return payment_for(unlocker.verifier, way, order, stated, lambda tx: size + claimed_bytes(way, tx))


def settled(unlocker: Unlocker, order: Order, way: Way) -> Payment:
    """The payment before any proof or signature is made for it. Its fee fits any way that is like it."""
    others = [
        name
        for name, part in unlocker.verifier.parts.items()
        if (isinstance(part.condition, After) and part.condition.height > way.height)
        or (part.condition.is_step and not way.step)
    ]
    size = longest(unlocker.verifier.layout, without=others)
    for part in way.parts:
        if isinstance(part.condition, Statement):
            published = part.condition.published(unlocker.holding.witness.get(part.name, {}))
            size += sum(len(push(data)) for data in published)
    check_unlock_size(unlocker.verifier, size)
    return drafted(unlocker, order, way, size)


def _payment(unlocker: Unlocker, order: Order, way: Way) -> Payment:
    signed = (part for part in way.parts if part.condition in way.signers)
    if way.is_bound or any(part.name in unlocker.holding.witness for part in signed):
        return settled(unlocker, order, way)
    # Nothing is made for the transaction elsewhere, so the fee can be for the true size.
    trial = drafted(unlocker, order, way)
    try:
        size = len(unlocker.script(way, trial.spends[0])) - claimed_bytes(way, trial.spends[0].tx)
    except InvalidProof:  # it will be raised again, once there is a payment to show for it
        return trial
    return drafted(unlocker, order, way, size + SIGNATURE_SLACK * (len(way.signers) + (way.step is not None)))


def attempted(unlockers: Sequence[Unlocker], order: Order, lack: Lack, is_strict: bool = True) -> Paid:
    """With an unlocker for each coin. The scripts have run, and may have failed. The purse has not signed.

    Unless it `is_strict`, a witness that fails on every way gives its first attempt, rather than an error.
    """
    first, payments = unlockers[0], []

    def make(way: Way) -> tuple[Spend, bytes]:
        payments.append(payment := _payment(first, order, way))
        return payment.spends[0], first.script(way, payment.spends[0])

    try:
        attempts, payment = [first.attempt(lack, make)], payments[-1]
    except InvalidProof:
        if is_strict or not payments:
            raise
        payment = payments[0]
        attempts = [first.along(first.way(lack), payment.spends[0])]
    for unlocker, spend in zip(unlockers[1:], payment.spends[1:], strict=True):
        attempts.append(unlocker.along(attempts[0].way, spend))
    tx = Tx.from_bytes(payment.spends[0].transaction)
    for each, attempt in zip(tx.inputs, attempts, strict=False):
        each.script_sig = attempt.script
    return Paid(payment, attempts, tx)


def pay(unlockers: Sequence[Unlocker], order: Order, lack: Lack = lambda part: None) -> Paid:
    """The whole transaction, once the scripts have passed here."""
    paid = attempted(unlockers, order, lack)
    for coin, attempt in zip(order.coins, paid.attempts, strict=True):
        with about(str(coin.outpoint) if order.coins[1:] else ""):
            attempt.require_valid()
    _check_trust(unlockers[0], order, paid)
    if order.purse and paid.payment.paying:
        order.purse.sign(paid.tx, paid.payment.paying)
    return paid


def _check_trust(unlocker: Unlocker, order: Order, paid: Paid) -> None:
    """Or else whoever hands over the verifier file could write themselves a payment into it."""
    verifier, way, payment, size = unlocker.verifier, paid.way, paid.payment, paid.tx.size()
    # A file that this release would write has a high fee only where its values happen to be short.
    is_high = payment.fee > policy.fee(2 * size, order.fee_rate)
    if is_high and (verifier.is_certified or not verifier.is_confirmed):
        raise InputError(
            f"a fee of {payment.fee:,} satoshis is far above the {policy.fee(size, order.fee_rate):,} "
            f"that {size:,} bytes need, so nothing was sent: the verifier file misdescribes its script"
        )
    deposit = unlocker.stated(way.parts).get(DEPOSIT, 0)
    if not (way.payments or deposit or way.output_count) or verifier.is_confirmed:
        return
    lock, outputs = payment.coins[0].script, payment.outputs
    held = Counter(constants(lock, paid.attempts[0].script, payment.spends[0]))
    for each in way.payments:
        held[output := each.address.output(each.satoshis).to_bytes()] -= 1
        if held[output] < 0:
            raise InputError(
                f"the verifier file asks for {each.title}, and its script does not, so nothing was sent"
            )
    doubt = "the script is unconfirmed, so only its file says that the witness asks for"
    if deposit != order.facts.get(DEPOSIT, 0):
        raise InputError(f"{doubt} a deposit of {deposit:,} satoshis: if you mean it, say so (`deposit`)")
    for each in outputs.payments[len(way.payments) :]:
        if not any(is_same(each, asked) for asked in order.payments):
            raise InputError(f"{doubt} {each.title}: if you mean it, say so (`pay`)")
    if outputs.to and outputs.to.key_hash != (order.to and order.to.key_hash):
        raise InputError(f"{doubt} the rest to go to {outputs.to}: if you mean it, say so (`to`)")


def unbound_satoshis(way: Way, payment: Payment) -> int:
    """How much of the locked coins one who copies the spend could take, if they paid no fee."""
    if any(each.is_bound and each.stops_copiers for each in way.conditions) or way.signers:
        return 0
    outputs = payment.spends[0].tx.outputs
    whole = [n for n in numbers(way.facts, Role.ADDRESS) if Fact(Role.SATOSHIS, n) in way.facts]
    bound = sum(outputs[index].value for index in (*range(way.first_free_output), *whole))
    return max(sum(coin.satoshis for coin in payment.coins) - int(bound), 0)


def least_amount(verifier: Verifier, fee_rate: int) -> int:
    """The smallest coin that can pay for any way out of the lock and leave more than dust."""
    owed = heaviest_way(verifier.lock, lambda each: each.satoshis if isinstance(each, Pays) else 0)
    if not can_end(verifier.lock):  # another coin can pay a step's fee
        return owed + policy.LEAST_OUTPUT
    outputs = 1 + heaviest_way(verifier.lock, lambda each: isinstance(each, Pays))
    steps = [name for name, part in verifier.parts.items() if part.condition.is_step]
    spent = Utxo(Outpoint("00" * 32, 0), 0, b"").input(longest(verifier.layout, without=steps))
    size = Tx(1, [spent], [paying(bytes(20), 0)] * outputs, 0).size()
    return owed + policy.fee(size, fee_rate) + policy.LEAST_OUTPUT
