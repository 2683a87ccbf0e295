"""One zone over time: when it has settled, and whether all of it can be seen."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from companion.table.evidence import MS, SECOND, Placed, Presence, ZoneEvidence
from companion.table.layout import Spot
from companion.table.pieces import Shape
from companion.table.places import Outline
from companion.table.poses import Pose
from companion.table.slots import Stretch
from companion.table.surface import BARE_LEAST, MatPicture, are_alike, whites_near
from companion.table.tracks import Track
from vision.reading import Box, Tag

# Longer than the gap between two cards laid by one hand, and short enough to show a move within 700 ms.
SETTLE_NS = 280 * MS
# Motion that hides no piece and changes none for this long is a shadow or a sleeve nearby.
RESTLESS_NS = 1500 * MS
# Where every slot is in view as well, it is a hand on its way to somewhere else.
IN_VIEW_NS = 450 * MS
# Something on an empty slot that never moves and hides no piece is a shadow's edge or a stain.
SCENERY_NS = 6 * SECOND
# Pieces whose slots differ by less lie on top of each other.
STACKED_SLOTS = 0.35


class _Slot(NamedTuple):
    code: Spot
    """Where the code of a piece in it would lie."""
    empty_tags: tuple[Spot, ...]
    """The mat's tags that such a piece would cover."""


class ZoneWatch:
    def __init__(self, name: str, stretches: Sequence[Stretch], shapes: Mapping[str, Shape]) -> None:
        self.name = name
        self.stretches = stretches
        self.tracks: list[Track] = []
        """At rest or not yet."""
        self._printed = sum(len(part.mat.printed(part.zone)) for part in stretches)
        self.evidence = ZoneEvidence(name, printed_slots=self._printed)
        self.stale = True
        """Its evidence has to be worked out again."""
        self.bounds: list[Box] = []
        self.changed_ns = 0
        self._stirred_ns = 0
        self._moved_ns = 0
        shape = shapes.get(stretches[0].zone.kinds[0], Shape(0, 0, 0, 0))
        self._slots = {stretch: _slots_of(stretch, shape) for stretch in stretches}
        self._uncovered: dict[Stretch, tuple[list[Outline], list[_Slot]]] = {}
        self._scenery: dict[tuple[str, Spot], tuple[float, float]] = {}
        self._blocked: Spot = (0.0, 0.0)
        self._last_clear: dict[str, MatPicture] = {}
        self._emptiest: dict[str, tuple[int, MatPicture]] = {}

    def locate(self, poses: Mapping[str, Pose]) -> None:
        self.bounds = [
            poses[part.mat.id].bounds(part.zone.box) for part in self.stretches if part.mat.id in poses
        ]
        self.stale = True

    def change(self, now_ns: int) -> None:
        self.changed_ns = now_ns
        self.stir(now_ns)

    def stir(self, now_ns: int) -> None:
        self._stirred_ns = now_ns
        self.stale = True

    def feel(self, motion: Iterable[Box], now_ns: int) -> bool:
        """Note whether something moves over the zone."""
        for left, top, right, bottom in self.bounds:
            for box in motion:
                if box[0] < right and box[2] > left and box[1] < bottom and box[3] > top:
                    self._moved_ns = now_ns
                    self.stale = True
                    return True
        return False

    def before(self, mat: str) -> tuple[MatPicture, ...]:
        """How the zone looked when it was last in full view, and when it held least."""
        return (self._last_clear[mat], self._emptiest[mat][1]) if mat in self._last_clear else ()

    def update(
        self,
        now_ns: int,
        pictures: Mapping[str, MatPicture],
        in_view: Callable[[str], Sequence[Tag]],
        *,
        hurried: bool,
    ) -> bool:
        """Work out the evidence, and say whether it is new. `hurried` takes a single frame's word."""
        hidden = any(track.presence is Presence.HIDDEN for track in self.tracks)
        settled = bool(self.bounds) and (hurried or self._has_settled(now_ns, hidden=hidden))
        resting = settled or (bool(self.bounds) and self._has_rested(now_ns, IN_VIEW_NS))
        clear = resting and not hidden and self._shows_every_slot(now_ns, pictures, in_view)
        settled |= clear
        self.stale = bool(self.bounds) and (not clear or any(track.held for track in self.tracks))
        # A pale sleeve on its way in looks like the bare mat, and must not be remembered as that.
        self.stale |= bool(self._last_clear) and not hurried and now_ns - self._moved_ns < SETTLE_NS
        if not self.stale:
            self._remember(pictures, in_view)
        evidence = ZoneEvidence(
            self.name, self._pieces(), bool(self.bounds), settled, clear, self.changed_ns, self._printed
        )
        if evidence == self.evidence:
            return False
        self.evidence = evidence
        return True

    def _has_settled(self, now_ns: int, *, hidden: bool) -> bool:
        if now_ns - self._moved_ns >= SETTLE_NS:
            return self._has_rested(now_ns, SETTLE_NS)
        return not hidden and self._has_rested(now_ns, RESTLESS_NS)

    def _has_rested(self, now_ns: int, span_ns: int) -> bool:
        return now_ns - self._stirred_ns >= span_ns and all(
            track.at_rest and track.bare_since_ns is None for track in self.tracks
        )

    def _shows_every_slot(
        self, now_ns: int, pictures: Mapping[str, MatPicture], in_view: Callable[[str], Sequence[Tag]]
    ) -> bool:
        still_ns = now_ns - max(self._stirred_ns, self._moved_ns)
        for stretch in self.stretches:
            picture = pictures.get(stretch.mat.id)
            if picture is None:
                continue
            tags = in_view(stretch.mat.id)
            brightest = max([tag.white for tag in tags], default=0.0)
            # What stood in the way last time mostly still does.
            for code in sorted(self._free_codes(stretch, picture, tags), key=self._blocked.__ne__):
                span, key = picture.span(code), (stretch.mat.id, code)
                if brightest and span[0] >= brightest * BARE_LEAST:
                    continue
                white = min(whites_near(picture.pose, code, tags), default=0.0)
                if (white and span[0] >= BARE_LEAST * white) or (
                    key in self._scenery and are_alike(span, self._scenery[key], white)
                ):
                    continue
                # A slot that lies off the sheet shows the cloth, whatever that looks like.
                on_sheet = stretch.mat.holds(code, stretch.mat.reach_mm)
                if still_ns < SCENERY_NS and (on_sheet or key in self._scenery):
                    self._blocked = code
                    return False
                self._scenery[key] = span
        return True

    def _free_codes(self, stretch: Stretch, picture: MatPicture, tags: Sequence[Tag]) -> list[Spot]:
        """Where a code would lie, for each slot that neither a piece nor an "empty" tag accounts for."""
        outlines = [track.place.outline for track in self.tracks if track.place.stretch is stretch]
        reach_mm = stretch.mat.reach_mm
        known = self._uncovered.get(stretch)
        if known is None or known[0] != outlines:
            uncovered = [
                slot
                for slot in self._slots[stretch]
                if not any(outline.distance_to(slot.code) < reach_mm for outline in outlines)
            ]
            known = self._uncovered[stretch] = outlines, uncovered
        return [
            slot.code
            for slot in known[1]
            if not (
                slot.empty_tags and any(_is_read(spot, reach_mm, picture, tags) for spot in slot.empty_tags)
            )
        ]

    def _remember(self, pictures: Mapping[str, MatPicture], in_view: Callable[[str], Sequence[Tag]]) -> None:
        for stretch in self.stretches:
            mat = stretch.mat.id
            if mat in pictures:
                here = [track for track in self.tracks if track.place.mat == mat]
                light = {tag.text: tag.white for tag in in_view(mat)} if here else {}
                for track in here:
                    if track.tag is not None:
                        track.white, track.light = track.tag.white, light
                codes = tuple(code for track in here for code in track.place.outline.codes)
                picture = self._last_clear[mat] = pictures[mat]._replace(codes=codes)
                if mat not in self._emptiest or len(self.tracks) <= self._emptiest[mat][0]:
                    self._emptiest[mat] = len(self.tracks), picture

    def _pieces(self) -> tuple[Placed, ...]:
        stacks: list[list[Track]] = []
        for track in sorted(self.tracks, key=lambda track: track.place.slot):
            if not track.at_rest:
                continue
            if stacks and track.place.slot - stacks[-1][-1].place.slot < STACKED_SLOTS:
                stacks[-1].append(track)
            else:
                stacks.append([track])
        return tuple(
            Placed(
                track.face,
                track.presence,
                track.place.slot,
                track.since_ns,
                track.tag is None and not track.touched,
                track.held,
                track.at_px,
                track.nudged_ns,
            )
            for stack in stacks
            for track in (sorted(stack, key=_depth) if len(stack) > 1 else stack)
        )


def _slots_of(stretch: Stretch, shape: Shape) -> list[_Slot]:
    slots = []
    for index, (x, y) in enumerate(stretch.zone.slots):
        code = x + shape.code_x_mm, y + shape.code_y_mm
        covered = (
            tag.centre
            for tag in stretch.mat.tags
            if tag.empty == (stretch.zone.name, index)
            or (
                tag.empty
                and max(abs(a - b) for a, b in zip(tag.centre, code, strict=True)) < 2 * shape.reach_mm
            )
        )
        slots.append(_Slot(code, tuple(covered)))
    return slots


def _is_read(spot: Spot, reach_mm: float, picture: MatPicture, tags: Sequence[Tag]) -> bool:
    for tag in tags:
        x, y = picture.pose.to_mm(*tag.centre)
        if abs(x - spot[0]) + abs(y - spot[1]) < reach_mm:
            return True
    return False


def _depth(track: Track) -> tuple[bool, int]:
    return track.presence is not Presence.COVERED, track.laid_ns
