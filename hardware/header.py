"""Opens the Pi's 40-pin header with gpiozero on lgpio, the one pairing that stamps edges in the kernel."""

import contextlib
import os
import tempfile
from pathlib import Path
from typing import Any

from hardware.status import DeviceError

# The chip's number changes between kernels, and its label does not: Pi 5, Pi 4, older.
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
CHIP_NUMBERS = range(32)
PI_4_REVISION = 0xC03111
MODEL = Path("/proc/device-tree/model")


def on_a_pi() -> bool:
    try:
        return MODEL.read_bytes().startswith(b"Raspberry Pi")
    except OSError:
        return False


def open_header() -> Any:
    """A gpiozero pin factory. The first call changes the working directory for a moment."""
    lgpio = _import_lgpio()
    chip = _header_chip(lgpio)
    from gpiozero.exc import PinUnknownPi
    from gpiozero.pins.lgpio import LGPIOFactory

    class HeaderFactory(LGPIOFactory):  # type: ignore[misc]
        def _get_revision(self) -> int:
            """A container hides the revision. All boards with such a chip have the same header."""
            try:
                return int(super()._get_revision())
            except (PinUnknownPi, OSError):
                return PI_4_REVISION

    return HeaderFactory(chip=chip)


def _import_lgpio() -> Any:
    """On import it makes a pipe in the working directory, which may be read-only, and is not ours."""
    try:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            import lgpio
    except ImportError as error:
        raise DeviceError("gpio-no-library" if on_a_pi() else "gpio-missing") from error
    except OSError as error:
        raise DeviceError("gpio-failed", reason=str(error)) from error
    return lgpio


def _header_chip(lgpio: Any) -> int:
    for number in CHIP_NUMBERS:
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:
            continue
        label = lgpio.gpio_get_chip_info(handle)[3]
        lgpio.gpiochip_close(handle)
        if label in HEADER_LABELS:
            return number
    # Laptops have GPIO chips too, which only root may use.
    chips = Path("/dev").glob("gpiochip*")
    forbidden = on_a_pi() and any(not os.access(chip, os.R_OK | os.W_OK) for chip in chips)
    raise DeviceError("gpio-forbidden" if forbidden else "gpio-missing")
