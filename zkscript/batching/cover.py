"""The fewest pairings: a lightest set of anchors that touches every atom.

Atoms join a point of G1 to one of G2, so this is a vertex cover of a bipartite graph, which a
maximum flow finds exactly (Kőnig's theorem, with weights).
"""

from collections import Counter
from collections.abc import Callable, Sequence

from zkscript.batching.symbols import Symbol


def lightest_cover(edges: Sequence[tuple[Symbol, Symbol]], weight: Callable[[Symbol], int]) -> set[Symbol]:
    """Of the lightest covers, the one with the most points of G2, since sums in G1 are cheaper."""
    spare = {symbol: weight(symbol) for edge in edges for symbol in edge}
    flow: Counter[tuple[Symbol, Symbol]] = Counter()
    while True:
        paths = _paths(edges, spare, flow)
        path = next((path for end, path in paths.items() if end.kind == "G1" and spare[end]), None)
        if path is None:
            return {symbol for symbol in spare if (symbol in paths) == (symbol.kind == "G1")}
        forward = list(zip(path[1::2], path[0::2], strict=True))
        backward = list(zip(path[1::2], path[2::2], strict=False))
        amount = min(spare[path[0]], spare[path[-1]], *(flow[edge] for edge in backward))
        spare[path[0]] -= amount
        spare[path[-1]] -= amount
        flow.update(dict.fromkeys(forward, amount))
        flow.subtract(dict.fromkeys(backward, amount))


def _paths(
    edges: Sequence[tuple[Symbol, Symbol]], spare: dict[Symbol, int], flow: Counter[tuple[Symbol, Symbol]]
) -> dict[Symbol, list[Symbol]]:
    """A shortest path along which more can flow, from some point of G2 to each point that has one."""
    queue = [symbol for symbol, left in spare.items() if left and symbol.kind == "G2"]
    paths = {symbol: [symbol] for symbol in queue}
    for symbol in queue:
        for p, q in edges:
            step = p if symbol == q else q if symbol == p and flow[p, q] else None
            if step and step not in paths:
                paths[step] = [*paths[symbol], step]
                queue.append(step)
    return paths
