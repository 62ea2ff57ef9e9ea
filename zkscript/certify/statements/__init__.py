"""The specification: what must hold of each kind of statement.

Each function runs on marks. Where it takes a hint or requires something, the `Matcher` finds the same in the
script, or refuses it. So it reads as the verifier that the script is shown to be.
"""

from zkscript.certify.demands import (
    Plain,
    PlainBeacon,
    PlainKey,
    PlainOpening,
    PlainPlonkKey,
    PlainProduct,
    PlainSigners,
)
from zkscript.certify.equations import PairingMethod
from zkscript.certify.statements.base import Specified
from zkscript.certify.statements.groth16 import Groth16Spec
from zkscript.certify.statements.plonk import PlonkSpec
from zkscript.certify.statements.products import OpeningSpec, ProductSpec
from zkscript.certify.statements.signatures import BeaconSpec, SignersSpec


def specified(method: PairingMethod, statement: Plain) -> Specified:
    match statement:
        case PlainKey():
            return Groth16Spec(method, statement)
        case PlainPlonkKey():
            return PlonkSpec(method, statement)
        case PlainProduct():
            return ProductSpec(method, statement)
        case PlainOpening():
            return OpeningSpec(method, statement)
        case PlainSigners():
            return SignersSpec(method, statement)
        case PlainBeacon():
            return BeaconSpec(method, statement)
