"""Keys and proofs that snarkjs made for two small circom circuits, with one and two public inputs.

Their set-up was a throw-away one and their proofs are public: never lock real coins with them.
"""

from pathlib import Path

_FOLDER = Path(__file__).parent


def key_path(inputs: int = 1) -> Path:
    return _FOLDER / f"inputs-{inputs}" / "verification_key.json"


def proof_paths(inputs: int = 1) -> list[tuple[Path, Path]]:
    """Each proof under that key, with its public inputs."""
    folder = key_path(inputs).parent
    return [(folder / f"proof{n}.json", folder / f"public{n}.json") for n in ("", "-2", "-3")]
