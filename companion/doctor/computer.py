"""The disk, libzbar, and a Pi's power supply and heat."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from companion.doctor.check import Check
from companion.wording import say
from vision import zbar

# Pictures, recordings and the database's backup need room; matches themselves are tiny.
ROOMY_MB = 500
FULL_MB = 20
# A Pi begins to slow itself down here.
HOT_CELSIUS = 80
SENSORS = Path("/sys/class/hwmon")
# On Windows pyzbar brings libzbar along, but not the C++ runtime that it needs.
_GET_ZBAR = {"darwin": "brew install zbar", "win32": "winget install Microsoft.VCRedist.2013.x64"}


def disk_check(data_dir: Path) -> Check:
    """Creates nothing: a folder that is not there yet is judged by the one that it would be made in."""
    folder = next(place for place in (data_dir, *data_dir.absolute().parents) if os.access(place, os.F_OK))
    try:
        free_mb = shutil.disk_usage(folder).free // 1_000_000
        if free_mb >= FULL_MB:
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        text = say("device.disk-unwritable", path=str(data_dir), reason=error.strerror or "")
        return Check("disk", "fail", text)
    if free_mb >= ROOMY_MB:
        return Check("disk", "ok", say("device.disk-ok", free_mb=free_mb))
    return Check("disk", "fail" if free_mb < FULL_MB else "warn", say("device.disk-low", free_mb=free_mb))


def zbar_check() -> Check:
    if zbar.available():
        return Check("zbar", "ok", say("device.zbar-ok"))
    command = _GET_ZBAR.get(sys.platform, "sudo apt install libzbar0")
    return Check("zbar", "warn", say("device.zbar-missing", command=command))


def power_checks() -> list[Check]:
    """Check the power supply and the heat. Only a Pi has these sensors."""
    checks = []
    if (alarm := _sensor("rpi_volt", "in0_lcrit_alarm")) is not None:
        text = say("device.power-weak" if alarm else "device.power-ok")
        checks.append(Check("power", "warn" if alarm else "ok", text))
    if (millidegrees := _sensor("cpu_thermal", "temp1_input")) is not None:
        hot = millidegrees >= HOT_CELSIUS * 1000
        text = say("device.heat-high" if hot else "device.heat-ok", celsius=millidegrees // 1000)
        checks.append(Check("heat", "warn" if hot else "ok", text))
    return checks


def _sensor(name: str, value: str) -> int | None:
    for folder in SENSORS.glob("hwmon*"):
        try:
            if (folder / "name").read_text().strip() == name:
                return int((folder / value).read_text())
        except (OSError, ValueError):
            continue
    return None
