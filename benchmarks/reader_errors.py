"""Tries to make the reader name a piece that is not there."""

import sys
from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks import reader_spoils as spoils
from benchmarks.reader_scenes import MODULE_PX, ROOM, Face, Score, Studio, at_size, faces, located, score
from companion.kit.catalogue import every_tag
from vision.photo import PhotoError, load_photo
from vision.reader import TagReader
from vision.tag import TAG_MODULES

PHOTO_SCALES = np.geomspace(0.1, 6, 25)
MISHAPS = 2500
FRAMES_A_TABLE = 24
"""Each has the same pieces under other noise, and every eighth under another shadow and glare."""


def _trimmed() -> list[Face]:
    """Pieces cut down to their tags, so that a frame holds hundreds."""
    reach = TAG_MODULES * MODULE_PX // 2 + MODULE_PX
    trimmed = []
    for face in faces():
        left, top = (max(round(at) - reach, 0) for at in (face.code_px.real, face.code_px.imag))
        image = face.image[top : top + 2 * reach, left : left + 2 * reach]
        trimmed.append(Face(face.text, image, face.code_px - complex(left, top)))
    return trimmed


def _mishap(face: Face, random: np.random.Generator) -> Face:
    kind = random.integers(5)
    if kind < 2:
        return spoils.fingertip(random.uniform(0, 16))(face, random)
    return spoils.overlapped(random.uniform(0, 12))(face, random) if kind < 4 else face


def wrong_identities(reads: int, first_seed: int) -> Iterator[str]:
    reader, total, random = TagReader(every_tag()), Score(), np.random.default_rng(first_seed)
    stock = [_mishap(face, random) for face in islice(cycle(_trimmed()), MISHAPS)]
    for seed, size in zip(count(first_seed), cycle((0.65, 1.1, 1.5, 0.8, 1.25, 1.5, 1.0, 2.0))):
        studio = Studio(at_size(size, ROOM.but(glare=120 + seed % 7 * 20, glare_mm=120, flicker=0.1)), seed)
        truths = studio.strew(500, stock=stock)
        for number in range(FRAMES_A_TABLE):
            if number and number % 8 == 0:
                studio.relight()
            total = total.plus(score(located(reader.read(studio.frame()).tags), truths))
        if total.read + total.wrong >= reads:
            break
        print(total, end="\r", file=sys.stderr)
    yield f"{total.shown} tags shown, {total.read + total.wrong} reads, {total.wrong} wrong"


def foreign_codes(codes: int, photos: Path | None) -> Iterator[str]:
    reader, stock = TagReader(every_tag()), _trimmed()
    shown = seen = 0
    for seed, size in zip(count(), cycle((0.55, 0.65, 0.8, 1.0, 1.25, 1.5, 3.0))):
        studio = Studio(at_size(size, ROOM.but(blur_px=(0.5, 0.7, 0.7, 1.0, 1.3)[seed % 5])), seed)
        shown += len(studio.strew(400, spoils.foreign, stock))
        seen += len(reader.read(studio.frame()).tags)
        if shown >= codes:
            break
    yield f"{shown} foreign codes in our frame: {seen} pieces seen"
    if photos:
        counts = [len(reader.read(grey).tags) for grey in _at_every_size(photos)]
        sizes = len(PHOTO_SCALES)
        yield f"{len(counts) // sizes} photos at {sizes} sizes: {sum(counts)} pieces seen"


def _at_every_size(folder: Path) -> Iterator[np.ndarray]:
    for path in sorted(folder.iterdir()):
        try:
            grey = load_photo(path)
        except PhotoError:
            continue
        for scale in PHOTO_SCALES:
            yield cv2.resize(
                grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
            )
