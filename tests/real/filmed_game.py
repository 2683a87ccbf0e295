"""Films a game here, for another processor to read and referee. Run it with `scripts/check-real arm64`."""

import platform
import sys
from pathlib import Path

import cv2

from companion.games.shelf import set_up
from companion.kit.catalogue import every_tag
from companion.simulation.bots import write_script
from companion.simulation.stage import Stage
from companion.simulation.trial import play, score
from vision.live import LiveReader
from vision.reader import TagReader

FPS = 4
SEED = 1


def frame_file(folder, seconds):
    return str(folder / f"{round(seconds * FPS):05}.jpg")


def tags_in(file):
    return " ".join(sorted(tag.text for tag in TagReader(every_tag()).read(cv2.imread(file, 0)).tags))


def film(stage, folder):
    from companion.simulation.camera.film import Film
    from companion.simulation.camera.optics import Optics

    folder.mkdir(exist_ok=True)
    camera = Film(stage.script.setup, Optics(), SEED, edition=1)
    for seconds in (index / FPS for index in range(int(stage.seconds * FPS) + 1)):
        cv2.imwrite(frame_file(folder, seconds), camera.frame(stage.at(seconds), seconds))
    (folder / "tags.txt").write_text(tags_in(frame_file(folder, 0)))


def referee(stage, folder):
    assert tags_in(frame_file(folder, 0)) == (folder / "tags.txt").read_text()
    reader = LiveReader(every_tag())
    match = play(stage, lambda _, seconds: reader.read(cv2.imread(frame_file(folder, seconds), 0)), FPS, SEED)
    tally = score(stage.script, match)
    assert (tally.exact_scores, tally.wrong_verdicts) == (1, 0), tally
    print(f"ok: {platform.machine()} reads the same tags, and gives {tally.presses} right verdicts")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    work = {"film": film, "referee": referee}[sys.argv[1]]
    work(Stage(write_script(set_up("bubble-bomb", 2), SEED, edition=1), SEED), Path(sys.argv[2]))
