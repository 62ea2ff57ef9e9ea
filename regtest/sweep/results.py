"""What a sweep found."""

import os
import platform
import re
import statistics
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Literal

Status = Literal["accepted", "rejected", "not generated"]


@dataclass(frozen=True)
class Point:
    """The outcome of one case. Sizes are in bytes, and zero if no script was generated."""

    script: str
    method: str
    threshold: int | None
    status: Status
    reason: str = ""
    lock_bytes: int = 0
    unlock_bytes: int = 0
    """Of the longest unlocking script."""
    seconds: tuple[float, ...] = ()
    """One time for each run. A spend that only a peer refuses has times too."""
    peer_checked: bool = False
    """Whether a second node was asked about the time limit."""
    longest_number: int | None = None
    form: str = ""

    @property
    def total_bytes(self) -> int:
        return self.lock_bytes + self.unlock_bytes

    @property
    def median_seconds(self) -> float:
        """Defined only for a point that has times."""
        return statistics.median(self.seconds)


@dataclass(frozen=True)
class Machine:
    processor: str
    cores: int | None
    system: str
    node_version: str
    node_flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Results:
    points: tuple[Point, ...]
    rounds: int
    machine: Machine
    date: str

    def by_script(self) -> dict[str, list[Point]]:
        """Scripts and methods keep the order in which they came. Thresholds rise."""
        methods = list(dict.fromkeys(point.method for point in self.points))
        groups: dict[str, list[Point]] = {point.script: [] for point in self.points}
        for point in sorted(self.points, key=lambda p: (methods.index(p.method), p.threshold or 0)):
            groups[point.script].append(point)
        return groups


def alike(points: Iterable[Point]) -> list[list[Point]]:
    """Runs of neighbours that differ in nothing but the threshold."""
    return [list(run) for _, run in groupby(points, lambda point: replace(point, threshold=None))]


def this_machine(node_version: str, node_flags: tuple[str, ...]) -> Machine:
    system = f"{platform.system()} {platform.machine()}"
    return Machine(_processor(), os.cpu_count(), system, node_version, node_flags)


def _processor() -> str:
    """On Linux `platform.processor` gives the architecture at best."""
    with suppress(OSError):
        if match := re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE):
            return match[1]
    return platform.processor() or "unknown processor"
