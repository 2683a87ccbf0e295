"""How many players fit in front of a phone at the table's end, by its height and its picture's size.

python -m benchmarks.side_reach
python -m benchmarks.side_reach --heights 35 45 --widths 3840 --rooms 8

Cards are strewn from the near end to the far one, and filmed in random rooms. That shows how low a tag's
modules may be in the picture and still be read. Players fit if modules are that high all over their mats.
"""

import argparse
from functools import cache
from itertools import product, takewhile
from random import Random

import cv2
import numpy as np

from companion.errors import CompanionError
from companion.games.shelf import GAME_IDS, find_game, set_up
from companion.kit.catalogue import every_tag, tag_texts
from companion.simulation.camera.cover import Papers
from companion.simulation.camera.film import Film
from companion.simulation.camera.optics import Lens
from companion.simulation.camera.rooms import optics_of
from companion.simulation.scene import Lying, Scene
from companion.simulation.script import Script
from companion.table.layout import Placement
from companion.table.side_plan import side_plan
from vision.live import LiveReader

STREWN = Script(set_up("bohnanza", 4), Random(0), view="side")
"""Its mats reach a little beyond what a phone reads."""
APART_MM, ASKEW_DEG = 80, 20
FRAMES = 28
"""In so many, the live reader searches the whole picture a second time."""
NEEDED_SHARE = 0.95
BAND_TAGS = 40
"""The share is taken over so many tags, from a size upwards."""
NEAR_PX = 8


def module_px(lens, place, module_mm):
    """Up the picture, where it is least."""
    near, far = lens.to_pixels(np.array([place, place + 1j * module_mm]))
    return abs(near - far)


def reads(size, height_mm, seed):
    """For each tag in the picture: its `module_px`, and whether it is read."""
    setup, random = STREWN.setup, Random(seed)
    optics = optics_of(STREWN, seed, size, height_mm)
    film, papers = Film(setup, optics, seed), Papers(setup)
    faces = [piece.faces[0].id for piece in find_game(setup.game).pieces(setup)]
    cards = tuple(
        Lying(
            random.choice(faces),
            Placement(
                x, y + x * 0.37 % APART_MM, 90 * random.randrange(4) + random.uniform(-1, 1) * ASKEW_DEG
            ),
        )
        for x, y in product(*(range(0, int(side), APART_MM) for side in optics.table_mm))
    )
    reader, scene, texts = LiveReader(every_tag()), Scene((), cards), tag_texts(setup.game, STREWN.edition)
    for _ in range(FRAMES):
        tags = reader.read(film.frame(scene, 0)).tags
    for code in (code for card in cards for code in papers.lay(card).codes):
        at, margin = complex(film.lens.to_pixels(np.array(code.centre))), size[0] / 50
        if margin < at.real < size[0] - margin and margin < at.imag < size[1] - margin:
            text = texts[code.name][code.number]
            read = any(tag.text == text and abs(complex(*tag.centre) - at) < NEAR_PX for tag in tags)
            yield module_px(film.lens, code.centre, abs(code.module)), read


def least_px(results):
    """The size from which enough are read. If all sizes are, it is the smallest that was filmed."""
    sizes, read = np.array(sorted(results)).T
    shares = np.convolve(read, np.ones(BAND_TAGS), "valid") / BAND_TAGS
    enough = np.flatnonzero(shares >= NEEDED_SHARE)
    return sizes[enough[0]] if len(enough) else np.inf


@cache
def scripts(game, starter):
    """One for each count of players."""
    allowed = []
    for count in find_game(game).players:
        try:
            allowed.append(Script(set_up(game, count, {"starter": starter}), Random(0), view="side"))
        except CompanionError:
            break
    return allowed


def farthest_px(script, size, height_mm):
    lens = Lens(optics_of(script, None, size, height_mm))
    corners = side_plan(script.layout, script.setup.players).needed
    return min(module_px(lens, complex(*corner), script.layout.mats[0].module_mm) for corner in corners)


def players_that_fit(game, starter, size, height_mm, least):
    fitting = takewhile(lambda each: farthest_px(each, size, height_mm) >= least, scripts(game, starter))
    return max((each.setup.players for each in fitting), default=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--heights", type=int, nargs="+", default=[30, 35, 40, 45, 50], metavar="CM")
    parser.add_argument("--widths", type=int, nargs="+", default=[1920, 2560], metavar="PX")
    parser.add_argument("--rooms", type=int, default=2, help="for each height and size")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    print(f"| Picture | Height | Least module | {' | '.join(GAME_IDS)} |\n|{'---|' * (3 + len(GAME_IDS))}")
    for width, (index, cm) in product(args.widths, enumerate(args.heights)):
        size, seeds = (
            (width, width * 9 // 16),
            range(index, args.rooms * len(args.heights), len(args.heights)),
        )
        least = least_px(result for seed in seeds for result in reads(size, 10 * cm, seed))
        counts = (
            [players_that_fit(game, kit, size, 10 * cm, least) for kit in (False, True)] for game in GAME_IDS
        )
        cells = " | ".join(f"{full} ({starter})" for full, starter in counts)
        print(f"| {width} x {size[1]} | {cm} cm | {least:.2f} px | {cells} |", flush=True)
    print("\nPlayers with the full kit, and in brackets with the starter kit.")


if __name__ == "__main__":
    main()
