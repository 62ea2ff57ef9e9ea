"""The solver that a verifier file carries: it needs no generator, and a hostile one does no harm."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from coin_tools import OWNER, address, lock, refusal, run, saved, write_proof
from scheme_cases import beacon, drand_info
from support.released import unpack

import zkscript
from zkscript.batching import Batcher, Scheme, e
from zkscript.batching.values import plain
from zkscript.circuits.keys import MAX_INPUTS
from zkscript.composing import after, formula, sha256, signed_by
from zkscript.curves import BLS12_381 as CURVE
from zkscript.lock import distinct, tree
from zkscript.schemes.registry import SCHEMES
from zkscript.script import opcodes as op


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["2/composed", "2/formula", "2/equations", "2/groth16-batch"])
def test_unlocking_runs_no_generator_and_reads_no_display_text(name, tmp_path, monkeypatch):
    def gone(*_, **__):
        raise AssertionError("the generator ran")

    arguments = unpack(name, tmp_path)
    monkeypatch.setattr("zkscript.script.Program.__init__", gone)
    monkeypatch.setattr("zkscript.batching.optimizer.Optimizer.__init__", gone)
    monkeypatch.setattr("zkscript.pairing.planning.Planner.__init__", gone)
    monkeypatch.setattr("zkscript.pairing.powers.LIMB_BITS", 7)
    for part in zkscript.read_verifier("verifier.json").parts.values():
        for each in getattr(part.condition, "members", ()):
            monkeypatch.setattr(type(each), "write", gone)
            monkeypatch.setattr(type(each), "witness", "thing")
    result = run(f"verify verifier.json {' '.join(arguments)}")
    assert result.exit_code == 0, result.output


def test_the_formats_limits_have_not_fallen():
    limits = (tree.MAX_DEPTH, tree.MAX_PARTS, distinct.MAX_BATCH, MAX_INPUTS)
    assert all(now >= then for now, then in zip(limits, (8, 64, 32, 1024), strict=True))


def every_operation(b):
    data, number = b.data("data", 4), b.number(name="number", limit=1 << 200)
    b.require_equal(b.sha256(b"ab" + data + b"cd"), b.sha256(b"abWXYZcd"), "hash")
    b.require_equal((3 * number * 2 + 1 + b.to_number(data)) % (1 << 70), 43 + 0x5758595A, check="sum")
    b.require_equal(b.drand("coin", drand_info(2), 9), b.data("randomness", 32), "beacon")
    point = b.g1("point")
    b.require_equal(-point, b.fixed_g1("-generator"), "point")


@pytest.mark.long
def test_a_formula_has_a_file_and_spends_from_the_command_line():
    verifier = zkscript.gen_custom_verifier(every_operation, refund=f"{address(OWNER)}@9")
    assert zkscript.read_verifier(saved(verifier)) == verifier
    assert zkscript.read_verifier("verifier.json").is_confirmed
    given = beacon(2, 9)
    witness = {"data": b"WXYZ".hex(), "number": 7, "coin": given, "point": "generator"}
    Path("w.json").write_text(json.dumps(witness | {"randomness": given["randomness"]}))
    assert run("verify verifier.json w.json").exit_code == 0
    Path("w.json").write_text(json.dumps(witness | {"randomness": given["randomness"], "number": 8}))
    assert '"sum"' in refusal("verify verifier.json w.json")


def test_the_first_releases_script_can_be_made_again_and_kept():
    def function(b):
        b.require_equal(b.sha256(b.data("secret")), bytes(32), "hash")

    options = {"payee": address(OWNER), "refund": f"{address(OWNER)}@9"}
    old = zkscript.gen_custom_verifier(function, **options, release="0.1.0")
    assert old.locking_script.hex() == json.loads(
        (Path(__file__).parent / "released/custom-0.1.0.json").read_text()
    )
    assert "release 0.1.0" in zkscript.read_verifier(saved(old)).warnings[0]


def logarithm():
    scheme = Scheme("log")
    g, h, x = scheme.g1("g", "fixed"), scheme.g2("h", "fixed"), scheme.scalar("x", "supplied", bits=9)
    low, high = scheme.digits("d", x, count=2, bits=5)
    scheme.require(e(g ** (low + 32 * high), h), e(scheme.g1("pk", "pinned"), h))
    fixed = {"g": plain(CURVE.g1.generator), "h": plain(CURVE.g2.generator)}
    return Batcher(scheme), fixed, [scheme.item(x=300, pk=plain(CURVE.g1.multiply(CURVE.g1.generator, 300)))]


def test_a_batchers_lock_has_a_file_and_can_be_a_part():
    batcher, fixed, items = logarithm()
    made = batcher.lock(fixed, items, goal="separate")
    again = zkscript.read_verifier(saved(made.verifier))
    assert again == made.verifier and again.is_confirmed
    Path("w.json").write_text('[{"x": 300}]')
    assert run("unlock verifier.json w.json").stdout.strip() == made.unlock(items).hex()
    Path("w.json").write_text('[{"x": 512}]')
    assert "w.json: item0: x: is not an integer from 0 to 511" in refusal("unlock verifier.json w.json")

    part = batcher.part(fixed, items, goal="separate", name="logs")
    composed = zkscript.gen_verifier(
        part & sha256(bytes(32), name="s") | batcher.part(fixed, items, goal="separate", name="alone")
    )
    assert zkscript.verify(composed, {"alone": items})


def with_plan(**fields):
    document = json.loads(Path(saved(lock(7, 8))).read_text())
    document["unlock"][0]["plan"] |= fields
    Path("verifier.json").write_text(json.dumps(document))
    return f"unlock verifier.json {write_proof([7, 8])}"


KEPT = [["keep", f"residue.{i}"] for i in range(6)]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"steps": [["call", "os.system", 1, 1]]}, "'os.system' is not a primitive"),
        ({"steps": [["call", "inverse/1", 10**6, 1]]}, "unlock[0].plan.steps[0][2]: expected int <= 32"),
        ({"steps": [["open", "key.wif"]]}, "unlock[0].plan.steps[0][0]: invalid value 'open'"),
        ({"curve": "P-256"}, "'P-256' is not one that this release knows"),
        ({"inputs": ["private_key"]}, "private_key: is missing"),
        ({"inputs": ["\x1b[2J"]}, "unlock[0].plan.inputs[0]: expected str matching"),
        ({"steps": [["run", "51" + (op.DUP + op.CAT).hex() * 40], *KEPT]}, "not valid for this lock"),
        ({"steps": [["run", "5104ffffff7f80"], *KEPT]}, "not valid for this lock"),
        ({"steps": [["run", "51" + (op.DUP + op.ADD + op.DUP + op.MUL).hex() * 40], *KEPT]}, "not valid for"),
        ({"steps": [["call", "inverse/1", 3, 3], *KEPT]}, "not valid for this lock"),
        ({"steps": [["run", "ff"], ["call", "miller/1", 1, 12], *KEPT]}, "not valid for this lock"),
    ],
)
def test_a_hostile_plan_gets_one_line(fields, message):
    assert message in refusal(with_plan(**fields))


def test_no_memory_is_taken_for_the_size_that_a_file_states():
    document = json.loads(Path(saved(zkscript.gen_verifier(after(5)))).read_text())
    document["unlock"][0]["size"] = 1 << 39
    Path("verifier.json").write_text(json.dumps(document))
    assert run("verify verifier.json").stdout.startswith("Valid")


def test_a_plan_or_a_script_that_runs_on_is_stopped(monkeypatch, ticking_clock):
    line = with_plan(
        steps=[["call", "residue/1", 12, 12]] * 100_000, inputs=[f"A.{axis}" for axis in "xy" * 6]
    )
    assert "still running after the limit" in refusal(line)
    saved(lock(7, 8))
    monkeypatch.setattr("zkscript.script.interpreter._LEAST_SECONDS", 0)
    monkeypatch.setattr(
        "unlock_builders.unlocking.solve",
        lambda plan, *_: dict.fromkeys((f"residue.{i}" for i in range(6)), 1),
    )
    assert "still running after the limit" in refusal(line)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_verifier_file_can_name_no_other_file(scheme):
    document = json.loads(
        Path(saved(zkscript.gen_verifier(signed_by(address(OWNER)) & after(5)))).read_text()
    )
    for body in ({"file": "key.wif"}, *[{"key": "key.wif"}] * (scheme == "groth16")):
        Path("verifier.json").write_text(json.dumps(document | {"lock": {scheme: body}}))
        assert "names a file, which a verifier file may not" in refusal("inspect verifier.json")


@pytest.mark.parametrize(
    ("calls", "message"),
    [
        ([["__class__"]], "calls[0]: must start with one of"),
        ([["data", "x"], ["add", {"value": 5}, 1]], "calls[1]: these are not the arguments of add"),
        ([["add", 1, 2]], "calls[0]: these are not the arguments of add"),
        ([["require_product", 7]], "calls[0]: these are not the arguments"),
        (
            [["to_number", {"hex": "ff"}], *(["mul", {"value": i}, {"value": i}] for i in range(60))],
            "larger than any",
        ),
        (
            [["sha256", {"hex": "ff"}], *(["add", {"value": i}, {"value": i}] for i in range(60))],
            "larger than any",
        ),
        ([["data", "x", 10**30]], "calls[0]: size: is past a transaction's limit"),
        ([["data", "x", 9_000_000], ["to_number", {"value": 0}]], "no number may be over 10,000 bytes"),
        ([["sighash"]] * 5001, "calls: expected array of length <= 5000"),
    ],
)
def test_a_hostile_formula_gets_one_line(calls, message):
    def function(b):
        b.require_equal(b.data("x"), b"x", "same")

    document = json.loads(Path(saved(zkscript.gen_verifier(formula(function)))).read_text())
    document["lock"]["formula"]["calls"] = calls
    Path("verifier.json").write_text(json.dumps(document))
    assert message in refusal("inspect verifier.json")


def test_a_short_formula_cannot_ask_for_a_long_script(monkeypatch):
    def function(b):
        for number in range(20):
            b.require_equal(b.to_number(b.data(f"x{number}", 9000)), 5, "is five")

    verifier = zkscript.gen_verifier(after(5))
    monkeypatch.setattr("zkscript.pairing.forms.compile_program", lambda *_, **__: pytest.fail("compiled"))
    assert replace(verifier, lock=formula(function, name="f")).differences == ["locking_script"]
