"""`companion serve`: the real table."""

import shlex
import sys
import threading
import webbrowser
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import click

from companion.cli.options import settings_option
from companion.cli.serving import (
    data_dir_option,
    host_option,
    log_to_terminal,
    port_option,
    show_qr,
    stop_signal,
    wait_until,
    with_flags,
)
from companion.errors import CompanionError
from companion.errors.devices import explain
from companion.games.deck_files import unused_deck_files
from companion.service.joining.address import listening, own_host, table_address
from companion.service.joining.keys import KeyFile
from companion.service.real_table import open_table
from companion.user_files.settings import load_settings
from companion.wording import Words, say
from hardware.network import is_loopback
from hardware.status import Status
from web.access import join_url


@click.command()
@click.option(
    "--camera",
    metavar="SOURCE",
    help="auto, pi, usb:N, phone, an RTSP or MJPEG address, a video, a folder, or none.",
)
@click.option("--browser", is_flag=True, help="Open the table's page, also if the table is running already.")
@host_option
@port_option
@data_dir_option
@settings_option
def command(
    camera: str | None,
    browser: bool,
    host: str | None,
    port: int | None,
    data_dir: Path | None,
    settings_file: Path | None,
) -> None:
    """Referee the real table, and serve its pages to phones."""
    settings = with_flags(load_settings(settings_file), host, port, data_dir)
    words, stop = Words(settings.language), stop_signal()
    log_to_terminal()

    def report(status: Status) -> None:
        if status.code != "camera-starting":
            click.echo(words(explain(status)), err=not status.ok)

    with ExitStack() as stack:
        try:
            table = stack.enter_context(
                open_table(settings, (camera or settings.camera.source).strip(), report)
            )
        except CompanionError as error:
            if browser and error.phrase.key == "service.second-copy" and _open_running(settings.data_folder):
                return
            raise
        store = table.state.store
        click.echo(words(say("service.serving", address=table.address(), path=str(store.folder))))
        # The code is a key to the table, and belongs in no journal.
        if sys.stdout.isatty():
            show_qr(table.join_url())
            click.echo(words(say("service.join-here", url=table.join_url())))
            click.echo(
                words(say("service.join-by-code", address=table.address(), code=table.service.keys().code))
            )
            if is_loopback(urlsplit(table.address()).hostname or ""):
                click.echo(words(say("service.only-here")), err=True)
        else:
            click.echo(words(say("service.run-join", folder=shlex.quote(str(store.folder)))))
        if store.database.recovered is not None:
            click.echo(words(store.database.recovered), err=True)
        for unused in unused_deck_files(store.folder):
            click.echo(words(unused), err=True)
        if browser:
            # Some browsers return only when they are closed.
            page = _own_page(settings.server.host, table.port, table.service.keys().code)
            threading.Thread(target=webbrowser.open, args=(page,), daemon=True).start()
        wait_until(stop)


def _open_running(folder: Path) -> bool:
    """Of the table that is running in this folder."""
    where = listening(folder)
    return where is not None and webbrowser.open(
        _own_page(where.host, where.port, KeyFile(folder).read_or_make().code)
    )


def _own_page(host: str, port: int, code: str) -> str:
    return join_url(table_address(own_host(host), port), code)
