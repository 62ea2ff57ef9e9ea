"""Method `packed`: the Miller loop on packed numbers, and a residue check for a final exponentiation.

Let λ = n + c₁·q + c₂·q² + …, a multiple of r. A product F of Miller values has pairing one exactly
when some d puts F·d^λ in Fq6 (after Novakovic and Eagen, "On Proving Pairings", 2024). The spender
supplies d as g + W, which is never zero; dⁿ rides on the loop, and the rest is Frobenius maps.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from zkscript.curves import G1, Combination, Curve
from zkscript.fields import Fq12
from zkscript.fields.packed import Packed, PackedRing
from zkscript.fields.packed.lanes import Coefficients
from zkscript.pairing.equation import Equation, Multiple, Pair
from zkscript.pairing.miller import miller_loop, require_in_g2, walk_only
from zkscript.pairing.packed_walk import PackedWalk, cubic_model
from zkscript.pairing.powers import Power, PowerTables, powers_of
from zkscript.pairing.tower_method import miller_value


def witness_names(equation: Equation) -> list[str]:
    return [equation.hint_name(f"residue.{i}") for i in range(6)]


def separate(equation: Equation) -> tuple[list[tuple[Pair, G1]], list[Power], Fq12]:
    """What F is the product of: the pairs that the loop walks, the inputs' powers, and a constant."""
    curve, walked, fixed = equation.curve, [], list(equation.fixed)
    powers: list[Power] = []
    for pair in equation.pairs:
        if isinstance(pair.p, Combination):
            powers += powers_of(curve, pair)
            fixed += [Pair(pair.name, pair.p.base, pair.q)] if pair.p.base else []
        else:
            walked.append((pair, pair.p))
    constant = miller_value(curve, fixed)
    if equation.target:  # divide by a Miller value whose pairing is the target
        constant *= equation.target ** pow(-curve.final_exponent, -1, curve.r)
    return walked, powers, constant


def require_with_packed(equation: Equation, ring: PackedRing) -> None:
    curve, program, lanes = equation.curve, ring.program, ring.lanes
    with program.part("public inputs"):
        walked, powers, constant = separate(equation)
    if len(walked) % lanes.count:  # fill the idle lane with a known pair, and divide that out
        filler = Pair("filler", curve.g1.generator, curve.g2.generator)
        walked.append((filler, curve.g1.generator))
        constant *= miller_value(curve, [filler]).conjugate()
    constant *= curve.tower.w ** (len(walked) * cubic_model(curve, lanes).odd_lines)

    with program.part("public inputs"):
        tables = PowerTables(curve, ring, powers) if powers else None
    with program.part("residue witness"):
        g = [ring.modulus.hint(name, "hint is below q") for name in witness_names(equation)]
        witness: Coefficients = {**dict(zip(lanes.torus_powers, g, strict=True)), 1: 1}
        d = {sign: ring.mix([ring.polynomial(witness | {1: sign})]).compact() for sign in (1, -1)}
    with program.part("point set-up"):
        walks = [
            PackedWalk(curve, ring, walked[i : i + lanes.count]) for i in range(0, len(walked), lanes.count)
        ]

    def riders(position: int) -> Iterator[Packed]:
        if digit := curve.loop[-1 - position]:
            yield d[digit]
        if tables:
            with program.part("public inputs"):
                entries = tables.factors(position)
            yield from entries

    with program.part("accumulator"), program.loop():
        f = miller_loop(curve, walks, _step, riders)
    with program.part("subgroup check"):
        require_in_g2(curve, walks)
    with program.part("final check"):
        f = ring.multiply_lanes(f * _closing_factor(curve, ring, witness, constant))
        f = ring.only(f, 0)
        program.require(f.is_even(), equation.check)
        program.require(f.is_zero().equals(0), "Miller value is not zero")


def require_multiples_with_packed(curve: Curve, ring: PackedRing, multiples: Sequence[Multiple]) -> None:
    count, unused = ring.lanes.count, curve.g1.generator
    for start in range(0, len(multiples), count):
        claims = multiples[start : start + count]
        walk = PackedWalk(curve, ring, [(Pair(each.name, unused, each.point), unused) for each in claims])
        with ring.program.loop():
            walk_only(curve, [walk])
        for lane, each in enumerate(claims):
            walk.require_at(lane, each.multiple, each.check)


def _step(f: Packed | None, factors: list[Packed]) -> Packed:
    """f² comes last, so that the factors' product can share its reductions with the squaring's."""
    product = _product(factors)
    return product if f is None else f.square() * product


def _product(factors: Sequence[Packed]) -> Packed:
    middle = len(factors) // 2
    return _product(factors[:middle]) * _product(factors[middle:]) if middle else factors[0]


def _closing_factor(curve: Curve, ring: PackedRing, witness: Coefficients, constant: Fq12) -> Packed:
    """An element whose lanes multiply to the constant times d to the c₁·q + c₂·q² + …"""
    lanes, last = ring.lanes, ring.lanes.count - 1
    images = [
        ring.polynomial(lanes.transform(witness, partial(_signed_frobenius, sign, power), 0))
        for power, sign in enumerate(curve.frobenius_digits, start=1)
    ]
    torus = lanes.torus(constant, last)
    stored = ring.one
    if torus is not None:
        coordinates = map(ring.modulus.stored, torus)
        stored = ring.polynomial({**dict(zip(lanes.torus_powers, coordinates, strict=True)), 1: 1})
    return ring.mix([_product(images), stored]) if last else _product([*images, stored])


def _signed_frobenius(sign: int, power: int, value: Fq12) -> Fq12:
    return value.frobenius(power) if sign > 0 else value.frobenius(power).conjugate()
