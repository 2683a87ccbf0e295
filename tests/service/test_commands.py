"""`serve`, `demo` and `join` as people run them: real processes on loopback."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from urllib.error import HTTPError

import cv2
import pypdfium2
import pytest

from benchmarks import kills
from benchmarks.live_table import PATIENCE_S, Phone, companion, free_port, in_process, settings_for
from companion.games.shelf import set_up
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.optics import Optics
from companion.simulation.stage import Stage
from companion.store.store import Store
from tests.hardware.waiting import wait_for
from tests.service.rig import Rig
from vision.zbar import available


def run(*arguments):
    command = [sys.executable, "-m", "companion", *map(str, arguments)]
    env = os.environ | {"COMPANION_SETTINGS": os.devnull}
    return subprocess.run(command, capture_output=True, text=True, env=env, timeout=PATIENCE_S)


@pytest.mark.parametrize("cause", ["in use", "already using", "no-such.mp4", "volume", "Cannot keep data"])
def test_a_refusal_to_serve_is_one_plain_message(tmp_path, cause):
    (tmp_path / "settings.toml").write_text("[speaker]\nvolume = 500")
    with ExitStack() as stack:
        flags = {
            "in use": lambda: [
                "--port",
                stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1],
            ],
            "already using": lambda: ["--data-dir", stack.enter_context(Store(tmp_path)).folder],
            "no-such.mp4": lambda: ["--camera", tmp_path / "no-such.mp4"],
            "volume": lambda: ["--settings", tmp_path / "settings.toml"],
            "Cannot keep data": lambda: ["--data-dir", tmp_path / "settings.toml"],
        }[cause]()
        done = run(
            "serve", "--camera", "none", "--host", "127.0.0.1", "--port", 0, "--data-dir", tmp_path, *flags
        )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_serve_is_ready_with_no_devices_feeds_the_watchdog_and_ends_on_sigterm(tmp_path):
    port = free_port()
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(tmp_path / "n"))
        systemd.settimeout(PATIENCE_S)
        env = os.environ | {"NOTIFY_SOCKET": str(tmp_path / "n"), "WATCHDOG_USEC": "400000"}
        env |= {"COMPANION_POWER_OFF_FILE": str(tmp_path / "off")}
        with companion("serve", tmp_path, port, "--camera", "none", env=env) as process:
            notices = []
            while b"READY=1" not in notices or notices.count(b"WATCHDOG=1") < 2:
                notices.append(systemd.recv(100))
            Phone(port).join(tmp_path).do("shut-down")
            assert (tmp_path / "off").exists()
            process.terminate()
            while systemd.recv(100) != b"STOPPING=1":
                pass
            assert process.wait(PATIENCE_S) == 0


def still_video(path, script, at_s):
    """It keeps showing the table as it lay at one moment, so the press need not be timed."""
    stage = Stage(script, arms=False)
    grey = Film(script.setup, Optics(), 1, edition=1).frame(stage.at(at_s), at_s)
    video = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"mp4v"), 4, grey.shape[::-1], False)
    for _ in range(4 * 60):
        video.write(grey)
    video.release()
    return path


def test_serve_referees_a_video_live_with_presses_on_pins(tmp_path, stand_in_chip):
    script, port = write_script(set_up("bubble-bomb", 2), 1, fouls=False, edition=1), free_port()
    boom = next(boom for boom in script.booms if boom.verdict == "true")
    video, pins = still_video(tmp_path / "game.mp4", script, boom.at_s), {1: 17, 2: 27}
    with companion("serve", tmp_path / "data", port, "--camera", video, env=stand_in_chip.env):
        phone = Phone(port).join(tmp_path / "data")
        phone.wait_for(lambda state: (state["camera"], state["buzzers"]) == ("watching", 4))
        phone.start(script.setup)
        phone.wait_for(lambda state: state["play"]["board"]["zones"] and state["play"]["live_seats"])
        stand_in_chip.press(pins[3 - boom.seat], pins[boom.seat], apart_ms=3)
        play = phone.wait_for(
            lambda state: [bool(line["picture"]) for line in state["play"]["latest"]] == [True] * 2
        )["play"]
        false, true = play["latest"]
        assert (false["code"], true["seat"], play["scores"][boom.seat - 1] > 0) == (
            "false-boom",
            boom.seat,
            True,
        )
        assert [runner["behind_ms"] for runner in true["photo_finish"]] == [0, pytest.approx(3, abs=0.01)]
        assert phone.get(f"/api/matches/{play['id']}/pictures/{true['picture']}.jpg")[:2] == b"\xff\xd8"


def test_the_demo_plays_through_pixels_and_resumes_after_a_kill(tmp_path):
    port, flags = free_port(), ("--game", "bubble-bomb", "--seed", 1, "--speed", 50)
    with companion("demo", tmp_path, port, *flags) as process:
        before = Phone(port).join(tmp_path).wait_for(lambda state: state["seq"])
        process.kill()
    with companion("demo", tmp_path, port, *flags):
        after = Phone(port).join(tmp_path).wait_for(lambda state: state["seq"] > before["seq"])
    assert (after["match"], after["play"]["resumed"]) == (before["match"], False)
    assert after["play"]["latest"][0]["at_ms"] == before["play"]["latest"][0]["at_ms"]
    assert after["play"]["latest"][-1]["at_ms"] > before["play"]["latest"][-1]["at_ms"]


def test_the_demo_leaves_a_real_match_alone_and_goes_on_to_another_game(tmp_path):
    with Rig(tmp_path) as rig:
        real = rig.start("bubble-bomb", 3)
    port = free_port()
    with in_process(partial(kills.play_on, settings_for(tmp_path, port), "bubble-bomb")):
        Phone(port).wait_for(lambda state: (state["match"] or "").startswith("demo-1-1-"))
    with Store(tmp_path) as store:
        first, second, *_ = reversed(store.matches.latest(9))
    assert (first.header.id, first.seq, bool(second.winners)) == (real, 0, True)


def test_kills_lose_no_move_that_a_phone_was_shown(tmp_path):
    outcome = kills.run(4, tmp_path)
    assert (outcome.lost, outcome.unclean) == ([], 0)
    assert outcome.moves_shown >= 4


@pytest.mark.skipif(not available(), reason="needs libzbar")
def test_the_join_card_lets_a_phone_in_and_a_new_code_signs_it_out(rig, tmp_path):
    from pyzbar.pyzbar import decode

    where = ("--data-dir", rig.data_dir)
    assert run("join", *where, "--out", tmp_path / "card.pdf").returncode == 0
    card = pypdfium2.PdfDocument(tmp_path / "card.pdf")[0].render(scale=2).to_pil()
    phone = Phone(rig.port)
    phone.get(decode(card)[0].data.decode().removeprefix(phone.url))
    assert phone.get("/api/state")["joined"]
    old, shown = rig.code, run("join", *where, "--new-code").stdout
    wait_for(lambda: rig.code != old)
    assert f"{rig.url}/join/{rig.code}" in shown
    with pytest.raises(HTTPError):
        phone.do("pair", seats=2)
