"""BLS signatures: e(generator, S) is the product of each e(key, hashed message), or the mirror of that."""

from collections.abc import Sequence
from itertools import combinations

from zkscript.certify.demands import OPEN, PlainBeacon, PlainSigners, Point
from zkscript.certify.equations import Argument, PairingClaim, PairingMethod
from zkscript.certify.spec import flat
from zkscript.certify.spelling import SIGHASH, Spelled, known_bytes
from zkscript.certify.statements import hashing, points
from zkscript.certify.statements.base import Specified


class _Signature(Specified):
    def require_signed(self, keys: Sequence[Point], messages: Sequence[Spelled], tag: bytes) -> None:
        script, curve, degree = self.script, self.curve, 3 - len(keys[0]) // 2
        signature = points.on_curve(script, degree, "the signature")
        if degree == 1:
            points.require_in_g1(script, signature, "the signature")
        generator = Argument(points.negated(script, flat(*curve.generator(3 - degree))), is_known=True)
        claim = PairingClaim(
            [(Argument(signature), generator) if degree == 1 else (generator, Argument(signature))]
        )
        for key, message in zip(keys, messages, strict=True):
            if (known := known_bytes(message)) is not None:
                point = hashing.of_known(curve, degree, known, tag)
                claim.fixed.append((point, key) if degree == 1 else (key, point))
            elif degree == 1:  # a pairing ignores the part outside G1, so the cofactor can go to the key
                cleared = Argument(curve.combination([(key, 1 - curve.seed)]) or (), is_known=True)
                claim.pairs.append((Argument(hashing.uncleared(script, 1, message, tag)), cleared))
            else:
                claim.pairs.append(
                    (Argument(key, is_known=True), Argument(hashing.in_g2(self.method, message, tag)))
                )
        self.claims.append(claim)


class SignersSpec(_Signature):
    """The messages must differ, or one signer could cancel another's key."""

    def __init__(self, method: PairingMethod, signers: PlainSigners) -> None:
        super().__init__(method)
        self.authority = signers.keys, signers.tag
        self._messages = [
            (*each,) if isinstance(each, bytes) else self.script.data() if each == OPEN else SIGHASH
            for each in signers.messages
        ]
        for a, b in combinations(self._messages, 2):
            self.script.require_different(a, b, "two messages")
        self.require_signed(signers.keys, self._messages, signers.tag)

    def require_apart(self, other: Specified) -> tuple[int, ...]:
        assert isinstance(other, SignersSpec)
        self.script.require(len(self._messages) == 1, "a batch of aggregates is not understood")
        self.script.require_different(self._messages[0], other._messages[0], "two messages")
        return ()


class BeaconSpec(_Signature):
    """A round's message is the hash of its number, on a chained network after any bytes of the spender's."""

    def __init__(self, method: PairingMethod, beacon: PlainBeacon) -> None:
        super().__init__(method)
        previous = self.script.data() if beacon.is_chained else ()
        message = self.script.spelling.sha256((*previous, *beacon.round.to_bytes(8, "big")))
        self.require_signed([beacon.key], [message], beacon.tag)

    def finish(self) -> dict[int, str]:
        """The script ends with the randomness, which is true as any hash is."""
        for check in [check for check in self.script.own_checks() if check.op == "SHA256"][:1]:
            self.script.spelling(check)
            self.script.way.account_for(check)
        return {}
