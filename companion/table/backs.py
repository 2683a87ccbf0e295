"""Face-down cards with a tag. They all have the same one, so only their places tell them apart."""

import math
from collections.abc import Iterable

from companion.table.pieces import BACK
from companion.table.places import Place
from companion.table.tracks import RELAID_MM, Track

# A tag's place and angle waver by less than half of this, and nobody lays a card on a pile more exactly.
NUDGED_MM, NUDGED_SINE = 0.7, 0.026


def lost_back_at(place: Place, tracks: Iterable[Track]) -> Track | None:
    for track in tracks:
        is_lost_back = track.face.id == BACK and track.tag is None and track.place.mat == place.mat
        if is_lost_back and math.dist(track.place.outline.spot, place.outline.spot) <= RELAID_MM:
            return track
    return None


class Nudges:
    """Notes on a back's track when it shifts by a hair."""

    def __init__(self) -> None:
        self._last_back: dict[str, Track] = {}

    def feel(self, track: Track, place: Place, now_ns: int) -> None:
        # A pile that comes back after it was taken for gone is a new track, and yet lies as it did.
        if track.last_outline is None and (before := self._last_back.get(place.zone)):
            track.last_outline, track.nudged_ns = before.last_outline, before.nudged_ns
        old, new = track.last_outline, place.outline
        track.last_outline, self._last_back[place.zone] = new, track
        if (
            old is None
            or math.dist(old.code, new.code) > NUDGED_MM
            or abs(old.cos * new.sin - old.sin * new.cos) > NUDGED_SINE
        ):
            track.nudged_ns = now_ns
