"""A simulated game in real time, through pixels and a real table to a phone's event stream.

This process films a real room at up to 30 frames a second, and the table's camera takes the newest frame.
Presses are bouncing edges on a stand-in GPIO chip, heard by the real gpiozero and lgpio.
`--cores 0.25` holds the table to that much CPU, as a stand-in for a Pi. It needs root, to make a cgroup.
With `--phone` the frames go through Chromium's camera and the camera page instead, at 1920 px.

    python -m benchmarks.latency GAME [--seconds 120] [--cores 0.25] [--phone]
"""

import argparse
import math
import os
import tempfile
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.cameras import READ_OUT_NS, NewestFrameCamera, hand_over
from benchmarks.delays import Delays
from benchmarks.gpio.standin import StandInChip, tap
from benchmarks.live_table import Phone, free_port, in_process, percentile, serve, settings_for
from benchmarks.meter import metered
from benchmarks.phone_camera import CameraFile, camera_phone, chromium_filming
from benchmarks.waiting import wait_for
from companion.games.shelf import GAME_IDS, set_up
from companion.match.match import Match
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.rooms import PHONE_SIZE, optics_of
from companion.simulation.script import VIEWS
from companion.simulation.stage import Stage
from companion.store.store import Store
from companion.table.evidence import MS, SECOND

FPS = 30
# Enough that a phone never sends the same picture twice, which would cost it no bits.
PHONE_FILM_FPS = 17
COUNT_BYTES = """window.sentBytes = 0;
const plain = fetch;
window.fetch = (url, how) => ((sentBytes += how?.body?.size ?? 0), plain(url, how));"""
LEAD_IN_S, LEAD_OUT_S = 5, 3
# Short, so that the table is slowed evenly and not stopped for long.
CGROUP_PERIOD_US = 10_000


def film_until(end_ns, zero_ns, *, stage, film, show, fps):
    """Each frame is drawn ahead of its time, and skipped if that would be late. Returns how many were."""
    at_ns, count = time.monotonic_ns(), 0
    while at_ns < end_ns:
        began_ns, seconds = time.monotonic_ns(), max(0, at_ns - zero_ns) / SECOND
        grey = film.frame(stage.at(seconds), seconds)
        took_ns = time.monotonic_ns() - began_ns
        time.sleep(max(0, at_ns - time.monotonic_ns()) / SECOND)
        show(at_ns, grey)
        at_ns, count = max(at_ns + SECOND // fps, time.monotonic_ns() + took_ns - READ_OUT_NS), count + 1
    return count


@contextmanager
def cgroup(cores):
    """Gives the file that takes the id of a process to hold. The children that it starts later follow."""
    root, quota_us = Path("/sys/fs/cgroup"), round(cores * CGROUP_PERIOD_US)
    limits = {"cpu.max": f"{quota_us} {CGROUP_PERIOD_US}"}
    if (root / "cpu").is_dir():
        root, limits = root / "cpu", {"cpu.cfs_period_us": CGROUP_PERIOD_US, "cpu.cfs_quota_us": quota_us}
    (folder := root / f"table-companion-{os.getpid()}").mkdir()
    try:
        for name, value in limits.items():
            (folder / name).write_text(str(value))
        yield folder / "cgroup.procs"
    finally:
        wait_for(lambda: not (folder / "cgroup.procs").read_text())
        folder.rmdir()


class Run:
    """One table, its camera and a phone that listens, until `stack` is closed."""

    def __init__(self, script, asked, folder, stack):
        self._script, self._folder, self._page = script, folder, None
        optics = optics_of(script, asked.seed, PHONE_SIZE if asked.phone else None)
        film = Film(script.setup, optics, asked.seed, edition=script.edition)
        filming = partial(film_until, stage=Stage(script, asked.seed), film=film)
        settings = settings_for(folder / "data", port := free_port())
        camera = "phone" if asked.phone else partial(NewestFrameCamera, folder / "frame", optics.size)
        held = asked.cores and stack.enter_context(cgroup(asked.cores))
        self._chip, self._pins = (
            stack.enter_context(closing(StandInChip(folder / "chip"))),
            settings.buzzers.pins,
        )
        work = partial(serve, settings, camera, ages_file=folder / "ages")
        self._table = stack.enter_context(in_process(work, self._chip.env))
        if held:
            held.write_text(str(self._table.pid))
        self._phone = Phone(port).join(folder / "data")
        self._film_until = partial(filming, show=partial(hand_over, folder / "frame"), fps=FPS)
        if asked.phone:
            file, tool = (
                CameraFile(folder / "camera.y4m", optics.size, FPS),
                stack.enter_context(sync_playwright()),
            )
            browser = stack.enter_context(chromium_filming(tool.chromium, file.path))
            self._page = camera_phone(browser, self._phone.post("/api/camera/link")["url"], COUNT_BYTES)
            self._film_until = partial(filming, show=lambda _at_ns, grey: file.show(grey), fps=PHONE_FILM_FPS)

    def play(self, seconds):
        phone, script = self._phone, self._script
        wait_for(
            lambda: (
                self._film_until(time.monotonic_ns() + SECOND, math.inf)
                and phone.get("/api/state")["camera"] == "watching"
            )
        )
        phone.start(script.setup)
        self._match, (self._heard, _) = phone.get("/api/state")["match"], phone.listen()
        zero_ns = self._zero_ns = time.monotonic_ns() + LEAD_IN_S * SECOND
        booms = (boom for boom in script.booms if boom.at_s < seconds)
        edges = [
            edge
            for at_s, seat, _ in booms
            for edge in tap(self._pins[seat - 1], zero_ns + round(at_s * SECOND))
        ]
        threading.Thread(target=self._chip.play, args=(edges,)).start()
        sent_before = self._page and self._page.evaluate("sentBytes")
        with metered(self._table.pid, every_s=1) as cost:
            filmed = self._film_until(zero_ns + round((seconds + LEAD_OUT_S) * SECOND), zero_ns)
        print(f"Filmed: {filmed / cost.wall_s:.1f} frames a second")
        memory = (
            f"{cost.peak_mb:.0f} MB resident, or {cost.unshared_mb:.0f} with shared libraries counted once"
        )
        print(f"The table: {cost.cpu_s / cost.wall_s:.2f} cores, at most {memory}")
        if self._page:
            mbit = 8 * (self._page.evaluate("sentBytes") - sent_before) / cost.wall_s / 1e6
            print(f"The phone: {mbit:.1f} Mbit/s. At the end it says: {self._page.inner_text('.figures')}")

    def results(self):
        """Once the table has stopped: the log's entries with when each reached the phone, and the scores."""
        at_ns, ages_ns = np.load(self._folder / "ages.npy").T
        ages_ms, span_s = ages_ns[at_ns > self._zero_ns] / MS, (at_ns[-1] - self._zero_ns) / SECOND
        thirds = ", ".join(f"{percentile(third, 0.5):.0f}" for third in np.array_split(ages_ms, 3))
        print(f"Read: {len(ages_ms) / span_s:.1f} frames a second")
        print(f"Exposure to referee: median {thirds} ms by thirds, 99% {percentile(ages_ms, 0.99):.0f} ms")
        with Store(self._folder / "data") as store:
            ledger = Match(*store.matches.load(self._match)).ledger
        return [(entry, self._arrival_s(entry)) for entry in ledger.entries], ledger.scores

    def _arrival_s(self, entry):
        at_ns = next((at_ns for at_ns, state in self._heard if state["seq"] >= entry.seq), math.inf)
        return (at_ns - self._zero_ns) / SECOND


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game", choices=GAME_IDS)
    parser.add_argument("--seconds", type=float, default=120, help="of play, at most")
    parser.add_argument("--players", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--view", choices=VIEWS, default=VIEWS[0])
    parser.add_argument("--cores", type=float)
    parser.add_argument("--phone", action="store_true")
    asked = parser.parse_args()
    setup, delays = set_up(asked.game, asked.players), Delays(verbose=True)
    script = write_script(setup, asked.seed, people="family", view=asked.view, room="real")
    seconds = min(asked.seconds, Stage(script, asked.seed).seconds)
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as folder:
        with ExitStack() as stack:
            (run := Run(script, asked, Path(folder), stack)).play(seconds)
        shown, scores = run.results()
    delays.add(script, asked.seed, shown, seconds)
    delays.report()
    true = dict.fromkeys(script.scores_at(at_s) for at_s in (seconds, seconds + LEAD_OUT_S))
    print(
        f"Scores {scores}, really {' and then '.join(map(str, true))}. Load average {os.getloadavg()[0]:.1f}"
    )


if __name__ == "__main__":
    main()
