"""The tower against py_ecc, off chain and in script."""

import operator

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.bench import Bench
from support.cases import each_curve
from support.reference import below, elements, theirs

from zkscript.fields import Fq, Fq12
from zkscript.pairing.tower_method import easy_part
from zkscript.script.opcodes import length

FIELDS = {
    "Fq": lambda tower: Fq(tower, 1),
    "Fq2": lambda tower: tower.xi,
    "Fq6": lambda tower: tower.one.c0,
    "Fq12": lambda tower: tower.one,
}
each_field = pytest.mark.parametrize("field", FIELDS.values(), ids=FIELDS)
LAWS = [operator.add, operator.sub, operator.mul, lambda a, b: -a * b, lambda a, b: 3 * a - b**3]


def reference(curve, element):
    """py_ecc has no Fq6, so that is taken inside Fq12."""
    return theirs(curve, Fq12(element, element.constant(0)) if len(element.scalars()) == 6 else element)


@each_curve
@each_field
@given(data=st.data())
def test_arithmetic_is_py_eccs(curve, field, data):
    a, b = (data.draw(elements(field(curve.tower))) for _ in "ab")
    x, y = reference(curve, a), reference(curve, b)
    for law in LAWS:
        assert reference(curve, law(a, b)) == law(x, y)
    assert reference(curve, a.square()) == x * x
    if not b.is_zero():
        assert reference(curve, a / b) * y == x
        assert b**-2 * b * b == b**0 == b.constant(1)


@each_curve
@each_field
def test_zero_has_no_inverse(curve, field):
    with pytest.raises(ZeroDivisionError):
        field(curve.tower).constant(0).inverse()


@each_curve
@settings(max_examples=3)
@given(data=st.data())
def test_frobenius_maps_raise_to_powers_of_q(curve, data):
    f = data.draw(elements(curve.tower.one))
    assert theirs(curve, f.frobenius(1)) == theirs(curve, f) ** curve.q
    assert f.frobenius(2) == f.frobenius(1).frobenius(1)
    assert f.frobenius(3) == f.frobenius(2).frobenius(1)
    assert f.conjugate() == f.frobenius(3).frobenius(3)


@each_curve
@given(data=st.data())
def test_cyclotomic_squaring_squares_what_the_easy_part_gives(curve, data):
    f = easy_part(data.draw(elements(curve.tower.one).filter(lambda f: not f.is_zero())))
    assert f.cyclotomic_square() == f * f


@each_curve
@pytest.mark.parametrize("n", [2, 3, 6, 12])
def test_an_nth_power_has_n_roots_and_xi_has_none(curve, n):
    element = curve.g2.generator.x
    roots = (element**n).roots(n)
    assert element in roots
    assert len(set(roots)) == n
    assert {root**n for root in roots} == {element**n}
    assert curve.tower.xi.roots(n) == []


@each_curve
@each_field
@settings(max_examples=4)
@given(data=st.data(), threshold=st.sampled_from([0, 200, 2000]))
def test_script_computes_what_is_computed_off_chain(curve, field, data, threshold):
    def formulas(a, b, fixed):
        more = [a.frobenius(1), a.frobenius(2), a.cyclotomic_square()] if isinstance(a, Fq12) else []
        return [*(law(a, b) for law in LAWS), a * fixed + fixed, (a * b).square().square(), *more]

    a, b, fixed = (data.draw(elements(field(curve.tower))) for _ in "abc")
    bench = Bench(curve, max(threshold, length(curve.q**2)))
    assert bench.elements(*formulas(bench.element(a), bench.element(b), fixed)) == formulas(a, b, fixed)


@each_curve
@pytest.mark.parametrize("coordinate", range(12))
def test_every_coordinate_counts_in_a_test_for_zero(curve, coordinate):
    unit = curve.tower.one.with_scalars([int(i == coordinate) for i in range(12)])
    for value, failing in ((unit, "is zero"), (unit - unit, "is not zero")):
        for check in ("is zero", "is not zero"):
            bench = Bench(curve)
            require = bench.machine.require_zero if check == "is zero" else bench.machine.require_nonzero
            require(bench.element(value) + bench.element(-unit) + unit, check)  # q stands for zero
            assert bench.stopped_by() == (check if check == failing else None)


@each_curve
@settings(max_examples=5)
@given(data=st.data())
def test_a_quotient_passes_only_if_it_is_right(curve, data):
    numerator, denominator = data.draw(elements(curve.tower.xi)), curve.g2.generator.x
    error = data.draw(below(curve.q).filter(bool))
    for wrong, expected in ((0, None), (error, "is the quotient")):
        bench = Bench(curve)
        bench.machine.divide(bench.element(numerator), bench.element(denominator), "h", "is the quotient")
        bench.recorder.divide(numerator, denominator, "h", "is the quotient")
        bench.hints["h.1"] = (bench.hints["h.1"] + wrong) % curve.q
        assert bench.stopped_by() == expected
