"""Where a test runs the commands as a user: a folder of its own, and a node with a wallet.

conftest.py offers these fixtures to every test.
"""

import os

import pytest

from regtest.playground import playground


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder, which will hold the journal, with no node or private key named."""
    for name in [name for name in os.environ if name.startswith(("ZKSCRIPT_RPC", "ZKSCRIPT_PRIVATE"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ZKSCRIPT_JOURNAL", str(tmp_path / "journal"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def wallet_node(bitcoind):
    with playground(bitcoind) as (running, _):
        yield running


@pytest.fixture
def live(wallet_node, folder, monkeypatch):
    wallet_node.mine()
    point_at(wallet_node, monkeypatch)
    return wallet_node


def point_at(node, monkeypatch):
    monkeypatch.setenv("ZKSCRIPT_RPC_URL", node.url)
    monkeypatch.setenv("ZKSCRIPT_RPC_COOKIE", str(node.cookie))
