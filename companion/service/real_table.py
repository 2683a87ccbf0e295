"""A running table with its real devices."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from msgspec.structs import replace

from companion.capture import CameraFactory, Capture
from companion.kit.catalogue import every_tag
from companion.service.api.cameras import first_source
from companion.service.devices.protocols import Devices
from companion.service.play.inbox import Inbox
from companion.service.running import RunningTable
from companion.store.store import Store
from companion.user_files.settings import Settings
from companion.wording import Words, say
from hardware import systemd
from hardware.panel import Panel
from hardware.speaker import Speaker
from hardware.status import Status

__all__ = ["open_table"]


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
        if isinstance(source, str):
            settings = replace(settings, camera=replace(settings.camera, source=source))
            capture.use(first_source(source, store.preferences.get))
        # Before any thread starts, as Panel asks.
        panel = stack.enter_context(Panel(settings.buzzers.pins, settings.buzzers.lamps, inbox.press, report))
        speaker = stack.enter_context(
            closing(Speaker(settings.speaker.volume, settings.speaker.device, settings.voices_folder))
        )
        power_off = systemd.power_off if systemd.can_power_off() else None
        devices = Devices(capture, panel, speaker, clock, power_off, capture)
        table = stack.enter_context(RunningTable(store, devices, inbox, settings, notices.alive))
        # Loads the voice, which takes a Pi some seconds.
        language = table.state.announcer.language
        speaker.prepare(Words(language)(say("service.sound-check")), language)
        is_up.set()
        report(panel.status)
        stack.enter_context(capture)
        notices.ready()
        stack.callback(notices.stopping)
        yield table
