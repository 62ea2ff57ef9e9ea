"""The default relay policy of a Bitcoin SV node, and fees."""

MAX_SCRIPT_BYTES = 500_000
MAX_NUMBER_BYTES = 10_000
MAX_STACK_BYTES = 100_000_000
MAX_TRANSACTION_BYTES = 10_000_000
MAX_VALIDATION_SECONDS = 1.0
LEAST_OUTPUT = 1
"""Satoshis. An output of less is dust."""

FEE_RATE = 100
"""Satoshis per 1,000 bytes, where the user names no rate."""


def fee(size: int, rate: int = FEE_RATE) -> int:
    """The satoshis that `size` bytes cost at `rate` satoshis per 1,000 bytes, rounded up."""
    return -(-size * rate // 1000)
