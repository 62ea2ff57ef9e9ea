"""Method sampled. Its one check is expanded in the challenges: Σ ρⁱ·claimᵢ(z) − quotient(z)·M(z).

The hashes fix each claim before ρ, and the quotient before z. So but for a few values of the
challenges, a spend that passes has every claim zero at z = t. Those must be the claims of the Miller loops
below, for any hints.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from functools import cache

from zkscript.certify import spec
from zkscript.certify.demands import CHALLENGE_BYTES, Point
from zkscript.certify.digits import Record
from zkscript.certify.equations import (
    Argument,
    PairingClaim,
    PairingMethod,
    Rider,
    records_of,
    require_product,
    row,
)
from zkscript.certify.evaluation import Evaluation
from zkscript.certify.graph import Vertex, cone, length
from zkscript.certify.matching import Matcher
from zkscript.certify.polynomials import Expansion, Exponents
from zkscript.certify.slots import Arithmetic, Mark, Slot
from zkscript.certify.spec import Fq2, Fq12, Move, PointWalk
from zkscript.certify.transcript import Hashes


class BySampled(PairingMethod):
    name = "sampled"

    def require_all(self, claims: Sequence[PairingClaim]) -> None:
        script = self.script
        check = next(
            (each for each in script.own_checks() if (each.op, each.args[0].op) == ("NOT", "MOD")), None
        )
        if check is None:
            raise script.refusal("the equation is not checked")
        transcript, draws, constants = Hashes(script, check), list[_SampledDraw](), []
        records = [records_of(script, len(claim.points)) for claim in claims]
        for _ in range(2):
            draws.append(draw := _SampledDraw(script, transcript, check))
            for point, multiple in self.multiples:
                draw.follow_multiple(point, multiple)
            constants.append([*map(draw.follow, claims, records)])
            draw.require_done()
        for claim, own, first, second in zip(claims, records, *constants, strict=True):
            same = [each for each in first if each in second]
            check.require(same, "the last claim is not that the equation's Miller value is in Fq6")
            require_product(script, claim, same[0], draws[0].riders(own))
        transcript.require_covers(draws[0].computed)
        script.way.account_for(check)
        self.bad_challenges = draws[0].bad_challenges


class _SampledDraw:
    """The script against the specification, at random values of all that is hashed."""

    def __init__(self, script: Matcher, transcript: Hashes, check: Vertex) -> None:
        curve = self._curve = script.curve
        self._script, self._check, self._z = script, check, transcript.z
        self._rules, hints = Arithmetic(curve.q, None), curve.random(len(transcript.hints))
        piece, challenge = (1 << 8 * length(curve.q) - 1) - 1, 256**CHALLENGE_BYTES - 1
        leaves = {
            node: Slot(-piece, piece, mark, 1) for node, mark in zip(transcript.hints, hints, strict=True)
        }
        for number, node in enumerate(transcript.quotients, start=1):
            leaves[node] = Slot(-piece, piece, Expansion.of(curve.q, Exponents(quotient=number)), 0)
        for node, term in ((transcript.z, Exponents(z=1)), (transcript.rho, Exponents(rho=1))):
            leaves[node] = Slot(0, challenge, Expansion.of(curve.q, term), 0)
        self._marks: dict[int, int] = {}
        """The mark here of each number that is hashed, by its mark in the rest of the script."""
        for node in transcript.numbers:
            value, old = script.evaluation(node), script.evaluation.scalar(node)
            new = self._marks.setdefault(old, *curve.random(1))
            self._marks[-old % curve.q], leaves[node] = -new % curve.q, Slot(value.lo, value.hi, new, 1)
        self._evaluation = Evaluation(script.way, script.digits, self._rules, leaves)
        self._powers = [*curve.t]
        self._claims = deque(self._expanded(self._evaluation.zero_test(check)[0]))
        self._hints, self.computed = deque(hints), self._evaluation.computed

    def riders(self, records: Sequence[Record]) -> list[Rider]:
        entry, lookups = cache(self._entry), [self._script.digits.lookup(each[0]) for each in records]
        pairs = zip(records, lookups, strict=True)
        return [
            Rider(each[0], lookup, [*map(entry, lookup.entries)]) for each, lookup in pairs if lookup.bits
        ]

    def follow_multiple(self, point: Point, multiple: Point) -> None:
        walk = PointWalk(self._curve, (0, 0), self._at(Argument(point)), self._slope)
        self._require_zero(walk.short_of(self._at(Argument(multiple))), "a point is the right multiple")

    def follow(self, claim: PairingClaim, records: Sequence[Record]) -> list[Fq12]:
        """Gives what the constant K could be, if the last claim is that F·d^λ·K is in Fq6."""
        curve, t, rows = self._curve, self._curve.t[1], defaultdict(list)
        for node, *_ in records:
            if (lookup := self._script.digits.lookup(node)).bits:
                rows[row(lookup)].append(self._value(node))
        d, f = self._torus(self._hint(6)), curve.fq12(1)
        walks = [
            PointWalk(curve, self._finite(p), self._at(q), None if q.is_known else self._slope)
            for p, q in claim.pairs
        ]
        for place, (moves, digit) in zip(reversed(range(len(curve.steps))), curve.steps, strict=True):
            factors = [walk.line(move) for move in moves for walk in walks]
            factors += [*[spec.signed(d, digit)] * abs(digit), *rows.pop(place, [])]
            if not place:
                for power, sign in enumerate(curve.frobenius_signs, start=1):
                    factors.append(
                        spec.signed(curve.frobenius(d, power) * t / curve.frobenius(t, power), sign)
                    )
            f = self._checkpoint(f) ** 2
            for factor in factors:
                f = self._checkpoint(f) * factor
        for walk, (_, q) in zip(walks, claim.pairs, strict=True):
            self._require_zero([] if q.is_known else walk.outside_g2(), "a point is in G2")
        self._check.require(self._claims and not rows, "the equation's last claim is missing")
        last, odd, even = self._claims.popleft(), f - spec.conjugate(f), f + spec.conjugate(f)
        constants = [(last - even * part) / odd + part for part in (t, -t)]
        return [k for k in (*constants, t.one(), -t.one()) if f * k - spec.conjugate(f * k) == last]

    def require_done(self) -> None:
        is_done = not self._claims and not self._hints
        self._check.require(is_done, "the script has claims or hints that the equation has not")

    def _at(self, argument: Argument) -> Sequence[int]:
        if argument.is_known:
            return argument.coordinates
        self._check.require({*argument.coordinates} <= self._marks.keys(), "a coordinate is not hashed")
        return [self._marks[c] for c in argument.coordinates]

    def _finite(self, p: Argument) -> Point:
        """(0, 0) becomes (0, 1). Every line is then in Fq4, which no pairing sees, and none is zero."""
        x, y = self._at(p)
        return x, y + (y == 0 if p.is_known else self._rules.named["zero", self._rules.signless([y])])

    def _at_t(self, coefficients: dict[int, int]) -> Fq12:
        while len(self._powers) <= max(coefficients, default=0):
            self._powers.append(self._powers[-1] * self._curve.t[1])
        return spec.evaluate([0, *coefficients.values()], [self._powers[i] for i in (0, *coefficients)])

    def _value(self, node: Vertex) -> Fq12:
        terms = self._terms(self._evaluation.scalar(node))
        node.require(
            not any(term.rho or term.quotient for term in terms), "a table's entry is not understood"
        )
        return self._at_t({term.z: c for term, c in terms.items()})

    def _entry(self, node: Vertex) -> Fq12:
        made_of = cone([node], lambda each: () if each is self._z else each.args)
        node.require(all(each.op != "ITEM" for each in made_of), "a table's entry depends on the spender")
        return self._value(node)

    def _terms(self, mark: Mark) -> dict[Exponents, int]:
        return mark.terms() if isinstance(mark, Expansion) else {Exponents(): mark}

    def _expanded(self, mark: Mark) -> list[Fq12]:
        """The claims at t, the first first. The quotient must come with a factor M."""
        claims, multiples = defaultdict[int, dict[int, int]](dict), defaultdict[int, dict[int, int]](dict)
        terms = self._terms(mark)
        for term, c in terms.items():
            self._check.require(not (term.quotient and term.rho), "the quotient is multiplied by ρ")
            (multiples[term.quotient] if term.quotient else claims[term.rho])[term.z] = c
        for each in multiples.values():
            is_modulus = max(each) == min(each) + 12 and spec.is_zero(self._at_t(each))
            self._check.require(is_modulus, "the quotient is not multiplied by M")
        offered = {min(each) for each in multiples.values()}
        needed = {term.z - 12 for term in terms if not term.quotient} | {power - 6 for power in offered}
        is_whole = len(offered) == len(multiples) and all(each in offered for each in needed if each >= 0)
        self._check.require(is_whole, "the quotient is too short for the claims")
        count = max(claims, default=0) + 1
        self.bad_challenges = count - 1 + max(term.z for term in (*terms, Exponents()))
        return [self._at_t(claims[power]) for power in reversed(range(count))]

    def _hint(self, count: int) -> list[int]:
        self._check.require(len(self._hints) >= count, "the script has too few hints")
        return [self._hints.popleft() for _ in range(count)]

    def _is_next(self, claim: Fq12) -> bool:
        is_found = bool(self._claims) and self._claims[0] in (claim, -claim)
        if is_found:
            self._claims.popleft()
        return is_found

    def _require_zero(self, values: Sequence[Fq2], name: str) -> None:
        for each in values:
            self._check.require(self._is_next(self._curve.fq12(each)), f"no claim says that {name}")

    def _slope(self, rise: Fq2, run: Fq2, move: Move) -> Fq2:
        """The twist has no point with y = 0, and the loop adds none to itself."""
        curve = self._curve
        slope = curve.over_fq2(spec.evaluate(self._hint(2), curve.t[::6]))[0]
        self._require_zero([slope * run - rise], "a slope is right")
        return slope

    def _torus(self, g: Sequence[int]) -> Fq12:
        """g + t, with g in Fq6: never zero."""
        return spec.evaluate(g, self._curve.t[::2]) + self._curve.t[1]

    def _checkpoint(self, f: Fq12) -> Fq12:
        """The next hint takes the place of f, if the next claim is that their ratio is in Fq6."""
        if len(self._hints) >= 6:
            short = self._torus([self._hints[i] for i in range(6)])
            ratio = f * spec.conjugate(short)
            if self._is_next(ratio - spec.conjugate(ratio)):
                return self._torus(self._hint(6))
        return f
