"""The checks that need no curve: signatures, preimages, and all that a script requires of its transaction.

A sighash preimage starts with nVersion (4 bytes), hashPrevouts (32), hashSequence (32) and the outpoint (36).
Then comes the script. It ends with the coin's amount (8), nSequence (4), hashOutputs (32), nLockTime (4) and
the flag (4).
"""

from collections.abc import Collection, Iterator

from zkscript.certify.binding import ALL_FORKID, bound_digest
from zkscript.certify.demands import (
    Demand,
    NeedsHeight,
    NeedsNextCoin,
    NeedsPayment,
    NeedsPreimage,
    NeedsSignature,
)
from zkscript.certify.graph import Route, Uncertified, Vertex
from zkscript.certify.lifting import instructions
from zkscript.certify.strings import Cut, Strings, Text, joined

AMOUNT_LIMIT = 1 << 51
_FIRST_DATE = 500_000_000
_HEAD, _TAIL, _OUTPUT, _VALUE = 104, 52, 34, 32  # bytes
_BEFORE_HASH, _AFTER_HASH = bytes.fromhex("1976a914"), bytes.fromhex("88ac")


class SpendChecks:
    def __init__(self, way: Route, text: Strings) -> None:
        self._way, self._text = way, text
        self.state_length = _state_length(way)
        self.demands: list[Demand] = []
        self.sighash: Vertex | None = None
        self.changes: dict[Vertex, tuple[str, int]] = {}
        """The spender's numbers that go into the next coin, each with its name and its limit."""
        self.fields: dict[Text, str] = {}
        """The verified bytes that a public input may be read from."""
        self._named: list[tuple[Vertex, set[str]]] = []
        """For each output that must pay to an address, where that is checked, and its two facts."""
        self._preimage: Vertex | None = None
        self._is_whole_script = False
        self._read_binding()
        self._read_secrets()
        if self._preimage:
            others = self._read_inputs()
            self._read_heights(others)
            self._read_state()
            self._read_outputs(others)
            self._require_reasons(others)

    def require_stated(self, facts: set[str]) -> None:
        """These are what the way's proofs are about."""
        for hint, (name, _) in self.changes.items():
            hint.require(name in facts, f"the spender chooses {name}, and no proof is about it")
        for check, names in self._named[-1:]:
            check.require(names & facts, "an output must pay to an address, and no proof is about it")

    def _require_reasons(self, others: dict[Text, Vertex]) -> None:
        """A certificate lists no check on the inputs but as a part of some demand."""
        kinds = {*map(type, self.demands)}
        for outpoints, check in others.items():
            needs_first = self._named or kinds & {NeedsNextCoin, NeedsPayment}
            check.require(needs_first if outpoints else NeedsHeight in kinds, "no demand needs this check")

    def _field(self, start: int, stop: int) -> Cut:
        assert self._preimage
        return Cut(self._preimage, start, stop)

    def _equalities(self) -> Iterator[tuple[Vertex, Text, Text]]:
        for check in self._way.open_checks():
            if check.op == "EQUAL":
                a, b = map(self._text, check.args)
                yield from ((check, a, b), (check, b, a))

    def _is_equality(self, node: Vertex, a: Text, b: Text) -> bool:
        return node.op == "EQUAL" and {*map(self._text, node.args)} == {a, b}

    def _required(self, a: Text, b: Text) -> bool:
        found = [check for check in self._way.checks if self._is_equality(check, a, b)]
        self._text.explain(*found)
        return bool(found)

    def _hashed_twice_to(self, field: Cut) -> Iterator[tuple[Vertex, Text]]:
        for check, a, b in self._equalities():
            match a:
                case (Cut(Vertex("SHA256", (Vertex("SHA256", (data,)),)), 0, 32),) if b == (field,):
                    yield check, self._text(data)

    def _read_binding(self) -> None:
        for check in self._way.open_checks():
            match digest := bound_digest(check, self._text):
                case Vertex("SHA256", (Vertex("SHA256", (Vertex("ITEM") as item,)),)):
                    self._preimage, cut = item, self._way.first_cut
                    self._is_whole_script = cut is None or cut > check.offset
                    self._text.allow(item, _HEAD + _TAIL + _VALUE * self.state_length)
                case Vertex("SHA256", (Vertex("ITEM") as item,)):
                    pass
                case _:
                    continue
            # After a CODESEPARATOR, a second binding would be to another hash.
            check.require(not self.sighash, "the transaction is bound twice")
            self._way.claim(item, check)
            self._text.explain(check)
            self.sighash = digest

    def _read_secrets(self) -> None:
        for check in self._way.open_checks():
            match check:
                case Vertex(
                    "EQUAL",
                    (Vertex("SHA256", (Vertex("ITEM") as secret,)), Vertex(data=bytes(digest), size=32)),
                ):
                    self._way.claim(secret, check)
                    self._text.explain(check)
                    self.demands.append(NeedsPreimage(digest))
                case Vertex("CHECKSIG", (Vertex("ITEM") as signature, Vertex("ITEM") as key)):
                    for other, a, b in self._equalities():
                        match a, b:
                            case (Cut(Vertex("HASH160", (of,)), 0, 20),), (bytes(key_hash),) if of is key:
                                other.require(len(key_hash) == 20, "this check fails for every spend")
                                self._way.claim(signature, check)
                                self._way.claim(key, other)
                                self._text.allow(signature, 1)
                                self._text.explain(check, other)
                                is_whole = self._required((Cut(signature, -1),), (ALL_FORKID,))
                                self.demands.append(NeedsSignature(key_hash, is_whole))

    def _read_inputs(self) -> dict[Text, Vertex]:
        """Each check that the coin is the first input, by the outpoints that may follow."""
        others: dict[Text, Vertex] = {}
        for check, outpoints in self._hashed_twice_to(self._field(4, 36)):
            match outpoints:
                case (first,) if first == self._field(68, _HEAD):
                    pass
                case (first, Cut(Vertex("ITEM") as item, 0, None)) if first == self._field(68, _HEAD):
                    self._way.claim(item, check)
                case _:
                    continue
            self._text.explain(check)
            others[outpoints[1:]] = check
        return others

    def _read_heights(self, others: Collection[Text]) -> None:
        for check in self._way.open_checks():
            match check:
                case Vertex("WITHIN", (time, Vertex(number=int(height)), Vertex(number=stop))) if (
                    self._text.unsigned(time) == (self._field(-8, -4),) and 0 < height < _FIRST_DATE == stop
                ):
                    sequence, final = (self._field(-44, -40),), (b"\xff" * 4,)
                    not_final = [
                        each
                        for each in self._way.checks
                        if each.op == "NOT" and self._is_equality(each.args[0], sequence, final)
                    ]
                    check.require(not_final, "a final input may ignore this height")
                    self._text.explain(check, *not_final)
                    self.demands.append(NeedsHeight(height, () in others))

    def _state(self, number: int) -> Cut:
        """A value of the coin's state, from 1. The state is the end of the script."""
        stop = -_TAIL - _VALUE * (self.state_length - number)
        return self._field(stop - _VALUE, stop)

    def _read_state(self) -> None:
        if count := self.state_length:
            marker, start = self._way.script[self._way.state_at : -_VALUE * count], self._state(1).start
            if self._required((self._field(start - len(marker), start),), (marker,)):
                self.fields |= {(self._state(number),): f"state:{number}" for number in range(1, count + 1)}

    def _read_outputs(self, others: Collection[Text]) -> None:
        match [*self._hashed_twice_to(self._field(-40, -8))]:
            case [(check, (*next_coin, Cut(Vertex("ITEM") as outputs, 0, None)))]:
                self._way.claim(outputs, check)
            case _:
                return
        if next_coin:
            self.demands.append(self._next_coin(check, next_coin))
        paid, named = self._read_payments(outputs), 0
        while not paid and (fields := self._read_address(outputs, named, named + bool(next_coin))):
            self.fields, named = self.fields | fields, named + 1
            self._named.append((check, {*fields.values()}))
        self._text.allow(outputs, _OUTPUT * (paid + named))
        self._text.explain(check)
        if next_coin or paid or named:
            check.require(others, "two coins could be spent together, and both point at one output")
        if next_coin or named:
            check.require(self._is_unparked(others), "a spend could be dated ahead, and so block all others")

    def _read_payments(self, outputs: Vertex) -> int:
        """They must be the first of the claimed outputs, so that none is read from inside another."""
        count = 0
        while found := [
            (check, b[0])
            for check, a, b in self._equalities()
            if a == (Cut(outputs, _OUTPUT * count, _OUTPUT * (count + 1)),) and len(b) == 1
        ]:
            check, output = found[0]
            if not isinstance(output, bytes) or output[8:12] + output[32:] != _BEFORE_HASH + _AFTER_HASH:
                raise check.refusal("this is no payment to an address")
            self._text.explain(check)
            self.demands.append(NeedsPayment(output[12:32], int.from_bytes(output[:8], "little")))
            count += 1
        return count

    def _read_address(self, outputs: Vertex, place: int, index: int) -> dict[Text, str]:
        amount, before, key_hash, after = (
            Cut(outputs, _OUTPUT * place + start, _OUTPUT * place + stop)
            for start, stop in ((0, 8), (8, 12), (12, 32), (32, 34))
        )
        if not self._required((before, after), (_BEFORE_HASH + _AFTER_HASH,)):
            return {}
        last_first = (*(Cut(outputs, at, at + 1) for at in reversed(range(key_hash.start, after.start))),)
        return {(amount,): f"output:{index}:satoshis", last_first: f"output:{index}:address"}

    def _is_unparked(self, others: Collection[Text]) -> bool:
        undated = (self._field(-8, -4),), (bytes(4),)
        found = [
            check
            for check in self._way.checks
            for a, b in ((check.args, check.args[::-1]) if check.op == "BOOLOR" else ())
            if self._is_equality(a, *undated) and any(self._is_equality(b, each, ()) for each in others)
        ]
        self._text.explain(*found)
        heights = [each for each in self.demands if isinstance(each, NeedsHeight)]
        if heights:  # the spend is dated, so only the other half can hold
            return bool(found) and heights[0].is_alone
        return self._required(*undated) or bool(found)

    def _next_coin(self, check: Vertex, text: list[bytes | Cut]) -> NeedsNextCoin:
        """An amount, and this coin's own script, in which some values of the state may be others."""
        check.require(self._is_whole_script, "after a CODESEPARATOR the next coin would lack some code")
        held = self._field(-_TAIL, -44)
        match text[0]:
            case Cut(Vertex("NUM2BIN", (amount, _), size=8), 0, 8):
                fee_cap = self._read_amount(amount, held)
            case other:
                check.require(other == held, "the next coin's amount is not understood")
                fee_cap = 0
        new = iter(each for each in text[1:] if isinstance(each, Cut) and each.base is not self._preimage)
        kept = [each for each in text[1:] if isinstance(each, Cut) and each.base is self._preimage]
        script: list[Cut] = [self._field(_HEAD, -_TAIL - _VALUE * self.state_length)]
        for number in range(1, self.state_length + 1):
            value = self._state(number)
            if not any(
                (cut.start == _HEAD or cut.start <= value.start) and value.start < (cut.stop or 0)
                for cut in kept
            ):
                match value := next(new, value):
                    case Cut(
                        Vertex("NUM2BIN", (Vertex("NUM", (Vertex("ITEM"),)) as hint, _), size=33), 0, 32
                    ):
                        self._change(hint, f"next-state:{number}", 256**_VALUE)
                    case _:
                        raise check.refusal("the next coin's state is not understood")
            script.append(value)
        check.require((*text[1:],) == joined(*script), "the next coin may have other code")
        return NeedsNextCoin(fee_cap)

    def _read_amount(self, amount: Vertex, held: Cut) -> int:
        """held + deposit − withdrawal − fee. Gives the most that the fee can be."""
        amount.require(
            self._text.held_to(amount, 1, AMOUNT_LIMIT), "the next coin's amount has no range check"
        )
        fee_cap = 0
        while self._text.unsigned(amount) != (held,):
            amount.require(amount.op in ("ADD", "SUB"), "the next coin's amount is not understood")
            op, (amount, hint) = amount.op, amount.args
            if op == "ADD" and amount.op == "NUM":
                amount, hint = hint, amount
            hint.require(
                hint.op == "NUM" and hint.args[0].op == "ITEM", "this change in value is not understood"
            )
            stop = min([stop for _, _, stop in self._way.range_of(hint)], default=AMOUNT_LIMIT)
            if op == "SUB" and 1 < stop < AMOUNT_LIMIT and not fee_cap and self._text.held_to(hint, 0, stop):
                self._way.claim(hint.args[0], hint, "fee")
                fee_cap = stop - 1
            else:
                self._change(hint, "deposit" if op == "ADD" else "withdrawal", AMOUNT_LIMIT)
        return fee_cap

    def _change(self, hint: Vertex, name: str, limit: int) -> None:
        is_new = hint not in self.changes and name not in dict(self.changes.values())
        hint.require(
            is_new and self._text.held_to(hint, 0, limit), f"{name} is used twice, or has no range check"
        )
        self._way.claim(hint.args[0], hint, name)
        self.changes[hint] = name, limit


def _state_length(way: Route) -> int:
    if way.state_at is None:
        return 0
    match [data for _, _, data in instructions(way.script[way.state_at + 1 :])]:
        case [bytes(state)] if state and len(state) % _VALUE == 0:
            return len(state) // _VALUE
    raise Uncertified(way.state_at, "what follows RETURN is no state")
