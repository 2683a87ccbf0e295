"""What has happened on the table so far, and what a game may ask about it. No question changes anything."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from companion.table.clues import Clue, Clues
from companion.table.evidence import SECOND, Evidence, Placed, Presence
from companion.table.hands import Hands, Reach
from companion.table.pieces import BACK

# Few hold a card still in the air for longer. Their arm does not show where it lies over other cards.
HESITATES_NS = 5 * SECOND
# This long after a hand first moves, it has let go of its card or taken it along.
CARRIED_OFF_NS = SECOND // 2
# A hand gets from a pile to any place on the table within this time.
FETCHED_NS = 2 * SECOND
# A pile that has not lately shifted this often does not show when it is taken from.
FEWEST_TAKINGS = 3


class Loss(NamedTuple):
    from_ns: int
    """When the tag was last read."""
    missed_ns: int
    """The frame after that."""


@dataclass(slots=True)
class Stay:
    """One piece's time in one zone."""

    zone: str
    placed: Placed
    reach: Reach
    since_ns: int
    """0 if it was put back."""
    announced: bool = False
    """It has been laid down, and a clue says so."""
    held_ns: int = 0
    """When it was last seen to be in a hand."""
    lost: Loss | None = None
    """For as long as its tag is not read."""
    hidden: Clue | None = None
    """The clue that says that it is hidden or covered."""
    unsure: Clue | None = None
    """The clue that says that it came, if it was covered before the hand had left."""


class Record:
    def __init__(self) -> None:
        self.evidence = Evidence()
        self.clues = Clues()
        self.backs: dict[str, int] = {}
        """How many face-down cards show in each zone."""
        self.backs_log: dict[str, list[tuple[int, int]]] = {}
        """For each zone, when that number changed, and to what."""
        self.nudges: Counter[str] = Counter()
        """How often the top card of each face-down pile has shifted."""
        self.changed_ns = 0
        """The table has been seen to rest since then. Time in which nothing is seen does not count."""
        self.blind_ns = -(2**62)
        """When some part of the table was last unreadable."""
        self.changed_unseen = False
        """The latest change happened while it was."""
        self.shows_arms = False
        """An arm has been seen at work. In photos none is, and whole turns may lie between them."""
        self.after_a_gap = self.has_gaps = False
        """The latest change, and any at all, came after a time that the camera did not see."""
        self.forgotten_ns = 0
        """The clues go back to this time."""
        self._hands = Hands()
        self._stays: dict[str, Stay] = {}
        self._read_until_ns: dict[tuple[str, str], int] = {}
        """By piece and a zone that it has left."""
        self._now_ns = 0

    def lying(self, zone: str) -> list[Placed]:
        """The faces in a zone that have been laid down, in slot order. None of them is in a hand."""
        pieces = self.evidence.zones[zone].pieces if zone in self.evidence.zones else ()
        return [placed for placed in pieces if self.zone_of(placed.face.piece) == zone]

    def came_ns(self, zone: str) -> dict[str, int]:
        """When each piece came to the zone at the earliest, as far back as the clues go."""
        return {
            clue.piece: clue.earliest_ns for clue in self.clues if clue.zone == zone and clue.kind == "came"
        }

    def came_by(self, pile: str, clue: Clue) -> bool | None:
        """Whether the hand behind a clue had just been at a face-down pile. None if there is no telling."""
        takings = [other for other in self.clues if other.zone == pile and not other.count]
        if len(takings) < FEWEST_TAKINGS:
            return None
        near = [
            other
            for other in takings
            if clue.earliest_ns - FETCHED_NS < other.latest_ns
            and other.earliest_ns <= clue.latest_ns + FETCHED_NS // 3
            and other.may_share_an_arm(clue)
        ]
        if near:
            # Over a pile with no tags, the hand may only have passed.
            return any(other.sure for other in near) or None
        return False if clue.earliest_ns < clue.latest_ns or clue.seats else None

    def zone_of(self, piece: str) -> str | None:
        stay = self._stays.get(piece)
        return stay.zone if stay and stay.announced and not stay.placed.held else None

    def shows(self, piece: str, zone: str) -> bool:
        """Whether the piece is read in that zone right now."""
        stay = self._stays.get(piece)
        return stay is not None and stay.zone == zone and stay.lost is None

    def was_at(self, piece: str, endings: tuple[str, ...]) -> bool:
        """Whether it has ever been read in a zone whose name ends so, and left it."""
        return any(left == piece and zone.endswith(endings) for left, zone in self._read_until_ns)

    def last_read_ns(self, piece: str, zone: str) -> float:
        """In a zone that it has left. Infinity if it never has."""
        return self._read_until_ns.get((piece, zone), math.inf)

    def may_be_held(self, piece: str, since_ns: int) -> bool:
        """Whether the hand that has just brought it may not have let go. It has if it moved, and the piece
        was still read after that."""
        if not self.shows_arms or self._now_ns - since_ns >= HESITATES_NS:
            return False
        if (stay := self._stays.get(piece)) is None:
            return True
        read_ns = stay.lost.from_ns if stay.lost else self._now_ns
        since_ns = max(since_ns, stay.held_ns)
        return not self._hands.has_moved_near(stay.placed.at_px, since_ns, read_ns - CARRIED_OFF_NS)

    def outlasts(self, piece: str, zone: str, clue: Clue) -> bool:
        """Whether the piece was still read in that zone after the clue."""
        stay = self._stays.get(piece)
        if stay is not None and stay.zone == zone:
            read_until_ns = stay.lost.from_ns if stay.lost else math.inf
            return stay.since_ns <= clue.latest_ns < read_until_ns
        if self.last_read_ns(piece, zone) <= clue.latest_ns:
            return False
        leaving = self.clues.about(piece, "left")
        return any(other.zone == zone and other.sure and clue.precedes(other) for other in leaving)

    def differences(self, believed: Mapping[str, str]) -> Iterator[Clue]:
        now_ns, zones = self.evidence.at_ns, self.evidence.zones
        for piece, zone in believed.items():
            stay = self._stays.get(piece)
            if (stay is None or stay.zone != zone) and zone in zones and zones[zone].located:
                yield Clue("left", piece, zone, 0, now_ns, sure=stay is not None or zones[zone].clear)
        for zone, count in self.backs.items():
            yield Clue("backs", BACK, zone, 0, now_ns, count=count)
        for zone in zones:
            for placed in self.lying(zone):
                if believed.get(placed.face.piece) != zone and placed.presence is not Presence.COVERED:
                    yield Clue("came", placed.face.piece, zone, 0, now_ns, slot=placed.slot)
