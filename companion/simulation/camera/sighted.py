"""What a reader would report about a scene, worked out by geometry: a hundred times quicker than filming.

It has a tilted, sometimes bumped camera, arms and cards that hide tags, tags that are missed, and a shadow.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import cv2
import numpy as np

from companion.games.game import Setup
from companion.games.shelf import find_game
from companion.kit.catalogue import ANSWERS, tag_texts
from companion.simulation.camera.arms import CELL_PX
from companion.simulation.camera.coarse import CoarsePicture
from companion.simulation.camera.cover import (
    ARM_HARM,
    BEARS_WHEN_KNOWN,
    BEARS_WHEN_NEW,
    Code,
    Paper,
    Papers,
    borne,
    share_of,
)
from companion.simulation.camera.optics import Lens, Optics, outline
from companion.simulation.scene import Lying, Scene
from companion.table.layout import TABLE_MM, Spot
from companion.table.pieces import Shape
from companion.table.places import Outline
from companion.table.poses import Pose
from vision.reading import Box, Reading, Tag
from vision.shades import CellShades
from vision.tracks import LIGHT_STEP, REMEMBERED_FRAMES

SIZE = (1920, 1080)
PX_PER_MM = 0.9 * SIZE[0] / TABLE_MM[0]
WHITE = 215.0
SHADOW = 0.6
# From a dark table to a pale cloth, as a share of paper's brightness, and how much its weave varies that.
CLOTH, WEAVE = (0.15, 0.8), 0.04
# An uncovered tag is missed this often, each time for up to MISSED_S: about the reader's 1% of tags.
MISSES_PER_S = 0.03
MISSED_S = 0.6
BUMPS_PER_S = 1 / 400
BUMP_PX = 14.0
# From the side, the reader loses tags whose modules are narrower than this.
LEAST_MODULE_PX = 0.55
# A tag in a hand is blurred if it moved further since the last frame, and is then read only this often.
SHARP_MM, READ_IN_PASSING = 6.0, 0.2


@dataclass(eq=False, slots=True)
class _Followed:
    """One tag on the table."""

    code: Code
    bears: tuple[float, float]
    """The share of it that may be covered: when it is new to the reader, and when it is known."""
    under_paper: int = 0
    """As `Paper.covers` gives it."""
    tag: Tag | None = None
    """As last reported."""
    white: float = 0.0
    """With no arm's shadow on it, at the first exposure."""
    cell: int = 0
    lost_frame: float = -math.inf
    """The last frame in which it was in view."""


class Eye:
    """Works out by geometry what the reader would find in a scene. Give it one game's scenes in order."""

    def __init__(
        self,
        setup: Setup,
        mats: Iterable[Lying],
        seed: int,
        *,
        flawless: bool = False,
        edition: int | None = None,
        optics: Optics | None = None,
    ) -> None:
        """With `optics`, the camera stands as they say, and things have height."""
        self._random = random = Random(seed)
        self._flawless = flawless
        edition = find_game(setup.game).layout_for(setup, edition).edition
        self._texts = {**tag_texts(setup.game, edition), **tag_texts(ANSWERS)}
        self._kit = Papers(setup, edition)
        self._fineness = optics.size[0] / SIZE[0] if optics else 1.0
        if optics:
            px_per_mm = optics.px_per_mm and optics.px_per_mm / self._fineness
            optics = optics.but(size=SIZE, px_per_mm=px_per_mm, distortion=0)
        self._optics, self._lens = optics, Lens(optics) if optics else None
        self._shadow = (optics or Optics).arm_shadow
        px_per_mm = self._lens.px_per_mm if self._lens else PX_PER_MM
        self._tag_cells = int(self._kit.framed_mm * px_per_mm / CELL_PX) | 1
        self._shadow_from_mm = math.inf if flawless else random.uniform(0.6, 1.6) * TABLE_MM[0]
        self.pose = _pose_of(self._lens) if self._lens else _camera(random)
        self._mats = tuple(mats)
        self.sheets: list[tuple[Outline, list[Spot]]] = [_sheet(self._kit.lay(mat)) for mat in self._mats]
        cloth = CLOTH[0] + (CLOTH[1] - CLOTH[0]) * (0.3 if flawless else random.random())
        cloth = optics.cloth if optics else cloth
        weave = np.random.default_rng(abs(seed)).normal(1, WEAVE, (SIZE[1] // CELL_PX, SIZE[0] // CELL_PX))
        self._picture = CoarsePicture(
            setup,
            edition,
            np.clip(255 * cloth * weave, 0, 255).astype(np.uint8),
            self._tag_cells,
            self._shadow,
        )
        self._missed: dict[_Followed, float] = {}
        self._in_view: list[_Followed] = []
        self._scene, self._seconds, self._frame = Scene((), ()), 0.0, 0
        self._shades: CellShades | None = None
        self._aim()

    def white_at(self, point: Spot) -> float:
        return WHITE * SHADOW if point[0] > self._shadow_from_mm else WHITE

    def see(self, scene: Scene, seconds: float) -> Reading:
        elapsed_s, self._seconds, random = seconds - self._seconds, seconds, self._random
        self._frame += 1
        if not self._flawless and random.random() < BUMPS_PER_S * elapsed_s:
            self._bump(random.gauss(0, BUMP_PX), random.gauss(0, BUMP_PX))
        before, self._scene = self._scene, scene
        if self._shades is None or scene.pieces is not before.pieces or scene.mats is not before.mats:
            self._rearrange((*(scene.mats or self._mats), *scene.pieces))
        carried, motion = [self._lay(lying) for lying in scene.carried], tuple[Box, ...]()
        if self._shades is None or scene != before:
            cells = self._picture.paint(scene.capsules(), carried, scene.light)
            self._shades, motion = CellShades(cells, CELL_PX), self._picture.motion_in(cells)
            self._look(scene.light)
        in_view = self._in_view
        if not self._flawless and in_view and random.random() < MISSES_PER_S * len(in_view) * elapsed_s:
            self._missed[random.choice(in_view)] = seconds + random.uniform(0, MISSED_S)
        missed = self._missed = {
            seen: until_s for seen, until_s in self._missed.items() if until_s >= seconds
        }
        tags = [seen.tag for seen in in_view if seen.tag and seen not in missed]
        for lying, paper in zip(scene.carried, carried, strict=True):
            steps = (math.dist(old.at[:2], lying.at[:2]) for old in before.carried)
            if min(steps, default=math.inf) < SHARP_MM or random.random() < READ_IN_PASSING:
                tags += [self._tag(code, scene.light) for code in paper.codes if self._cell(code) >= 0]
        return Reading(SIZE, tuple(tags), self._shades, motion)

    def _lay(self, lying: Lying) -> Paper:
        return self._kit.lay(self._lens.flattened(lying) if self._lens else lying)

    def _bump(self, across_px: float, down_px: float) -> None:
        if self._optics and self._lens:
            self._lens = Lens(self._optics, complex(across_px, down_px) / self._lens.px_per_mm)
            self.pose = _pose_of(self._lens)
        else:
            shift = np.array([(1, 0, across_px), (0, 1, down_px), (0, 0, 1)])
            self.pose = Pose.of(shift @ self.pose.to_px.matrix, exact=True)
        self._aim()

    def _aim(self) -> None:
        columns, rows = np.meshgrid(*((np.arange(side // CELL_PX) + 0.5) * CELL_PX for side in SIZE))
        (a, b, c), _, (g, h, i) = self.pose.to_mm.matrix
        shaded = (a * columns + b * rows + c) / (g * columns + h * rows + i) > self._shadow_from_mm
        self._picture.aim(self.pose, np.where(shaded, WHITE * SHADOW, WHITE).astype(np.uint8), self._lens)
        self._papers: dict[Lying, Paper] = {}
        self._followed: dict[Paper, list[_Followed]] = {}
        self._shades = None

    def _rearrange(self, things: Sequence[Lying]) -> None:
        """From the first paper that is not where it was in the pile of all, every one counts as laid anew."""
        old, wanted = self._papers, dict.fromkeys(things)
        stayed = [lying for lying in old if lying in wanted]
        kept = next(
            (i for i, (a, b) in enumerate(zip(stayed, wanted, strict=False)) if a is not b), len(stayed)
        )
        self._papers = {lying: old.get(lying) or self._lay(lying) for lying in wanted}
        papers = list(self._papers.values())
        went = [old[lying] for lying in (*(lying for lying in old if lying not in wanted), *stayed[kept:])]
        self._picture.rearrange(went, papers[kept:])
        followed = self._followed
        self._followed = {paper: followed.get(paper) or self._follow(paper) for paper in papers}
        changed = [(paper.centre, math.hypot(*paper.half_mm) + 20) for paper in (*went, *papers[kept:])]
        for index, paper in enumerate(papers):
            for seen in self._followed[paper]:
                for centre, reach_mm in changed:
                    if abs(seen.code.centre - centre) < reach_mm:
                        seen.under_paper = seen.code.under(reversed(papers[index + 1 :]))
                        break
        self._readable = [
            (seen, share)
            for tags in self._followed.values()
            for seen in tags
            if seen.cell >= 0 and (share := share_of(seen.under_paper)) <= seen.bears[1]
        ]
        cells = np.array([seen.cell for seen, _ in self._readable], int)
        self._cells: Any = np.array([cells + self._tag_cells // 2 * (SIZE[0] // CELL_PX + 1), cells])

    def _follow(self, paper: Paper) -> list[_Followed]:
        def bears(luck: float) -> tuple[float, float]:
            return borne(BEARS_WHEN_NEW, luck), borne(BEARS_WHEN_KNOWN, luck)

        lucks = (0.5 if self._flawless else self._random.random() for _ in paper.codes)
        return [
            _Followed(code, bears(luck), cell=self._cell(code))
            for code, luck in zip(paper.codes, lucks, strict=True)
        ]

    def _cell(self, code: Code) -> int:
        """The cell under a code; -1 if it is off the frame or too small, unless the eye is flawless."""
        if self._lens and not self._flawless and self._module_px(code) < LEAST_MODULE_PX:
            return -1
        x, y = self._picture.to_cell(code.centre.real, code.centre.imag)
        (width, height), margin = (side // CELL_PX for side in SIZE), self._tag_cells / 2
        column, row = min(max(x, margin), width - margin - 2), min(max(y, margin), height - margin - 2)
        return round(row) * width + round(column) if (column, row) == (x, y) or self._flawless else -1

    def _module_px(self, code: Code) -> float:
        """Up the picture, where a tag that is seen from the side is narrowest."""
        x, y = code.centre.real, code.centre.imag
        return math.dist(self.pose.to_px(x, y), self.pose.to_px(x, y + abs(code.module))) * self._fineness

    def _look(self, light: float) -> None:
        """Which tags show. Like the reader, it reports a tag's white anew only when that has changed much."""
        for seen in self._in_view:
            seen.lost_frame = self._frame
        self._in_view, known_since = [], self._frame - REMEMBERED_FRAMES
        covers, shadows = self._picture.cover.take(self._cells).tolist()
        for (seen, share), cover, shadow in zip(self._readable, covers, shadows, strict=True):
            if share + cover * (ARM_HARM / 255) <= seen.bears[seen.lost_frame >= known_since]:
                if seen.tag is None:
                    seen.tag = self._tag(seen.code, light)
                    seen.white = seen.tag.white / light
                white = seen.white * light * (1 - self._shadow / 255 * shadow)
                if abs(white - seen.tag.white) > LIGHT_STEP * seen.tag.white:
                    seen.tag = seen.tag._replace(white=min(white, 255.0))
                self._in_view.append(seen)

    def _tag(self, code: Code, light: float) -> Tag:
        gauss = self._random.gauss
        corners = (code.centre + 10.5 * code.module * corner for corner in (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j))
        exact = (self.pose.to_px(corner.real, corner.imag) for corner in corners)
        a, b, c, d = ((gauss(x, 0.15), gauss(y, 0.15)) for x, y in exact)
        white = self.white_at((code.centre.real, code.centre.imag)) * light * gauss(1, 0.015)
        return Tag(self._texts[code.name][code.number], (a, b, c, d), white)


def _pose_of(lens: Lens) -> Pose:
    pixels = outline(*SIZE)
    pairs = (np.c_[points.real, points.imag] for points in (lens.to_table(pixels), pixels))
    return Pose.of(cv2.findHomography(next(pairs), next(pairs))[0], exact=True)


def _camera(random: Random) -> Pose:
    width, height = TABLE_MM
    scale, turn = PX_PER_MM, random.gauss(0, 0.02) + random.choice((0, math.pi))
    cos, sin = scale * math.cos(turn), scale * math.sin(turn)
    centred = np.array([(1, 0, -width / 2), (0, 1, -height / 2), (0, 0, 1)])
    tilted = np.array(
        [(cos, -sin, 0), (sin, cos, 0), (random.gauss(0, 5e-5), random.uniform(-3e-4, 3e-4), 1)]
    )
    framed = np.array([(1, 0, SIZE[0] / 2), (0, 1, SIZE[1] / 2), (0, 0, 1)])
    return Pose.of(framed @ tilted @ centred, exact=True)


def _sheet(mat: Paper) -> tuple[Outline, list[Spot]]:
    centre, shape = (mat.centre.real, mat.centre.imag), Shape(2 * mat.half_mm[0], 2 * mat.half_mm[1], 0, 0)
    codes = [(code.centre.real, code.centre.imag) for code in mat.codes]
    return Outline(centre, centre, mat.turn.real, mat.turn.imag, shape), codes
