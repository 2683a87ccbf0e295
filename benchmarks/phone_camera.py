"""What the camera page's encoding costs, in bits and in tags that are no longer read.

A simulated game in a real room is filmed at 1920 px and 15 frames a second. Chromium encodes each frame with
the page's own code, and the table decodes and reads it. `benchmarks.latency --phone` runs in real time.

    python -m benchmarks.phone_camera GAME [--view side] [--seconds 8]
"""

import argparse
import base64
import tempfile
import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.live_table import chromium
from companion.capture.phone import PhoneCamera, PhoneFrame
from companion.games.shelf import GAME_IDS, set_up
from companion.kit.catalogue import every_tag
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.rooms import PHONE_SIZE, optics_of
from companion.simulation.script import VIEWS
from companion.simulation.stage import Stage
from vision.live import LiveReader
from web.open_routes import PAGES

FPS, FROM_S = 15, 40
# Y4M's grey runs from 16 to 235.
_LEVELS = np.round(16 + np.arange(256) * 219 / 255).astype(np.uint8)
ENCODE = """async () => {
  const [{ H264 }, { jpegOf }, { Quality }] = await Promise.all(
    ["h264", "jpeg", "quality"].map((name) => import(`/camera/${name}.js`)));
  const picture = await createImageBitmap(await (await fetch("/frame.bmp", { cache: "no-store" })).blob());
  const size = new Quality().of(picture.width, picture.height);
  const text = async (blob) => new Uint8Array(await blob.arrayBuffer()).toBase64();
  const { kind, body } = (await (window.h264 ??= new H264()).encode(picture, size, {})) ?? {};
  const jpeg = await jpegOf(picture, size);
  return { JPEG: ["jpeg", await text(jpeg)], "H.264": [kind, body && await text(body)] };
}"""
JITTER = """(() => {
  const plain = fetch, late = () => new Promise((resolve) => setTimeout(resolve, Math.random() * %d));
  window.fetch = async (...given) => late().then(() => plain(...given)).finally(late);
})()"""


class CameraFile:
    """A Y4M file of one frame. Chromium plays it in a loop and reads it anew each time, so it can change."""

    def __init__(self, path, size, fps=10):
        header = b"YUV4MPEG2 W%d H%d F%d:1 Ip A1:1 C420jpeg\nFRAME\n" % (*size, fps)
        path.write_bytes(header + b"\x80" * (size[0] * size[1] * 3 // 2))
        self.path, self._grey = path, np.memmap(path, np.uint8, "r+", len(header), size[::-1])

    def show(self, grey):
        self._grey[:] = cv2.LUT(grey, _LEVELS)


def chromium_filming(browser_type, film):
    return chromium(
        browser_type, "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"
    )


def camera_phone(browser, link, init_script=""):
    """A phone that has scanned the camera's QR code, and has been allowed its camera."""
    context = browser.new_context(
        ignore_https_errors=True,
        permissions=["camera"],
        locale="en-GB",
        viewport={"width": 360, "height": 640},
    )
    context.set_default_timeout(90_000)
    page = context.new_page()
    if init_script:
        page.add_init_script(init_script)
    page.goto(link)
    return page


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def compare(page, frames, folder):
    """Counts by encoding: bytes, tags read, and tags that were read only in the frame as it was filmed."""
    readers = {name: LiveReader(every_tag()) for name in ("none", "JPEG", "H.264")}
    cameras, counts = {name: PhoneCamera() for name in readers}, {name: Counter() for name in readers}
    for grey in frames:
        cv2.imwrite(str(folder / "frame.bmp"), grey)
        read = {"none": Counter(tag.text for tag in readers["none"].read(grey).tags)}
        for name, (kind, text) in page.evaluate(ENCODE).items():
            read[name] = Counter()
            if text:
                cameras[name].arrived.put(PhoneFrame(0, picture := base64.b64decode(text), kind))
                counts[name].update(bytes=len(picture), frames=1)
                read[name].update(tag.text for tag in readers[name].read(cameras[name].read().grey).tags)
        for name, tags in read.items():
            counts[name].update(read=tags.total(), lost=(read["none"] - tags).total())
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game", choices=GAME_IDS)
    parser.add_argument("--players", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--view", choices=VIEWS, default=VIEWS[0])
    parser.add_argument("--seconds", type=int, default=8)
    asked = parser.parse_args()
    cv2.setNumThreads(1)
    setup, seed = set_up(asked.game, asked.players), asked.seed
    script = write_script(setup, seed, people="family", view=asked.view, room="real")
    stage, film = (
        Stage(script, seed),
        Film(setup, optics_of(script, seed, PHONE_SIZE), seed, edition=script.edition),
    )
    frames = (film.frame(stage.at(at_s), at_s) for at_s in FROM_S + np.arange(asked.seconds * FPS) / FPS)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as tool, chromium(tool.chromium) as browser:
        Path(name, "camera").symlink_to(PAGES / "camera")
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=name)) as files:
            threading.Thread(target=files.serve_forever, daemon=True).start()
            (page := browser.new_page()).goto(f"http://127.0.0.1:{files.server_port}/")
            counts = compare(page, frames, Path(name))
            files.shutdown()
    print("| Encoding | Frames | Mbit/s | Tags read | Lost |\n|---|---|---|---|---|")
    for name, count in counts.items():
        mbit = 8 * count["bytes"] / asked.seconds / 1e6
        print(f"| {name} | {count['frames']} | {mbit:.1f} | {count['read']} | {count['lost']} |")


if __name__ == "__main__":
    main()
