"""Locks for the certifier's tests, and what it says of their bytes."""

from dataclasses import replace
from functools import cache

import zkscript
from support.trapdoor import Trapdoor, g2
from zkscript.certify.certificate import certify
from zkscript.certify.lifting import lift
from zkscript.certify.matching import Matcher
from zkscript.certify.spec import CURVES
from zkscript.certify.spend import SpendChecks
from zkscript.certify.strings import Strings
from zkscript.groth16.keys import Commitment
from zkscript.lock.certifying import parts_of, require_as_described


def trapdoor(curve, inputs=1):
    return Trapdoor(curve, ic=tuple(range(1009, 1009 + 42 * (inputs + 1), 42)))


def key_with_commitments(curve, *committed, **fields):
    """It has one public input. Each commitment is to those inputs."""
    commitments = (Commitment(g2(curve, 7), g2(curve, 11 + i), each) for i, each in enumerate(committed))
    return replace(trapdoor(curve, 1 + len(committed)).key, commitments=tuple(commitments), **fields)


@cache
def verifier_for(curve, method, threshold=None, source="free"):
    key = trapdoor(curve).key
    return zkscript.gen_verifier(key, method=method, threshold=threshold, inputs={1: source}, allow_weak=True)


def certified(verifier):
    """The certificate, which must be as the lock describes itself."""
    certificate = certify(verifier.locking_script, parts_of(verifier.lock))
    require_as_described(certificate, verifier.lock, verifier.is_first_release)
    return certificate


def matcher_for(script, curve):
    """To hold a script with no branches to a specification of the test's own."""
    [way] = lift(script, 10_000)
    text = Strings(way)
    return Matcher(way, text, SpendChecks(way, text), CURVES[curve.name])
