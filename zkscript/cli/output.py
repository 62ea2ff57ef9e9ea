"""Reports go to standard output; progress, notes and warnings go to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import click

from zkscript.errors import ZkscriptError

Advance = Callable[[int, int, str], None]
"""Takes the steps done, the steps in all, and what comes next."""

_SAME_NAME = "again allow_copying allow_over_policy allow_unconfirmed allow_weak batch bitcoind curve data"
_OF_PAYMENTS = "deposit fee_cap fee_rate from_height max_blocks next_state pay state to withdrawal"
_OF_PROGRAMS = "program commitment_hash public public_values prove_with sym zkvm"
_OF_SCRIPTS = "interpreter max_time method"
_FLAGS = {
    name: "--" + name.replace("_", "-")
    for name in f"{_SAME_NAME} {_OF_PAYMENTS} {_OF_PROGRAMS} {_OF_SCRIPTS} format network round".split()
}
_FLAGS |= {name: "--" + name.replace("_", "-") for name in ("arc", "arc_token_file")}
_FLAGS |= {name: f"--{name}" for name in ("coin", "indexer", "origin", "threshold")}
_FLAGS |= {"coins": "--from", "private_key": "--key-file", "spend": "--tx and --satoshis"}


class OutputError(ZkscriptError):
    """Standard output is full or closed."""


@contextmanager
def reporting(deed: str) -> Iterator[None]:
    """Around the report of something that is done, so that a lost report does not read as a failure."""
    try:
        yield
    except OutputError as error:
        raise OutputError(f"{error}; {deed}") from None


def note(text: str) -> None:
    click.echo(text, err=True)


def warn(text: str) -> None:
    click.echo(f"{click.style('Warning:', fg='yellow', bold=True)} {with_flags(text)}", err=True)


def with_flags(message: str) -> str:
    """The library's message, with our flags where it names its arguments."""
    return re.sub(r"`(\w+)`", lambda match: _FLAGS.get(match[1], match[0]), message)


def without_keys(message: str) -> str:
    """Hides a private key that was typed in the place of a file or an argument."""
    return re.sub(r"\b[59KLc][1-9A-HJ-NP-Za-km-z]{50,51}\b", "(a private key)", message)


def show_rows(rows: Mapping[str, str], err: bool = False) -> None:
    width = max(map(len, rows))
    for label, value in rows.items():
        lines = value.replace("\n", "\n" + " " * (width + 2))
        click.echo(f"{click.style(label.ljust(width), bold=True)}  {lines}", err=err)


def show_table(heading: Sequence[str], rows: Sequence[Sequence[str]], alignment: str) -> None:
    """`alignment` has a < or a > for each column."""
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    for row in (heading, *rows):
        cells = (f"{cell:{side}{width}}" for cell, side, width in zip(row, alignment, widths, strict=True))
        click.secho("  ".join(cells).rstrip(), bold=row is heading)


def show_json(report: Mapping[str, object]) -> None:
    click.echo(json.dumps(report, indent=2))


@contextmanager
def progress(what: str) -> Iterator[Advance]:
    """A bar on a terminal, and nothing elsewhere. It pulses until it is told how many steps there are."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda done, total, what: None
        return
    from rich.console import Console  # slow to load
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (BarColumn(bar_width=24), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    bar = Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )
    with bar:
        task = bar.add_task(what, total=None)
        yield lambda done, total, what: bar.update(task, completed=done, total=total, description=what)
