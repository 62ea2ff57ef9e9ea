import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from regtest import NodeUnavailable, RegtestNode, find_bitcoind


@pytest.fixture(scope="session")
def bitcoind() -> Path:
    """Skips where no node can be had, except in CI, where a skip would hide that nothing was checked."""
    try:
        return find_bitcoind()
    except NodeUnavailable as error:
        if os.environ.get("CI"):
            pytest.fail(str(error), pytrace=False)
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def node(bitcoind: Path) -> Iterator[RegtestNode]:
    """One node for each pytest-xdist worker, since each worker is a session of its own."""
    with RegtestNode(bitcoind) as running:
        yield running
