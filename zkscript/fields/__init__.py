"""Finite fields, off chain and in script: the tower, and in `packed` whole elements in one number."""

from zkscript.fields.machine import Machine, ScriptMachine, coordinate_names
from zkscript.fields.tower import Element, Fq, Fq2, Fq6, Fq12, Tower

__all__ = ["Element", "Fq", "Fq2", "Fq6", "Fq12", "Machine", "ScriptMachine", "Tower", "coordinate_names"]
