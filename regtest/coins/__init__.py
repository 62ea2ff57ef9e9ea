"""Moves coins into and out of a lock, on any node or with none. docs/coins.md is the manual."""
