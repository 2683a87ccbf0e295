"""The units and the wheel. The installer needs a Debian root of its own: see scripts/check-installer."""

import configparser
import re
import shutil
import subprocess
import tomllib
from fnmatch import fnmatch
from pathlib import Path

from hardware.systemd import POWER_OFF_VARIABLE

ROOT = Path(__file__).parents[2]
UNITS = sorted((ROOT / "systemd").glob("table-companion*"))


def test_systemd_accepts_the_units(tmp_path):
    for unit in UNITS:
        text = re.sub(r"/opt/table-companion/\S+", "/bin/true", unit.read_text())
        (tmp_path / unit.name).write_text(text)
    command = [shutil.which("systemd-analyze"), "verify", *(tmp_path / unit.name for unit in UNITS)]
    verdict = subprocess.run(command, capture_output=True, text=True, check=False)
    # A misspelt key is only a warning to it. Those about this machine's own units are not ours.
    assert (verdict.returncode, "table-companion" in verdict.stderr) == (0, False), verdict.stderr


def test_the_path_unit_watches_the_file_that_the_service_makes():
    watcher = configparser.ConfigParser()
    watcher.read(ROOT / "systemd/table-companion-power-off.path")
    service = (ROOT / "systemd/table-companion.service").read_text()
    assert f"Environment={POWER_OFF_VARIABLE}={watcher['Path']['PathExists']}\n" in service


def test_a_wheel_holds_every_file_of_the_packages():
    setuptools = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    patterns = ["*.py", "*.pyc", ".*", *setuptools["package-data"]["*"]]
    packages = [name.rstrip("*") for name in setuptools["packages"]["find"]["include"]]
    files = [path for package in packages for path in (ROOT / package).rglob("*") if path.is_file()]
    shipped = [path for path in files if "__pycache__" not in path.parts]
    assert len(shipped) > 100
    assert [path for path in shipped if not any(fnmatch(path.name, pattern) for pattern in patterns)] == []
