import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from benchmarks.gpio.standin import ROOT
from companion.doctor import computer, examine
from companion.errors.devices import advise, explain
from companion.kit.catalogue import every_tag
from companion.wording import LANGUAGES, Words
from hardware import network
from hardware.status import Status
from tests.capture.cameras import table_with
from vision import zbar
from vision.reader import TagReader
from vision.reading import Flaw, Reading

TEXTS = every_tag()[:8]
TABLE = table_with(TEXTS[0])
CAMERA = Status("camera-ok", {"name": "imx708", "width": 640, "height": 360})


def findings(folder, grey=TABLE, **live):
    usual = {"camera": CAMERA, "buzzers": Status("buzzers-ok", {"count": 4}), "speaker": Status("speaker-ok")}
    checks = examine(**{**usual, "fps": 30.0, **live}, reading=TagReader(TEXTS).read(grey), data_dir=folder)
    return {check.id: f"{check.level}: {Words()(check.text)}" for check in checks}


def test_a_good_table_passes(tmp_path):
    found = findings(tmp_path / "not" / "yet")
    assert found["tags"] == "ok: 1 tag read, at 4.0 pixels per module."
    assert all(
        found[name].startswith("ok") for name in ("camera", "focus", "light", "angle", "rate", "buzzers")
    )
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("grey", "name", "advice"),
    [
        (TABLE // 8, "light", "too dark"),
        (np.full_like(TABLE, 200), "tags", "warn: No tags in view"),
    ],
    ids=["dark", "bare"],
)
def test_a_poor_picture_gets_advice(tmp_path, grey, name, advice):
    assert advice in findings(tmp_path, grey)[name]


def test_a_lost_camera_s_old_picture_is_not_judged(tmp_path):
    found = findings(tmp_path, camera=Status("camera-stalled"))
    assert found["camera"].startswith("fail") and not found.keys() & {"tags", "focus", "rate"}


def test_a_slow_camera_a_stuck_buzzer_and_no_libzbar_are_warnings(tmp_path, monkeypatch):
    monkeypatch.setattr(zbar, "available", lambda: False)
    found = findings(tmp_path, fps=2.2, buzzers=Status("buzzer-stuck", {"pin": 22}))
    assert re.match("warn.*only 2 frames", found["rate"]) and re.match("warn.*GPIO 22", found["buzzers"])
    assert re.match("warn.*apt install libzbar0", found["zbar"])


@pytest.mark.parametrize(("platform", "command"), [("darwin", "brew install zbar"), ("win32", "winget")])
def test_the_way_to_libzbar_fits_the_system(monkeypatch, platform, command):
    monkeypatch.setattr(zbar, "available", lambda: False)
    monkeypatch.setattr(computer, "sys", SimpleNamespace(platform=platform))
    for language in LANGUAGES:
        assert f": {command}" in Words(language)(computer.zbar_check().text)


@pytest.mark.parametrize(("free_mb", "level"), [(5, "fail"), (100, "warn"), (9000, "ok")])
def test_the_disk_is_judged_by_its_free_space(tmp_path, monkeypatch, free_mb, level):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free_mb * 1_000_000))
    assert computer.disk_check(tmp_path).level == level


def test_a_data_folder_that_is_a_file_fails(tmp_path):
    (tmp_path / "data").touch()
    assert computer.disk_check(tmp_path / "data").text.key == "device.disk-unwritable"


def test_a_weak_supply_and_heat_are_found(tmp_path, monkeypatch):
    monkeypatch.setattr(computer, "SENSORS", tmp_path)
    for number, (name, file, value) in enumerate(
        [("cpu_thermal", "temp1_input", 83_400), ("rpi_volt", "in0_lcrit_alarm", 1)]
    ):
        (tmp_path / f"hwmon{number}").mkdir()
        (tmp_path / f"hwmon{number}/name").write_text(f"{name}\n")
        (tmp_path / f"hwmon{number}" / file).write_text(f"{value}\n")
    found = findings(tmp_path)
    assert re.match("warn.*voltage", found["power"]) and re.match("warn.*83 °C", found["heat"])


@pytest.mark.parametrize(
    ("addresses", "outward", "best"),
    [
        ({"docker0": "172.17.0.1", "eth0": "10.0.0.9", "wlan0": "192.168.1.20"}, {"wlan0"}, "192.168.1.20"),
        ({"tun0": "10.8.0.2", "wlan0": "192.168.1.20"}, {"tun0"}, "192.168.1.20"),
        ({"wlan0": "10.42.0.1"}, set(), "10.42.0.1"),
        ({}, set(), None),
        (
            {"vEthernet (WSL)": "172.20.0.1", "Ethernet 2": "192.168.56.1", "WLAN": "192.168.1.20"},
            set(),
            "192.168.1.20",
        ),
        ({"utun3": "100.64.0.2", "en5": "169.254.3.4", "en0": "192.168.1.20"}, set(), "192.168.1.20"),
    ],
    ids=["home", "VPN", "hotspot", "offline", "Windows", "macOS"],
)
def test_the_address_is_the_one_that_phones_can_reach(monkeypatch, addresses, outward, best):
    monkeypatch.setattr(network, "_addresses", lambda: {"lo": "127.0.0.1", **addresses})
    monkeypatch.setattr(network, "_default_interfaces", lambda: outward)
    assert network.lan_address() == best


def test_a_table_that_listens_on_loopback_only_is_told_so(tmp_path):
    assert re.match("warn.*only on this computer.*--host", findings(tmp_path, host="127.0.0.1")["network"])


def codes_in(folders, pattern):
    sources = [path.read_text() for folder in folders for path in (ROOT / folder).rglob("*.py")]
    return {code for source in sources for code in re.findall(pattern, source)}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_status_and_flaw_has_its_sentence(language):
    statuses = codes_in(
        ["hardware", "companion/capture"], r'"((?:camera|recording|buzzers?|gpio|speaker|power)-[a-z-]+)"'
    )
    flaws = codes_in(["vision"], r'Flaw\(\s*"([a-z-]+)"')
    assert len(statuses) > 30 and len(flaws) > 5
    reading = Reading((900, 600), (), None)
    phrases = [explain(Status(code, {"count": 2})) for code in statuses]
    phrases += [advise(Flaw(code), reading) for code in flaws]
    assert [phrase.key for phrase in phrases if Words(language)(phrase) == phrase.key] == []


def test_advice_says_where():
    reading, glare = Reading((900, 600), (), None), Flaw("glare", box=(700, 0, 900, 100))
    assert "at the top right" in Words()(advise(glare, reading))
    assert "in front of Seat 2" in Words()(advise(glare, reading, seat=2))


def test_the_command_tries_the_camera_and_the_pins(tmp_path, stand_in_chip):
    Image.fromarray(TABLE).save(tmp_path / "table.png")
    (tmp_path / "settings.toml").write_text("speaker.volume = 0")
    stand_in_chip.edge(27, 1, 0)
    command = [sys.executable, "-m", "companion", "doctor", "--json", "--camera", "table.png"]
    command += ["--settings", "settings.toml", "--data-dir", "data"]
    run = subprocess.run(command, cwd=tmp_path, env=stand_in_chip.env, capture_output=True, check=False)
    assert run.returncode == 0 and not run.stderr, run.stderr.decode()
    checks = {check["id"]: check for check in json.loads(run.stdout)["checks"]}
    assert checks["tags"]["state"] == "ok"
    assert "GPIO 27 is stuck" in checks["buzzers"]["text"]
    assert {path.name for path in Path(tmp_path).iterdir()} == {"table.png", "settings.toml", "chip"}
