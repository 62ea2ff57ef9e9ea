"""Writes a sweep's files."""

import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

from regtest.sweep.costs import Prices
from regtest.sweep.results import Results
from regtest.sweep.tables import as_csv, as_json
from zkscript.errors import InputError
from zkscript.formats.files import about, write_together

_PAPER_PRICES = Prices()


def prepare_directory(directory: Path) -> None:
    """Makes `directory` and tries it, so that a caller can fail before minutes of measuring."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=directory).close()
    except OSError as error:
        reason = "it is not a directory" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write the report to {directory}: {reason}") from None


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
    prepare_directory(directory)
    with about(directory):
        write_together({directory / name: content for name, content in files.items()})
    return [directory / name for name in files]


def _stems(scripts: Iterable[str]) -> list[str]:
    """A distinct, safe start of a file name for each label."""
    stems: list[str] = []
    for script in scripts:
        stem = "-".join(re.findall(r"[a-z0-9]+", script[:60].lower())) or "script"
        stems.append(f"{stem}_{len(stems) + 1}" if stem in stems else stem)
    return stems
