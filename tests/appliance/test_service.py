"""`companion serve` as its unit runs it, with a Pi camera whose cable is loose."""

import http.client
import json
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing

from benchmarks.gpio.standin import ROOT
from tests.hardware.waiting import PATIENCE_S, wait_for

# Each capture process imports this anew, and so sees what has become of the cable.
PICAMERA2 = """
import pathlib, sys
from tests.hardware.fake_picamera2 import Rig
cable = pathlib.Path(__file__).with_name("cable").read_text()
rigs = {"out": Rig(model=None), "loose": Rig("ov5647", stops_after=0), "in": Rig("ov5647")}
sys.modules.update(rigs[cable].modules())
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Phone:
    def __init__(self, port):
        self._port, self._headers = port, {"Content-Type": "application/json"}

    def ask(self, path, method="GET"):
        with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE_S)) as connection:
            connection.request(method, path, "{}" if method == "POST" else None, self._headers)
            response = connection.getresponse()
            if cookie := response.getheader("Set-Cookie"):
                self._headers["Cookie"] = cookie.partition(";")[0]
            return json.load(response)


def test_it_is_ready_without_a_camera_keeps_its_buzzers_gets_the_camera_back_and_ends_on_sigterm(
    tmp_path,
    stand_in_chip,
):
    port = free_port()
    phone = Phone(port)
    settings = f"data-dir = 'data'\nspeaker.volume = 0\n[server]\nhost = '127.0.0.1'\nport = {port}"
    (tmp_path / "settings.toml").write_text(settings)
    (tmp_path / "picamera2.py").write_text(PICAMERA2)

    def cable(state):
        (tmp_path / "draft").write_text(state)
        (tmp_path / "draft").replace(tmp_path / "cable")

    def camera_becomes(code):
        wait_for(lambda: phone.ask("/healthz")["camera"]["code"] == code, code, every_s=0.2)

    cable("out")
    with ExitStack() as stack:
        address = f"{stack.enter_context(tempfile.TemporaryDirectory())}/notify"
        systemd = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        systemd.bind(address)
        systemd.settimeout(PATIENCE_S)
        env = stand_in_chip.env | {
            "PYTHONPATH": f"{tmp_path}:{ROOT}",
            "COMPANION_SETTINGS": str(tmp_path / "settings.toml"),
            "NOTIFY_SOCKET": address,
            "WATCHDOG_USEC": "2000000",
        }
        companion = [sys.executable, "-m", "companion"]
        service = stack.enter_context(subprocess.Popen([*companion, "serve"], env=env, cwd="/proc"))
        stack.callback(service.kill)

        wait_for(lambda: systemd.recv(100) == b"READY=1")
        assert systemd.recv(100) == b"WATCHDOG=1"
        camera_becomes("camera-missing")
        cable("loose")
        camera_becomes("camera-stalled")
        ticket = phone.ask("/api/asks", "POST")["ticket"]
        for _ in range(3):
            stand_in_chip.press(17)
            time.sleep(0.3)
        wait_for(lambda: phone.ask(f"/api/asks/{ticket}", "POST")["outcome"] == "admitted", every_s=0.2)
        assert "stopped sending pictures" in json.dumps(phone.ask("/api/state"))
        cable("in")
        camera_becomes("camera-ok")

        report = subprocess.run([*companion, "doctor", "--json"], env=env, capture_output=True, check=True)
        checks = {check["id"]: check["text"] for check in json.loads(report.stdout)["checks"]}
        assert "ov5647" in checks["camera"] and "4 buzzer pins" in checks["buzzers"]

        service.terminate()
        assert service.wait(PATIENCE_S) == 0
