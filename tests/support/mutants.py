"""Seeded changes to a script, and ways to see that one has changed nothing that matters."""

import hashlib
from functools import cache
from itertools import chain, islice, pairwise, zip_longest
from random import Random

from zkscript.certify.folding import fold
from zkscript.certify.graph import cone, decode, encode
from zkscript.certify.lifting import instructions, lift
from zkscript.script import opcodes as op

_ALIKE = (
    (op.ADD, op.SUB, op.MUL, op.MOD, op.DIV),
    (op.SWAP, op.ROT, op.SWAP2),
    (op.DUP, op.OVER, op.TUCK),
    (op.DROP, op.NIP),
)
_UNCHECKED = {op.VERIFY: op.DROP, op.EQUALVERIFY: op.DROP2, op.NUMEQUALVERIFY: op.DROP2}
_CUT = {op.WITHIN: op.DROP2 + op.DROP, op.NOT: op.DROP, op.BOOLOR: op.DROP2}


@cache
def edits(script, count):
    """That many different ones, each a start, a stop and other code. The kinds take turns while they last.

    Most keep the stack's height, so that the lifting alone does not refuse them.
    """
    random, parsed = Random(1), list(instructions(script))
    starts = [*(offset for offset, _, _ in parsed), len(script)]
    code = [*(script[a:b] for a, b in pairwise(starts)), b""]
    numbers = {i: data for i, (_, _, data) in enumerate(parsed) if data}
    depths = {i for i in numbers if code[i + 1] in (op.PICK, op.ROLL)}
    others = {each: [other for other in group if other != each] for group in _ALIKE for each in group}
    checks = [i for i, each in enumerate(code) if each in _UNCHECKED]

    def kind(places, change, width=1):
        for i in random.sample(sorted(places), len(places)):
            yield starts[i], starts[i + width], change(i)

    def door(i):
        opening = op.DUP + op.push(random.randrange(2)) + op.EQUAL + op.IF
        return opening + _UNCHECKED[code[i]] + op.ELSE + code[i] + op.ENDIF

    kinds = (
        kind([i for i, each in enumerate(code) if each in others], lambda i: random.choice(others[code[i]])),
        kind(
            numbers.keys() - depths,
            lambda i: op.push(decode(numbers[i]) ^ 1 << random.randrange(8 * len(numbers[i]) - 1)),
        ),
        kind(depths, lambda i: op.push(decode(numbers[i]) + random.choice([-1, 1]))),
        kind(checks, lambda i: _UNCHECKED[code[i]]),
        kind(
            [i - 1 for i in checks if code[i] == op.VERIFY and code[i - 1] in _CUT],
            lambda i: _CUT[code[i]],
            2,
        ),
        kind(checks, door),
    )
    return list(islice(filter(None, chain(*zip_longest(*kinds))), count))


def digest_in(script):
    pushed = (data for _, _, data in instructions(script) if data and len(data) == 33 and data[0] == 1)
    return next(pushed, b"")[1:]


def edited(script, edit, digest=b""):
    """With its digest renewed as its author would, so that the digest alone does not refuse it."""
    start, stop, code = edit
    changed = script[:start] + code + script[stop:]
    if not digest:
        return changed
    return changed.replace(digest, hashlib.sha256(changed.replace(digest, bytes(32))).digest())


def claims_of(script, unlock, q):
    """For method sampled, by plain arithmetic: its last check's coefficients, at one z and up to their signs.

    The check is a polynomial in ρ, whose coefficients are the claims, plus a multiple of each number of the
    quotient. Scripts that agree on those can be spent with the same hints, and another quotient.
    """
    stack = [data for _, _, data in instructions(unlock)][::-1]
    way = lift(script, 10_000)[0]
    last = [check for check in way.checks if check.op == "NOT"][-1].args[0]
    nodes = cone([last], lambda node: (*node.args, *node.stack))
    rho, z = [node for node in nodes if node.op == "BIN2NUM" and node.args[0].size == 25]
    values = {rho: {1: 1}, z: encode(3**120)}
    for node in (node for node in nodes if node not in values):
        args = [values[each] for each in node.args]
        if node.op == "ITEM" or node.data is not None:
            values[node] = stack[node.items.bit_length() - 1] if node.op == "ITEM" else node.data
        elif node.op == "LOOKUP":
            values[node] = values[node.stack[decode(args[0])]]
        elif node.op == "NUM" and node.items == z.items ^ rho.items:
            values[node] = {complex(0, node.offset): 1}  # no power of ρ has such an exponent
        elif any(isinstance(each, dict) for each in args):
            values[node] = _polynomial(
                node.op, [a if isinstance(a, dict) else {0: decode(a)} for a in args], q
            )
        else:
            values[node] = fold(node.op, args)
    signless = {power: min(c, q - c) for power, c in values[last].items() if c}
    claims = {power: c for power, c in signless.items() if isinstance(power, int)}
    return claims, sorted(c for power, c in signless.items() if power not in claims)


def _polynomial(name, args, q):
    a, b = args[0], args[-1]
    terms = {
        "ADD": lambda: [*a.items(), *b.items()],
        "SUB": lambda: [*a.items(), *((power, -c) for power, c in b.items())],
        "MUL": lambda: [(i + j, x * y) for i, x in a.items() for j, y in b.items()],
        "NEGATE": lambda: [(power, -c) for power, c in a.items()],
        "MOD": lambda: {q: a.items()}[b[0]],
    }[name]()
    total = {}
    for power, c in terms:
        total[power] = (total.get(power, 0) + c) % q
    return total
