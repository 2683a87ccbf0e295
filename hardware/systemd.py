"""What the service tells systemd. Outside a unit, all of it does nothing."""

import contextlib
import os
import socket
import sys
import time
from pathlib import Path

from hardware.status import DeviceError

# The unit names a file here. A path unit powers off when it appears, so the service needs no privilege.
POWER_OFF_VARIABLE = "COMPANION_POWER_OFF_FILE"
# systemd advises half the timeout; a quarter leaves room for a slow SD card.
FEEDS_PER_TIMEOUT = 4


class Notices:
    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        timeout_us = os.environ.get("WATCHDOG_USEC", "")
        watched = timeout_us.isdecimal() and os.environ.get("WATCHDOG_PID", "") in ("", str(os.getpid()))
        self._feed_every_s = int(timeout_us) / 1e6 / FEEDS_PER_TIMEOUT if watched else None
        self._feed_at_s = 0.0

    def ready(self) -> None:
        self._send(b"READY=1")

    def alive(self) -> None:
        """Call it as often as you like, but only from the loop whose hanging should restart the service."""
        if self._feed_every_s is not None and time.monotonic() >= self._feed_at_s:
            self._feed_at_s = time.monotonic() + self._feed_every_s
            self._send(b"WATCHDOG=1")

    def stopping(self) -> None:
        self._send(b"STOPPING=1")

    def _send(self, message: bytes) -> None:
        if self._address and sys.platform != "win32":
            # A notice that cannot be sent is systemd's to act on, and must not hold up the game.
            with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.setblocking(False)
                sender.sendto(message, self._address)


def can_power_off() -> bool:
    return bool(os.environ.get(POWER_OFF_VARIABLE))


def power_off() -> None:
    if not can_power_off():
        raise DeviceError("power-not-appliance")
    try:
        Path(os.environ[POWER_OFF_VARIABLE]).touch()
    except OSError as error:
        raise DeviceError("power-failed", reason=error.strerror or "") from error
