"""Locks that users write themselves, as one Python function. docs/schemes.md describes them."""

from zkscript.custom.builder import Builder
from zkscript.custom.statement import CustomStatement
from zkscript.custom.values import Value

__all__ = ["Builder", "CustomStatement", "Value"]
