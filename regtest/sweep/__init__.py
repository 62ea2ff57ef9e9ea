"""Measures the size and validation time of scripts on a node, and reports them beside the paper's.

Scripts come as bytes: nothing here knows how they are generated.
"""

from regtest.sweep.cases import Case, Unbuilt
from regtest.sweep.costs import Prices
from regtest.sweep.frontier import recommended
from regtest.sweep.measuring import DEFAULT_ROUNDS, measure
from regtest.sweep.paper import GROTH16_ONE_INPUT, GROTH16_TWO_INPUTS, PAIRING
from regtest.sweep.report import prepare_directory, write_report
from regtest.sweep.results import Machine, Point, Results
from regtest.sweep.script_files import compared_case

__all__ = [
    "DEFAULT_ROUNDS",
    "GROTH16_ONE_INPUT",
    "GROTH16_TWO_INPUTS",
    "PAIRING",
    "Case",
    "Machine",
    "Point",
    "Prices",
    "Results",
    "Unbuilt",
    "compared_case",
    "measure",
    "prepare_directory",
    "recommended",
    "write_report",
]
