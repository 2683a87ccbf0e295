"""A running table with its real devices."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from companion.capture import CameraFactory, Capture
from companion.kit.catalogue import every_tag
from companion.service.devices import Devices
from companion.service.inbox import Inbox
from companion.service.running import RunningTable
from companion.settings import Settings
from companion.store.store import Store
from hardware import systemd
from hardware.panel import Panel
from hardware.speaker import Speaker
from hardware.status import Status


@contextmanager
def open_table(
    settings: Settings,
    source: str | CameraFactory,
    on_status: Callable[[Status], None],
    clock: Callable[[], int] = time.monotonic_ns,
) -> Iterator[RunningTable]:
    """`on_status` hears nothing until the table is up, so that a refusal to start is the only message."""
    inbox, notices, is_up = Inbox(), systemd.Notices(), threading.Event()

    def report(status: Status) -> None:
        if is_up.is_set():
            on_status(status)

    with ExitStack() as stack:
        capture = Capture(source, every_tag(), inbox.see, report, settings.camera)
        store = stack.enter_context(Store(settings.data_folder))
        # Before any thread starts, as Panel asks.
        panel = stack.enter_context(Panel(settings.buzzers.pins, settings.buzzers.lamps, inbox.press, report))
        speaker = stack.enter_context(closing(Speaker(settings.speaker.volume, settings.speaker.device)))
        devices = Devices(
            capture, panel, speaker, clock, systemd.power_off if systemd.can_power_off() else None
        )
        table = stack.enter_context(RunningTable(store, devices, inbox, settings, notices.alive))
        is_up.set()
        report(panel.status)
        stack.enter_context(capture)
        notices.ready()
        stack.callback(notices.stopping)
        yield table
