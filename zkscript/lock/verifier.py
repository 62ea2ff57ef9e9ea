"""A verifier: a lock, its script, and everything needed to unlock it without generating it again."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from typing import get_args

from zkscript import policy
from zkscript.errors import InputError, OverBudget, ThresholdError
from zkscript.fields.sampled.transcript import CHALLENGE_BYTES
from zkscript.lock import certifying, choice, contracts, first_release, risks, wording
from zkscript.lock.assembly import Assembly, Figures, assemble, form_for
from zkscript.lock.first_release import FIRST_RELEASE
from zkscript.lock.layout import PATH, Layout, Push, first_way, longest, pushes
from zkscript.lock.shorthand import shorthand_of
from zkscript.lock.tree import Lock, Part, named, parts
from zkscript.pairing import Form, Method
from zkscript.release import RELEASE
from zkscript.script import CompiledScript
from zkscript.script.compiled import Listing
from zkscript.script.timeline import budget
from zkscript.transaction.facts import STATE_BYTES
from zkscript.transaction.state import decode, encode

_SLOW_MILLISECONDS = 900 * policy.MAX_VALIDATION_SECONDS
_FREE_ITEMS = 100_000
_STEP_OVERHEAD = 100  # bytes of a step besides its two scripts


@dataclass(frozen=True)
class Verifier:
    """One from a file is a stranger's claim. What it says of its script holds only if `is_confirmed`."""

    lock: Lock
    listing: Listing
    layout: Layout = field(repr=False)
    figures: Figures
    """As its file states them."""
    threshold: int | None
    release: str = RELEASE
    max_time: int | None = field(default=None, compare=False)
    """The milliseconds that it was just made to keep to. No file holds this."""

    @property
    def locking_script(self) -> bytes:
        """If the lock has a state, this is the coin in which that is all zeros."""
        return self.listing.code

    @cached_property
    def state_length(self) -> int:
        """How many values its coins hold."""
        return contracts.state_length(self.lock)

    def script_for(self, state: Sequence[int]) -> bytes:
        """The locking script of a coin with that state."""
        if len(state) != (length := self.state_length):
            if not length:
                raise InputError("`state`: this lock has none")
            raise InputError(
                f"`state`: this lock's coins hold {length} value(s), and {len(state)} were given"
            )
        return self._code + encode(state)

    def state_of(self, script: bytes) -> tuple[int, ...] | None:
        """The state in a coin's locking script, or None if that is not this lock's."""
        if len(script) != len(self.locking_script) or not script.startswith(self._code):
            return None
        return decode(script[len(self._code) :])

    @cached_property
    def _code(self) -> bytes:
        return self.locking_script[: len(self.locking_script) - self.state_length * STATE_BYTES]

    @cached_property
    def parts(self) -> dict[str, Part]:
        return {part.name: part for part in parts(self.lock)}

    @cached_property
    def forms(self) -> dict[str, Form]:
        """Of each statement whose form this release knows."""
        known = {form.value: form for form in Form}
        return {
            push.part: known[push.form] for push in pushes(self.layout) if push.part and push.form in known
        }

    @property
    def method(self) -> str:
        return " and ".join(dict.fromkeys(form.method for form in self.forms.values())) or "none"

    @property
    def unlock_size(self) -> int:
        """The most bytes that an unlocking script takes, besides data of the spender's choosing."""
        return longest(self.layout)

    @property
    def script(self) -> CompiledScript:
        """Its hints are those of the first way to spend."""
        hints, most = self.hints(first_way(self.layout)), self.figures
        return CompiledScript(
            self.listing, hints, self.unlock_size, most.longest_number, self.milliseconds, most.stack_bytes
        )

    @property
    def soundness_error(self) -> float:
        """The chance, for each hash that a forger tries, that a hashed point lets a false witness pass.

        It is zero unless some part is of method sampled. It leaves out a scheme's own error, such as that of
        the batcher's exponents.
        """
        return self.figures.bad_challenges / 256.0**CHALLENGE_BYTES

    def hints(self, steps: Iterable[Push | int | None]) -> tuple[str, ...]:
        """The names of what a way pushes, from the bottom up. A step that is no Push selects branches."""
        runs = [self._names(each.part, each.values) if isinstance(each, Push) else (PATH,) for each in steps]
        return tuple(name for run in reversed(runs) for name in run)

    def _names(self, part: str | None, values: tuple[str, ...]) -> tuple[str, ...]:
        if part is None or shorthand_of(self.lock):
            return values
        return tuple(f"{part}: {name}" for name in values)

    @property
    def is_first_release(self) -> bool:
        return self.release == FIRST_RELEASE

    @cached_property
    def _remade(self) -> Assembly | str:
        """What this release makes of the lock, or the field that keeps it from making anything."""
        try:
            with budget_for(self.locking_script):
                return _assembled(
                    self.lock, self.forms, self.threshold, self.release, len(self.locking_script)
                )
        except ThresholdError:
            return "threshold"
        except (OverBudget, InputError):
            return "locking_script"

    @property
    def milliseconds(self) -> int:
        """A slow node's time for the slowest spend: this release's estimate, unless it is unconfirmed."""
        made = self._remade
        return (self if isinstance(made, str) or self._changed else made).figures.milliseconds

    @cached_property
    def differences(self) -> list[str]:
        """The fields that are not what this release makes of the lock, unless the script is certified."""
        return [] if self.is_certified else self._changed

    @cached_property
    def is_certified(self) -> bool:
        """Whether it is another release's script, which this one would not make but can show to be right."""
        is_other = self.release != RELEASE and self._changed[:1] in (["locking_script"], ["threshold"])
        is_forged = self.is_first_release and not shorthand_of(self.lock)
        if not is_other or is_forged or certifying.uncovered(self.lock):
            return False
        from zkscript.certify.certificate import certify  # py_ecc takes a second to load

        limit = min(filter(None, (self.figures.longest_number, self.threshold, policy.MAX_NUMBER_BYTES)))
        try:
            certificate = certify(self.locking_script, certifying.parts_of(self.lock), limit)
            certifying.require_as_described(certificate, self.lock, self.is_first_release)
        except InputError:
            return False
        methods = {form.method for form in self.forms.values()}
        is_as_stated = methods <= {each.method for each in certificate.witnesses}
        return is_as_stated and certificate.bad_challenges <= self.figures.bad_challenges

    @cached_property
    def _changed(self) -> list[str]:
        if isinstance(made := self._remade, str):
            return [made]
        compared = {
            "locking_script": (self.locking_script, made.listing.code),
            "unlock_layout": (self.layout, made.layout),
            "description of the script": ((self.listing, self.figures), (made.listing, made.figures)),
        }
        return [name for name, (found, expected) in compared.items() if found != expected]

    @property
    def is_confirmed(self) -> bool:
        return not self.differences

    @property
    def doubt(self) -> str | None:
        """Why the script is not confirmed."""
        if self.is_confirmed:
            return None
        known = self.release in (FIRST_RELEASE, RELEASE)
        cause = "" if known else f", or release {self.release} writes it otherwise"
        return f"{self.differences[0]}: is not what the key and the options give: the file was altered{cause}"

    @property
    def is_open_to_copying(self) -> bool:
        """Whether a stranger who sees a spend may be able to make one that pays them instead."""
        return risks.is_open_to_copying(self.lock) or not self.is_confirmed

    @property
    def who_can_spend(self) -> str:
        if self.is_confirmed:
            return wording.who_can_spend(self.lock)
        return "This script is unconfirmed, so nothing is known of who can spend: anyone, or no one."

    @property
    def policy_problems(self) -> list[str]:
        """Why nodes with the default policy may not relay a spend, and what to do before it is funded."""
        return self._problems(self.milliseconds, f": {self._remedy}")

    @property
    def stated_problems(self) -> list[str]:
        """The same for a spender, by the file's own estimate, so that nothing is generated again."""
        return self._problems(self.figures.milliseconds, "")

    @property
    def _remedy(self) -> str:
        if not {form.method for form in self.forms.values()} & {"packed", "tower"}:
            return "ask for less in one spend, such as fewer inputs or a smaller `batch`"
        return "make the lock with `method` sampled, which is faster"

    def _problems(self, milliseconds: int, remedy: str) -> list[str]:
        size, problems = len(self.locking_script), []
        if size > policy.MAX_SCRIPT_BYTES:
            problems.append(
                f"the lock is {size:,} bytes, over the default limit of {policy.MAX_SCRIPT_BYTES:,} "
                "(-maxscriptsizepolicy): it can be funded, but nodes will not relay its spend"
            )
        elif self.unlock_size > policy.MAX_SCRIPT_BYTES:
            problems.append(
                f"an unlocking script may take {self.unlock_size:,} bytes, over the default limit of "
                f"{policy.MAX_SCRIPT_BYTES:,} (-maxscriptsizepolicy): nodes will not relay it"
            )
        if milliseconds > _SLOW_MILLISECONDS:
            problems.append(
                f"a slow node may take {milliseconds / 1000:.1f} s to validate a spend, "
                "and by default relays none that takes over 1 s (-maxnonstdtxvalidationduration)" + remedy
            )
        return problems

    @property
    def warnings(self) -> list[str]:
        if not self.is_confirmed:
            return [f"the script is unconfirmed: {self.doubt}"]
        blocking = risks.blocking(self.lock, self.is_first_release)
        contract = [*contracts.warnings(self.lock), *self._low_caps]
        return [
            *risks.warnings(self.lock),
            *blocking,
            *contract,
            *self.policy_problems,
            *self._overrun,
            *self._unchecked,
        ]

    @property
    def _unchecked(self) -> list[str]:
        return [
            f"the script of release {self.release} is certified to demand what its file says. "
            "Its hints' program, its labels and its estimate of time are not checked: "
            "try a proof with zkscript verify"
        ] * self.is_certified

    @property
    def _low_caps(self) -> list[str]:
        fee = policy.fee(len(self.locking_script) + self.unlock_size + _STEP_OVERHEAD)
        return [
            risks.label(part, f"a step may need a fee of {fee:,} satoshis at {policy.FEE_RATE} sat/kB")
            + f", and can pay only {cap:,} by itself (`fee_cap`)"
            for part in parts(self.lock)
            if 0 < (cap := part.condition.fee_cap) < fee
        ]

    @property
    def _overrun(self) -> list[str]:
        """Unless the spend is slow enough to be a policy problem."""
        if self.max_time is None or not self.max_time < self.milliseconds <= _SLOW_MILLISECONDS:
            return []
        return [
            f"a slow node may take {self.milliseconds:,} ms to validate a spend, over the `max_time` of "
            f"{self.max_time:,} ms: raise that, or {self._remedy}"
        ]


def budget_for(script: bytes) -> AbstractContextManager[None]:
    """Keeps a short file from setting us to make a huge script. A program has an item to about 3 bytes."""
    return budget(len(script) + _FREE_ITEMS)


def generate(
    lock: Lock,
    method: Method = "auto",
    threshold: int | None = None,
    release: str = RELEASE,
    max_time: int | None = None,
) -> Verifier:
    """The smallest verifier of that method in which no number is longer than `threshold` bytes.

    Method auto also keeps a spend within `max_time` milliseconds if it can. A named one only warns.
    """
    return next(candidates(lock, method, threshold, release, max_time))


def candidates(
    lock: Lock,
    method: Method = "auto",
    threshold: int | None = None,
    release: str = RELEASE,
    max_time: int | None = None,
) -> Iterator[Verifier]:
    """What `generate` gives, and then, if auto had a choice, the best other. That is made on demand."""
    if method not in get_args(Method):
        raise InputError(f"method: {method!r} is not one of {', '.join(get_args(Method))}")
    if threshold is not None and (type(threshold) is not int or threshold < 1):
        raise InputError(f"threshold: {threshold!r} is not a positive number of bytes")
    if max_time is not None and (type(max_time) is not int or max_time < 1):
        raise InputError(f"max_time: {max_time!r} is not a whole, positive number of milliseconds")
    if release not in (FIRST_RELEASE, RELEASE):
        raise InputError(f"release: must be {FIRST_RELEASE} or {RELEASE}")
    lock = named(lock)
    risks.refuse_dead_ends(lock)
    if method == "auto" and release != FIRST_RELEASE:
        max_time = max_time or choice.MAX_TIME
        assemblies = choice.choices(lock, threshold, max_time)
    else:
        assemblies = iter([_assembled(lock, method, threshold, release)])
    for made in assemblies:
        if threshold and made.figures.longest_number > threshold:
            raise ThresholdError(f"threshold: this lock needs {made.figures.longest_number} bytes or more")
        verifier = Verifier(lock, made.listing, made.layout, made.figures, threshold, release, max_time)
        vars(verifier)["_remade"] = made  # it has just been made
        yield verifier


def _assembled(
    lock: Lock,
    forms: Method | Mapping[str, Form],
    threshold: int | None,
    release: str,
    most_bytes: int | None = None,
) -> Assembly:
    if release != FIRST_RELEASE:
        return assemble(lock, forms, threshold, most_bytes)
    if not (short := shorthand_of(lock)):
        raise InputError(f"release: {FIRST_RELEASE} had no composed locks")
    return first_release.assemble(short, form_for(short.statement.kind, forms), threshold)
