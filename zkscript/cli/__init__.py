"""The command line: read, call, print."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from zkscript.cli.demo import demo
from zkscript.cli.fund import fund
from zkscript.cli.generate import gen_verifier
from zkscript.cli.inspect import inspect
from zkscript.cli.node import node
from zkscript.cli.output import without_keys
from zkscript.cli.proofs import broadcast, unlock, verify
from zkscript.cli.spend import refund, spend
from zkscript.cli.sweep import sweep
from zkscript.errors import ZkscriptError


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except ZkscriptError as error:
        raise click.ClickException(without_keys(" ".join(str(error).splitlines()))) from None
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        message = " ".join(error.format_message().split())  # without the usage text
        raise click.UsageError(without_keys(message)) from None


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use

    def invoke(self, ctx: click.Context) -> Any:
        with _one_line_errors():
            return super().invoke(ctx)


@click.group(
    cls=_Commands,
    commands=[demo, gen_verifier, unlock, verify, broadcast, node, fund, spend, refund, inspect, sweep],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="zkscript")
def main() -> None:
    """Lock Bitcoin (BSV) coins so that only a valid Groth16 proof can spend them.

    \b
    Example:
      zkscript gen-verifier verification_key.json
      zkscript broadcast verifier.json proof.json public.json
    """
