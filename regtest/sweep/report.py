"""Writes a sweep's files."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from regtest.sweep.costs import Prices
from regtest.sweep.results import Results
from regtest.sweep.tables import as_csv, as_json
from zkscript.errors import InputError

_PAPER_PRICES = Prices()


def prepare_directory(directory: Path) -> None:
    """Makes `directory` and tries it, so that a caller can fail before minutes of measuring."""
    with _drafts(directory):
        pass


def write_report(results: Results, directory: Path, prices: Prices = _PAPER_PRICES) -> list[Path]:
    """Writes report.html, sweep.csv, sweep.json and three plots a script. Returns the paths in that order."""
    # These load matplotlib and jinja2, which no other command should wait for.
    from regtest.sweep.page import as_html
    from regtest.sweep.plots import draw

    if not results.points:
        raise InputError("the sweep has no points to report")
    images = {script: draw(script, points) for script, points in results.by_script().items()}
    files = {
        "report.html": as_html(results, prices, images).encode(),
        "sweep.csv": as_csv(results).encode(),
        "sweep.json": as_json(results, prices).encode(),
    }
    for stem, plots in zip(_stems(images), images.values(), strict=True):
        files |= {f"{stem}-{kind}.png": image for kind, image in plots.items()}
    _write_whole(files, directory)
    return [directory / name for name in files]


def _stems(scripts: Iterable[str]) -> list[str]:
    """A distinct, safe start of a file name for each label."""
    stems: list[str] = []
    for script in scripts:
        stem = "-".join(re.findall(r"[a-z0-9]+", script[:60].lower())) or "script"
        stems.append(f"{stem}_{len(stems) + 1}" if stem in stems else stem)
    return stems


def _write_whole(files: Mapping[str, bytes], directory: Path) -> None:
    """No file takes its name until all are written, so a full disk leaves an earlier report as it was."""
    with _drafts(directory) as drafts:
        for name, content in files.items():
            (drafts / name).write_bytes(content)
        for name in files:
            (drafts / name).replace(directory / name)


@contextmanager
def _drafts(directory: Path) -> Iterator[Path]:
    try:
        directory.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".sweep-", dir=directory) as drafts:
            yield Path(drafts)
    except OSError as error:
        raise InputError(f"cannot write the report to {directory}: {error.strerror}") from error
