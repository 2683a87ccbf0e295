"""The README's moving picture: the demo's table beside its page, around the first Booms.

The page is the running demo's, in the system's Chromium. The demo's camera films in grey, so the same moments
are filmed again in colour, and without noise, which would not compress.

    python -m benchmarks.demo_picture [docs/images/demo.webp]
"""

import argparse
import io
import shutil
import tempfile
import threading

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from companion.capture import Picture
from companion.games.shelf import set_up
from companion.kit.catalogue import every_tag
from companion.simulation.camera.film import Film
from companion.simulation.camera.optics import Optics
from companion.simulation.demo import Programme, open_demo
from companion.simulation.demo_camera import LONGEST_STEP_S
from companion.table.evidence import SECOND, Sighting
from companion.user_files.settings import ServerSettings, Settings
from hardware.status import Status
from vision.live import LiveReader

# At this speed each frame is the longest step after the last, on any computer.
PROGRAMME = Programme([set_up("bubble-bomb", 3)], seed=1, speed=100, edition=2)
BEFORE_S, AFTER_S = 4.0, 8.0
PHONE_PX, TABLE_PX, EDGE_PX = (360, 640), (1136, 640), 8
# The part of the table on which the mats lie.
MATS_PX = (250, 0, 1010, 640)
NOT_A_BUZZER = """localStorage.setItem("table-companion", '{"buzzer": false}')"""
PHONE_COLOUR = "#3a3040"


class Stepped:
    """The demo's camera and reader, taking a frame only when asked, so that the page is never behind."""

    status = Status("camera-ok", {"name": "simulated camera", "width": 0, "height": 0})
    fps = 1 / LONGEST_STEP_S

    def __init__(self):
        self.rolling = threading.Event()

    def __call__(self, shoot, on_sighting):
        self.shoot, self._on_sighting = shoot, on_sighting
        self._camera, self._reader = shoot(), LiveReader(every_tag())
        return self

    def step(self):
        """Returns the frame's time in the script."""
        at_ns, self._grey = self._camera.read()
        self._on_sighting(Sighting(at_ns, self._reader.read(self._grey)))
        return self.shoot.from_s + (at_ns - self.shoot.from_ns) / SECOND

    def picture(self, at_ns=None, width_px=None):
        jpeg, whole = io.BytesIO(), Image.fromarray(self._grey)
        whole.resize(TABLE_PX).save(jpeg, "JPEG")
        return Picture(at_ns, jpeg.getvalue(), TABLE_PX, whole.size)

    def start(self):
        self.rolling.set()

    def set_idle(self, idle):
        """It never rests."""

    def close(self):
        self._camera.close()


def screens(demo, camera):
    """The page at each moment of the script."""
    camera.rolling.wait()
    boom_s = min(boom.at_s for boom in camera.shoot.stage().script.booms)
    while camera.step() < boom_s - BEFORE_S:
        pass
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        size = {"width": PHONE_PX[0], "height": PHONE_PX[1]}
        page = browser.new_page(viewport=size, locale="en-GB", reduced_motion="reduce")
        page.add_init_script(NOT_A_BUZZER)
        page.goto(demo.table.join_url())
        page.locator(".piece").first.wait_for()
        while (seconds := camera.step()) < boom_s + AFTER_S:
            page.wait_for_function("[...document.images].every((image) => image.complete)")
            yield seconds, Image.open(io.BytesIO(page.screenshot()))


def tables(shoot, moments):
    optics = Optics(TABLE_PX, noise=0, jpeg_quality=None, blur_px=0.5, shadow=0, weave=0.03, paper=240)
    films = [Film(shoot.setup, optics, shoot.seed, channel=rgb, edition=shoot.edition) for rgb in (2, 1, 0)]
    stage = shoot.stage()
    for seconds in moments:
        channels = [film.frame(stage.at(seconds), seconds) for film in films]
        yield Image.fromarray(np.dstack(channels)).crop(MATS_PX)


def side_by_side(table, screen):
    both = Image.new(
        "RGB", (table.width + screen.width + 3 * EDGE_PX, table.height + 2 * EDGE_PX), PHONE_COLOUR
    )
    for part, left in ((table, EDGE_PX), (screen, table.width + 2 * EDGE_PX)):
        rounded = Image.new("L", part.size)
        ImageDraw.Draw(rounded).rounded_rectangle((0, 0, *part.size), 2 * EDGE_PX, fill=255)
        both.paste(part, (left, EDGE_PX), rounded)
    return both


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", nargs="?", default="docs/images/demo.webp")
    out, camera, stop = parser.parse_args().out, Stepped(), threading.Event()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=folder, server=ServerSettings("127.0.0.1", 0))
        with open_demo(settings, PROGRAMME, camera) as demo:
            threading.Thread(target=demo.run, args=(stop,), daemon=True).start()
            moments, pages = zip(*screens(demo, camera), strict=True)
            stop.set()
    first, *others = map(side_by_side, tables(camera.shoot, moments), pages)
    durations_ms = [*(round(step * 1000) for step in np.diff(moments)), 1500]
    first.save(
        out, save_all=True, append_images=others, duration=durations_ms, quality=70, minimize_size=True
    )
    print(f"{out}: {len(moments)} frames")


if __name__ == "__main__":
    main()
