"""What each step of `work` costs. The figures are fitted to compiled locks and to timed checks."""

from collections.abc import Mapping
from typing import TypeAlias

from zkscript.batching.work import Work

Prices: TypeAlias = Mapping[str, float]

BYTES: Prices = {
    "script": 1110,
    "equation": 2580,
    "two walks": 8620,
    "exponent": 60,
    "supplied G1": 3750,
    "supplied G2": 623,
    "supplied GT": 2270,
    "supplied data": 10,
    "GT check": 2780,
    "hash to G1": 1530,
    "cofactor": 3850,
    "hash to G2": 10600,
    "hash to scalar": 376,
    "power tables": 219,
    "power table": 1590,
    "power limb": 89,
    "stored power": 392,
    "G1 doubling": 46,
    "G1 lookup": 115,
    "G1 table entry": 133,
    "G1 stored entry": 83,
    "G2 doubling": 190,
    "G2 lookup": 465,
    "G2 table entry": 503,
    "G2 stored entry": 30,
    "G2 check": 5800,
    "supplied scalar": 40,
}
"""Of the locking and the unlocking script together."""

MICROSECONDS: Prices = {
    "equation": 42500,
    "pairing": 12000,
    "G1 power bit": 35,
    "GT power bit": 150,
    "G1 known bit": 33,
    "G2 known bit": 65,
    "G1 doubling": 20,
    "G1 lookup": 27,
    "G1 table entry": 77,
    "G1 stored entry": 77,
    "G2 doubling": 40,
    "G2 lookup": 54,
    "G2 table entry": 120,
    "G2 stored entry": 120,
}
"""Off chain. Reading and hashing the items is left out, since batching does not change it."""


def price(work: Work, prices: Prices) -> int:
    return round(sum(count * prices.get(step, 0) for step, count in work.items()))
