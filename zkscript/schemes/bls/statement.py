"""A lock that asks for a BLS signature, after draft-irtf-cfrg-bls-signature, on BLS12-381."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal, TypeAlias

from zkscript.certify.demands import PlainSigners
from zkscript.curves import BLS12_381, Curve
from zkscript.errors import InputError
from zkscript.lock.distinct import Batchable
from zkscript.pairing import Context
from zkscript.pairing.context import Given
from zkscript.pairing.equation import HOLDS
from zkscript.schemes.bls import Key, Signed, is_in_g1, key_weakness, require_signature
from zkscript.script.either import Data, is_zero, same_bytes

Message: TypeAlias = bytes | Literal["spender", "transaction"]
"""Fixed in the lock, any bytes that the spender supplies, or the spending input's signature hash."""


def message_name(index: int) -> str:
    return f"message.{index + 1}"


@dataclass(frozen=True)
class BlsStatement(Batchable):
    """One signature by each key on its own message, aggregated. The keys are all in one group.

    For an aggregate on one message, or a threshold signature, the one key is the group's.
    """

    kind = "bls"
    witness = item_name = "signature"
    subject = "messages"

    keys: tuple[Key, ...] = field(repr=False)
    messages: tuple[Message, ...]
    tag: bytes

    def __post_init__(self) -> None:
        if not self.keys or len(self.keys) != len(self.messages):
            raise InputError("there must be a key, and a message for each key")
        if len({is_in_g1(key) for key in self.keys}) > 1:
            raise InputError("the keys must all be in G1, or all in G2")
        determined = [message for message in self.messages if message != "spender"]
        if len(set(determined)) < len(determined):
            raise InputError("the messages must differ, or one signer could cancel another's key")

    @property
    def curve(self) -> Curve:
        return BLS12_381

    @property
    def title(self) -> str:
        kind = "a BLS signature" if len(self.keys) == 1 else f"a BLS aggregate on {len(self.keys)} messages"
        return f"{kind}, keys in {'G1' if is_in_g1(self.keys[0]) else 'G2'}"

    @property
    def demand(self) -> str:
        names = {"spender": "any message at all", "transaction": "the spending transaction"}
        kinds = dict.fromkeys(
            names[m] if isinstance(m, str) else "a message fixed in the lock" for m in self.messages
        )
        return f"a signature under the lock's key{'s' * (len(self.keys) > 1)} on {' and '.join(kinds)}"

    @property
    def is_bound(self) -> bool:
        return "transaction" in self.messages

    @property
    def terms(self) -> dict[str, str]:
        messages = {
            f"Message {i}": each if isinstance(each, str) else "0x" + each.hex()
            for i, each in enumerate(self.messages, start=1)
        }
        return {"Tag": self.tag.decode(), **messages}

    @property
    def weakness(self) -> str | None:
        return key_weakness(self.keys)

    @property
    def warnings(self) -> list[str]:
        return [
            f"message {i} is the spender's, so any signature that its key ever made with this tag will do"
            for i, message in enumerate(self.messages, start=1)
            if message == "spender"
        ]

    @property
    def plain(self) -> PlainSigners:
        return PlainSigners((*(key.integers() for key in self.keys),), self.messages, self.tag)

    def require(self, context: Context, compared: Sequence[int] = ()) -> Data:
        signed = [
            Signed(key, self._message(context, i), is_fixed=isinstance(self.messages[i], bytes))
            for i, key in enumerate(self.keys)
        ]
        # Without this, a rogue key could be made to cancel an honest one on a shared message.
        for a, b in combinations(signed, 2):
            context.machine.require(is_zero(same_bytes(a.message, b.message)), "messages are distinct")
        require_signature(context, self.tag, signed)
        return signed[0].message

    def why_not(self, given: Given, check: str) -> str | None:
        if not check.endswith(HOLDS):
            return None
        sizes = (
            "minimal-pubkey-size: keys in G1"
            if is_in_g1(self.keys[0])
            else "minimal-signature-size: keys in G2"
        )
        return (
            f"it was made with another key, message or tag; the lock uses the tag {self.tag.decode()} "
            f"(the field dst) and the variant {sizes}"
        )

    @property
    def authority(self) -> object:
        return self.keys, self.tag

    def check_repeats(self, count: int) -> None:
        if len(self.keys) > 1:
            raise InputError(
                'batch: each signature has one message; list the keys and messages under "items"'
            )
        if count > 1 and self.messages != ("spender",):
            raise InputError(
                "batch: the messages cannot differ, so one signature would count more than once; "
                'make the message "spender", or give each its own key or message under "items"'
            )

    def _message(self, context: Context, index: int) -> Data:
        source = self.messages[index]
        if isinstance(source, bytes):
            return source
        return context.sighash() if source == "transaction" else context.machine.data(message_name(index))

    @property
    def is_witness_public(self) -> bool:
        return not self.is_bound
