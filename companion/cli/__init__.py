"""The `companion` command. Each subcommand is the `command` of the module with its name."""

import sys
from importlib import import_module

import click

from companion.errors import CompanionError

COMMANDS = ("demo", "serve", "print", "scan", "watch", "simulate", "join", "doctor")
USER_MISTAKE = 2
INTERRUPTED = 130


class _Commands(click.Group):
    """Imports only the subcommand that is run, which a Pi notices."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"companion.cli.{cmd_name}").command if cmd_name in COMMANDS else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="table-companion")
def companion() -> None:
    """A camera referee for Bubble Bomb, Mein erstes Bohnanza and Quanto."""


def main() -> None:
    try:
        status = companion.main(prog_name="companion", standalone_mode=False)
    except click.ClickException as error:
        click.echo(error.format_message(), err=True)
        status = USER_MISTAKE
    except CompanionError as error:
        click.echo(str(error), err=True)
        status = USER_MISTAKE
    except click.Abort:
        status = INTERRUPTED
    sys.exit(status)
