"""What `serve`, `demo` and `join` share."""

import io
import logging
import signal
import sys
import threading
from pathlib import Path

import click
import segno
from msgspec.structs import replace

from companion.user_files.settings import Settings

host_option = click.option("--host", metavar="ADDRESS", help="The address to listen on.")
port_option = click.option("--port", type=click.IntRange(0, 65535), help="The port to listen on.")
data_dir_option = click.option(
    "--data-dir", type=click.Path(path_type=Path), help="The folder that holds the matches."
)


def with_flags(settings: Settings, host: str | None, port: int | None, data_dir: Path | None) -> Settings:
    """Flags win over the settings file."""
    server = settings.server
    server = replace(server, host=host or server.host, port=server.port if port is None else port)
    return replace(
        settings, server=server, data_dir=str(data_dir.absolute()) if data_dir else settings.data_dir
    )


def stop_signal() -> threading.Event:
    """Set by Ctrl-C, SIGTERM and a closed window, so that the table stores its last entries."""
    stop, numbers = threading.Event(), [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As under nohup.
        numbers.append(signal.SIGHUP)
    for number in numbers:
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    return stop


def wait_until(stop: threading.Event) -> None:
    """On Windows, Ctrl-C does not interrupt a wait without a timeout."""
    while not stop.wait(0.5):
        pass


def show_qr(text: str) -> None:
    drawn = io.StringIO()
    segno.make(text, error="m", micro=False).terminal(drawn, border=2, compact=True)
    for line in drawn.getvalue().splitlines():
        # Its own colours, so that it scans from a light terminal too.
        click.echo(click.style(line, fg="bright_white", bg="black"))


def log_to_terminal() -> None:
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
