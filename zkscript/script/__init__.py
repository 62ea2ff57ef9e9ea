"""The compiler: values with proven bounds, reductions under a threshold, stack scheduling, bytes."""

from zkscript.script.compiled import CompiledScript
from zkscript.script.compiler import compile_program
from zkscript.script.program import Program
from zkscript.script.residues import Modulus, Residue, Scalar
from zkscript.script.values import Bytes, Number

__all__ = ["Bytes", "CompiledScript", "Modulus", "Number", "Program", "Residue", "Scalar", "compile_program"]
