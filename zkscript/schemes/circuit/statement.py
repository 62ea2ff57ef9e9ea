"""A lock that asks for a proof of a circuit, with each public input from its source."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import add
from typing import ClassVar, cast

from zkscript.circuits.inputs import Free, Source
from zkscript.circuits.keys import MAX_INPUTS, CircuitKey, CircuitProof
from zkscript.curves import Curve
from zkscript.errors import InputError, InvalidProof
from zkscript.groth16.promises import source_name
from zkscript.lock.distinct import Batchable
from zkscript.pairing import Context
from zkscript.pairing.context import Given
from zkscript.script.either import Data, Whole, to_little_endian
from zkscript.transaction.facts import Fact, state_facts
from zkscript.transaction.spend import MAX_SATOSHIS


def stated_name(index: int) -> str:
    """Where a witness holds a public input as its prover wrote it."""
    return f"stated.{index + 1}"


@dataclass(frozen=True)
class CircuitStatement(Batchable):
    kind: ClassVar[str]
    witness = item_name = "proof"
    subject = "public inputs"

    key: CircuitKey = field(repr=False)
    sources: tuple[Source, ...]
    fee_cap: int = 0
    names: tuple[str, ...] = field(default=(), compare=False)
    """Those of the inputs, or none. They mean nothing to the script."""

    def __post_init__(self) -> None:
        r = self.curve.r
        if len(self.sources) != self.key.input_count:
            raise InputError(f"the key takes {self.key.input_count} public input(s), not {len(self.sources)}")
        for number, source in enumerate(self.sources, start=1):
            if source.constant is not None and not 0 <= source.constant < r:
                raise InputError(f"input {number}: must be below the group order r of {self.curve.name}")
            if isinstance(source, Free) and source.bits is not None and not 0 < source.bits <= r.bit_length():
                raise InputError(f"input {number}: free:BITS takes 1 to {r.bit_length()} bits")
        if not 0 <= self.fee_cap <= MAX_SATOSHIS:
            raise InputError(f"`fee_cap`: must be a whole number of satoshis, up to {MAX_SATOSHIS:,}")
        if self.fee_cap and not self.is_step:
            raise InputError("`fee_cap`: is for a step of a contract, so an input must be next-state")

    @property
    def curve(self) -> Curve:
        return self.key.curve

    @abstractmethod
    def require_proof(self, context: Context) -> Sequence[Whole]:
        """Require a valid proof, and give the public inputs that it is for."""

    @property
    def title(self) -> str:
        count = self.key.input_count
        return f"{self.key.system} on {self.curve.name}, {count} public input{'s' * (count != 1)}"

    @property
    def demand(self) -> str:
        ordered = sorted(self.sources, key=lambda each: (each.is_chosen, each.needs_public, each.is_bound))
        clauses = dict.fromkeys(source.clause for source in ordered)
        present = [clause.format(self._inputs_of(clause)) for clause in clauses]
        return "a valid proof" + (f" with {', and '.join(present)}" if present else "")

    def _inputs_of(self, clause: str) -> str:
        numbers = [self._label(i) for i, source in enumerate(self.sources) if source.clause == clause]
        if len(numbers) > 1 and len(numbers) == len(self.sources):
            return "every input"
        return f"input{'s' * (len(numbers) > 1)} {', '.join(numbers)}"

    def _label(self, index: int) -> str:
        """The number stays, since nothing confirms the names in a verifier file."""
        return f"{index + 1} ({self.names[index]})" if self.names else str(index + 1)

    @property
    def terms(self) -> dict[str, str]:
        inputs = {f"Input {self._label(i)}": str(source) for i, source in enumerate(self.sources)}
        return inputs | ({"Fee cap": f"{self.fee_cap:,} satoshis"} if self.fee_cap else {})

    @property
    def input_names(self) -> Sequence[str]:
        return self.names

    @property
    def fixed(self) -> tuple[tuple[int, int], ...]:
        """The inputs that the lock fixes, from 1, with their values."""
        numbered = enumerate((source.constant for source in self.sources), start=1)
        return (*((number, value) for number, value in numbered if value is not None),)

    @property
    def plain_inputs(self) -> tuple[str, ...]:
        return (*(source_name(source, self.curve.r) for source in self.sources),)

    def require(self, context: Context, compared: Sequence[int] = ()) -> Data:
        inputs = self.require_proof(context)
        with context.machine.part("distinct items"):
            return reduce(add, [to_little_endian(inputs[i], 32) for i in compared] or [b""])

    def compared(self, alike: Sequence[Batchable]) -> list[int]:
        """Every item must compare the same ones, or a proof that fits two of them would count twice."""
        items = cast(Sequence[CircuitStatement], alike)
        if self.chosen and all(each.chosen == self.chosen for each in items):
            return self.chosen
        return [
            i
            for i, source in enumerate(self.sources)
            if any(i in each.chosen or each.sources[i] != source for each in items)
        ]

    def public_inputs(self, given: Given, sighash: bytes | None) -> list[int | None]:
        """The value that the lock gives each, or None for one that is left to the prover."""
        return [source.known(given, sighash, i) for i, source in enumerate(self.sources)]

    def check_witness(self, given: Given, sighash: bytes | None) -> None:
        for i, value in enumerate(self.public_inputs(given, sighash)):
            if value is not None and (stated := given.get(stated_name(i), value)) != value:
                raise InvalidProof(
                    self.sources[i].mismatch(given, sighash)
                    or f"the proof is for input {i + 1} = {stated!r}, and this spend needs {value}"
                )

    def foreign(self, proof: CircuitProof) -> str | None:
        """What the proof's file says of itself, if that is that it was made for another key."""
        return None

    def cannot_read(self, state: Sequence[int]) -> str | None:
        given = {fact.name: value for fact, value in state_facts(state).items()}
        try:
            values = [
                each.known(given, None, i) if each.facts else None for i, each in enumerate(self.sources)
            ]
        except InputError as error:
            return str(error)
        return self.fault_with(values)

    def fault_with(self, inputs: Sequence[int | None]) -> str | None:
        """Why no honest proof has those of the inputs that are given."""
        for number, value in enumerate(inputs, start=1):
            if (value or 0) >= self.curve.r:
                return f"input {number} must be below the group order r of {self.curve.name}"
        return None

    def published(self, given: Given) -> list[bytes]:
        return [data for i, source in enumerate(self.sources) for data in source.published(given, i)]

    @property
    def chosen(self) -> list[int]:
        """The inputs that are up to the spender, counted from 0."""
        return [i for i, source in enumerate(self.sources) if source.is_chosen]

    @property
    def how_to_differ(self) -> str:
        return "an input must be free, with enough bits, or sha256"

    @property
    def authority(self) -> object:
        return self.key

    def check_repeats(self, count: int) -> None:
        if count * self.key.term_count > MAX_INPUTS:
            raise InputError(
                f"batch: would have over {MAX_INPUTS:,} public inputs in all, which is the limit"
            )
        if count > 1 << sum(self.sources[i].width(self.curve.r) for i in self.chosen):
            raise InputError(
                f"batch: the inputs cannot differ in {count} ways, so one proof would count more than once; "
                + self.how_to_differ
            )

    @property
    def is_bound(self) -> bool:
        return any(source.is_bound for source in self.sources)

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(dict.fromkeys(fact for source in self.sources for fact in source.facts))
