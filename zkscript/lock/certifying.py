"""Compares a lock's description with what `certify` finds in a script's bytes."""

from collections import Counter
from itertools import chain, combinations, product

from zkscript.certify.demands import Certificate, Demand, NeedsWitness, Statements
from zkscript.errors import InputError
from zkscript.lock.condition import Condition
from zkscript.lock.contracts import state_length
from zkscript.lock.tree import Gate, Lock, conditions


def witnesses(lock: Lock) -> list[NeedsWitness]:
    promises = (each for condition in conditions(lock) for each in condition.promises(False) or ())
    return [*dict.fromkeys(each for each in promises if isinstance(each, NeedsWitness))]


def parts_of(lock: Lock) -> list[Statements]:
    return [*dict.fromkeys(each.statements for each in witnesses(lock))]


def uncovered(lock: Lock) -> Condition | None:
    return next((condition for condition in conditions(lock) if condition.promises(False) is None), None)


def require_as_described(certificate: Certificate, lock: Lock, is_first_release: bool) -> None:
    """A lock with more ways than the script is not listed out."""
    if _count(lock) != len(certificate.ways) or state_length(lock) != certificate.state_length:
        raise InputError("the script's ways to spend, or its state, are not as described")
    if Counter(map(_unordered, _ways(lock, is_first_release))) != Counter(map(_unordered, certificate.ways)):
        raise InputError("the script does not demand what is described")


def _unordered(way: tuple[Demand, ...]) -> frozenset[tuple[Demand, int]]:
    return frozenset(Counter(way).items())


def _count(lock: Lock) -> int:
    if not isinstance(lock, Gate):
        return 1
    by_size = [1, *[0] * lock.count]
    for ways in map(_count, lock.branches):
        by_size = [1, *(a + b * ways for a, b in zip(by_size[1:], by_size, strict=False))]
    return by_size[-1]


def _ways(lock: Lock, is_first_release: bool) -> list[tuple[Demand, ...]]:
    if not isinstance(lock, Gate):
        [condition] = conditions(lock)
        if (promises := condition.promises(is_first_release)) is None:
            raise InputError(f"{condition.title}: is not covered by certificates")
        return [promises]
    chosen = combinations([_ways(branch, is_first_release) for branch in lock.branches], lock.count)
    return [(*chain(*each),) for branches in chosen for each in product(*branches)]
