"""Small frames of Bubble Bomb's pieces, cut from its PDF."""

from benchmarks.reader_scenes import ROOM, Studio, at_size, faces, located, score
from companion.kit.catalogue import every_tag
from vision.reader import TagReader

SMALL = ROOM.but(size=(800, 448))


def chips():
    return faces(("bubble-bomb",))


def strewn(module_px=1.5, count=12, spoil=None, seed=0, stock=None, **optics):
    studio = Studio(at_size(module_px, SMALL.but(**optics)), seed)
    return studio, studio.strew(count, spoil, stock or chips())


def read(grey):
    return TagReader(every_tag()).read(grey)


def tally(reading, truths):
    return score(located(reading.tags), truths)


def codes(reading):
    return {flaw.code for flaw in reading.flaws}
