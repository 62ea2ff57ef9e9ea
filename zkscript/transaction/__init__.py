"""What a script can demand of the transaction that spends it."""

from zkscript.transaction.conditions import Address, Refund, require_refund, require_signature
from zkscript.transaction.sighash import signature_hash
from zkscript.transaction.spend import Spend

__all__ = ["Address", "Refund", "Spend", "require_refund", "require_signature", "signature_hash"]
