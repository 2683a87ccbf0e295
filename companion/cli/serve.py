"""`companion serve`: the real table."""

import shlex
import sys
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
from companion.doctor.network import is_loopback
from companion.errors.devices import explain
from companion.service.real_table import open_table
from companion.user_files.settings import load_settings
from companion.wording import Words, say
from hardware.status import Status


@click.command()
@click.option(
    "--camera",
    metavar="SOURCE",
    help="auto, pi, usb:N, phone, an RTSP or MJPEG address, a video, a folder, or none.",
)
@host_option
@port_option
@data_dir_option
@settings_option
def command(
    camera: str | None, host: str | None, port: int | None, data_dir: Path | None, settings_file: Path | None
) -> None:
    """Referee the real table, and serve its pages to phones."""
    settings = with_flags(load_settings(settings_file), host, port, data_dir)
    words, stop = Words(settings.language), stop_signal()
    log_to_terminal()

    def report(status: Status) -> None:
        if status.code != "camera-starting":
            click.echo(words(explain(status)), err=not status.ok)

    with open_table(settings, camera or settings.camera.source, report) as table:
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
        wait_until(stop)
