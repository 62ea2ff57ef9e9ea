"""Verifier files as releases wrote them. Coins may be locked with files like these: never regenerate them.

released/VERSION/NAME.json.gz holds a verifier file, the files of a witness that our own tools made, and
the arguments that follow VERIFIER.
"""

import gzip
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import zkscript
from regtest.local import judge
from zkscript.cli import main
from zkscript.formats.schemes import SCHEMES
from zkscript.formats.verifier_file import FORMAT_VERSION
from zkscript.pairing import Form

FOLDER = Path(__file__).parent / "released"
CASES = {
    f"{path.parent.name}/{path.name.removesuffix('.json.gz')}": path for path in sorted(FOLDER.glob("*/*.gz"))
}


def load(name):
    return json.loads(gzip.decompress(CASES[name].read_bytes()))


def unpack(name, folder):
    case = load(name)
    for file, text in case["files"].items():
        (folder / file).write_text(text)
    return case["arguments"]


@pytest.mark.parametrize("name", CASES)
def test_a_released_file_still_unlocks(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["verify", "verifier.json", *unpack(name, tmp_path)])
    assert result.exit_code == 0, result.output


def test_a_released_file_still_refunds(tmp_path):
    unpack("1/groth16-every-option", tmp_path)
    verifier = zkscript.read_verifier(tmp_path / "verifier.json")
    spend = zkscript.Spend(bytes.fromhex((tmp_path / "tx.hex").read_text()), 100_000)
    assert judge(verifier, zkscript.refund(verifier, spend, (tmp_path / "key").read_text()), spend)


def test_the_current_format_has_a_file_for_every_form_and_scheme():
    files = [json.loads(load(name)["files"]["verifier.json"]) for name in CASES]
    current = [file for file in files if file["format_version"] == FORMAT_VERSION]
    assert {file["form"] for file in current} == {form.value for form in Form}
    assert {file["scheme"] for file in current} == SCHEMES.keys()
