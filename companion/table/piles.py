"""Piles of cards whose backs have no tag. Such a pile shows only by covering the tag on its place."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from companion.table.evidence import MS, Placed, Presence, Sighting, ZoneEvidence
from companion.table.layout import Mat, MatTag
from companion.table.looks import Looks
from companion.table.pieces import BACK, BACK_FACE
from companion.table.places import Outline, Places
from companion.table.surface import MatPicture
from companion.table.zones import ZoneWatch

# A hand on its way elsewhere hides a tag for less than this.
COVERED_NS = 700 * MS


@dataclass
class _Pile:
    zone: str
    mat: Mat
    tag: MatTag
    bare: MatPicture | None = None
    """How the place looked when its tag was last read."""
    top: MatPicture | None = None
    """How the pile looked when no arm was last beside it."""
    bare_ns: int = 0
    lying: Placed | None = None
    changed_ns: int = 0
    reached: bool = False
    """Something moved over it in the latest frame."""


class BarePiles:
    """Adds one back to the evidence of each zone with such a pile, until the table shows a tagged back."""

    def __init__(self, places: Places, looks: Looks) -> None:
        self._places, self._looks = places, looks
        self._piles = [
            _Pile(zone.name, mat, tag)
            for mat in places.mats.values()
            for zone in mat.zones
            for tag in mat.tags
            if len(zone.slots) == 1 and tag.empty == (zone.name, 0)
        ]
        self._shown: dict[str, tuple[ZoneEvidence, Placed | None, ZoneEvidence]] = {}

    def follow(self, sighting: Sighting, zones: Mapping[str, ZoneWatch]) -> bool:
        """Says whether a pile came, went or was reached for."""
        before = [pile.lying for pile in self._piles]
        if any(placed.face.id == BACK for pile in self._piles for placed in zones[pile.zone].evidence.pieces):
            self._piles = []
        for pile in self._piles:
            if pile.mat.id in self._places.poses.of:
                self._follow(pile, sighting, zones[pile.zone].evidence)
        return before != [pile.lying for pile in self._piles]

    def added_to(self, zones: Mapping[str, ZoneEvidence]) -> dict[str, ZoneEvidence]:
        """A zone's evidence stays the same object for as long as it is unchanged."""
        added = dict(zones)
        for pile in self._piles:
            zone, known = zones[pile.zone], self._shown.get(pile.zone)
            if known is None or known[0] is not zone or known[1] is not pile.lying:
                pieces = (*zone.pieces, pile.lying) if pile.lying else zone.pieces
                shown = replace(zone, pieces=pieces, changed_ns=max(zone.changed_ns, pile.changed_ns))
                known = self._shown[pile.zone] = zone, pile.lying, shown
            added[pile.zone] = known[2]
        return added

    def _follow(self, pile: _Pile, sighting: Sighting, zone: ZoneEvidence) -> None:
        now_ns, reading = sighting
        at_px = x, y = self._places.poses.of[pile.mat.id].to_px(*pile.tag.centre)
        was_reached, pile.reached = (
            pile.reached,
            any(a <= x <= c and b <= y <= d for a, b, c, d in reading.motion),
        )
        is_bare = pile.tag.id in self._places.mat_tags_in_view[pile.mat.id]
        if is_bare or zone.seen:
            if is_bare and not pile.reached and (pile.bare is None or was_reached):
                pile.bare = self._looks.picture(pile.mat.id)
            if pile.lying:
                pile.lying, pile.changed_ns = None, now_ns
            pile.bare_ns = now_ns
        elif pile.reached:
            return
        elif pile.lying:
            if was_reached:
                pile.lying = self._after_a_reach(pile, pile.lying, now_ns)
        elif zone.settled and now_ns - pile.bare_ns >= COVERED_NS and self._looks_like_a_pile(pile):
            pile.changed_ns, pile.top = pile.bare_ns or now_ns, self._looks.picture(pile.mat.id)
            pile.lying = Placed(
                BACK_FACE, Presence.THERE, 0.0, now_ns, at_px=at_px, nudged_ns=now_ns, bare=True
            )

    def _after_a_reach(self, pile: _Pile, lying: Placed, now_ns: int) -> Placed:
        look, outline, shifted = self._looks.at(pile.mat.id), self._outline(pile), None
        if not look.has_beside(look.foreign, outline):
            before, pile.top = pile.top, look.picture
            shifted = look.has_shifted(outline, before) if before and before.pose is pile.top.pose else None
        return lying if shifted is False else lying._replace(nudged_ns=now_ns, shifted=bool(shifted))

    def _looks_like_a_pile(self, pile: _Pile) -> bool:
        """The tag is covered and not just missed, and no arm leads up to it, or it has never been seen."""
        if not self._places.mat_tags_in_view[pile.mat.id]:
            return False
        if not pile.bare:
            return True
        look, spot = self._looks.at(pile.mat.id), pile.tag.centre
        is_missed = look.picture.patch(spot).is_like(pile.bare.patch(spot))
        return not is_missed and not look.has_beside(look.arms, self._outline(pile))

    def outlines(self, mat: str) -> list[Outline]:
        """Of the piles that may lie on a mat."""
        read = self._places.mat_tags_in_view[mat]
        return [self._outline(pile) for pile in self._piles if pile.mat.id == mat and pile.tag.id not in read]

    def _outline(self, pile: _Pile) -> Outline:
        return Outline(pile.tag.centre, pile.tag.centre, 1.0, 0.0, self._places.shape_of(BACK_FACE))
