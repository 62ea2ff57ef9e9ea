"""The certifier's intervals, sizes and marks, on seeded random scripts, against what those really compute."""

from random import Random

import pytest
from support.cases import LONG

from zkscript.certify.evaluation import Evaluation
from zkscript.certify.folding import fold
from zkscript.certify.graph import Route, Uncertified, decode, encode
from zkscript.certify.lifting import _NAMES, _Lifter
from zkscript.certify.slots import Arithmetic, Grid, Slot
from zkscript.script import on_bitcoinx
from zkscript.script.interpreter import Deadline
from zkscript.script.opcodes import push

Q, LEAVES, STEPS, RUNS = 2**89 - 1, 3, 120, 12
OPCODES = {name: opcode for opcode, name in _NAMES.items()} | {"NIP": 0x77, "DROP": 0x75}
GRIDS = [None, None, Grid(8, 24), Grid(24, 72), Grid(24, 64), Grid(104, 312)]
ODD = [b"", b"\0", b"\x80", b"\0\x80", b"\5\0", b"\5\x80", b"\xff", b"\xff\0\0"]


def without_bytes(count):
    return [20, "NUM2BIN", bytes(count).ljust(20, b"\xff"), "AND", count, "SPLIT", "NIP", "BIN2NUM"]


def phrase(rng, x, y):
    """A few words of script. x and y each copy an earlier value."""
    bits, size = (
        rng.choice([1, 2, 7, 8, 15, 16, 17, 24, 48, 64, 72, 104]),
        rng.choice([1, 2, 3, 4, 7, 14, 27]),
    )
    k = rng.choice([0, 1, -1, 2, 3, Q, -Q, 1 << bits, -1 << bits, (1 << bits) + rng.randint(-3, 3)])
    mask = ((1 << rng.choice([bits, 8 * size])) - (1 << rng.choice([0, 1, 8, bits]))) % 256**size
    mask, odd, at = mask.to_bytes(size, "little"), rng.choice([*ODD, k]), rng.randint(0, size)
    d = rng.choice([3, 11, 251, 257, 65521])
    barrett = [*without_bytes(1), (1 << 24) // d, "MUL", *without_bytes(2)]
    return rng.choice([
        [x, y, rng.choice(["ADD", "SUB", "MUL", "BOOLOR", "CAT"])],
        [x, k, rng.choice(["ADD", "SUB", "MUL", "DIV", "MOD"])], [k, x, "SUB"],
        [x, abs(k), rng.choice(["DIV", "MOD"])], [x, rng.choice([2, Q]), "MOD"],
        [x, rng.choice(["NEGATE", "NOT", "BIN2NUM"])], [x, 0, k, "WITHIN"],
        [x, 2, "MOD", x, Q, "ADD", 2, "MOD", "SUB"],
        [x, 1 << bits, "MUL", y, "ADD"], [x, x, *barrett, d, "MUL", "SUB"],
        [x, size, "NUM2BIN"], [x, size, "NUM2BIN", mask, "AND"], [x, mask, "AND"],
        [x, size, "NUM2BIN", y, "CAT"], [x, odd, "CAT"], [odd, x, "CAT"],
        [x, rng.choice([at, 1, 3]), "SPLIT", rng.choice(["NIP", "DROP"])],
    ])  # fmt: skip


def program(rng, bounds):
    """Keeps each phrase that is accepted. Now and then it goes on from a number as from a free variable."""
    lifter, code = _Lifter(Route(b"", 200)), []
    lifter._reach(LEAVES)
    stack = lifter._stack = [lifter._number(item) for item in lifter._stack]
    grid, leaves, claims = rng.choice(GRIDS), [*stack], []
    two = [Evaluation(lifter.way, None, Arithmetic(Q, grid), {}) for _ in range(2)]
    for each in two:
        for node, ends in zip(leaves, bounds, strict=True):
            each.assume(node, each.rules.free(*ends))
    for _ in range(STEPS):
        before, words = [*stack], []
        try:
            for word in phrase(rng, *((max(rng.choices(range(len(stack)), k=2)),) for _ in range(2))):
                for w in (len(stack) - 1 - word[0], "PICK") if isinstance(word, tuple) else (word,):
                    words.append(w := encode(w) if isinstance(w, int) else w)
                    lifter.step(0, *((OPCODES[w], None) if isinstance(w, str) else (0, w)))
            for each in two:
                each(stack[-1])
        except Uncertified:
            stack[:] = before
            continue
        code += words
        for node in two[0].computed[len(claims) :]:
            claims.append((node, two[0]._value(node), two[1](node)))
        for each in two if rng.random() < 0.1 and two[0].known(stack[-1]) is not None else ():
            each.assume(stack[-1], Slot(*each(stack[-1])[1:], each.rules.free(0, 1).mark, 1))
    return code, lifter, leaves, claims


def mark_of(number):
    return sum(slot.mark << at for at, slot in number.slots.items()) % Q


def check(seed):
    """Gives the number of nodes that were accepted."""
    rng = Random(seed)
    starts = rng.choices([0, 0, 0, 1, -1, -130, 127, 128, 255, 256, 32767, Q - 2], k=LEAVES)
    bounds = [(lo, lo + rng.choice([0, 1, 3, 127, 255, 70_000, Q - 1])) for lo in starts]
    code, lifter, leaves, claims = program(rng, bounds)
    for run in range(RUNS):
        data = {n: encode(rng.choice([*e, rng.randint(*e)])) for n, e in zip(leaves, bounds, strict=True)}
        residues = {}

        def real(node, data=data):
            if node not in data:
                data[node] = fold(node.op, [*map(real, node.args)]) if node.data is None else node.data
            return data[node]

        for node, item, other in claims:
            raw, (slots, lo, hi), where = real(node), item.number, (seed, node.op, node.order)
            value = int.from_bytes(raw, "little") if item.is_raw else decode(raw)
            assert lo <= value <= hi, where
            assert len(raw) == item.size if item.is_raw else raw == encode(value, item.size), where
            assert sum(s.lo << at for at, s in slots.items()) <= value, where
            assert sum(s.hi << at for at, s in slots.items()) >= value, where
            if (mark := mark_of(item.number)) == mark_of(other) or not any(s.degree for s in slots.values()):
                assert value % Q == mark, where  # it is taken for a constant
            for sign in (1, -1):
                assert residues.setdefault(sign * mark % Q, sign * value % Q) == sign * value % Q, where
            assert not item.either or bool(value) == any(residues.get(m, 1) for m in item.either), where
        if not run:
            words, state = [*map(real, leaves), *code], on_bitcoinx.new_state(Deadline(b""))
            parts = (bytes([OPCODES[w]]) if isinstance(w, str) else push(w) for w in words)
            state.evaluate_script(on_bitcoinx.Script(b"".join(parts)))
            assert [*map(bytes, state.stack[:])] == [*map(real, lifter._stack)], seed
    return len(claims)


@pytest.mark.parametrize("first", [0, *(pytest.param(n, marks=LONG) for n in range(30, 150, 30))])
def test_all_that_the_rules_claim_of_a_random_script_is_true(first):
    assert sum(map(check, range(first, first + 30))) > 2000
