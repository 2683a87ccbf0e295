"""The `companion` command. Each subcommand is the `command` of the module with its name."""

import errno
import gc
import io
import os
import sys
from functools import cache
from importlib import import_module

import click

from companion.errors import CompanionError
from companion.errors.reasons import reason_for
from companion.errors.secrets import holds_secret, masked
from companion.wording import Words, say
from companion.wording.installed import GAME_PACKAGES

# Each with its line for `--help`, which therefore imports none of them.
COMMANDS = {
    "demo": "Watch bots play on a simulated table.",
    "serve": "Referee the real table, and serve its pages to phones.",
    "print": "Make a game's kit to print.",
    "scan": "List the pieces and mats in photos.",
    "watch": "Referee a video, a folder of photos or a phone's recording.",
    "simulate": "Score the referee on bots' games.",
    "arena": "Let computer players play each other.",
    "join": "Show the table's address and join QR.",
    "doctor": "Check the camera, buzzers, disk and network.",
}
USER_MISTAKE = 2
INTERRUPTED = 130
# Python's 700 are fewer than one frame or one imported match makes, so most were searched while still in use.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000
_WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


@cache
def _imported(name: str) -> click.Command:
    """Modules live for ever. Searching them for garbage took a fifth of the start, and stalls play later."""
    gc.disable()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        command: click.Command = import_module(f"companion.cli.{name}").command
    finally:
        gc.freeze()
        gc.enable()
    return command


class _Commands(click.Group):
    """Imports only the subcommand that is run, which a Pi notices."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _imported(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    cls=_Commands,
    epilog=f"The games: {', '.join(GAME_PACKAGES)}.",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="table-companion")
def companion() -> None:
    """A camera referee for real tabletop games."""


def main() -> None:
    # Our matrices are small. More threads would only spin while they wait, and double the CPU time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "win32" and isinstance(sys.stdout, io.TextIOWrapper):
        # A file or pipe would get an old code page, which lacks some letters and the QR's blocks.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        status = companion.main(prog_name="companion", standalone_mode=False)
    except click.ClickException as error:
        # Click quotes what it refuses, and a shell splits a password at its spaces.
        secret = holds_secret(" ".join(sys.argv[1:]))
        click.echo(Words()(say("common.bad-arguments")) if secret else error.format_message(), err=True)
        status = USER_MISTAKE
    except CompanionError as error:
        click.echo(str(error), err=True)
        status = USER_MISTAKE
    except click.Abort:
        status = INTERRUPTED
    except OSError as error:
        if error.filename is not None:
            told = say("common.file-unreadable", path=masked(str(error.filename)), reason=reason_for(error))
        elif error.errno in _WRITE_ERRORS:
            # Python would try again as it exits, and complain a second time.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            told = say("common.cannot-print", reason=reason_for(error))
        else:
            raise
        click.echo(Words()(told), err=True)
        status = USER_MISTAKE
    sys.exit(status)
