"""Which zone a tag's piece lies in, and where."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from companion.table.layout import Layout, Mat, Rect, Spot
from companion.table.pieces import BACK, BACK_FACE, Face, Piece, Shape
from companion.table.poses import Pose, Poses
from companion.table.slots import Stretch, stretches_of
from vision.reading import Point, Tag

# Off the sheet, a piece whose centre is further than this from every zone is not in play.
REACH_MM = 30.0
# A piece that is outside every zone keeps its own unless another is this much nearer.
LOYALTY_MM = 25.0
# A card this far from the end of an overflowing row, centre to centre, goes on with that row.
NEXT_IN_ROW_MM = 55.0
# A code that looks this much too large is in somebody's hand. Cards on a 94% mat look 1.06 times too large.
LIFTED_SCALE = 1.2


class Outline(NamedTuple):
    """A piece as it lies on a mat, in that mat's mm."""

    centre: Spot
    code: Spot
    cos: float
    sin: float
    shape: Shape

    @property
    def spot(self) -> Spot:
        """A point that stays put while the piece does, whichever of its tags is read."""
        return self.centre if self.shape.two_tags else self.code

    @property
    def opposite(self) -> Spot:
        """Across the centre from its code: the second tag, or else the picture."""
        return 2 * self.centre[0] - self.code[0], 2 * self.centre[1] - self.code[1]

    @property
    def codes(self) -> tuple[Spot, ...]:
        return (self.code, self.opposite) if self.shape.two_tags else (self.code,)

    def distance_to(self, point: Spot) -> float:
        """From the piece's edge; negative inside."""
        (x, y), _, cos, sin, shape = self
        dx, dy = point[0] - x, point[1] - y
        if shape.disc:
            return math.hypot(dx, dy) - shape.width_mm / 2
        across = abs(dx * cos + dy * sin) - shape.width_mm / 2
        down = abs(dy * cos - dx * sin) - shape.height_mm / 2
        return across if across > down else down


@dataclass(frozen=True)
class Place:
    stretch: Stretch
    outline: Outline
    slot: float
    lifted: bool

    @property
    def zone(self) -> str:
        return self.stretch.zone.name

    @property
    def mat(self) -> str:
        return self.stretch.mat.id

    @property
    def overflows(self) -> bool:
        """Whether it lies at or past the zone's end, so that the next card may lie outside the zone."""
        return self.slot > self.stretch.first_slot + len(self.stretch.zone.slots) - 1.5


class Places:
    """Knows one game's tags, and follows its mats."""

    def __init__(
        self, layout: Layout, mats: Iterable[Mat], every_piece: Iterable[Piece], tag_names: Mapping[str, str]
    ) -> None:
        self.mats = {mat.id: mat for mat in mats}
        self.stretches = stretches_of(self.mats.values())
        self.poses = Poses(self.mats.values())
        self.mat_tags_in_view: dict[str, dict[str, Tag]] = {mat: {} for mat in self.mats}
        self._layout = layout
        faces = {face.id: face for piece in every_piece for face in piece.faces} | {BACK: BACK_FACE}
        owners = {tag.id: mat.id for mat in self.mats.values() for tag in mat.tags}
        self.faces = {text: faces[name] for text, name in tag_names.items() if name in faces}
        self.mat_tags = {text: (owners[name], name) for text, name in tag_names.items() if name in owners}
        self._on_mat = {
            mat: [part for parts in self.stretches.values() for part in parts if part.mat.id == mat]
            for mat in self.mats
        }
        self._reach = {name: mat.extent for name, mat in self.mats.items()}

    def follow_mats(self, came: Iterable[Tag], went: Iterable[Tag]) -> tuple[set[str], bool]:
        """The mats whose tags changed, and whether any pose did."""
        changed = set()
        for tags, in_view in ((went, False), (came, True)):
            for tag in tags:
                if tag.text in self.mat_tags:
                    mat, name = self.mat_tags[tag.text]
                    changed.add(mat)
                    if in_view:
                        self.mat_tags_in_view[mat][name] = tag
                    else:
                        self.mat_tags_in_view[mat].pop(name, None)
        return changed, bool(changed) and self.poses.update(self.mat_tags_in_view, sorted(changed))

    def mat_at(self, point_px: Point, margin_mm: float = 0.0) -> Mat | None:
        """The mat on which a point of the picture lies, or that near which it does."""
        near = (
            m for m, pose in self.poses.of.items() if self.mats[m].holds(pose.to_mm(*point_px), -margin_mm)
        )
        return self.mats.get(next(near, ""))

    def shape_of(self, face: Face) -> Shape:
        return self._layout.shape_of(face)

    def find(self, tag: Tag, owner: str | None = None, row_ends: Iterable[Place] = ()) -> Place | None:
        """`owner` is the zone that the piece was in; `row_ends` are cards that overflow their zones."""
        face = self.faces[tag.text]
        shape, centre = self.shape_of(face), tag.centre
        row_ends = list(row_ends) if shape.stacks else []
        best: tuple[tuple[float, bool], Stretch, Outline] | None = None
        for mat_id, pose in self.poses.of.items():
            at = pose.to_mm(*centre)
            reaches = [self._reach[mat_id].distance_to(*at)]
            reaches += [math.dist(end.outline.centre, at) for end in row_ends if end.mat == mat_id]
            if min(reaches) > NEXT_IN_ROW_MM + shape.height_mm:
                continue
            sheet, outline = Rect(0, 0, *self.mats[mat_id].size_mm), _outline(tag, pose, shape)
            on_sheet = sheet.distance_to(*outline.centre) == 0
            for stretch in self._on_mat[mat_id]:
                if face.kind in stretch.zone.kinds:
                    distance = _distance(stretch, outline, owner, row_ends)
                    # A zone that reaches past its sheet gives way to a mat that lies there.
                    rank = distance, not on_sheet and distance < 0
                    if (on_sheet or distance <= REACH_MM) and (best is None or rank < best[0]):
                        best = rank, stretch, outline
        if best is None:
            return None
        _, stretch, outline = best
        pose = self.poses.of[stretch.mat.id]
        diagonal_mm = math.dist(pose.to_mm(*tag.corners[0]), pose.to_mm(*tag.corners[2]))
        lifted = pose.exact and diagonal_mm > LIFTED_SCALE * shape.code_mm * math.sqrt(2)
        return Place(stretch, outline, stretch.slot_at(*outline.centre), lifted)

    def find_all(
        self, owners: Mapping[Tag, str | None], lying: Iterable[Place] = ()
    ) -> dict[Tag, Place | None]:
        """Place several tags, so that a row may overflow by any number of cards at once."""
        row_ends = [place for place in lying if place.overflows]
        places: dict[Tag, Place | None] = {}
        outside = sorted(owners)
        # Each round adds a card to a row, unless two rows take one from each other in turn.
        for _ in range(len(owners) + 1):
            found = {tag: self.find(tag, owners[tag], row_ends) for tag in outside}
            grown = [
                place
                for tag, place in found.items()
                if place and place.overflows and not _same(place, places.get(tag))
            ]
            places |= found
            row_ends += grown
            outside = [tag for tag, place in found.items() if not _is_inside(place)] if grown else []
            if not outside:
                break
        return places


def _same(place: Place, other: Place | None) -> bool:
    return other is not None and other.stretch is place.stretch


def _is_inside(place: Place | None) -> bool:
    return place is not None and place.stretch.zone.box.distance_to(*place.outline.centre) == 0


def _distance(stretch: Stretch, outline: Outline, owner: str | None, row_ends: Iterable[Place]) -> float:
    distance = stretch.zone.box.distance_to(*outline.centre)
    if distance == 0:
        return -1.0
    if len(stretch.zone.slots) > 1:
        for end in (end for end in row_ends if end.stretch is stretch):
            apart = math.dist(end.outline.centre, outline.centre)
            # A card that has not moved stays in its row, though its neighbours have left.
            if apart < NEXT_IN_ROW_MM and (apart > 0 or stretch.zone.name == owner):
                distance = min(distance, apart / NEXT_IN_ROW_MM)
    return max(distance - LOYALTY_MM, 0.0) if stretch.zone.name == owner else distance


def _outline(tag: Tag, pose: Pose, shape: Shape) -> Outline:
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = (pose.to_mm(*corner) for corner in tag.corners)
    angle = math.atan2(by - ay + cy - dy - (dx - ax + cx - bx), bx - ax + cx - dx + (dy - ay + cy - by))
    cos, sin = math.cos(angle), math.sin(angle)
    x, y = (ax + bx + cx + dx) / 4, (ay + by + cy + dy) / 4
    centre = (
        x - shape.code_x_mm * cos + shape.code_y_mm * sin,
        y - shape.code_x_mm * sin - shape.code_y_mm * cos,
    )
    return Outline(centre, (x, y), cos, sin, shape)
