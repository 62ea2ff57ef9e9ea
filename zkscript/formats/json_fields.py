"""Typed access to parsed JSON, with errors that name the field."""

import json
import re
from typing import TypeVar

from zkscript.errors import InputError

T = TypeVar("T")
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
