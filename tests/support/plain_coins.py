"""A lock that is quick to make and to run, and coins of a key that can fund it."""

import json
from functools import cache
from hashlib import sha256
from pathlib import Path

from coin_tools import OWNER, address, key_file, saved

import zkscript
from zkscript import composing
from zkscript.transaction.signatures import paying

SECRET = b"open sesame"
OWNERS_SCRIPT = paying(OWNER.public_key.hash160(), 0).script_pubkey


@cache
def hash_lock(height=10**6):
    refund = composing.after(height) & composing.signed_by(address(OWNER))
    return zkscript.gen_verifier(composing.sha256(sha256(SECRET).digest(), name="secret") | refund)


def write_files():
    """Leaves verifier.json, witness.json and key.wif in the working folder."""
    saved(hash_lock())
    key_file(OWNER)
    Path("witness.json").write_text(json.dumps({"secret": SECRET.hex()}))
