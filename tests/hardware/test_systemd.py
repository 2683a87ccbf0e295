import os
import socket
import tempfile
import time

import pytest

from hardware.status import DeviceError
from hardware.systemd import POWER_OFF_VARIABLE, Notices, can_power_off, power_off


@pytest.fixture(params=["a path", "an abstract name"])
def heard(request, monkeypatch):
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener,
    ):
        name = f"{folder}/notify" if request.param == "a path" else f"@{folder}"
        listener.bind(name.replace("@", "\0"))
        listener.setblocking(False)
        monkeypatch.setenv("NOTIFY_SOCKET", name)
        monkeypatch.setenv("WATCHDOG_USEC", "20000000")
        monkeypatch.setenv("WATCHDOG_PID", str(os.getpid()))

        def heard():
            try:
                return [listener.recv(100), *heard()]
            except BlockingIOError:
                return []

        yield heard


def test_systemd_hears_ready_the_watchdog_and_stopping(heard, monkeypatch):
    notices = Notices()
    notices.ready()
    for now_s in (100, 101, 104, 105, 106):
        monkeypatch.setattr(time, "monotonic", lambda now_s=now_s: now_s)
        notices.alive()
    notices.stopping()
    assert heard() == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1", b"STOPPING=1"]


def test_another_process_s_watchdog_is_not_fed(heard, monkeypatch):
    monkeypatch.setenv("WATCHDOG_PID", "1" if os.getpid() != 1 else "2")
    Notices().alive()
    assert heard() == []


def test_a_systemd_that_does_not_listen_cannot_hold_up_the_game(heard):
    notices = Notices()
    for _ in range(2000):
        notices.ready()
    assert 0 < len(heard()) < 2000


def test_powering_off_makes_the_file_that_the_unit_names(monkeypatch, tmp_path):
    monkeypatch.setenv(POWER_OFF_VARIABLE, str(tmp_path / "power-off"))
    power_off()
    assert (tmp_path / "power-off").exists()


def test_a_laptop_is_never_powered_off(monkeypatch):
    monkeypatch.delenv(POWER_OFF_VARIABLE, raising=False)
    assert not can_power_off()
    with pytest.raises(DeviceError, match="power-not-appliance"):
        power_off()
