"""Accounts for every check and every value on each way through a script, or refuses it."""

from collections.abc import Sequence
from itertools import combinations

from zkscript.certify.demands import (
    Certificate,
    Demand,
    Difference,
    NeedsPreimage,
    NeedsSignature,
    NeedsWitness,
    Statements,
)
from zkscript.certify.equations import PairingMethod
from zkscript.certify.graph import Route, Uncertified, Vertex, size_required
from zkscript.certify.lifting import lift
from zkscript.certify.matching import Matcher
from zkscript.certify.packed import ByPacked
from zkscript.certify.sampled import BySampled
from zkscript.certify.selectors import selections
from zkscript.certify.spec import CURVES
from zkscript.certify.spend import SpendChecks
from zkscript.certify.statements import specified
from zkscript.certify.strings import Strings
from zkscript.certify.tower import ByTower

LONGEST_NUMBER = 10_000
"""Bytes: what a node takes by default."""


def certify(script: bytes, parts: Sequence[Statements], limit: int = LONGEST_NUMBER) -> Certificate:
    """Raises Uncertified. Every witness that the script asks for must be for one of the parts."""
    ways, found, state_length = lift(script, limit), [], 0
    if not ways:
        raise Uncertified(0, "no spend can pass")
    for way in ways:
        try:
            text = Strings(way)
            spend = SpendChecks(way, text)
            found.append(_demands(way, text, spend, parts))
        except RecursionError:
            raise way.unexplained("a value is nested too deep") from None
        state_length = spend.state_length
    return Certificate((*found,), max(way.longest for way in ways), state_length)


def _demands(
    way: Route, text: Strings, spend: SpendChecks, parts: Sequence[Statements]
) -> tuple[Demand, ...]:
    witnesses, stated = [], set[str]()
    text.explain(*selections(way))
    while way.open_checks():
        witness, facts = _next_part(way, text, spend, parts)
        witnesses.append(witness)
        stated |= facts
    spend.require_stated(stated)
    text.require_all_understood()
    if not witnesses and not any(isinstance(each, NeedsSignature | NeedsPreimage) for each in spend.demands):
        raise Uncertified(max(way.checks.values(), default=0), "one way through the script is open to anyone")
    return (*witnesses, *spend.demands)


def _next_part(
    way: Route, text: Strings, spend: SpendChecks, parts: Sequence[Statements]
) -> tuple[NeedsWitness, set[str]]:
    refusals = [way.unexplained("this check is not understood")] if not parts else []
    for statements in parts:
        try:
            with way.attempt():
                return _witness(Matcher(way, text, spend, CURVES[statements[0].curve]), statements)
        except Uncertified as refusal:
            refusals.append(refusal)
    raise max(refusals, key=lambda refusal: refusal.offset)


def _witness(script: Matcher, statements: Statements) -> tuple[NeedsWitness, set[str]]:
    """What the part demands, and the numbers of the spend that are in its inputs."""
    method = _method(script)
    items = [specified(method, each) for each in statements]
    method.require_all([claim for item in items for claim in item.claims])
    inputs = [[*item.finish().values()] for item in items]
    script.finish()
    nodes = [each for own in inputs for each in own if isinstance(each, Vertex)]
    names = (*((*(_name(script, each, nodes) for each in own),) for own in inputs),)
    differences = [
        Difference(i, j, a.require_apart(b))
        for (i, a), (j, b) in combinations(enumerate(items, start=1), 2)
        if a.authority == b.authority
    ]
    facts = script.sources.facts_in(nodes)
    return NeedsWitness(statements, names, (*differences,), method.name, method.bad_challenges), facts


def _name(script: Matcher, value: Vertex | str, nodes: Sequence[Vertex]) -> str:
    if isinstance(value, str):
        return value
    if not (source := script.sources(value)):
        raise value.refusal("where this input comes from is not understood")
    is_chosen = source.name.startswith("free") or source.name == "sha256" or "bytes" in source.name
    value.require(
        not is_chosen or [*nodes, *script.numbers].count(value) == 1,
        "one value of the spender's has two uses",
    )
    return source.name


def _method(script: Matcher) -> PairingMethod:
    """A guess, from the first check that only one method makes."""
    for check in script.way.open_checks():
        match check:
            case Vertex("NUMEQUAL") if not size_required(check):
                return ByPacked(script)
            case Vertex("BOOLOR", (Vertex("BOOLOR"), _)):
                return ByTower(script)
            case Vertex("EQUAL", (_, Vertex(data=b""))):
                return BySampled(script)
    raise script.refusal("no pairing is checked from here on")
