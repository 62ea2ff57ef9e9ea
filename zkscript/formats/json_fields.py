"""Typed access to parsed JSON, with errors that name the field."""

import json
import re
from collections.abc import Callable
from typing import TypeVar

from zkscript.errors import InputError
from zkscript.formats.files import about

T = TypeVar("T")
U = TypeVar("U")
_KINDS = {dict: "an object", list: "a list", str: "a string", int: "a whole number"}


def parse_json(content: bytes) -> object:
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        raise InputError(
            f"is not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}"
        ) from None
    except UnicodeDecodeError:
        raise InputError("is not JSON: it is not text") from None
    except (ValueError, RecursionError):
        raise InputError("is not usable JSON: a number is too long, or it nests too deeply") from None


def expect(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind) or isinstance(value, bool):
        raise InputError("is missing" if value is None else f"must be {_KINDS[kind]}")
    return value


def natural(value: object) -> int:
    """A number that is not negative, from a JSON integer or a decimal string."""
    if isinstance(value, str) and re.fullmatch(r"[0-9]{1,200}", value):
        return int(value)
    if type(value) is int and value >= 0:
        return value
    raise InputError(f"{json.dumps(value)[:40]} is not a whole number that is zero or more")


class Fields:
    """The fields of one JSON object."""

    def __init__(self, document: dict[str, object]) -> None:
        self._document = document

    def get(self, name: str, kind: type[T]) -> T:
        with about(name):
            return expect(self._document.get(name), kind)

    def optional(self, name: str, kind: type[T]) -> T | None:
        return None if self._document.get(name) is None else self.get(name, kind)

    def parsed(self, name: str, kind: type[T], parse: Callable[[T], U]) -> U:
        value = self.get(name, kind)
        with about(name):
            return parse(value)

    def has(self, name: str) -> bool:
        return self._document.get(name) is not None
