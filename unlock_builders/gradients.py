"""The hints of method `tower`: a gradient for each move of each point, and one inverse."""

from zkscript.fields import Machine, coordinate_names
from zkscript.fields.tower import F
from zkscript.pairing import Equation
from zkscript.pairing.tower_method import easy_part, miller_value


class Recorder(Machine):
    """Runs the script's own formulas off chain, and notes each quotient under the name of its hint."""

    def __init__(self) -> None:
        self.hints: dict[str, int] = {}

    def divide(self, numerator: F, denominator: F, name: str, check: str) -> F:
        quotient = numerator / denominator
        self.hints.update(zip(coordinate_names(name, quotient), quotient.integers(), strict=True))
        return quotient


def tower_hints(equation: Equation) -> dict[str, int]:
    recorder = Recorder()
    easy_part(miller_value(equation.curve, equation.pairs, recorder), recorder)
    return recorder.hints
