"""A verifier: a locking script, and everything needed to unlock it without generating it again."""

from dataclasses import dataclass

from zkscript import policy
from zkscript.locks.statement import Statement
from zkscript.pairing import Form
from zkscript.script import CompiledScript
from zkscript.transaction import Address, Refund

PATH = "path"
"""In a lock with a refund, the item on top of the unlocking script: 1 to spend, 0 to take back."""

_SLOW_MILLISECONDS = 850 * policy.MAX_VALIDATION_SECONDS


@dataclass(frozen=True)
class RefundPath:
    terms: Refund
    hints: tuple[str, ...]
    start: int
    """The offset in the locking script from which its signatures cover it."""


@dataclass(frozen=True)
class Verifier:
    statement: Statement
    payee: Address | None
    refund: RefundPath | None
    form: Form
    threshold: int | None
    script: CompiledScript

    @property
    def locking_script(self) -> bytes:
        return self.script.code

    @property
    def method(self) -> str:
        return self.form.method

    @property
    def unlock_size(self) -> int:
        """The most bytes that the unlocking script takes, besides any bytes that it supplies to be hashed."""
        return self.script.unlock_size

    @property
    def is_open_to_copying(self) -> bool:
        """Whether a stranger who sees a spend can make one that pays them instead."""
        return self.payee is None and (not self.statement.is_bound or self.statement.weakness is not None)

    @property
    def who_can_spend(self) -> str:
        statement = self.statement
        who = f"Only the holder of the key for {self.payee}" if self.payee else "Anyone"
        if statement.weakness:
            text = f"{who} can spend, and needs no honest {statement.witness}: {statement.weakness}."
        elif self.payee:
            text = f"{who} can spend, and needs {statement.demand}."
        else:
            text = f"{who} can spend who has {statement.demand}."
            if statement.is_bound:
                text += f" A copied {statement.witness} cannot redirect the coins."
            elif statement.is_witness_public:
                text += f" Such a {statement.witness} is public: the coins go to whoever is first."
            else:
                text += f" So can anyone who copies that {statement.witness}, from the mempool or elsewhere."
        if statement.ending:
            text += " Your own condition must pass too: zkscript does not check that it can."
        if self.refund:
            terms = self.refund.terms
            text += f" The holder of the key for {terms.address} can also take the coins back"
            text += f" once the chain reaches height {terms.height}."
        return text

    @property
    def policy_problems(self) -> list[str]:
        """Why nodes with the default policy may not relay a spend."""
        size, problems = len(self.locking_script), []
        if size > policy.MAX_SCRIPT_BYTES:
            problems.append(
                f"the lock is {size:,} bytes, over the default limit of {policy.MAX_SCRIPT_BYTES:,} "
                "(-maxscriptsizepolicy): it can be funded, but nodes will not relay its spend"
            )
        if self.script.milliseconds > _SLOW_MILLISECONDS:
            problems.append(
                f"a slow node may take {self.script.milliseconds / 1000:.1f} s to validate a spend, "
                "and by default relays none that takes over 1 s (-maxnonstdtxvalidationduration)"
            )
        return problems

    @property
    def warnings(self) -> list[str]:
        return [*self.statement.warnings, *self.policy_problems]
