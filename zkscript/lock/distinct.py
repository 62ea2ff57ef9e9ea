"""A lock that asks for several proofs or signatures in one spend. docs/batches.md describes it."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from zkscript.certify.demands import Difference
from zkscript.curves import PlainCurve
from zkscript.errors import InputError, about
from zkscript.lock.statement import Statement
from zkscript.pairing import Context
from zkscript.pairing.context import Given
from zkscript.pairing.scope import run_scoped
from zkscript.script.either import Data, is_zero, same_bytes
from zkscript.transaction.facts import PREFIX, Fact

MAX_BATCH = 32


class Batchable(Statement):
    """A statement that can be an item of a batch."""

    item_name: str
    """With its number, what starts the names of an item's values. Verifier files hold those."""
    subject: str
    """What one witness is about and another under the same key is not, as a plural noun."""

    @abstractmethod
    def require(self, context: Context, compared: Sequence[int] = ()) -> Data:
        """The check. Gives the subject of the witness, in bytes that are equal for equal subjects."""

    @property
    @abstractmethod
    def authority(self) -> object:
        """What a witness is checked against. Items for which this differs may have the same subject."""

    def compared(self, alike: Sequence["Batchable"]) -> list[int]:
        """The public inputs, from 0, that make up the subject among these items of its authority."""
        return []

    @abstractmethod
    def check_repeats(self, count: int) -> None:
        """Raise InputError unless a batch can hold this statement that many times."""

    def write(self, context: Context) -> None:
        self.require(context)


@dataclass(frozen=True)
class Distinct(Statement):
    """Each item is checked on its own, and no two under one key have the same subject."""

    items: tuple[Batchable, ...]

    def __post_init__(self) -> None:
        for item in self.items:
            item.check_repeats(self.items.count(item))

    @property
    def kind(self) -> str:
        return self.items[0].kind

    @property
    def witness(self) -> str:
        return f"batch of {self.items[0].witness}s"

    @property
    def curve(self) -> PlainCurve:
        return self.items[0].curve

    @property
    def is_uniform(self) -> bool:
        return all(item == self.items[0] for item in self.items)

    def label(self, index: int) -> str:
        return f"{self.items[index].witness} {index + 1}"

    def prefix(self, index: int) -> str:
        """What the names of an item's hints and checks start with."""
        return f"{self.items[index].item_name} {index + 1}: "

    @property
    def title(self) -> str:
        return f"a batch of {len(self.items)}: {'; '.join(dict.fromkeys(item.title for item in self.items))}"

    @property
    def demand(self) -> str:
        first, count = self.items[0], len(self.items)
        demands = ", or ".join(dict.fromkeys(item.demand for item in self.items))
        if self.is_uniform:
            return f"{count} {first.witness}s for different {first.subject}, each {demands}"
        return (
            f"{count} {first.witness}s, for different {first.subject} where they share a key, "
            f"each as its item asks: {demands}"
        )

    def write(self, context: Context) -> None:
        runs = [
            run_scoped(context, self.prefix(i), partial(item.require, compared=self._compared(item)))
            for i, item in enumerate(self.items)
        ]
        subjects = [subject for subject, _ in runs]
        # Without this, one witness given several times would do.
        with context.machine.part("distinct items"):
            for i, j in self._rivals:
                check = f"{self.label(i)} and {self.label(j)} are for different {self.items[i].subject}"
                context.machine.require(is_zero(same_bytes(subjects[i], subjects[j])), check)
        context.require_all([equation for _, equations in runs for equation in equations])

    @property
    def members(self) -> Sequence[Statement]:
        return self.items

    def _compared(self, item: Batchable) -> list[int]:
        return item.compared([each for each in self.items if each.authority == item.authority])

    @property
    def _rivals(self) -> list[tuple[int, int]]:
        pairs = combinations(enumerate(self.items), 2)
        return [(i, j) for (i, a), (j, b) in pairs if a.authority == b.authority]

    @property
    def differences(self) -> tuple[Difference, ...]:
        return (
            *(
                Difference(i + 1, j + 1, (*(n + 1 for n in self._compared(self.items[i])),))
                for i, j in self._rivals
            ),
        )

    def _each(self, given: Given) -> Iterator[tuple[Batchable, Given]]:
        """The items share the facts of the spend."""
        shared = {name: value for name, value in given.items() if name.startswith(PREFIX)}
        for i, item in enumerate(self.items):
            prefix = self.prefix(i)
            own = {name[len(prefix) :]: value for name, value in given.items() if name.startswith(prefix)}
            yield item, own | shared

    def stated(self, given: Given) -> dict[Fact, int]:
        return {fact: value for item, own in self._each(given) for fact, value in item.stated(own).items()}

    def cannot_read(self, state: Sequence[int]) -> str | None:
        return next(filter(None, (item.cannot_read(state) for item in self.items)), None)

    @property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(dict.fromkeys(fact for item in self.items for fact in item.facts))

    @property
    def fee_cap(self) -> int:
        return max(item.fee_cap for item in self.items)

    def check_witness(self, given: Given, sighash: bytes | None) -> None:
        for i, (item, values) in enumerate(self._each(given)):
            with about(self.label(i)):
                item.check_witness(values, sighash)

    def why_not(self, given: Given, check: str) -> str | None:
        for i, (item, values) in enumerate(self._each(given)):
            if check.startswith(prefix := self.prefix(i)):
                return item.why_not(values, check.removeprefix(prefix))
        return None

    def public_inputs(self, given: Given, sighash: bytes | None) -> Sequence[object] | None:
        lists = [item.public_inputs(values, sighash) for item, values in self._each(given)]
        return None if None in lists else lists

    def public_values(self, given: Given, sighash: bytes | None) -> object:
        each = [item.public_values(values, sighash) for item, values in self._each(given)]
        return None if None in each else each

    def published(self, given: Given) -> list[bytes]:
        return [data for item, values in self._each(given) for data in item.published(values)]

    @property
    def is_example(self) -> bool:
        return any(item.is_example for item in self.items)

    @property
    def terms(self) -> dict[str, str]:
        each = {
            f"{self.label(i).capitalize()}, {name.lower()}": value
            for i, item in enumerate(self.items)
            for name, value in item.terms.items()
        }
        return {"Batch": str(len(self.items))} | (self.items[0].terms if self.is_uniform else each)

    @property
    def is_bound(self) -> bool:
        return any(item.is_bound for item in self.items)

    @property
    def is_witness_public(self) -> bool:
        return all(item.is_witness_public for item in self.items)

    @property
    def weakness(self) -> str | None:
        return next(filter(None, (item.weakness for item in self.items)), None)

    @property
    def loophole(self) -> str | None:
        return next(filter(None, (item.loophole for item in self.items)), None)

    @property
    def dead_end(self) -> str | None:
        return next(filter(None, (item.dead_end for item in self.items)), None)

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(warning for item in self.items for warning in item.warnings))


def check_count(count: object) -> int:
    if type(count) is not int or not 1 <= count <= MAX_BATCH:
        raise InputError(f"batch: must be a whole number from 1 to {MAX_BATCH}")
    return count


def batch_of(items: Sequence[Statement]) -> Statement:
    """A batch of one is the plain lock."""
    if check_count(len(items)) == 1:
        return items[0]
    batchable = tuple(item for item in items if isinstance(item, Batchable))
    if len(batchable) < len(items):
        raise InputError(f"batch: the scheme {items[0].kind} has no batches")
    return Distinct(batchable)


def repeated(statement: Statement, count: int) -> Statement:
    return batch_of([statement] * check_count(count))
