"""`companion serve`: the real table."""

import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

import click

from companion.capture import Capture
from companion.cli.options import settings_option
from companion.cli.serving import (
    data_dir_option,
    host_option,
    log_to_terminal,
    port_option,
    stop_signal,
    with_flags,
)
from companion.device_words import explain
from companion.kit.catalogue import every_tag
from companion.service.devices import Devices
from companion.service.inbox import Inbox
from companion.service.running import RunningTable
from companion.settings import load_settings
from companion.store.store import Store
from companion.wording import Words, say
from hardware import systemd
from hardware.panel import Panel
from hardware.speaker import Speaker
from hardware.status import Status


@click.command()
@click.option(
    "--camera", metavar="SOURCE", help="auto, pi, usb:N, a video file, a folder of images, or none."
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
    words, inbox, notices, stop = Words(settings.language), Inbox(), systemd.Notices(), stop_signal()
    log_to_terminal()
    with ExitStack() as stack:
        serving = threading.Event()
        report = _reporter(words, serving)
        capture = Capture(camera or settings.camera.source, every_tag(), inbox.see, report, settings.camera)
        store = stack.enter_context(Store(settings.data_folder))
        # Before any thread starts, as Panel asks.
        panel = stack.enter_context(Panel(settings.buzzers.pins, settings.buzzers.lamps, inbox.press, report))
        speaker = stack.enter_context(closing(Speaker(settings.speaker.volume, settings.speaker.device)))
        power_off = systemd.power_off if systemd.can_power_off() else None
        devices = Devices(capture, panel, speaker, power_off=power_off)
        table = stack.enter_context(RunningTable(store, devices, inbox, settings, notices.alive))
        serving.set()
        report(panel.status)
        stack.enter_context(capture)
        notices.ready()
        click.echo(words(say("service.serving", address=table.address(), path=str(store.folder))))
        # The code is a key to the table, and belongs in no journal.
        click.echo(
            words(
                say("service.join-here", url=table.join_url())
                if sys.stdout.isatty()
                else say("service.run-join")
            )
        )
        if store.database.recovered is not None:
            click.echo(words(store.database.recovered), err=True)
        stop.wait()
        notices.stopping()


def _reporter(words: Words, serving: threading.Event) -> Callable[[Status], None]:
    """It is silent until the table is up, so that a refusal to start is the only message."""

    def report(status: Status) -> None:
        if serving.is_set() and status.code != "camera-starting":
            click.echo(words(explain(status)), err=not status.ok)

    return report
