"""Where the mats and pieces were in the last moments in which something moved."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from companion.capture.stills import MOST_STILLS, MOVING_GAP_NS
from companion.games.display import Board
from companion.table.evidence import Evidence, Placed, Sighting
from companion.table.layout import Mat
from companion.table.places import Outline, Places
from companion.table.poses import Pose
from vision.reading import Box, Point


class Lying(NamedTuple):
    placed: Placed
    zone: str
    mat: str
    outline: Outline


class Look(NamedTuple):
    at_ns: int
    mats: Mapping[str, tuple[Mat, Pose]]
    pieces: tuple[Lying, ...]
    """Those at rest in a zone, the bottom one first. None that may be in a hand is among them."""
    motion: tuple[Box, ...]
    board: Board


class Looks:
    def __init__(self) -> None:
        self.kept: deque[Look] = deque(maxlen=MOST_STILLS)
        self._revision = -1
        self._places: dict[tuple[str, str, Point], tuple[str, Outline]] = {}

    def see(self, sighting: Sighting, evidence: Evidence, places: Places, board: Board) -> None:
        last, motion = self.kept[-1] if self.kept else None, sighting.reading.motion
        is_new = last is None or evidence.revision != self._revision
        if last and (sighting.at_ns - last.at_ns < MOVING_GAP_NS or not (is_new or motion or last.motion)):
            return
        self._revision = evidence.revision
        pieces = last.pieces if last and not is_new else tuple(self._lying(sighting, evidence, places))
        if mats := {mat: (places.mats[mat], pose) for mat, pose in places.poses.of.items()}:
            self.kept.append(Look(sighting.at_ns, mats, pieces, motion, board))

    def _lying(self, sighting: Sighting, evidence: Evidence, places: Places) -> Iterator[Lying]:
        """A piece's outline is worked out once, and so is still known while an arm hides it."""
        known, self._places = self._places, {}
        for zone in evidence.zones.values():
            for placed in zone.pieces:
                key = placed.face.id, zone.name, placed.at_px
                if not placed.held and (
                    where := known.get(key) or _find(placed, zone.name, sighting, places)
                ):
                    self._places[key] = where
                    yield Lying(placed, zone.name, *where)


def _find(placed: Placed, zone: str, sighting: Sighting, places: Places) -> tuple[str, Outline] | None:
    tags = (tag for tag in sighting.reading.tags if places.faces.get(tag.text) is placed.face)
    tag = min(tags, key=lambda tag: abs(complex(*tag.centre) - complex(*placed.at_px)), default=None)
    place = tag and places.find(tag, zone)
    return (place.mat, place.outline) if place and place.zone == zone else None
