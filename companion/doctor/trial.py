"""Tries the devices for a moment, when no running table holds them."""

import queue
import time
from contextlib import closing
from pathlib import Path

from companion.capture import Capture
from companion.doctor.check import Check
from companion.doctor.examination import examine
from companion.kit.catalogue import every_tag
from companion.table.evidence import Sighting
from companion.user_files.settings import Settings
from hardware.panel import Panel
from hardware.speaker import Speaker
from hardware.status import Status
from vision.reading import Reading

# Exposure settles within a second.
WATCH_S = 2.0
SOUND_S = 5.0


def try_devices(settings: Settings, source: str, data_dir: Path) -> list[Check]:
    events: queue.SimpleQueue[Sighting | Status] = queue.SimpleQueue()
    capture = Capture(source, every_tag(), events.put, events.put, settings.camera)
    panel = Panel(settings.buzzers.pins, settings.buzzers.lamps, lambda *_: None, lambda _: None)
    with (
        panel,
        capture,
        closing(Speaker(settings.speaker.volume, settings.speaker.device, settings.voices_folder)) as speaker,
    ):
        panel.light(settings.buzzers.pins)
        speaker.play("turn")
        camera, reading = _watch(events)
        speaker.wait(SOUND_S)
        # Nobody is playing, so a buzzer that is down need not stay so for long to be called stuck.
        down = panel.down()
        return examine(
            camera=camera,
            buzzers=Status("buzzer-stuck", {"pin": down[0]}) if down else panel.status,
            speaker=speaker.status,
            reading=reading,
            fps=capture.fps,
            data_dir=data_dir,
            host=settings.server.host,
        )


def _watch(events: queue.SimpleQueue[Sighting | Status]) -> tuple[Status, Reading | None]:
    """The supervisor reports whatever goes wrong, so an event always comes."""
    status, reading, until_s = Status("camera-starting"), None, None
    while status.code in ("camera-starting", "camera-ok") and (until_s is None or time.monotonic() < until_s):
        event = events.get()
        if isinstance(event, Status):
            status = event
        else:
            reading, until_s = event.reading, until_s or time.monotonic() + WATCH_S
    return status, reading
