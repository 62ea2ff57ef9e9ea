"""What proofs have in common: public inputs, of which some may be fixed."""

from collections.abc import Mapping
from itertools import permutations, zip_longest

from zkscript.certify.equations import PairingMethod
from zkscript.certify.graph import Vertex
from zkscript.certify.spelling import Spelled
from zkscript.certify.statements.base import Specified


class ProofSpec(Specified):
    def __init__(self, method: PairingMethod, count: int, fixed: dict[int, int]) -> None:
        super().__init__(method)
        self.public, self.fixed = range(1, count + 1), fixed
        self.inputs: dict[int, Vertex] = {}
        """The node of each that is not fixed, once it is found."""

    def named_inputs(self) -> Mapping[int, Vertex | str]:
        return {i: self.inputs.get(i) or str(self.fixed.get(i, "ignored")) for i in self.public}

    def bytes_of(self, number: int) -> Spelled:
        """Of an input, little-endian."""
        if number in self.fixed:
            return (*self.fixed[number].to_bytes(32, "little"),)
        self.script.require(number in self.inputs, f"input {number} is hashed, but is in no sum")
        return self.script.spelling.little_endian(self.script.evaluation.scalar(self.inputs[number]), 32)

    def require_apart(self, other: Specified) -> tuple[int, ...]:
        """One check must compare the same inputs of both, unless they are fixed at different values."""
        assert isinstance(other, ProofSpec)
        known = [{*each.inputs, *each.fixed} for each in (self, other)]
        pairs = {i: (self.bytes_of(i), other.bytes_of(i)) for i in self.public if i in known[0] & known[1]}
        for check, strings in self.script.strings_that_differ():
            words = [[each[at : at + 32] for at in range(0, len(each), 32)] for each in strings]
            for a, b in permutations(words, 2):
                numbers = [next((i for i in pairs if pairs[i] == each), 0) for each in zip_longest(a, b)]
                if all(numbers):
                    self.script.text.explain(check)
                    return (*numbers,)
        numbers = [i for i in self.fixed.keys() & other.fixed.keys() if self.fixed[i] != other.fixed[i]]
        self.script.require(numbers, "no check says that two proofs are for different inputs")
        return (*sorted(numbers),)
