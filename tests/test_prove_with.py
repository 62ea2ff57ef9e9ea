"""Inputs named from circom's .sym file, and spends that run the user's prover."""

import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner
from coin_tools import BOB, OWNER, address, key_file, refusal, report, run, saved, write_proof
from test_contracts import COIN, STEP, funded, mined, trapdoor

import zkscript
from zkscript.cli import main
from zkscript.cli import prover as prover_module
from zkscript.composing import groth16, sha256, signed_by
from zkscript.formats import snarkjs
from zkscript.formats.prover_inputs import by_name
from zkscript.formats.signals import read_names
from zkscript.lock.wording import who_can_spend

pytestmark = pytest.mark.xdist_group("contracts")
# From circom 2.2, for a circuit with the output `next` and the public inputs `root[2]`.
SYM = """\
1,1,0,main.next
2,2,0,main.root[0]
3,3,0,main.root[1]
4,-1,0,main.unused
5,4,0,main.secret
"""
NAMES = ("next", "root[0]", "root[1]")
TO = f"--to {address(BOB)}"


@pytest.fixture(autouse=True)
def files(folder, tmp_path, monkeypatch):
    """Whatever a test does, nothing may stay in the temporary folder, whose name needs quoting."""
    Path("c.sym").write_text(SYM)
    Path("key.json").write_text(json.dumps(snarkjs.key_document(trapdoor(3).key)))
    (scratch := tmp_path / "a b;{part}").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    yield
    assert not [*scratch.iterdir()]


def part(*sources, **options):
    return groth16("key.json", sym="c.sym", inputs=dict(zip(NAMES, sources, strict=True)), **options)


@cache
def lock(*sources, **options):
    return zkscript.gen_verifier(part(*sources, **options), method="sampled")


@pytest.fixture
def proved(monkeypatch):
    """Stands in for the prover's process. Its circuit's output is 7 more than the input `secret`."""
    calls = []

    def call(words, log):
        inputs = json.loads(Path(words[1]).read_text())
        calls.append((inputs, *words[4:]))
        public = [inputs.get("next") or str(int(inputs["secret"]) + 7), *inputs["root"]]
        write_proof(public, words[2], trapdoor(3))
        Path(words[3]).write_text(json.dumps(public))

    monkeypatch.setattr(prover_module, "_call", call)
    return calls


def spend(options, command="prover {inputs} {proof} {public} {part} {number}"):
    words = ["spend", "verifier.json", *options.split(), "--prove-with", command, "--json"]
    return CliRunner().invoke(main, words, catch_exceptions=False)


def spent(*arguments):
    result = spend(*arguments)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def private(path="private.json", **inputs):
    Path(path).write_text(json.dumps(inputs))
    return f"--private-inputs {path}"


@pytest.mark.long
def test_names_are_kept_and_shown_and_leave_the_script_alone():
    options = "--input main.root=state --input next=5"
    run(f"gen-verifier key.json --sym c.sym {options} --method sampled")
    plain = groth16("key.json", inputs={1: 5, 2: "state", 3: "state"})
    verifier = zkscript.read_verifier("verifier.json")
    assert verifier.locking_script == zkscript.gen_verifier(plain, method="sampled").locking_script
    terms = report("inspect verifier.json --check key.json --input 1=5")["terms"]
    assert terms == {"Input 1 (next)": "5", "Input 2 (root[0])": "state:1", "Input 3 (root[1])": "state:2"}
    told = report(f"spend verifier.json --coin {COIN} --state 8,9 {TO} --print-inputs")
    assert (told["names"], told["inputs"]) == ([*NAMES], ["5", "8", "9"])

    check = "inspect verifier.json --check key.json --input next=6"
    assert "input 1: is 5, and you ask for 6" in refusal(f"{check} --sym c.sym")
    assert "(--sym)" in refusal(check)  # the file's own names are not to be trusted


def test_who_can_spend_names_the_inputs():
    named = part(5, "free", "free")
    assert "with input 1 (next) as fixed in the lock, and any value they like for " in who_can_spend(named)
    assert "for inputs 2 (root[0]), 3 (root[1])." in who_can_spend(named)
    assert "for inputs 2, 3." in who_can_spend(groth16("key.json", inputs={1: 5}))


def test_a_lock_file_and_python_take_names():
    Path("sub").mkdir()
    body = {"key": "../key.json", "sym": "../c.sym", "inputs": {"root[1]": "transaction", "1": 5}}
    Path("sub/lock.json").write_text(json.dumps({"groth16": body}))
    statement = zkscript.read_lock("sub/lock.json").condition
    assert (statement, statement.names) == (part(5, "free", "transaction").condition, NAMES)
    with pytest.raises(zkscript.InputError, match="is not a public signal"):
        zkscript.gen_verifier(zkscript.read_key("key.json"), sym="c.sym", inputs={"roo": 1})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (
            "--sym c.sym --input secret=1",
            "input secret: is not a public signal; the circuit has next, root[0], r",
        ),
        ("--sym c.sym --input root[2]=1", "is not a public signal"),
        ("--input root=state", "input root: is a name, so circom's .sym file is needed (--sym)"),
        ("--sym c.sym --input root=1 --input 3=2", "input root[1]: is given twice"),
        ("--sym key.json", "key.json: line 1: is not like"),
        ("--sym none.sym", "none.sym: cannot be read"),
        (f"--sym {os.devnull}", "names 0 of the key's 3"),
        ("--sym c.sym -o c.sym", "is one of the files being read"),
    ],
)
def test_a_bad_name_gets_one_line(options, cause):
    assert cause in refusal(f"gen-verifier key.json {options}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_only_the_start_of_a_sym_file_is_read_and_its_second_column_counts(encoding):
    Path("c.sym").write_text(
        "1,2,0,main.b\r\n\r\n2,-1,0,main.c\r\n3,1,0,main.a\r\n" + "?" * 5_000_000, encoding
    )
    assert read_names("c.sym", 2) == ("a", "b")


def test_the_known_inputs_go_over_the_users_own():
    names = ("out", "fixed", "m[0][0]", "m[0][1]", "m[1][0]", "m[1][1]", "p.x", "p.y", "open")
    values = (None, "1", "2", None, "4", "5", "6", None, None)
    own = {"fixed": None, "m": [[0, 3], [0, 0]], "p": {"y": 7}, "open": 8, "secret": [9]}
    merged = {"m": [["2", 3], ["4", "5"]], "p": {"x": "6", "y": 7}, "open": 8, "secret": [9]}
    assert by_name(names, values, own) == merged


@pytest.mark.long
def test_a_step_is_proved_for_the_transaction_that_is_sent(live, proved):
    coin = funded(lock("transaction", *STEP), "3")
    step = spent(f"--coin {coin} --next-state 4")
    assert step["next_state"] == ["4"] and step["paid_from"] and proved[-1][0]["root"] == ["3", "4"]
    mined(live, step["txid"])


@pytest.mark.long
def test_the_prover_may_choose_the_next_state_of_a_signed_step(live, proved):
    tree = part("next-state", "state", 1) & signed_by(address(OWNER))
    coin = funded(zkscript.gen_verifier(tree, method="sampled"), "3")
    step = spent(f"--coin {coin} {private(secret=5, root=[0, 0])} {key_file(OWNER)} --no-send")
    assert step["next_state"] == ["12"]
    assert proved == [({"secret": 5, "root": ["3", "1"]}, "groth16", "1")]
    mined(live, live.rpc.call("sendrawtransaction", step["transaction"]))


@pytest.mark.long
def test_each_coin_and_each_item_of_a_batch_gets_its_own_proof(proved):
    saved(lock("free", 1, "transaction", batch=2))
    for number in range(1, 5):
        private(f"{number}.json", secret=number)
    spent(f"--coin {COIN} --coin {'cd' * 32}:0:9000 {TO} --private-inputs {{number}}.json")
    assert [(inputs["secret"], number) for inputs, _, number in proved] == [(n, str(n)) for n in range(1, 5)]
    assert len({inputs["root"][1] for inputs, *_ in proved}) == 2


@pytest.mark.long
def test_a_witness_chooses_the_branch_and_holds_the_other_parts(proved):
    hello = sha256("2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824", name="word")
    tree = (
        part(1, 2, "transaction", name="a")
        | part(3, 4, "transaction", name="b") & part(5, 6, 7, name="c") & hello
    )
    saved(zkscript.gen_verifier(tree, method="sampled"))
    write_proof([5, 6, 7], trapdoor=trapdoor(3))
    for witness, parts in (({"b": {}}, "bc"), ({"c": "proof.json"}, "b")):
        Path("witness.json").write_text(json.dumps({**witness, "word": b"hello".hex()}))
        spent(f"witness.json --coin {COIN} {TO}")
        assert "".join(sorted(proved.pop()[1] for _ in range(len(proved)))) == parts


def python(code):
    return shlex.join([sys.executable, "-S", "-c", code, "{inputs}", "{proof}"])


def test_the_prover_gets_no_shell_and_no_secret(monkeypatch):
    saved(lock(1, 2, 3))
    write_proof([1, 2, 3], trapdoor=trapdoor(3))
    monkeypatch.setenv("ZKSCRIPT_PRIVATE_KEY", OWNER.to_WIF())
    monkeypatch.setenv("ZKSCRIPT_RPC_PASSWORD", "hunter2")
    code = (
        "import os, shutil, sys; shutil.copy(sys.argv[1], 'seen.json'); "
        "shutil.copy('proof.json', sys.argv[2]);"
        "print('chatter'); print(sys.argv[3:], os.environ, file=open('seen.txt', 'w'))"
    )
    assert spent(f"--coin {COIN} {TO} --dry-run", f"{python(code)} $HOME '; a' *")["valid"]
    assert json.loads(Path("seen.json").read_text()) == {"next": "1", "root": ["2", "3"]}
    seen = Path("seen.txt").read_text()
    assert seen.startswith("['$HOME', '; a', '*']") and "'PATH'" in seen and "'ZKSCRIPT_" not in seen


@pytest.mark.parametrize(
    ("options", "command", "cause"),
    [
        ("", "./nothing {proof}", "--prove-with: ./nothing cannot be run: No such file"),
        ("", python("1 / 0"), "failed with status 1: ZeroDivisionError: division by zero"),
        ("", python("print('done')"), "wrote no {proof} file: done"),
        ("", "cp key.json {proof}", "--prove-with: "),
        ("", "a '{proof}", "no closing quotation"),
        ("", "a {input} {proof}", "{input} is not one of {inputs}, "),
        ("", "", "needs {proof}"),
        ("--print-inputs", "a {proof}", "does not go with --print-inputs"),
        ("proof.json public.json", "a {proof}", "with --prove-with, give no proof"),
        ("--private-inputs c.sym", "a {proof}", "c.sym: has trailing text"),
    ],
)
def test_a_prover_that_fails_gets_one_line(options, command, cause):
    saved(lock(1, 2, 3))
    result = spend(f"--coin {COIN} {TO} {options}", command)
    assert result.exit_code and not result.stdout
    assert cause in result.stderr and len(result.stderr.splitlines()) == 1


@pytest.mark.long
def test_a_spend_that_is_ended_leaves_no_private_inputs():
    saved(lock(1, 2, 3))
    command = python("import os, time; os.kill(os.getppid(), 15); time.sleep(60)")
    line = f"-m zkscript spend verifier.json --coin {COIN} {TO} {private(secret=1)} --prove-with"
    root = str(Path(zkscript.__file__).parent.parent)
    environment = {**os.environ, "TMPDIR": tempfile.gettempdir(), "PYTHONPATH": root}
    done = subprocess.run([sys.executable, *line.split(), command], env=environment, timeout=50)
    assert done.returncode == 128 + signal.SIGTERM
