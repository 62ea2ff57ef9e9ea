"""Times the commands on the bundled key, and the node on the locks. Run it on an idle machine.

python benchmarks/speed.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import regtest
import zkscript
from zkscript import example

LOCKS = {
    "packed": [],
    "packed at 5 kB": ["--threshold", "5kB"],
    "packed at 2 kB": ["--threshold", "2kB"],
    "tower at 2 kB": ["--threshold", "2kB", "--method", "tower"],
}
ROUNDS = 31


def command(*arguments: str | Path) -> str:
    """The wall time and the peak memory of one zkscript command."""
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen([sys.executable, "-m", "zkscript", *arguments], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"zkscript {arguments[0]} failed")
    return f"{time.perf_counter() - start:.1f} s, {usage.ru_maxrss // 1000} MB"


def share(times: list[float], others: list[float]) -> float:
    """The median ratio within a round, which a slow spell of the machine hardly moves."""
    return statistics.median(a / b for a, b in zip(times, others, strict=True))


def main() -> None:
    proofs, spends = example.proof_paths(), {}
    with tempfile.TemporaryDirectory() as folder:
        for name, options in LOCKS.items():
            path = Path(folder) / name
            generating = command("gen-verifier", example.key_path(), *options, "-o", path)
            print(f"{name:15} gen-verifier {generating:15} unlock {command('unlock', path, *proofs[0])}")
            spends[name] = zkscript.read_verifier(path)
    witnesses = [(zkscript.read_proof(proof), zkscript.read_public(public)) for proof, public in proofs]
    unlocks = {
        name: [zkscript.unlock(each, *witness) for witness in witnesses] for name, each in spends.items()
    }

    seconds: dict[str, list[float]] = {name: [] for name in LOCKS}
    with regtest.RegtestNode() as node:
        for turn in range(ROUNDS):
            for name, verifier in spends.items():
                spent = regtest.broadcast(node, verifier.locking_script, unlocks[name][turn % len(proofs)])
                seconds[name].append(spent.validation_seconds)
    for name, times in seconds.items():
        shares = (f"{share(times, seconds[other]):.2f} of {other}" for other in ("packed", "tower at 2 kB"))
        print(f"{name:15} node {statistics.median(times) * 1000:4.0f} ms, {', '.join(shares)}")


if __name__ == "__main__":
    main()
