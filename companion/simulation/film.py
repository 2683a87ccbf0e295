"""Films a simulated table: pieces cut from the printed PDF, and arms, through the camera model.

Most of a table is still, so a few developed frames, each with its own noise and flicker, take turns, and only
what changed in them is developed again, along with one more strip, so that no noise stays for long.
"""

from collections.abc import Callable, Iterator
from typing import Any

import cv2
import numpy as np

from companion.games.game import Setup
from companion.kit.cutouts import cut_out
from companion.simulation.optics import Image, Lens, Optics, Sensor, streak
from companion.simulation.scene import Arm, Lying, Scene
from companion.simulation.tabletop import FINENESS, Sheet, Tabletop, Window, around, overlap, paste, printed

TAKES = 4
TILE_PX = 32
BAND_TILES = 4
SPARE_PX = 8
"""Around a part that is developed, for its filters; a multiple of JPEG's blocks."""
ARM_STEP_PX = 4
ARM_EDGE_MM = 2.0
"""An arm is nearer than the table, so it is out of focus."""
SHADOW_OFFSET_MM = 14 + 18j
SHADOW_EDGE_MM = 24.0
SHADOW_DEPTH = 0.3
BUMP_TURN_DEG = 0.3
LONGEST_SMEAR_PX = 30
SKIN_BGR, CLOTH_BGR = (0.72, 0.9, 1.18), (0.95, 1.1, 0.6)


class Film:
    def __init__(self, setup: Setup, optics: Optics, seed: int, *, channel: int | None = None) -> None:
        """`channel` films blue, green or red alone, for `colour_picture`."""
        self._optics = optics if channel is None else optics.but(cloth=optics.cloth * CLOTH_BGR[channel])
        self._skin = 1.0 if channel is None else SKIN_BGR[channel]
        self._random = np.random.default_rng(abs(seed))
        self._top = Tabletop(self._optics, self._random)
        self._sensor = Sensor(optics, self._random)
        self._cut = _cutter(setup, self._top.px_per_mm, optics.ink, channel)
        self._places = self._top.lens.sees(ARM_STEP_PX)
        width, height = optics.size
        self._takes = np.zeros((TAKES, height, width), np.uint8)
        self._stale = np.ones((TAKES, -(-height // TILE_PX), -(-width // TILE_PX)), bool)
        self._phases = self._random.uniform(0, 2 * np.pi, TAKES)
        self._take = 0
        self._before, self._before_s = Scene((), ()), 0.0
        self._bump_s = self._next_bump(0.0)

    @property
    def lens(self) -> Lens:
        return self._top.lens

    def frame(self, scene: Scene, at_s: float) -> Image:
        """A new array each time. Times must not fall."""
        if at_s >= self._bump_s:
            self._bump(at_s)
        if scene.mats is not self._before.mats or scene.pieces is not self._before.pieces:
            for window in self._top.lay([self._sheet(lying) for lying in scene.mats + scene.pieces]):
                self._stale[:, *_tiles(window)] = True
        self._take = (self._take + int(self._random.integers(1, TAKES))) % TAKES
        exposed = self._optics.exposure_s / max(at_s - self._before_s, self._optics.exposure_s)
        arms = [(arm, self._arm_tiles(arm), exposed * self._arm_step_mm(arm)) for arm in scene.arms]
        carried = [self._carried(lying, exposed) for lying in scene.carried]
        moving = np.zeros_like(self._stale[0])
        for _, tiles, _ in arms:
            moving |= tiles
        for window, _, _ in carried:
            moving[_tiles(window)] = True
        stale = self._stale[self._take] | moving
        stale[self._random.integers(len(stale))] = True
        for window in _runs(stale, self._optics.size):
            self._develop(window, arms, carried)
        self._stale[self._take] = moving
        self._before, self._before_s = scene, at_s
        return np.array(self._takes[self._take])

    def _sheet(self, lying: Lying) -> Sheet:
        return Sheet(self._cut(lying.name), lying.at, lying.scale)

    def _next_bump(self, at_s: float) -> float:
        every_s = self._optics.bump_every_s
        return at_s + every_s * self._random.uniform(0.5, 1.5) if every_s else np.inf

    def _bump(self, at_s: float) -> None:
        moved_mm = self._optics.bump_mm * np.exp(2j * np.pi * self._random.random())
        self._top.aim(Lens(self._optics, moved_mm, self._random.uniform(-BUMP_TURN_DEG, BUMP_TURN_DEG)))
        self._places = self._top.lens.sees(ARM_STEP_PX)
        self._stale[:] = True
        self._bump_s = self._next_bump(at_s)

    def _arm_step_mm(self, arm: Arm) -> float:
        earlier = [other.hand for other in self._before.arms if other.shoulder == arm.shoulder]
        return min((abs(complex(*arm.hand) - complex(*hand)) for hand in earlier), default=0.0)

    def _arm_tiles(self, arm: Arm) -> Any:
        step = TILE_PX // ARM_STEP_PX
        rows, columns = self._stale.shape[1:]
        middles = np.pad(self._places, (0, step), mode="edge")[1 + step // 2 :: step, 1 + step // 2 :: step]
        middles = middles[:rows, :columns]
        reach = arm.radius_mm + TILE_PX / self.lens.px_per_mm * 0.8
        return (_distance(middles, arm) < reach + 4 * ARM_EDGE_MM) | (
            _distance(middles - SHADOW_OFFSET_MM, arm) < reach + SHADOW_EDGE_MM / 2
        )

    def _carried(self, lying: Lying, exposed: float) -> tuple[Window, Any, Any]:
        """Where it is in the picture, its light, and how much of each pixel it hides."""
        sheet = self._sheet(lying)
        corners = self.lens.to_pixels(self._top.corners(sheet))
        here = complex(*lying.at[:2])
        steps = [here - complex(*other.at[:2]) for other in self._before.carried if other.name == lying.name]
        smear = min(steps, key=abs, default=0j) * exposed * self.lens.px_per_mm
        smear *= min(1, LONGEST_SMEAR_PX / (abs(smear) + 1e-6))
        window = left, top, right, bottom = around(corners, abs(smear) / 2 + 2, self._optics.size)
        layers: Any = np.zeros((2, bottom - top, right - left), np.uint8)
        soft: Any = cv2.GaussianBlur(sheet.image, (3, 3), FINENESS / 3)
        for layer, image in zip(layers, (soft, np.full_like(soft, 255)), strict=True):
            paste(layer, image, corners - complex(left, top))
            if abs(smear) > 0.5 and layer.size:
                layer[:] = cv2.filter2D(layer, -1, streak(smear))
        return window, layers[0], layers[1]

    def _develop(
        self, window: Window, arms: list[tuple[Arm, Any, float]], carried: list[tuple[Window, Any, Any]]
    ) -> None:
        width, height = self._optics.size
        left, top = max(window[0] - SPARE_PX, 0), max(window[1] - SPARE_PX, 0)
        right, bottom = min(window[2] + SPARE_PX, width), min(window[3] + SPARE_PX, height)
        seen = self._top.seen[top:bottom, left:right].copy()
        near = [(arm, smear_mm) for arm, tiles, smear_mm in arms if tiles[_tiles(window)].any()]
        if near:
            seen = self._under_arms(seen, left, top, near)
        for box, light, cover in carried:
            if overlap(box, (left, top, right, bottom)) and light.size:
                x0, y0, x1, y1 = max(box[0], left), max(box[1], top), min(box[2], right), min(box[3], bottom)
                own = np.s_[y0 - box[1] : y1 - box[1], x0 - box[0] : x1 - box[0]]
                part = seen[y0 - top : y1 - top, x0 - left : x1 - left]
                part[:] = cv2.add(cv2.multiply(part, ~cover[own], scale=1 / 255), light[own])
        image = self._sensor.develop(seen, left, top, self._phases[self._take])
        self._takes[self._take, window[1] : window[3], window[0] : window[2]] = image[
            window[1] - top : window[3] - top, window[0] - left : window[2] - left
        ]

    def _under_arms(self, seen: Image, left: int, top: int, arms: list[tuple[Arm, float]]) -> Image:
        height, width = seen.shape
        step = ARM_STEP_PX
        places = self._places[
            top // step : -(-(top + height) // step) + 2, left // step : -(-(left + width) // step) + 2
        ]
        through, own = np.full(places.shape, 255, np.float32), np.zeros(places.shape, np.float32)
        for arm, smear_mm in arms:
            shade = (arm.radius_mm - _distance(places - SHADOW_OFFSET_MM, arm)) / SHADOW_EDGE_MM
            out = _distance(places, arm)
            cover = np.clip((arm.radius_mm - out) / (ARM_EDGE_MM + smear_mm) + 0.5, 0, 1)
            from_hand = places - complex(*arm.hand)
            folds = 0.04 * np.sin(from_hand.real / 5) * np.sin(from_hand.imag / 7)
            skin = 255 * arm.tone * self._skin * (1.04 - 0.2 * (out / arm.radius_mm) ** 2 + folds)
            through *= (1 - SHADOW_DEPTH * np.clip(shade + 0.5, 0, 1)) * (1 - cover)
            own += (skin - own) * cover
        fine = [
            cv2.resize(np.clip(coarse, 0, 255).astype(np.uint8), None, fx=step, fy=step)[step:, step:][
                :height, :width
            ]
            for coarse in (through, own)
        ]
        return np.asarray(cv2.add(cv2.multiply(seen, fine[0], scale=1 / 255), fine[1]), np.uint8)


def colour_picture(setup: Setup, optics: Optics, scene: Scene, seed: int = 0) -> Image:
    """One frame for people to look at, in OpenCV's order: blue, green, red."""
    return np.dstack([Film(setup, optics, seed, channel=channel).frame(scene, 0.0) for channel in range(3)])


def _cutter(setup: Setup, px_per_mm: float, ink: float, channel: int | None) -> Callable[[str], Image]:
    cut = cut_out(setup, px_per_mm, colour=channel is not None)
    papers: dict[str, Image] = {}

    def paper(name: str) -> Image:
        if name not in papers:
            papers[name] = printed(cut[name] if channel is None else cut[name][..., 2 - channel], ink)
        return papers[name]

    return paper


def _distance(places: Any, arm: Arm) -> Any:
    shoulder, along = complex(*arm.shoulder), complex(*arm.hand) - complex(*arm.shoulder) + 1e-3
    share = (places - shoulder) / along
    return np.abs(share - np.clip(share.real, 0, 1)) * abs(along)


def _tiles(window: Window) -> tuple[slice, slice]:
    left, top, right, bottom = window
    return slice(top // TILE_PX, -(-bottom // TILE_PX)), slice(left // TILE_PX, -(-right // TILE_PX))


def _runs(tiles: Any, size: tuple[int, int]) -> Iterator[Window]:
    """Few windows that cover the marked tiles."""
    for first in range(0, len(tiles), BAND_TILES):
        band = tiles[first : first + BAND_TILES]
        edges = np.flatnonzero(np.diff(band.any(axis=0), prepend=False, append=False)).tolist()
        for left, right in zip(edges[::2], edges[1::2], strict=True):
            rows = np.flatnonzero(band[:, left:right].any(axis=1)) + first
            top, bottom = int(rows[0]) * TILE_PX, int(rows[-1] + 1) * TILE_PX
            yield left * TILE_PX, top, min(right * TILE_PX, size[0]), min(bottom, size[1])
