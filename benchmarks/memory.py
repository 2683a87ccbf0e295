"""The memory of all the table's processes over an hour of play at 2304x1296, with a phone watching.

The three games take turns in one run of the table. This process films them and passes the frames through a
pipe, so the simulator is not counted. Time is the frames' own, at 5 a second, which fills the ring of frames.

    python -m benchmarks.memory [--minutes 60]
"""

import argparse
import os
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import cv2
import psutil

from benchmarks.cameras import PipedCamera
from benchmarks.live_table import Phone, free_port, in_process, serve, settings_for
from benchmarks.meter import usage
from companion.games.shelf import GAME_IDS, set_up
from companion.simulation.bots import write_script
from companion.simulation.camera.film import Film
from companion.simulation.camera.rooms import optics_of
from companion.simulation.stage import Stage
from companion.table.evidence import SECOND

SIZE = (2304, 1296)
FPS = 5
SAMPLE_EVERY_S = 10
ROWS = 6


def film_games(pipe, phone):
    """Yields the seconds played, after each frame."""
    played_s = 0.0
    for seed in count():
        setup = set_up(GAME_IDS[seed % len(GAME_IDS)], 4)
        script = write_script(setup, seed, room="real")
        stage, film = (
            Stage(script, seed),
            Film(setup, optics_of(script, seed, SIZE), seed, edition=script.edition),
        )
        phone.start(setup)
        frames = [(frame / FPS, 0) for frame in range(int(stage.seconds * FPS))]
        for seconds, seat in sorted(frames + [(boom.at_s, boom.seat) for boom in stage.script.booms]):
            grey = film.frame(stage.at(seconds), seconds)
            # A press is stamped with the latest frame that was read, so the reader must get past this one.
            for repeat in range(3 if seat else 1):
                PipedCamera.send(pipe, round((played_s + seconds) * SECOND) + repeat, grey)
            if seat:
                phone.do("buzz", seat=seat)
            yield played_s + seconds
        played_s += stage.seconds
        print(
            f"{played_s / 60:.0f} min: {setup.game} logged {phone.get('/api/state')['seq']} entries",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    whole_s, port, samples_mb = parser.parse_args().minutes * 60, free_port(), []
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as name:
        folder, frames = Path(name) / "data", Path(name) / "frames"
        os.mkfifo(frames)
        camera = partial(PipedCamera, frames, SIZE)
        with in_process(partial(serve, settings_for(folder, port), camera, timed_by_frames=True)) as process:
            phone, table = Phone(port).join(folder), psutil.Process(process.pid)
            heard, _ = phone.listen()
            with frames.open("wb") as pipe:
                for played_s in film_games(pipe, phone):
                    if played_s >= whole_s:
                        break
                    if played_s >= (len(samples_mb) + 1) * SAMPLE_EVERY_S:
                        samples_mb.append(usage(table)[1])
                        heard.clear()
    print("| Minutes | Most resident memory, all processes, MB |\n|---|---|")
    step = max(1, -(-len(samples_mb) // ROWS))
    for first in range(0, len(samples_mb), step):
        span = f"{first * SAMPLE_EVERY_S / 60:.0f}-{(first + step) * SAMPLE_EVERY_S / 60:.0f}"
        print(f"| {span} | {max(samples_mb[first : first + step]):.0f} |")


if __name__ == "__main__":
    main()
