"""A filmed game, played in real time through Chromium's fake camera, the camera page and a real table."""

import argparse
import math
import shutil
import statistics
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.live_table import Phone, free_port, percentile, settings_for
from companion.games.shelf import GAME_IDS, set_up
from companion.service.real_table import open_table
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.optics import Optics
from companion.simulation.stage import Stage
from companion.simulation.trial import verdict_on

FPS = 10
LEAD_IN_S, LEAD_OUT_S = 8, 15
# Each frame carries its number in its top left corner, so that Booms are pressed at the film's own time.
BITS, BIT_PX = 14, 8
FRAME_NUMBER = """([bits, px]) => new Promise((resolve) => {
  const video = document.querySelector("video");
  video.requestVideoFrameCallback((now, { captureTime }) => {
    const context = new OffscreenCanvas(bits * px, px).getContext("2d");
    context.drawImage(video, 0, 0);
    const { data } = context.getImageData(0, px / 2, bits * px, 1);
    let number = 0;
    for (let bit = 0; bit < bits; bit++) number |= (data[4 * (bit * px + px / 2)] > 128) << bit;
    resolve([number, performance.timeOrigin + captureTime]);
  });
})"""
JITTER = """(() => {
  const plain = fetch, late = () => new Promise((resolve) => setTimeout(resolve, Math.random() * %d));
  window.fetch = async (...given) => late().then(() => plain(...given)).finally(late);
})()"""


def write_film(path, frames):
    """As Y4M, whose grey runs from 16 to 235."""
    levels = np.round(16 + np.arange(256) * 219 / 255).astype(np.uint8)
    with path.open("wb") as file:
        for number, grey in enumerate(frames):
            if not number:
                file.write(b"YUV4MPEG2 W%d H%d F%d:1 Ip A1:1 C420jpeg\n" % (*grey.shape[::-1], FPS))
            grey = levels[grey]
            grey[:BIT_PX, : BITS * BIT_PX] = np.repeat(16 + 219 * (number >> np.arange(BITS) & 1), BIT_PX)
            file.write(b"FRAME\n" + grey.tobytes() + b"\x80" * (grey.size // 2))
    return path


def chromium_filming(browser_type, film):
    """It reaches nothing but loopback."""
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"]
    flags += [
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--no-proxy-server",
        "--disable-gpu",
    ]
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    return closing(browser_type.launch(executable_path=program, args=flags))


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


def play(browser, script, seconds, folder, jitter_ms):
    port, frames = free_port(), []
    with open_table(settings_for(folder, port), "phone", lambda _status: None) as table:
        capture = table.state.devices.capture
        take_frame = capture.take_frame

        def timed(number, at_ns, jpeg):
            on_time = take_frame(number, at_ns, jpeg)
            frames.append((at_ns, time.monotonic_ns() - at_ns, len(jpeg)))
            return on_time

        capture.take_frame = timed
        phone = Phone(port).join(folder)
        page = camera_phone(browser, phone.post("/api/camera/link")["url"], JITTER % jitter_ms)
        phone.wait_for(lambda state: state["camera"] == "watching")
        phone.start(script.setup)
        frames.clear()
        pressed = press_along(page, table, script, seconds)
        match, sizes = table.state.current.match, capture.status.values
        verdicts = [
            verdict_on(boom.seat, match.elapsed_ms(at_ns) / 1000, match.ledger.entries)
            for boom, at_ns in pressed
        ]
        right = sum(verdict == boom.verdict for verdict, (boom, _) in zip(verdicts, pressed, strict=True))
        page.context.close()
    span_s, delays_ms = (frames[-1][0] - frames[0][0]) / 1e9, [delay_ns / 1e6 for _, delay_ns, _ in frames]
    print(
        f"{script.setup.game}, jitter {jitter_ms} ms: scores {match.ledger.scores}, really {script.scores}; "
        f"{right} of {len(script.booms)} verdicts right; {sizes.get('width')} px wide at the end, "
        f"{len(frames) / span_s:.1f} frames/s, {8 * sum(size for *_, size in frames) / span_s / 1e6:.1f} "
        f"Mbit/s; exposure to tags {statistics.median(delays_ms):.0f} ms, "
        f"95th percentile {percentile(delays_ms, 0.95):.0f}",
        flush=True,
    )


def press_along(page, table, script, seconds):
    """Until the film ends. The presses' stamps come from the wall clock, which the page shares with us."""
    booms, pressed, film_s = sorted(script.booms, reverse=True), [], -math.inf
    inbox, pins = table.service._inbox, table.state.settings.buzzers.pins
    while film_s < seconds + LEAD_OUT_S - 3:
        number, wall_ms = page.evaluate(FRAME_NUMBER, [BITS, BIT_PX])
        film_s, taken_ns = (
            number / FPS - LEAD_IN_S,
            time.monotonic_ns() - time.time_ns() + round(wall_ms * 1e6),
        )
        while booms and booms[-1].at_s < film_s + 0.8:
            boom = booms.pop()
            pressed.append((boom, at_ns := taken_ns + round((boom.at_s - film_s) * 1e9)))
            time.sleep(max(0, at_ns - time.monotonic_ns()) / 1e9)
            inbox.post(partial(table.state.wired_press, pins[boom.seat - 1], at_ns))
        # Each look costs the page a frame's work, so it is rare unless a Boom is near.
        time.sleep(0.2 if booms and booms[-1].at_s < film_s + 3 else 2)
    return pressed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=GAME_IDS)
    parser.add_argument("--players", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--jitter-ms", type=int, nargs="+", default=[0, 100], help="Up to this much, each way."
    )
    given = parser.parse_args()
    script = write_script(set_up(given.game, given.players), given.seed, edition=1)
    stage, film = Stage(script, given.seed), Film(script.setup, Optics(), given.seed, edition=1)
    times = np.clip(np.arange(-LEAD_IN_S, stage.seconds + LEAD_OUT_S, 1 / FPS), 0, stage.seconds)
    print(f"Filming {stage.seconds:.0f} s, which takes {len(times) * 3.1 / 1000:.0f} GB of disk", flush=True)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = write_film(Path(folder, "game.y4m"), (film.frame(stage.at(at_s), at_s) for at_s in times))
        for jitter_ms in given.jitter_ms:
            with chromium_filming(playwright.chromium, path) as browser:
                play(browser, script, stage.seconds, Path(folder, f"data-{jitter_ms}"), jitter_ms)


if __name__ == "__main__":
    main()
