"""Films a simulated table: pieces cut from the printed PDF, and arms, through the camera model.

Most of a table is still, so a few developed frames, each with its own noise and flicker, take turns, and only
what changed in them is developed again, along with one more part, so that no noise stays for long. Arms and
their shadows have no fine detail, and are laid over the developed frame with developed noise of their own.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

import cv2
import numpy as np

from companion.games.game import Setup
from companion.kit.cutouts import cut_out
from companion.simulation.camera.arms import CELL_PX, ArmPainter, Limb
from companion.simulation.camera.automatic import HANDS_BLUR_WIDTHS, Automatic
from companion.simulation.camera.cover import Papers
from companion.simulation.camera.optics import KEPT_PHASES, NOISE_BANK_PX, Image, Lens, Optics, Sensor, streak
from companion.simulation.camera.tabletop import FINENESS, Sheet, Tabletop, Window, around, paste, printed
from companion.simulation.scene import Arm, Lying, Scene

TAKES = KEPT_PHASES
TILE_PX = 32
BAND_TILES = 4
RENEWED_TILES = 10
"""Of one band, in each frame."""
SPARE_PX = 8
"""Around a part that is developed, for its filters; a multiple of JPEG's blocks."""
BUMP_TURN_DEG = 0.3
LONGEST_SMEAR_PX = 30
LAYER_MM, PILE_SIDE_TONE = 2.0, 0.8
SKIN_BGR, CLOTH_BGR = (0.72, 0.9, 1.18), (0.95, 1.1, 0.6)

# By how much of the table's light, and so of its noise, gets through: the noise that is missing, to 127.
_MISSING_NOISE = np.rint(127 * np.sqrt(1 - np.linspace(0, 1, 256) ** 2)).astype(np.uint8)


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
        self._random = np.random.default_rng(abs(seed))
        self._top = Tabletop(self._optics, self._random)
        self._sensor = Sensor(optics, self._random)
        self._cut = _cutter(setup, self._top.px_per_mm, optics.ink, channel, edition)
        self._discs = Papers(setup, edition).discs
        skin = 1.0 if channel is None else SKIN_BGR[channel]
        self._arms = ArmPainter(optics, self.lens.px_per_mm, skin)
        self._automatic = Automatic()
        self._grain = self._sensor.grain()
        self._blank: dict[tuple[int, ...], Image] = {}
        width, height = optics.size
        self._takes = np.zeros((TAKES, height, width), np.uint8)
        self._stale = np.ones((TAKES, -(-height // TILE_PX), -(-width // TILE_PX)), bool)
        self._phases = self._random.uniform(0, 2 * np.pi, TAKES).tolist()
        self._gains = [_in_cells(self._sensor.gain(phase)) for phase in self._phases]
        self._glare = _in_cells(self._sensor.glare)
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
            sheets = [sheet for lying in scene.mats + scene.pieces for sheet in self._sheets(lying)]
            for window in self._top.lay(sheets):
                self._stale[:, *_tiles(window)] = True
        self._take = (self._take + int(self._random.integers(1, TAKES))) % TAKES
        self._renew()
        exposed = self._optics.exposure_s / max(at_s - self._before_s, self._optics.exposure_s)
        limbs = [Limb(scene.clutter)] if scene.clutter else []
        through, own = self._arms.paint(self.lens, limbs + [self._limb(arm, exposed) for arm in scene.arms])
        own = cv2.multiply(own, self._gains[self._take], scale=self._sensor.gain_unit)
        if self._optics.follows_hands:
            self._automatic.meter(at_s, _in_cells(self._takes[self._take]), through, own)
        light = scene.light * self._automatic.gain
        take = self._takes[self._take]
        image: Any = take.copy() if light == 1 else cv2.convertScaleAbs(take, alpha=light)
        if limbs or scene.arms:
            self._lay_arms_over(image, through, own, light)
        for lying in scene.carried:
            self._lay_carried_over(image, lying, exposed, light)
        if self._automatic.on_hands:
            image = cv2.GaussianBlur(image, (0, 0), HANDS_BLUR_WIDTHS * image.shape[1])
            image = cv2.add(image, self._some_grain()[: len(image), : image.shape[1]], dtype=cv2.CV_8U)
        self._before, self._before_s = scene, at_s
        return np.asarray(image)

    def _sheets(self, lying: Lying) -> Iterator[Sheet]:
        """A pile's side, layer by layer, and then the piece."""
        image, disc = self._cut(lying.name), lying.name in self._discs
        for below_mm in np.arange(lying.thick_mm, 0, -LAYER_MM).tolist() if lying.thick_mm else ():
            if image.shape not in self._blank:
                self._blank[image.shape] = printed(np.full_like(image, round(255 * PILE_SIDE_TONE)), 0)
            layer = self.lens.flattened(lying._replace(height_mm=lying.height_mm - below_mm))
            yield Sheet(self._blank[image.shape], layer.at, layer.scale, disc)
        flat = self.lens.flattened(lying)
        yield Sheet(image, flat.at, flat.scale, disc)

    def _next_bump(self, at_s: float) -> float:
        every_s = self._optics.bump_every_s
        return at_s + every_s * self._random.uniform(0.5, 1.5) if every_s else np.inf

    def _bump(self, at_s: float) -> None:
        moved_mm = self._optics.bump_mm * np.exp(2j * np.pi * self._random.random())
        self._top.aim(Lens(self._optics, moved_mm, self._random.uniform(-BUMP_TURN_DEG, BUMP_TURN_DEG)))
        self._stale[:] = True
        self._bump_s = self._next_bump(at_s)

    def _renew(self) -> None:
        """Develop what has changed since this take was last used, and one more part."""
        stale, (width, height) = self._stale[self._take], self._optics.size
        band = int(self._random.integers(-(-len(stale) // BAND_TILES))) * BAND_TILES
        column = int(self._random.integers(-(-stale.shape[1] // RENEWED_TILES))) * RENEWED_TILES
        stale[band : band + BAND_TILES, column : column + RENEWED_TILES] = True
        for x0, y0, x1, y1 in _runs(stale, self._optics.size):
            left, top = max(x0 - SPARE_PX, 0), max(y0 - SPARE_PX, 0)
            seen = self._top.seen[top : min(y1 + SPARE_PX, height), left : min(x1 + SPARE_PX, width)]
            image = self._sensor.develop(seen, left, top, self._phases[self._take])
            self._takes[self._take, y0:y1, x0:x1] = image[y0 - top : y1 - top, x0 - left : x1 - left]
        stale[:] = False

    def _limb(self, arm: Arm, exposed: float) -> Limb:
        same = (other for other in self._before.arms if other[2:6] == arm[2:6])
        step_mm = min((complex(*arm.hand) - complex(*other.hand) for other in same), key=abs, default=0j)
        return Limb(arm.capsules(), exposed * step_mm, [arm.head()] if self._optics.lamp_slant else [])

    def _some_grain(self) -> Any:
        down, across = 8 * self._random.integers(NOISE_BANK_PX // 8, size=2)
        return self._grain[down:, across:]

    def _lay_arms_over(self, image: Image, through: Any, own: Any, light: float) -> None:
        if self._optics.glare:
            own = cv2.add(own, cv2.multiply(self._glare, ~through, scale=1 / 255))
        own, grain, step = cv2.convertScaleAbs(own, alpha=light), self._some_grain(), TILE_PX // CELL_PX
        darkest = cv2.erode(through, np.ones((step + 2, step + 2), np.uint8), anchor=(1, 1))[::step, ::step]
        for left, top, right, bottom in _runs(darkest < 255, self._optics.size):
            part = np.s_[top:bottom, left:right]
            cells = np.s_[top // CELL_PX : -(-bottom // CELL_PX), left // CELL_PX : -(-right // CELL_PX)]
            shown, added, missing = (
                cv2.resize(coarse, None, fx=CELL_PX, fy=CELL_PX)[: bottom - top, : right - left]
                for coarse in (through[cells], own[cells], cv2.LUT(through[cells], _MISSING_NOISE))
            )
            noise = cv2.multiply(grain[part], missing.view(np.int8), scale=light / 127)
            lit = cv2.add(cv2.multiply(self._takes[self._take][part], shown, scale=light / 255), added)
            image[part] = cv2.add(lit, noise, dtype=cv2.CV_8U)

    def _lay_carried_over(self, image: Image, lying: Lying, exposed: float, light: float) -> None:
        *_, sheet = self._sheets(lying)
        corners, here = self.lens.project(self._top.corners(sheet))[0], complex(*lying.at[:2])
        steps = [here - complex(*other.at[:2]) for other in self._before.carried if other.name == lying.name]
        smear = min(steps, key=abs, default=0j) * exposed * self.lens.px_per_mm
        smear *= min(1, LONGEST_SMEAR_PX / (abs(smear) + 1e-6))
        left, top, right, bottom = around(corners, abs(smear) / 2 + 4, self._optics.size)
        if right == left or bottom == top:
            return
        layers: Any = np.zeros((2, bottom - top, right - left), np.uint8)
        soft: Any = cv2.GaussianBlur(sheet.image, (3, 3), FINENESS / 3)
        for layer, picture in zip(layers, (soft, np.full_like(soft, 255)), strict=True):
            paste(layer, picture, corners - complex(left, top), disc=sheet.disc)
            if abs(smear) > 0.5:
                layer[:] = cv2.filter2D(layer, -1, streak(smear))
        # It is developed on a ground of its own colours, which leaves its edge to the mixing below.
        whole = cv2.divide(layers[0], layers[1], scale=255)
        whole[layers[1] == 0] = 255 * PILE_SIDE_TONE
        developed = self._sensor.develop(np.asarray(whole), left, top, self._phases[self._take])
        part = image[top:bottom, left:right]
        behind = cv2.multiply(part, ~layers[1], scale=1 / 255)
        part[:] = cv2.add(behind, cv2.multiply(developed, layers[1], scale=light / 255))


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


def _in_cells(image: Image) -> Image:
    return np.ascontiguousarray(image[::CELL_PX, ::CELL_PX])


def _tiles(window: Window) -> tuple[slice, slice]:
    left, top, right, bottom = window
    return slice(top // TILE_PX, -(-bottom // TILE_PX)), slice(left // TILE_PX, -(-right // TILE_PX))


def _runs(tiles: Any, size: tuple[int, int]) -> Iterator[Window]:
    """Few windows that cover the marked tiles."""
    for first in range(0, len(tiles), BAND_TILES):
        band = tiles[first : first + BAND_TILES]
        for run in re.finditer(b"\x01+", band.any(axis=0).tobytes()):
            left, right = run.span()
            _, skipped, _, rows = cv2.boundingRect(band[:, left:right].view(np.uint8))
            top, bottom = (first + skipped) * TILE_PX, (first + skipped + rows) * TILE_PX
            yield left * TILE_PX, top, min(right * TILE_PX, size[0]), min(bottom, size[1])
