"""Computes off chain what a lock asks its spender for, and lays out the unlocking script."""

from unlock_builders.groth16 import Groth16Witness
from unlock_builders.unlocking import attempt_unlock, build_refund, build_unlock

__all__ = ["Groth16Witness", "attempt_unlock", "build_refund", "build_unlock"]
