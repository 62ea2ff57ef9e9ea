"""A verifier: a locking script, and everything needed to unlock it without generating it again."""

from dataclasses import dataclass, field
from typing import get_args

from zkscript import policy
from zkscript.errors import InputError
from zkscript.groth16 import VerificationKey, require_proof
from zkscript.pairing import Form, Method, compile_smallest
from zkscript.script import CompiledScript


@dataclass(frozen=True)
class Verifier:
    key: VerificationKey = field(repr=False)
    form: Form
    threshold: int | None
    script: CompiledScript

    @property
    def locking_script(self) -> bytes:
        return self.script.code

    @property
    def method(self) -> str:
        return self.form.method

    @property
    def unlock_size(self) -> int:
        """The most bytes that the unlocking script takes."""
        return self.script.unlock_size

    @property
    def warnings(self) -> list[str]:
        """Why nodes with the default policy may not relay a spend."""
        size, warnings = len(self.locking_script), []
        if size > policy.MAX_SCRIPT_BYTES:
            warnings.append(
                f"the lock is {size:,} bytes, over the default limit of {policy.MAX_SCRIPT_BYTES:,} "
                "(-maxscriptsizepolicy): it can be funded, but nodes will not relay its spend"
            )
        if self.script.milliseconds > 850 * policy.MAX_VALIDATION_SECONDS:
            warnings.append(
                f"a slow node may take {self.script.milliseconds / 1000:.1f} s to validate a spend, "
                "and by default relays none that takes over 1 s (-maxnonstdtxvalidationduration)"
            )
        return warnings


def gen_verifier(key: VerificationKey, *, method: Method = "auto", threshold: int | None = None) -> Verifier:
    """The smallest verifier of that method in which no number is longer than `threshold` bytes."""
    if method not in get_args(Method):
        raise InputError(f"method: {method!r} is not one of {', '.join(get_args(Method))}")
    if threshold is not None and (type(threshold) is not int or threshold < 1):
        raise InputError(f"threshold: {threshold!r} is not a positive number of bytes")
    if key.commitments:
        raise InputError("the key has gnark commitments, which this release cannot verify in script")
    form, script = compile_smallest(key.curve, lambda script: require_proof(script, key), method, threshold)
    return Verifier(key, form, threshold, script)
