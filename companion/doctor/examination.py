"""All the checks, from what the devices last reported."""

from pathlib import Path

from companion.doctor.check import Check, Level
from companion.doctor.computer import disk_check, power_checks, zbar_check
from companion.doctor.network import network_check
from companion.doctor.picture import picture_checks
from companion.errors.devices import explain
from companion.games.deck_files import unused_deck_files
from companion.games.game import Setup
from companion.wording import say
from hardware.status import Status
from vision.reading import Reading

# The referees are measured down to this rate.
LEAST_FPS = 4
_CHOSEN = ("buzzers-off", "speaker-off")
_HARMLESS = (
    "camera-off",
    "camera-starting",
    "camera-ended",
    "camera-phone-waiting",
    "gpio-missing",
    "buzzer-stuck",
    "buzzer-noisy",
)


def examine(
    *,
    camera: Status,
    buzzers: Status,
    speaker: Status,
    reading: Reading | None,
    fps: float,
    data_dir: Path,
    host: str = "0.0.0.0",
    setup: Setup | None = None,
) -> list[Check]:
    """`reading` is of the latest frame. Give an `fps` of 0 while the camera idles, to leave the rate out.

    `host` is the address that the table listens on, and `setup` that of the match on it.
    """
    checks = [_device("camera", camera)]
    if reading is not None and camera.code in ("camera-ok", "camera-ended"):
        checks += picture_checks(reading, setup)
    if camera.ok and fps:
        slow = round(fps) < LEAST_FPS
        text = say("device.rate-slow" if slow else "device.rate-ok", count=max(1, round(fps)))
        checks.append(Check("rate", "warn" if slow else "ok", text))
    checks += [_device("buzzers", buzzers), _device("speaker", speaker), zbar_check()]
    checks += [Check("decks", "warn", text) for text in unused_deck_files(data_dir)]
    return [*checks, disk_check(data_dir), network_check(host), *power_checks()]


def _device(name: str, status: Status) -> Check:
    level: Level = "warn" if status.code in _HARMLESS or name == "speaker" else "fail"
    return Check(name, "ok" if status.ok or status.code in _CHOSEN else level, explain(status))
