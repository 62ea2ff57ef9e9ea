"""The example schemes, with the pairings that Table 2 of the AutoBatch paper gives for each."""

import sys
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from random import Random

EXAMPLES = Path(__file__).parent.parent / "examples" / "autobatch"
sys.path.insert(0, str(EXAMPLES))
toolkit = import_module("toolkit")


@dataclass(frozen=True)
class Case:
    module: str
    paper: int
    forged: str
    """A value of the signature."""
    batcher_name: str = "batcher"
    sample_name: str = "sample"

    @property
    def batcher(self):
        return getattr(import_module(self.module), self.batcher_name)


RING, DIGITS, INPUT_BITS = 3, 5, 8
CASES = {
    "BLS": Case("bls", 2, "sig"),
    "CHP": Case("chp", 3, "sig"),
    "CL": Case("cl", 3, "c"),
    "HW, one signer": Case("hw", 4, "s2", "one_signer", "sample_one_signer"),
    "HW, many signers": Case("hw", 4, "s1", "many_signers", "sample_many_signers"),
    "Waters09": Case("waters09", 13, "sK"),
    "Hess": Case("hess", 2, "S1"),
    "ChCh": Case("chch", 2, "S2"),
    "Waters05": Case("waters05", DIGITS + 3, "S3"),
    "CYH": Case("cyh", 2, "u1"),
    "Boyen": Case("boyen", 3 * RING + 1, "S2"),
    "BBS": Case("bbs", 2, "T3"),
    "VRF": Case("vrf", INPUT_BITS + 3, "y"),
    "ChCh and Hess": Case("chch_hess", 2, "S2"),
}


@cache
def sample(name, size):
    case = CASES[name]
    return getattr(import_module(case.module), case.sample_name)(Random(name), size)


def changed(item, **values):
    return item.scheme.item(**{**item.values, **values})


def shifted(item, name, sign=1):
    """The item with one of its points moved by a generator."""
    value = item.values[name]
    generator = toolkit.G1 if len(value) == 2 else toolkit.G2
    return changed(item, **{name: toolkit.product(value, toolkit.power(generator, sign))})


def with_ones(rows, exponents):
    """In place of `with_exponents`: the product of the equations with no random exponents."""
    return [row.extended(dict.fromkeys(exponents, 1)) for row in rows]
