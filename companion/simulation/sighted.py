"""What a reader would report about a scene, worked out by geometry: hundreds of times quicker than filming.

It has a tilted, sometimes bumped camera, arms and cards that hide tags, tags that are missed, and a shadow.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from companion.games.game import Setup
from companion.games.shelf import find_game
from companion.kit.catalogue import tag_names
from companion.simulation.scene import Arm, Lying, Scene
from companion.table.layout import CODE_MM, TABLE_MM, Placement, Spot
from companion.table.pieces import BACK, Shape
from companion.table.places import Outline
from companion.table.poses import Pose
from companion.table.tracks import TAG_REACH_MM
from vision.reading import Box, Reading, Tag

SIZE = (1920, 1080)
WHITE = 215.0
SHADOW = 0.6
CLOTH = (0.2, 0.5)
CODE_SHADES = (0.25, 0.75)
# A card's picture: dark strokes, and for one card in three no blank paper between them.
PICTURE_SHADES = ((0.35, 1.0), (0.5, 0.95), (0.45, 0.8))
# An uncovered tag is missed this often, each time for up to MISSED_S: about the reader's 1% of tags.
MISSES_PER_S = 0.03
MISSED_S = 0.6
BUMPS_PER_S = 1 / 400
BUMP_PX = 14.0
# A tag can still be read with this much of its frame's width covered.
SPARE_MM = 1.0
# A tag in a hand is blurred if it moved further since the last frame.
SHARP_MM = 6.0
CELL_MM = 100.0


@dataclass(frozen=True, eq=False)
class _Thing:
    lying: Lying
    outline: Outline


class _Shades:
    """Immutable, as the table keeps old ones to compare with."""

    def __init__(self, eye: "Eye", cells: dict[tuple[int, int], list[_Thing]], arms: Sequence[Arm]) -> None:
        self._eye, self._pose, self._cells, self._arms = eye, eye.pose, cells, arms

    def span(self, x: float, y: float, radius_px: float) -> tuple[float, float]:
        point = self._pose.to_mm(x, y)
        radius_mm = math.dist(point, self._pose.to_mm(x + radius_px, y))
        white = self._eye.white_at(point)
        shades: list[float] = []
        for arm in self._arms:
            outside_mm = _off_arm(arm, point)
            if outside_mm < -radius_mm:
                return arm.tone * white, arm.tone * white
            if outside_mm < radius_mm:
                shades.append(arm.tone)
        shades += self._beneath_arms(point, radius_mm)
        return min(shades) * white, max(shades) * white

    def _beneath_arms(self, point: Spot, radius_mm: float) -> list[float]:
        shades: list[float] = []
        for thing in reversed(self._cells.get(_cell(point), ())):
            outside_mm = thing.outline.distance_to(point)
            if outside_mm < radius_mm:
                on_code = math.dist(point, thing.outline.code) < TAG_REACH_MM + radius_mm / 2
                shades += CODE_SHADES if on_code else PICTURE_SHADES[sum(thing.lying.name.encode()) % 3]
                if outside_mm < -radius_mm / 2:
                    return shades
        for mat, codes in self._eye.sheets:
            if mat.distance_to(point) < 0:
                on_code = any(math.dist(point, code) < TAG_REACH_MM + radius_mm for code in codes)
                return [*shades, *(CODE_SHADES if on_code else (0.93, 1.0))]
        return [*shades, *CLOTH]


class Eye:
    """Give it the scenes of one game in order of time."""

    def __init__(self, setup: Setup, mats: Iterable[Lying], seed: int, *, flawless: bool = False) -> None:
        game = find_game(setup.game)
        self._random = random = Random(seed)
        self._flawless = flawless
        self._texts = {name: text for text, name in tag_names(game.id).items()}
        shapes = game.layout.shapes
        self._shapes = {
            face.id: shapes[face.kind]
            for piece in game.every_piece
            for face in piece.faces
            if face.id != BACK
        }
        if "card" in shapes:
            self._shapes[BACK] = game.layout.back or shapes["card"]
        self._shadow_from_mm = math.inf if flawless else random.uniform(0.6, 1.6) * TABLE_MM[0]
        self.pose = _camera(random)
        self.sheets: list[tuple[Outline, list[Spot]]] = []
        self._mat_tags: list[_Thing] = []
        printed = {mat.id: mat for mat in game.layout.mats}
        for lying in mats:
            mat = printed[lying.name]
            width, height = mat.size_mm
            tags = [
                _thing(
                    Lying(tag.id, lying.at),
                    Shape(0, 0, tag.centre[0] - width / 2, tag.centre[1] - height / 2),
                )
                for tag in mat.tags
            ]
            self._mat_tags += tags
            self.sheets.append(
                (_thing(lying, Shape(width, height, 0, 0)).outline, [t.outline.code for t in tags])
            )
        self._things: dict[Lying, _Thing] = {}
        self._tags: dict[_Thing, Tag] = {}
        self._cells: dict[tuple[int, int], list[_Thing]] = {}
        self._uncovered: dict[_Thing, bool] = {}
        self._in_view: list[tuple[float, float, Tag]] = []
        self._missed: dict[Tag, float] = {}
        self._scene = Scene((), ())
        self._seconds = 0.0

    def white_at(self, point: Spot) -> float:
        return WHITE * SHADOW if point[0] > self._shadow_from_mm else WHITE

    def see(self, scene: Scene, seconds: float) -> Reading:
        elapsed_s, self._seconds = seconds - self._seconds, seconds
        motion = self._arm_motion(scene)
        bumped = not self._flawless and self._random.random() < BUMPS_PER_S * elapsed_s
        if bumped:
            shift = np.eye(3)
            shift[:2, 2] = self._random.gauss(0, BUMP_PX), self._random.gauss(0, BUMP_PX)
            self.pose, self._tags = Pose.of(shift @ self.pose.to_px.matrix, exact=True), {}
            motion.append((0, 0, *SIZE))
        if bumped or scene.pieces is not self._scene.pieces or not self._uncovered:
            motion += self._rearrange(scene.pieces)
        in_view = self._in_view
        for arm in scene.arms:
            in_view = _beside(arm, in_view)
        tags = [tag for _, _, tag in in_view]
        if not self._flawless and tags and self._random.random() < MISSES_PER_S * len(tags) * elapsed_s:
            self._missed[self._random.choice(tags)] = seconds + self._random.uniform(0, MISSED_S)
        if self._missed:
            self._missed = {tag: until_s for tag, until_s in self._missed.items() if until_s >= seconds}
            tags = [tag for tag in tags if tag not in self._missed]
        for lying in scene.carried:
            before = [old for old in self._scene.carried if old.name == lying.name]
            if (
                before and math.dist(before[0].at[:2], lying.at[:2]) < SHARP_MM
            ) or self._random.random() < 0.2:
                tags.append(self._tag(_thing(lying, self._shapes[lying.name])))
        self._scene = scene
        return Reading(SIZE, tuple(tags), _Shades(self, self._cells, scene.arms), tuple(motion))

    def _arm_motion(self, scene: Scene) -> list[Box]:
        boxes = []
        for arm in set(scene.arms) ^ set(self._scene.arms):
            (x0, y0), (x1, y1) = self.pose.to_px(*arm.shoulder), self.pose.to_px(*arm.hand)
            reach = arm.radius_mm * SIZE[0] / TABLE_MM[0]
            for start, end in ((0, 0.35), (0.35, 0.7), (0.7, 1)):
                xs = x0 + (x1 - x0) * start, x0 + (x1 - x0) * end
                ys = y0 + (y1 - y0) * start, y0 + (y1 - y0) * end
                boxes.append((min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach))
        return sorted(boxes)

    def _rearrange(self, pieces: Sequence[Lying]) -> list[Box]:
        """Work out again which tags no piece covers, near the pieces that came or went."""
        old = self._things
        self._things = {lying: old.get(lying) or _thing(lying, self._shapes[lying.name]) for lying in pieces}
        went = [thing for lying, thing in old.items() if lying not in self._things]
        came = [thing for lying, thing in self._things.items() if lying not in old]
        self._cells = dict(self._cells)
        touched = set()
        for things, stays in ((went, False), (came, True)):
            for thing in things:
                for cell in _cells_near(thing):
                    others = [other for other in self._cells.get(cell, ()) if other is not thing]
                    self._cells[cell] = [*others, thing] if stays else others
                    touched.add(cell)
        uncovered = {}
        for thing in (*self._mat_tags, *self._things.values()):
            known = self._uncovered.get(thing)
            uncovered[thing] = (
                self._is_uncovered(thing) if known is None or _cell(thing.outline.code) in touched else known
            )
        self._uncovered = uncovered
        self._tags = {
            thing: self._tags.get(thing) or self._tag(thing) for thing, shows in uncovered.items() if shows
        }
        self._in_view = [(*thing.outline.code, tag) for thing, tag in self._tags.items()]
        centres = [self.pose.to_px(*thing.outline.centre) for thing in (*went, *came)] if old else []
        return [(x - 50, y - 50, x + 50, y + 50) for x, y in centres]

    def _is_uncovered(self, thing: _Thing) -> bool:
        for other in reversed(self._cells.get(_cell(thing.outline.code), ())):
            if other is thing:
                return True
            if other.outline.distance_to(thing.outline.code) < TAG_REACH_MM - SPARE_MM:
                return False
        return True

    def _tag(self, thing: _Thing) -> Tag:
        (x, y), half = thing.outline.code, CODE_MM / 2 * thing.lying.scale
        cos, sin = thing.outline.cos * half, thing.outline.sin * half
        exact = [
            self.pose.to_px(x + i * cos - j * sin, y + i * sin + j * cos)
            for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1))
        ]
        a, b, c, d = ((self._random.gauss(px, 0.15), self._random.gauss(py, 0.15)) for px, py in exact)
        return Tag(
            self._texts[thing.lying.name], (a, b, c, d), self.white_at((x, y)) * self._random.gauss(1, 0.015)
        )


def _camera(random: Random) -> Pose:
    width, height = TABLE_MM
    scale, turn = 0.9 * SIZE[0] / width, random.gauss(0, 0.02) + random.choice((0, math.pi))
    cos, sin = scale * math.cos(turn), scale * math.sin(turn)
    centred = np.array([(1, 0, -width / 2), (0, 1, -height / 2), (0, 0, 1)])
    tilted = np.array(
        [(cos, -sin, 0), (sin, cos, 0), (random.gauss(0, 5e-5), random.uniform(-3e-4, 3e-4), 1)]
    )
    framed = np.array([(1, 0, SIZE[0] / 2), (0, 1, SIZE[1] / 2), (0, 0, 1)])
    return Pose.of(framed @ tilted @ centred, exact=True)


def _thing(lying: Lying, shape: Shape) -> _Thing:
    at: Placement = lying.at
    cos, sin = math.cos(math.radians(at.turned_deg)), math.sin(math.radians(at.turned_deg))
    code = (
        at.x + shape.code_x_mm * cos - shape.code_y_mm * sin,
        at.y + shape.code_x_mm * sin + shape.code_y_mm * cos,
    )
    return _Thing(lying, Outline((at.x, at.y), code, cos, sin, shape))


def _cell(point: Spot) -> tuple[int, int]:
    return int(point[0] // CELL_MM), int(point[1] // CELL_MM)


def _cells_near(thing: _Thing) -> list[tuple[int, int]]:
    (x, y), shape = thing.outline.centre, thing.outline.shape
    reach = math.hypot(shape.width_mm, shape.height_mm) / 2 + TAG_REACH_MM
    (left, top), (right, bottom) = _cell((x - reach, y - reach)), _cell((x + reach, y + reach))
    return [(i, j) for i in range(left, right + 1) for j in range(top, bottom + 1)]


def _off_arm(arm: Arm, point: Spot) -> float:
    """The distance from the arm's edge; negative under it."""
    (x0, y0), (x1, y1) = arm.shoulder, arm.hand
    dx, dy, x, y = x1 - x0, y1 - y0, point[0] - x0, point[1] - y0
    along = min(max((x * dx + y * dy) / (dx * dx + dy * dy or 1.0), 0.0), 1.0)
    return math.hypot(x - along * dx, y - along * dy) - arm.radius_mm


def _beside(arm: Arm, tags: list[tuple[float, float, Tag]]) -> list[tuple[float, float, Tag]]:
    reach = arm.radius_mm + TAG_REACH_MM
    (left, right), (top, bottom) = (sorted(ends) for ends in zip(arm.shoulder, arm.hand, strict=True))
    left, right, top, bottom = left - reach, right + reach, top - reach, bottom + reach
    return [
        entry
        for entry in tags
        if not (
            left < entry[0] < right and top < entry[1] < bottom and _off_arm(arm, entry[:2]) < TAG_REACH_MM
        )
    ]
