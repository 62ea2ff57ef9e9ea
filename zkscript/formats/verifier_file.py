"""The verifier file. docs/verifier-file.md describes it, and what later releases owe to it."""

import hashlib
import json
from collections import defaultdict
from pathlib import Path
from typing import TypeVar

from zkscript.errors import InputError
from zkscript.formats import snarkjs
from zkscript.formats.files import StrPath, about, read_bytes, write_atomically
from zkscript.formats.json_fields import expect, parse_json
from zkscript.locks import Verifier
from zkscript.pairing import Form
from zkscript.script.compiled import CompiledScript, Listing, Marks

FORMAT_VERSION = 1
MAX_BYTES = 64_000_000

T = TypeVar("T")


def write_verifier(verifier: Verifier, path: StrPath) -> Path | None:
    """Write the file. Coins may depend on what it replaces, so that is kept: returns where, if so."""
    path, content = Path(path), _text(verifier).encode()
    with about(path):
        backup = None
        if path.is_file() and path.stat().st_size and (old := read_bytes(path, MAX_BYTES)) != content:
            backup = path.with_name(f"{path.name}.{hashlib.sha256(old).hexdigest()[:8]}.bak")
            write_atomically(backup, old)
        write_atomically(path, content)
    return backup


def _text(verifier: Verifier) -> str:
    script = verifier.script
    fields = {
        "format_version": FORMAT_VERSION,
        "scheme": "groth16",
        "curve": verifier.key.curve.name,
        "method": verifier.method,
        "form": verifier.form.value,
        "threshold": verifier.threshold,
        "longest_number": script.longest_number,
        "estimated_milliseconds": script.milliseconds,
        "stack_bytes": script.stack_bytes,
        "unlock_size": script.unlock_size,
        "unlock_layout": script.hints,
        "key": snarkjs.key_document(verifier.key),
        "checks": _by_name(script.listing.checks),
        "parts": _by_name(script.listing.parts),
        "locking_script_sha256": hashlib.sha256(script.code).hexdigest(),
        "locking_script": script.code.hex(),
    }
    return "{\n" + ",\n".join(f'  "{name}": {json.dumps(value)}' for name, value in fields.items()) + "\n}\n"


def _by_name(marks: Marks) -> dict[str, list[int]]:
    offsets = defaultdict(list)
    for offset, name in marks:
        offsets[name].append(offset)
    return offsets


def read_verifier(path: StrPath) -> Verifier:
    """Read a verifier file of this release or any earlier one."""
    with about(path):
        document = parse_json(read_bytes(path, MAX_BYTES))
        if not isinstance(document, dict) or not {"format_version", "locking_script"} & document.keys():
            raise InputError("is not a verifier file; `zkscript gen-verifier` makes one from a key")
        return _parse(_Fields(document))


class _Fields:
    def __init__(self, document: dict[str, object]) -> None:
        self._document = document

    def get(self, name: str, kind: type[T]) -> T:
        with about(name):
            return expect(self._document.get(name), kind)

    def optional(self, name: str, kind: type[T]) -> T | None:
        return None if self._document.get(name) is None else self.get(name, kind)

    def names(self, name: str) -> tuple[str, ...]:
        values = self.get(name, list)
        with about(name):
            return tuple(_label(value) for value in values)

    def marks(self, name: str) -> Marks:
        groups = self.get(name, dict).items()
        with about(name):
            return tuple(
                sorted(
                    (expect(each, int), _label(label))
                    for label, group in groups
                    for each in expect(group, list)
                )
            )


def _label(value: object) -> str:
    """Names from the file are shown on terminals, so they may hold no control character."""
    label = expect(value, str)
    if not label.isprintable() or len(label) > 100:
        raise InputError("a name is not a short line of text")
    return label


def _parse(fields: _Fields) -> Verifier:
    if (version := fields.get("format_version", int)) != FORMAT_VERSION:
        raise InputError(
            f"format_version: this release reads version {FORMAT_VERSION}, not {version}; upgrade"
        )
    if fields.get("scheme", str) != "groth16":
        raise InputError("scheme: this release knows only groth16; upgrade")
    key_document = fields.get("key", dict)
    with about("key"):
        key = snarkjs.parse_key(key_document)
    form = next((form for form in Form if form.value == fields.get("form", str)), None)
    if form is None or form.method != fields.get("method", str):
        raise InputError("form: is not a form of this method that this release knows")
    if fields.get("curve", str) != key.curve.name:
        raise InputError("curve: is not the key's")
    script = CompiledScript(
        listing=Listing(_code(fields), fields.marks("checks"), fields.marks("parts")),
        hints=fields.names("unlock_layout"),
        unlock_size=fields.get("unlock_size", int),
        longest_number=fields.get("longest_number", int),
        milliseconds=fields.get("estimated_milliseconds", int),
        stack_bytes=fields.get("stack_bytes", int),
    )
    if not script.listing.parts or script.listing.parts[0][0] != 0:
        raise InputError("parts: must start at offset 0")
    return Verifier(key, form, fields.optional("threshold", int), script)


def _code(fields: _Fields) -> bytes:
    try:
        code = bytes.fromhex(fields.get("locking_script", str))
    except ValueError:
        raise InputError("locking_script: is not hex") from None
    if hashlib.sha256(code).hexdigest() != fields.get("locking_script_sha256", str):
        raise InputError("locking_script: does not match locking_script_sha256, so the file is damaged")
    return code
