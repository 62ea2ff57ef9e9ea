"""Computes off chain what a lock asks its spender for, and lays out the unlocking script."""
