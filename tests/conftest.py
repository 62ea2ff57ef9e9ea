import gc
import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NoReturn

import pytest
from hypothesis import HealthCheck, settings
from support import memo
from support.workplace import folder, live, wallet_node  # noqa: F401

from regtest import NodeUnavailable, RegtestNode, find_bitcoind

settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=20,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")
memo.install()
for variable in ("ZKSCRIPT_ARC_URL", "ZKSCRIPT_ARC_TOKEN", "ZKSCRIPT_INDEXER_URL", "ZKSCRIPT_INDEXER_KEY"):
    os.environ.pop(variable, None)  # or a developer's own settings would take the tests to a public service
gc.set_threshold(200_000)  # the tests keep many scripts' graphs, and each pass would visit them all


@pytest.fixture
def monkeypatch() -> Iterator[pytest.MonkeyPatch]:
    with memo.Patcher.context() as patcher:
        yield patcher


def _unavailable(reason: str) -> NoReturn:
    """Skips, except in CI, where a skip would hide that nothing was checked."""
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared() -> Path:
    """The folder of other provers' fixtures, which lies beside the repository."""
    path = Path(__file__).resolve().parents[2] / "shared"
    if not (path / "fixtures").is_dir():
        _unavailable("the fixtures in ../shared, beside the repository, are missing")
    return path


@pytest.fixture(scope="session")
def bitcoind() -> Path:
    try:
        return find_bitcoind()
    except NodeUnavailable as error:
        _unavailable(str(error))


@pytest.fixture(scope="session")
def node(bitcoind: Path) -> Iterator[RegtestNode]:
    """One node for each pytest-xdist worker, since each worker is a session of its own."""
    with RegtestNode(bitcoind) as running:
        yield running


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        case = item.name.partition("[")[2]
        if any(word in case for mark in item.iter_markers("exhaustive_for") for word in mark.args):
            item.add_marker(pytest.mark.exhaustive)


@pytest.fixture
def ticking_clock(monkeypatch):
    """Processor time moves a quarter second at each reading, however fast the machine is."""
    monkeypatch.setattr("zkscript.script.interpreter.thread_time", count(0, 0.25).__next__)
