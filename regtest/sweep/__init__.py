"""Measures the size and validation time of scripts on a node, and reports them beside the paper's.

Only `subjects` and `building` know how scripts are generated. The rest takes them as bytes.
"""

from regtest.sweep.building import DEFAULT_THRESHOLDS, METHODS, build_cases
from regtest.sweep.cases import Case, Unbuilt, compared_case
from regtest.sweep.costs import Prices
from regtest.sweep.frontier import recommended
from regtest.sweep.measuring import DEFAULT_ROUNDS, measure
from regtest.sweep.paper import GROTH16_ONE_INPUT, GROTH16_TWO_INPUTS, PAIRING
from regtest.sweep.report import prepare_directory, write_report
from regtest.sweep.results import Machine, Point, Results
from regtest.sweep.subjects import PAPER_SUBJECTS, Subject

__all__ = [
    "DEFAULT_ROUNDS",
    "DEFAULT_THRESHOLDS",
    "GROTH16_ONE_INPUT",
    "GROTH16_TWO_INPUTS",
    "METHODS",
    "PAIRING",
    "PAPER_SUBJECTS",
    "Case",
    "Machine",
    "Point",
    "Prices",
    "Results",
    "Subject",
    "Unbuilt",
    "build_cases",
    "compared_case",
    "measure",
    "prepare_directory",
    "recommended",
    "write_report",
]
