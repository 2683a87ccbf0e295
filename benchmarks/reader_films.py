"""Families' games in real rooms: what a live frame costs, and what `companion watch` does."""

import os
import pickle
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import av
import cv2
import numpy as np
import zxingcpp

from companion.games.shelf import set_up
from companion.kit.catalogue import every_tag
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.rooms import optics_of
from companion.simulation.stage import Stage
from vision.live import LiveReader

FPS = 30
FOLDER_FPS = 10
LIVE_FROM_S = 60
DECODE = """import sys, PIL.Image
for image in map(PIL.Image.open, sys.argv[1:]):
    image.draft("L", None)
    image.load()"""
"""Straight to grey, which is the quickest way."""
SWAY_HZ = (1.3, 0.8)
"""Across and down."""


class Table(NamedTuple):
    game: str
    players: int
    view: str
    sway_px: float = 0


TABLES = {
    "bohnanza-above": Table("bohnanza", 4, "above"),
    "bohnanza-swaying": Table("bohnanza", 4, "above", 1.5),
    "bohnanza-side": Table("bohnanza", 3, "side"),
    "quanto-above": Table("quanto", 4, "above"),
    "quanto-side": Table("quanto", 3, "side"),
    "bubble-bomb-above": Table("bubble-bomb", 4, "above"),
}


def filmed(table: Table, seed: int, from_s: float, frames: int) -> Iterator[np.ndarray]:
    setup = set_up(table.game, table.players)
    script = write_script(setup, seed, people="family", view=table.view, room="real")
    stage, film = Stage(script, seed), Film(setup, optics_of(script, seed), seed, edition=script.edition)
    for at_s in from_s + np.arange(frames) / FPS:
        grey = film.frame(stage.at(at_s), at_s)
        if table.sway_px:
            shift = np.c_[np.eye(2), table.sway_px * np.sin(2 * np.pi * at_s * np.array(SWAY_HZ)) * (1, 0.6)]
            grey = cv2.warpAffine(grey, shift, grey.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        yield grey


def live(frames: int, only: list[str], seed: int) -> Iterator[str]:
    """Each table has a room of its own. A frame's time includes pickling its reading."""
    yield "| Table | Tags | Mean | Median | 95th percentile | zxing-cpp | Ratio of means |"
    yield "|---|---|---|---|---|---|---|"
    for room, (name, table) in enumerate(TABLES.items(), seed):
        if only and name not in only:
            continue
        reader, ours, peer = LiveReader(every_tag()), [], []
        for number, grey in enumerate(filmed(table, room, LIVE_FROM_S, frames)):
            started = time.process_time()
            reading = pickle.loads(pickle.dumps(reader.read(grey)))
            read = time.process_time()
            ours.append(1000 * (read - started))
            if number % 15 == 0:
                zxingcpp.read_barcodes(grey, formats=zxingcpp.BarcodeFormat.QRCode)
                peer.append(1000 * (time.process_time() - read))
        times = " | ".join(f"{ms:.1f} ms" for ms in (mean(ours), *np.percentile(ours, (50, 95)), mean(peer)))
        yield f"| {name} | {len(reading.tags)} | {times} | {mean(ours) / mean(peer):.2f} |"


def watch(frames: int, name: str, seed: int, kept: Path | None) -> Iterator[str]:
    """A game's beginning. Each command is timed whole, with its start."""
    with tempfile.TemporaryDirectory() as scratch:
        table, folder = TABLES[name], (kept or Path(scratch)) / f"{name}-{seed}-{frames}"
        video = folder.with_suffix(".mp4")
        if not video.exists():
            _record(filmed(table, seed, 0, frames), video, folder)
        ours = [sys.executable, "-m", "companion", "watch", table.game, "--players", str(table.players)]
        yield "| Recording | `watch`: CPU, time | Decoding alone: CPU, time | Ratio: CPU, time |"
        yield "|---|---|---|---|"
        for kind, source, peer in (
            ("JPEGs", [folder, "--fps", FOLDER_FPS], [sys.executable, "-c", DECODE, *folder.iterdir()]),
            ("H.264", [video], ["ffmpeg", "-nostdin", "-i", video, "-f", "null", "-"]),
        ):
            spent = _run([*ours, *source]), _run(peer)
            cells = " | ".join(f"{cpu_s:.1f} s, {wall_s:.1f} s" for cpu_s, wall_s in spent)
            yield f"| {kind} | {cells} | " + ", ".join(f"{ratio:.1f}" for ratio in np.divide(*spent)) + " |"


def _record(frames: Iterator[np.ndarray], video: Path, folder: Path) -> None:
    """In colour formats and at a phone's bit rate, though the pictures are grey."""
    folder.mkdir(parents=True, exist_ok=True)
    with av.open(os.fspath(video), "w") as container:
        stream = container.add_stream("libx264", FPS, {"preset": "superfast", "b": "16M"})
        for number, grey in enumerate(frames):
            if not number:
                stream.height, stream.width = grey.shape
            container.mux(stream.encode(av.VideoFrame.from_ndarray(grey, format="gray")))
            if number % (FPS // FOLDER_FPS) == 0:
                colour = cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
                cv2.imwrite(os.fspath(folder / f"{number}.jpg"), colour, [cv2.IMWRITE_JPEG_QUALITY, 85])
        container.mux(stream.encode())


def _run(command: list) -> tuple[float, float]:
    """The CPU time and the time that passed. `watch` exits with 3 when it is not sure."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        raise RuntimeError(done.stderr)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(after[:2]) - sum(before[:2]), time.monotonic() - started
