"""Batches: a scheme's own document with `batch`, the count, and `items` if they are not all alike."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from zkscript.errors import InputError
from zkscript.formats.files import about
from zkscript.formats.json_fields import Fields, expect
from zkscript.formats.schemes.scheme import Document, Scheme
from zkscript.locks import BatchStatement, Statement
from zkscript.locks.batch import batch_of, check_count, repeated


def with_batches(scheme: Scheme) -> Scheme:
    return replace(
        scheme,
        parse=partial(_parse, scheme.parse),
        document=partial(_document, scheme.document),
        options=(*scheme.options, "batch"),
    )


def _parse(parse: Callable[[Document], Statement], document: Document) -> Statement:
    """An item has the document's fields where it has none of its own."""
    fields = Fields(document)
    common = {name: value for name, value in document.items() if name not in ("batch", "items")}
    count = check_count(fields.raw("batch")) if fields.has("batch") else 1
    if not fields.has("items"):
        return repeated(parse(common), count)
    entries, items = fields.get("items", list), []
    if len(entries) != count:
        raise InputError(f"items: has {len(entries):,} entries, and the batch is of {count} (--batch N)")
    for i, entry in enumerate(entries):
        with about(f"items[{i}]"):
            items.append(parse({**common, **expect(entry, dict)}))
    if any(item.curve is not items[0].curve for item in items):
        raise InputError("items: must all be on one curve")
    return batch_of(items)


def _document(document: Callable[[Any], dict[str, object]], statement: Statement) -> dict[str, object]:
    if not isinstance(statement, BatchStatement):
        return document(statement)
    items = statement.items
    return {"batch": len(items)} | (
        document(items[0]) if statement.is_uniform else {"items": [*map(document, items)]}
    )
