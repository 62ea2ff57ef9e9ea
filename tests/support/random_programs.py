"""Random programs, each with the values that plain integers give it in several runs."""

import operator
import random
from contextlib import suppress
from dataclasses import dataclass

from bitcoinx import int_to_item, item_to_int

from support.evaluator import quotient, remainder
from zkscript.errors import ThresholdError
from zkscript.script import Modulus, Program, Residue
from zkscript.script import opcodes as op
from zkscript.script.tables import DigitStream, Table

Q = 2**127 - 1
RUNS = 4
"""In the first run every hint is at its lowest, in the second at its highest."""

_EDGES = [1, 2, 3, 16, 17, 127, 128, 255, 256, 2**15, 2**31, 2**55, 2**56, 2**63, 2**64 + 1, 3**50]


@dataclass(frozen=True)
class Value:
    item: object
    runs: list


def _apply(function, *values, plain=None):
    runs = [(plain or function)(*each) for each in zip(*(value.runs for value in values), strict=True)]
    return Value(function(*(value.item for value in values)), runs)


def _constant(value):
    return Value(value, [value] * RUNS)


class RandomProgram:
    """`hints[run]` is what to push, and `results` what the script must then leave."""

    def __init__(self, seed, steps):
        self._random = rng = random.Random(seed)
        self.program = Program(rng.choice([32, 33, 50, 80, 200, 1000]))
        self._modulus = Modulus(self.program, self.program.number(Q), rng.choice([None, 20, 60]))
        self.hints = [{} for _ in range(RUNS)]
        self._numbers, self._residues, self._strings, self._tables, self._due = [], [], [], [], []
        self._loops, self._in_stream = 0, False
        for _ in range(3):
            self._new_hints()
        self._steps(steps)
        pool = self._numbers + self._residues + self._strings
        self.results = self._due + rng.choices(pool, k=rng.choice([0, 1, 3, steps]))
        rng.shuffle(self.results)
        self.program.results += [result.item for result in self.results]

    def mismatches(self, run, stack):
        """The positions at which a final stack is not what plain integers give."""
        if not self.results:
            return [] if stack == (b"\1",) else [0]
        pairs = enumerate(zip(self.results, stack, strict=True))
        return [i for i, (result, found) in pairs if not _agrees(result.item, result.runs[run], found)]

    def require_results(self):
        """Turn the results into checks, for a script that a node can judge."""
        self.program.results.clear()
        for result in self.results:
            self._require(result)
        self.results = []

    def _steps(self, count):
        moves = {
            self._arithmetic: 12,
            self._residue_arithmetic: 12,
            self._string: 5,
            self._division: 3,
            self._new_hints: 1,
            self._comparison: 1,
            self._narrowing: 3,
            self._mask: 1,
            self._lookup: 2,
            self._check: 1,
            self._stream: 0.3,
            self._loop: 0.3,
        }
        for move in self._random.choices(list(moves), list(moves.values()), k=count):
            with suppress(ThresholdError):
                move()

    def _pick(self, pool):
        return self._random.choice(pool[-3:] if self._random.random() < 0.6 else pool)

    def _number(self):
        return self._pick(self._numbers)

    def _integer(self):
        return self._random.choice([0, *_EDGES]) * self._random.choice([1, 1, -1])

    def _hint(self, limit, runs=None):
        rng, name = self._random, f"hint.{len(self.program.hints)}"
        runs = runs or [0, limit - 1, rng.choice([0, limit - 1]), rng.randrange(limit)]
        item = self.program.hint(name, limit, f"{name} is in range")
        for hints, value in zip(self.hints, runs, strict=True):
            hints[name] = value
        return Value(item, runs)

    def _new_hints(self):
        self._numbers.append(self._hint(self._random.choice(_EDGES)))
        hint = self._hint(Q)
        self._residues.append(Value(self._modulus.residue(hint.item), hint.runs))

    def _arithmetic(self):
        rng, a = self._random, self._number()
        fixed = self._integer()
        b = rng.choice([a, self._number(), self._number(), _constant(fixed)])
        if rng.random() < 0.1:
            a = Value(self.program.number(fixed), [fixed] * RUNS)
        function = rng.choice([operator.add, operator.sub, operator.mul, lambda x, _: -x])
        is_reflected = rng.random() < 0.3 and function in (operator.add, operator.sub, operator.mul)
        self._numbers.append(_apply(function, *((b, a) if is_reflected else (a, b))))

    def _division(self):
        rng, b = self._random, self._number()
        positive = _apply(operator.add, b, _constant(1 - b.item.lo))
        divisor = rng.choice([positive, _constant(rng.choice(_EDGES))])
        function, plain = rng.choice([(operator.floordiv, quotient), (operator.mod, remainder)])
        self._numbers.append(_apply(function, self._number(), divisor, plain=plain))

    def _comparison(self):
        name, plain = self._random.choice([("equals", operator.eq), ("either", lambda a, b: bool(a or b))])
        operands = self._number(), self._number()
        self._numbers.append(_apply(lambda a, b: getattr(a, name)(b), *operands, plain=plain))

    def _narrowing(self):
        """Bounds that the runs touch at both ends."""
        a = self._number()
        self._numbers.append(Value(a.item.known(min(a.runs), max(a.runs)), a.runs))

    def _natural(self):
        a = self._number()
        return _apply(operator.sub, a, _constant(min(a.item.lo, 0)))

    def _mask(self):
        a, mask = self._natural(), self._random.getrandbits(self._random.choice([7, 8, 64, 100]))
        runs = [value & mask for value in a.runs]
        self._numbers.append(Value(a.item.masked(self.program.number(mask), min(runs), max(runs)), runs))

    def _residue_arithmetic(self):
        rng, a = self._random, self._pick(self._residues)
        related = rng.choice([1, 3**90, 5**70]) * rng.randint(-9, 9) * pow(rng.randint(1, 9), -1, Q)
        b = rng.choice([a, _constant(related), *(self._pick(self._residues) for _ in range(3))])
        match rng.randrange(12):
            case 0:
                self._numbers.append(_apply(lambda x: x.number().equals(0), a, plain=lambda x: x == 0))
                return
            case 1:
                number = self._number()
                value = Value(self._modulus.residue(number.item), number.runs)
            case 2:
                value = Value(self._modulus.stored(related), [related] * RUNS)
            case 3:
                value = _apply(operator.neg, a)
            case _:
                function = rng.choice([operator.add, operator.sub, operator.mul, operator.mul])
                value = _apply(function, *rng.sample([a, b], 2))
        if isinstance(value.item, Residue):
            self._residues.append(Value(value.item, [each % Q for each in value.runs]))

    def _string(self):
        rng = self._random
        choice = rng.randrange(6) if self._strings else 0
        a = self._pick(self._strings) if choice else self._number()
        match choice:
            case 0:
                size = op.length(a.item.magnitude) + rng.choice([0, 0, 1, 5])
                self._strings.append(Value(a.item.to_bytes(size), [int_to_item(v, size) for v in a.runs]))
            case 1 if a.item.size < 300:
                b = rng.choice([a, self._pick(self._strings), _constant(rng.randbytes(rng.randrange(4)))])
                self._strings.append(_apply(operator.add, *rng.sample([a, b], 2)))
            case 2 | 3:
                at = rng.randint(0, a.item.size)
                left, right = a.item.split(at)
                halves = Value(left, [v[:at] for v in a.runs]), Value(right, [v[at:] for v in a.runs])
                self._strings += rng.sample(halves, rng.choice([1, 2, 2]))
            case 4:
                b = rng.choice([each for each in self._strings if each.item.size == a.item.size])
                self._strings.append(
                    _apply(operator.and_, a, b, plain=lambda x, y: bytes(map(operator.and_, x, y)))
                )
            case 5:
                runs = [item_to_int(v) for v in a.runs]
                self._numbers.append(Value(a.item.to_number(min(runs), max(runs)), runs))

    def _table(self, size):
        entries = self._random.choices(self._numbers, k=size)
        self._tables.append((Table(self.program, [entry.item for entry in entries]), entries))
        return self._tables[-1]

    def _lookup(self):
        rng = self._random
        is_new = not self._tables or rng.random() < 0.3
        table, entries = self._table(rng.choice([1, 2, 3, 20])) if is_new else rng.choice(self._tables)
        index = _apply(operator.mod, self._natural(), _constant(len(entries)))
        runs = [entries[i].runs[run] for run, i in enumerate(index.runs)]
        self._numbers.append(Value(table.lookup(index.item), runs))

    def _stream(self):
        if self._in_stream:
            return
        rng, tables = self._random, []
        for _ in range(rng.choice([1, 2, 5])):
            columns = [self._hint(rng.choice([2, 5, 256, 300])) for _ in range(rng.randint(1, 3))]
            tables.append((*self._table(1 << len(columns)), columns))
        stream = DigitStream([(table, [c.item for c in columns]) for table, _, columns in tables])
        self._in_stream = True
        for row in reversed(range(max(stream.heights))):
            for i, item in stream.read(row).items():
                _, entries, columns = tables[i]
                indices = [
                    sum((c.runs[run] >> row & 1) << j for j, c in enumerate(columns)) for run in range(RUNS)
                ]
                self._numbers.append(Value(item, [entries[k].runs[run] for run, k in enumerate(indices)]))
            self._steps(rng.randrange(4))
        self._in_stream = False

    def _loop(self):
        """Steps that keep fetching the same values and constants, so that those are pinned."""
        if self._loops == 2:
            return
        rng = self._random
        terms = rng.choices(self._residues, k=rng.choice([1, 3, 20])) + [_constant(c) for c in (300, 7**40)]
        total = self._pick(self._residues)
        self._loops += 1
        with self.program.loop():
            for _ in range(10):
                for term in terms:
                    total = _apply(rng.choice([operator.add, operator.sub, operator.mul]), total, term)
                    total = Value(total.item, [each % Q for each in total.runs])
                self._residues.append(total)
                self._steps(rng.randrange(3))
        self._due.append(total)
        self._loops -= 1

    def _check(self):
        self._require(self._pick(self._random.choice([self._numbers, self._residues])))

    def _require(self, value):
        """Require that a value is what a new hint says it is."""
        if isinstance(value.item, Residue):
            claim = self._modulus.residue(self._hint(Q, value.runs).item)
            self.program.require((value.item - claim).number().equals(0), "claim holds")
        elif (
            isinstance(value.runs[0], int)
            and op.length(2 * value.item.magnitude + 1) < self.program.threshold
        ):
            lo = value.item.lo
            claim = self._hint(value.item.hi - lo + 1, [each - lo for each in value.runs])
            self.program.require(value.item.equals(claim.item + lo), "claim holds")


def _agrees(item, expected, found):
    if isinstance(item, Residue):
        return item_to_int(found) % Q == expected
    return (found if isinstance(expected, bytes) else item_to_int(found)) == expected
