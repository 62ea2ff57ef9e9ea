"""Selectors: the items of an unlocking script that choose branches, and do nothing else."""

from collections.abc import Iterator, Sequence
from itertools import islice

from zkscript.certify.folding import fold
from zkscript.certify.graph import NUMERIC, Route, Vertex, cone, decode, encode

_MOST_VALUES, _USUAL_VALUES, _STEP = 1 << 12, 64, 200
_PLAIN = {*NUMERIC, "CONST", "ITEM"} - {"SIZE", "CHECKSIG", "MUL"}


def is_impossible(way: Route) -> bool:
    """Whether some number is held to a short range, in which no value passes the checks on it alone."""
    for range_check in way.checks:
        match range_check:
            case Vertex(
                "WITHIN",
                (Vertex("NUM", (Vertex("ITEM") as item,)), Vertex(number=0), Vertex(number=int(stop))),
            ):
                of_number = [
                    check
                    for check in (way.checks if stop <= _MOST_VALUES else ())
                    if check.items == item.items and _is_plain(check)
                    if all(node.op == "NUM" for node in cone([check]) if item in node.args)
                ]
                if of_number:
                    left = _passing(way, of_number, way.choices.get(item.items, range(stop)))
                    way.choices[item.items] = [value for value, _ in left]
    return not all(way.choices.values())


def selections(way: Route) -> Iterator[Vertex]:
    """The checks on an item that nothing else uses. Whatever they say, they only have to be met somehow."""
    alone = {check.items for check in way.open_checks() if check.items.bit_count() == 1}
    for items in alone:
        checks = [check for check in way.checks if check.items & items]
        stops = [check.args[2].number or 0 for check in checks if check.op == "WITHIN"]
        is_apart = all(
            check.items == items and check not in way.explained and _is_plain(check) for check in checks
        )
        tried = way.choices.get(items, range(min([_MOST_VALUES, *(stops or [_USUAL_VALUES])])))
        for _, computed in islice(_passing(way, checks, tried) if is_apart else (), 1):
            for node, value in computed.items():
                way.admit(node, decode(value))
            yield from checks


def _is_plain(check: Vertex) -> bool:
    return all(node.op in _PLAIN for node in cone([check]))


def _passing(
    way: Route, checks: Sequence[Vertex], tried: Sequence[int]
) -> Iterator[tuple[int, dict[Vertex, bytes]]]:
    """The values that pass them all, each with what is computed from it."""
    nodes = cone(checks)
    work = _STEP * len(nodes) + sum(node.size or 0 for node in nodes) * len(nodes)
    for value in tried:
        way.allowance.take(work, way.checks[checks[0]])
        values: dict[Vertex, bytes] = {}
        try:
            for node in nodes:
                leaf = encode(value) if node.data is None else node.data
                values[node] = fold(node.op, [values[arg] for arg in node.args]) if node.args else leaf
        except ZeroDivisionError:
            continue
        if all(decode(values[check]) for check in checks):
            yield value, values
