"""Every command. `scripts/check-real` runs it under Wine, and on each fresh install."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2

from benchmarks.live_table import ROOT, Phone, companion, free_port
from companion.games.shelf import set_up
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.optics import Optics
from companion.simulation.stage import Stage


def run(*arguments):
    done = subprocess.run([sys.executable, "-m", "companion", *map(str, arguments)], capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    print(f"ok: {arguments[0]}", flush=True)
    return done.stdout.decode()


def serve_with_a_phone_as_camera(folder, script, boom, photo):
    with companion("serve", folder, port := free_port(), "--camera", "phone", stderr=None):
        phone = Phone(port).join(folder)
        assert all(phone.get(page) for page in ("/", "/pages/main.js"))
        phone.start(script.setup)

        def filmed(condition):
            stamp = f"sender=a&number=1&at_ms={phone.get('/api/camera/clock')['ms']}"
            phone.send(f"/api/camera/frames?{stamp}", photo.read_bytes(), "image/jpeg")
            return condition

        phone.wait_for(lambda state: filmed(state["camera"] == "watching" and state["play"]["live_seats"]))
        phone.do("buzz", seat=boom.seat)
        phone.wait_for(lambda state: filmed(state["scores"][boom.seat - 1]))
        assert phone.post("/api/camera/link")["url"].startswith("https://")
        assert phone.get("/api/camera/choices")["chosen"] == "phone"
        assert (
            phone.send("/api/kit", b'{"game": "quanto", "camera_test": true}', "application/json")[:4]
            == b"%PDF"
        )
        assert "█" in run("join", "--data-dir", folder)
        assert json.loads(run("doctor", "--json", "--data-dir", folder))["checks"]
    print("ok: serve, with a phone's frames, to a Boom's score", flush=True)


def main(folder):
    script = write_script(set_up("bubble-bomb", 2), 1, fouls=False, edition=1)
    boom = next(boom for boom in script.booms if boom.verdict == "true")
    photo = folder / "table.jpg"
    cv2.imwrite(
        str(photo),
        Film(script.setup, Optics(), 1, edition=1).frame(Stage(script, arms=False).at(boom.at_s), 0),
    )
    run("print", "bubble-bomb", "--players", 2, "--out", folder / "kit.pdf")
    assert len(json.loads(run("scan", "--json", photo))["pieces"]) > 20
    run("scan", ROOT / "fixtures/reader/tiled-turned.heic")
    checks = json.loads(run("doctor", "--json", "--camera", photo, "--data-dir", folder / "data"))["checks"]
    assert {check["id"]: check["state"] for check in checks}["focus"] == "ok", checks
    serve_with_a_phone_as_camera(folder / "data", script, boom, photo)
    with companion("demo", folder / "demo", port := free_port(), "--game", "bubble-bomb", "--speed", 50):
        Phone(port).wait_for(lambda state: state["seq"])
    print("ok: demo")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        main(Path(scratch))
