"""The `companion` command. Each subcommand is the `command` of the module with its name."""

import errno
import io
import os
import sys
from importlib import import_module

import click

from companion.errors import CompanionError
from companion.errors.reasons import reason_for
from companion.wording import Words, say
from companion.wording.installed import GAME_PACKAGES

COMMANDS = ("demo", "serve", "print", "scan", "watch", "simulate", "join", "doctor")
USER_MISTAKE = 2
INTERRUPTED = 130
_WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


class _Commands(click.Group):
    """Imports only the subcommand that is run, which a Pi notices."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"companion.cli.{cmd_name}").command if cmd_name in COMMANDS else None


@click.group(
    cls=_Commands,
    epilog=f"The games: {', '.join(GAME_PACKAGES)}.",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="table-companion")
def companion() -> None:
    """A camera referee for real tabletop games."""


def main() -> None:
    if sys.platform == "win32" and isinstance(sys.stdout, io.TextIOWrapper):
        # A file or pipe would get an old code page, which lacks some letters and the QR's blocks.
        sys.stdout.reconfigure(encoding="utf-8")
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
    except OSError as error:
        if error.filename is not None or error.errno not in _WRITE_ERRORS:
            raise
        # Python would try again as it exits, and complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        click.echo(Words()(say("common.cannot-print", reason=reason_for(error))), err=True)
        status = USER_MISTAKE
    sys.exit(status)
