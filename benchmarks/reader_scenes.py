"""Frames whose truth is known: pieces cut from the kits' PDFs, spoilt in some way, and photographed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from math import radians
from typing import NamedTuple

import cv2
import numpy as np

from companion.games.shelf import GAME_IDS, find_game, set_up
from companion.kit.catalogue import tags_by_name
from companion.kit.cutouts import cut_out
from companion.simulation.camera.optics import Optics, Sensor
from companion.simulation.camera.tabletop import Sheet, Tabletop, printed
from companion.table.layout import Placement
from companion.table.pieces import MODULE_MM
from vision.reading import Tag

MODULE_PX = 8
"""In the pictures of pieces, before they are photographed."""
PX_PER_MM = MODULE_PX / MODULE_MM
ROOM = Optics(tilt_deg=10, distortion=0.04, blur_px=0.7, noise=4, sharpening=0.6, jpeg_quality=75, shadow=0.5)
"""Tilt, lens distortion, blur, noise, sharpening, JPEG, a hard shadow and a woven cloth."""
CROWDING = 0.74
"""Where room is short, the corners of pieces may overlap: they lie this share of a diagonal apart."""
PLACE_MODULES = 8
"""A read this near a tag is a read of that tag."""


class Face(NamedTuple):
    text: str
    image: np.ndarray
    code_px: complex
    """The code's centre, from the image's top left corner."""


class Truth(NamedTuple):
    text: str
    at_px: complex
    module_px: float


class Shot(NamedTuple):
    grey: np.ndarray
    truths: list[Truth]


Spoil = Callable[[Face, np.random.Generator], Face]


@cache
def faces(game_ids: tuple[str, ...] = GAME_IDS) -> list[Face]:
    found = []
    for game_id in game_ids:
        game, setup = find_game(game_id), set_up(game_id)
        cut, tags = cut_out(setup, PX_PER_MM, edition=1), tags_by_name(game_id, 1)
        for face in (face for piece in game.pieces(setup) for face in piece.faces):
            shape, image = game.layouts[0].shapes[face.kind], cut[face.id]
            code = complex(*image.shape[::-1]) / 2 + complex(shape.code_x_mm, shape.code_y_mm) * PX_PER_MM
            found.append(Face(tags[face.id], image, code))
    return found


def at_size(module_px: float, optics: Optics = ROOM) -> Optics:
    """So many pixels a module in the middle of the picture; tilt and distortion make most tags smaller."""
    return optics.but(px_per_mm=module_px / MODULE_MM)


class Studio:
    """One room, in which pieces are strewn again and again."""

    def __init__(self, optics: Optics, seed: int, cloth: np.ndarray | None = None) -> None:
        self.random = random = np.random.default_rng(seed)
        self.optics = optics.but(tilt_towards_deg=random.uniform(0, 360)) if optics.px_per_mm else optics
        self.top = Tabletop(self.optics, random, cloth)
        self.relight()

    def relight(self) -> None:
        self.sensor = Sensor(self.optics, self.random)

    def strew(self, count: int = 56, spoil: Spoil | None = None, stock: Sequence[Face] = ()) -> list[Truth]:
        """Lay pieces all over the picture, at any angle; fewer than `count` if there is no room."""
        random, lens = self.random, self.top.lens
        stock = stock or faces()
        spots, room_mm = self._spots(count, min(_diagonal_mm(face) for face in stock))
        fitting = [face for face in stock if _diagonal_mm(face) <= room_mm]
        sheets, truths = [], []
        for spot, pick in zip(spots, np.resize(random.permutation(len(fitting)), len(spots)), strict=True):
            face = spoil(fitting[pick], random) if spoil else fitting[pick]
            turn = random.uniform(0, 360)
            size = [round(side / PX_PER_MM * self.top.px_per_mm) for side in face.image.shape[::-1]]
            image = printed(cv2.resize(face.image, size, interpolation=cv2.INTER_AREA), self.optics.ink)
            sheets.append(Sheet(image, Placement(spot.real, spot.imag, turn)))
            off_mm = (face.code_px - complex(*face.image.shape[::-1]) / 2) / PX_PER_MM
            code = spot + off_mm * np.exp(1j * radians(turn))
            truths.append(
                Truth(face.text, complex(lens.to_pixels(np.array(code))), lens.px_per_mm * MODULE_MM)
            )
        self.top.lay(sheets)
        return truths

    def frame(self) -> np.ndarray:
        return self.sensor.develop(self.top.seen, 0, 0, self.random.uniform(0, 2 * np.pi))

    def _spots(self, count: int, least_mm: float) -> tuple[np.ndarray, float]:
        """The middles of a grid over the picture, and how large a piece fits on each."""
        width, height = self.optics.size
        for wanted in range(count, 0, -1):
            rows = max(round((wanted * height / width) ** 0.5), 1)
            columns = -(-wanted // rows)
            grid = (np.arange(columns) + 0.5) * width / columns + 1j * (
                np.arange(rows)[:, None] + 0.5
            ) * height / rows
            spots = self.top.lens.to_table(grid)
            pitch_px = min(width / columns, height / rows)
            room_mm = min(
                np.abs(self.top.lens.to_table(grid + step) - spots).min()
                for step in (pitch_px, 1j * pitch_px)
            )
            if room_mm >= CROWDING * least_mm:
                break
        jitter = self.random.uniform(-1, 1, wanted) + 1j * self.random.uniform(-1, 1, wanted)
        return self.random.permutation(spots.ravel())[:wanted] + jitter, max(room_mm, least_mm)


def _diagonal_mm(face: Face) -> float:
    return float(np.hypot(*face.image.shape)) / PX_PER_MM


def shots(
    optics: Optics, frames: int, spoil: Spoil | None = None, count: int = 56, seed: int = 0
) -> Iterator[Shot]:
    """Each in a room of its own: another shadow, cloth and direction of tilt."""
    for number in range(frames):
        studio = Studio(optics, seed + number)
        truths = studio.strew(count, spoil)
        yield Shot(studio.frame(), truths)


class Score(NamedTuple):
    shown: int = 0
    read: int = 0
    wrong: int = 0

    def plus(self, other: "Score") -> "Score":
        return Score(*(a + b for a, b in zip(self, other, strict=True)))

    @property
    def recall(self) -> float:
        return self.read / max(self.shown, 1)


def located(tags: Iterable[Tag]) -> list[tuple[str, complex]]:
    return [(tag.text, complex(*tag.centre)) for tag in tags]


def score(reads: Iterable[tuple[str, complex]], truths: Sequence[Truth]) -> Score:
    """A read is wrong unless a tag with its text lies there, and so is a second read of one tag."""
    unread: dict[str, list[Truth]] = {}
    for truth in truths:
        unread.setdefault(truth.text, []).append(truth)
    read = wrong = 0
    for text, at_px in reads:
        there = [t for t in unread.get(text, ()) if abs(t.at_px - at_px) < PLACE_MODULES * t.module_px]
        if there:
            unread[text].remove(there[0])
        read, wrong = read + bool(there), wrong + (not there)
    return Score(len(truths), read, wrong)
