"""Films a simulated table: pieces cut from the printed PDF, and arms, through the camera model.

Most of a table is still, so a few developed frames, each with its own noise and flicker, take turns, and only
what changed in them is developed again, along with one more strip, so that no noise stays for long.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from companion.games.game import Setup
from companion.kit.cutouts import cut_out
from companion.simulation.camera.cover import Papers
from companion.simulation.camera.optics import Image, Lens, Optics, Sensor, streak
from companion.simulation.camera.tabletop import (
    FINENESS,
    Sheet,
    Tabletop,
    Window,
    around,
    overlap,
    paste,
    printed,
)
from companion.simulation.scene import Arm, Capsule, Lying, Scene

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


class _Above(NamedTuple):
    """An arm, or the clutter."""

    parts: list[tuple[Capsule, Any]]
    """Each with the tiles that it or its shadow reaches."""
    smear_mm: float


class Film:
    def __init__(
        self,
        setup: Setup,
        optics: Optics,
        seed: int,
        *,
        channel: int | None = None,
        edition: int | None = None,
    ) -> None:
        """`channel` films blue, green or red alone, for `colour_picture`."""
        self._optics = optics if channel is None else optics.but(cloth=optics.cloth * CLOTH_BGR[channel])
        self._skin = 1.0 if channel is None else SKIN_BGR[channel]
        self._random = np.random.default_rng(abs(seed))
        self._top = Tabletop(self._optics, self._random)
        self._sensor = Sensor(optics, self._random)
        self._cut = _cutter(setup, self._top.px_per_mm, optics.ink, channel, edition)
        self._discs = Papers(setup, edition).discs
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
        arms = [self._above(scene.clutter, 0.0)] if scene.clutter else []
        arms += [self._above(arm.capsules(), exposed * self._arm_step_mm(arm)) for arm in scene.arms]
        carried = [self._carried(lying, exposed) for lying in scene.carried]
        moving = np.zeros_like(self._stale[0])
        for _, tiles in (part for arm in arms for part in arm.parts):
            moving |= tiles
        for window, _, _ in carried:
            moving[_tiles(window)] = True
        stale = self._stale[self._take] | moving
        stale[self._random.integers(len(stale))] = True
        painted = self._paint(arms) if arms else None
        for window in _runs(stale, self._optics.size):
            self._develop(window, painted, carried)
        self._stale[self._take] = moving
        self._before, self._before_s = scene, at_s
        return np.asarray(cv2.convertScaleAbs(self._takes[self._take], alpha=scene.light))

    def _sheet(self, lying: Lying) -> Sheet:
        return Sheet(self._cut(lying.name), lying.at, lying.scale, lying.name in self._discs)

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
        earlier = [other.hand for other in self._before.arms if other[2:] == arm[2:]]
        return min((abs(complex(*arm.hand) - complex(*hand)) for hand in earlier), default=0.0)

    def _above(self, capsules: Sequence[Capsule], smear_mm: float) -> "_Above":
        step = TILE_PX // ARM_STEP_PX
        rows, columns = self._stale.shape[1:]
        middles = np.pad(self._places, (0, step), mode="edge")[1 + step // 2 :: step, 1 + step // 2 :: step]
        middles, parts = middles[:rows, :columns], []
        for capsule in capsules:
            reach = capsule.radius_mm + TILE_PX / self.lens.px_per_mm * 0.8
            own = _distance(middles, capsule) < reach + max(4 * ARM_EDGE_MM, smear_mm / 2)
            shadow = _distance(middles - SHADOW_OFFSET_MM, capsule) < reach + SHADOW_EDGE_MM / 2
            parts.append((capsule, own | shadow))
        return _Above(parts, smear_mm)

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
            paste(layer, image, corners - complex(left, top), disc=sheet.disc)
            if abs(smear) > 0.5 and layer.size:
                layer[:] = cv2.filter2D(layer, -1, streak(smear))
        return window, layers[0], layers[1]

    def _develop(
        self, window: Window, arms: tuple[Any, Any] | None, carried: list[tuple[Window, Any, Any]]
    ) -> None:
        width, height = self._optics.size
        left, top = max(window[0] - SPARE_PX, 0), max(window[1] - SPARE_PX, 0)
        right, bottom = min(window[2] + SPARE_PX, width), min(window[3] + SPARE_PX, height)
        seen = self._top.seen[top:bottom, left:right].copy()
        if arms:
            seen = _under_arms(seen, left, top, arms)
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

    def _paint(self, arms: list[_Above]) -> tuple[Any, Any]:
        """For each of `_places`: how much of the table's light gets past the arms, and their own light."""
        through, own = np.full(self._places.shape, 255, np.float32), np.zeros(self._places.shape, np.float32)
        for parts, smear_mm in arms:
            boxes = [(capsule, _steps(tiles)) for capsule, tiles in parts if tiles.any()]
            shade = np.full(self._places.shape, -np.inf, np.float32)
            for capsule, box in boxes:
                depth = capsule.radius_mm - _distance(self._places[box] - SHADOW_OFFSET_MM, capsule)
                np.maximum(shade[box], depth, out=shade[box])
            whole = _steps(np.logical_or.reduce([tiles for _, tiles in parts]))
            through[whole] *= 1 - SHADOW_DEPTH * _within(shade[whole] / SHADOW_EDGE_MM + 0.5)
            for capsule, box in boxes:
                places = self._places[box]
                out = _distance(places, capsule)
                cover = _within((capsule.radius_mm - out) / (ARM_EDGE_MM + smear_mm) + 0.5)
                from_hand = places - complex(*capsule.end)
                folds = 0.04 * np.sin(from_hand.real / 5) * np.sin(from_hand.imag / 7)
                rounded = 1.04 - 0.2 * np.minimum(out / capsule.radius_mm, 1.5) ** 2 + folds
                through[box] *= 1 - cover
                own[box] += (255 * _tones(places, capsule) * self._skin * rounded - own[box]) * cover
        return cv2.convertScaleAbs(through), cv2.convertScaleAbs(own)


def _under_arms(seen: Image, left: int, top: int, arms: tuple[Any, Any]) -> Image:
    (height, width), step = seen.shape, ARM_STEP_PX
    part = np.s_[top // step : -(-(top + height) // step) + 2, left // step : -(-(left + width) // step) + 2]
    if arms[0][part].min() == 255:
        return seen
    through, own = (
        cv2.resize(coarse[part], None, fx=step, fy=step)[step:, step:][:height, :width] for coarse in arms
    )
    return np.asarray(cv2.add(cv2.multiply(seen, through, scale=1 / 255), own), np.uint8)


def colour_picture(
    setup: Setup, optics: Optics, scene: Scene, seed: int = 0, edition: int | None = None
) -> Image:
    """One frame for people to look at, in OpenCV's order: blue, green, red."""
    films = (Film(setup, optics, seed, channel=channel, edition=edition) for channel in range(3))
    return np.dstack([film.frame(scene, 0.0) for film in films])


def _cutter(
    setup: Setup, px_per_mm: float, ink: float, channel: int | None, edition: int | None
) -> Callable[[str], Image]:
    cut = cut_out(setup, px_per_mm, colour=channel is not None, edition=edition)
    papers: dict[str, Image] = {}

    def paper(name: str) -> Image:
        if name not in papers:
            papers[name] = printed(cut[name] if channel is None else cut[name][..., 2 - channel], ink)
        return papers[name]

    return paper


def _distance(places: Any, capsule: Capsule) -> Any:
    """From its middle line."""
    start, along = complex(*capsule.start), complex(*capsule.end) - complex(*capsule.start) + 1e-3
    share = (places - start) / along
    return np.abs(share - _within(share.real)) * abs(along)


def _within(shares: Any) -> Any:
    """From 0 to 1. On small arrays this is several times quicker than `np.clip`."""
    return np.minimum(np.maximum(shares, 0), 1)


def _steps(tiles: Any) -> tuple[slice, slice]:
    """The part of the arms' coarse grid around these tiles."""
    left, top, width, height = (
        side * TILE_PX // ARM_STEP_PX for side in cv2.boundingRect(tiles.view(np.uint8))
    )
    return slice(top, top + height + 2), slice(left, left + width + 2)


def _tones(places: Any, capsule: Capsule) -> Any:
    if not capsule.stripe_mm:
        return capsule.tone
    start, along = complex(*capsule.start), complex(*capsule.end) - complex(*capsule.start)
    bands = np.maximum(((places - start) / along).real * (abs(along) / capsule.stripe_mm), 0)
    return np.where(bands.astype(np.int32) & 1, np.float32(capsule.stripe_tone), np.float32(capsule.tone))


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
