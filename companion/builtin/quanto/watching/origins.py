"""What the piles say about a card that came to the middle: was it drawn, and was it paid for?

Neither depends on a story, so each is worked out once for a frame.
"""

import math
from enum import Enum, auto

from companion.builtin.quanto.rules.cards import number_of
from companion.referee.turns.watcher import seat_and_name
from companion.table.evidence import MS, SECOND
from companion.table.history import FEWEST_TAKINGS, Clue, History

MIDDLE = ("display", "reveal")
# Cards that come within this time of each other were in one hand.
PACKET_NS = 1200 * MS
# A card from the deck is laid within the first of these times, or the second if the hand hesitates.
DRAWN_NS, HESITANT_NS = 1600 * MS, 4200 * MS
# A 1 may be paid after the next player's move, but within this time and before more cards than this come.
PAID_NS, PAID_WITHIN_CARDS = 20 * SECOND, 3
# A hand gets from one place on the table to another within this time.
CARRY_NS = 2500 * MS


class Origin(Enum):
    DECK = auto()
    PAST_THE_DECK = auto()
    """The hand came by a deck with no tags, and may only have passed over it."""
    PACKET = auto()
    """It was laid in one go with the card before it."""
    HAND = auto()
    UNKNOWN = auto()


class Origins:
    def __init__(self, history: History) -> None:
        self.history = history
        self._origins: dict[Clue, Origin] = {}
        self._befores: dict[Clue, Clue | None] = {}
        self.laid_ns: dict[str, int] = {}
        """When each card came to the display."""
        self.stayed: list[Clue] = []
        """Of the cards that came to the display, and were not taken up again at once."""
        self._overdue_ns: dict[Clue, float] = {}
        self._last_seen_ns: dict[str, int] = {}
        self.takings: list[Clue] = []
        """Of the deck's shifting."""
        self.paid: dict[str, set[int]] = {}
        """For each 1 that was followed by a payment, the seats between whose piles cards went."""
        self._all_clues: list[Clue] = []
        self._clues: list[Clue] = []

    def follow(self) -> None:
        """After each frame. A payment is seen late, so the search has to go back to its 1."""
        clues = self.history.clues
        if clues == self._all_clues:
            return
        self._all_clues, telling = list(clues), [clue for clue in clues if clue.kind != "shown"]
        if telling == self._clues:
            return
        self._origins, self._befores, self.laid_ns = {}, {}, self.history.came_ns("display")
        self._clues, before = telling, self.paid
        self._overdue_ns, self._last_seen_ns = {}, {clue.piece: clue.latest_ns for clue in telling}
        self.takings = [clue for clue in telling if clue.zone == "deck" and not clue.count]
        laid = [clue for clue in clues if clue.kind == "came" and clue.zone == "display"]
        left_ns = {clue.piece: clue.earliest_ns for clue in telling if clue.kind == "left"}
        self.stayed = [c for c in laid if not 0 <= left_ns.get(c.piece, -1) - c.latest_ns < HESITANT_NS]
        self.paid = {}
        for index, one in enumerate(laid):
            if number_of(one.piece) == 1:
                too_late = laid[index + PAID_WITHIN_CARDS + 1 :][:1]
                until_ns = min([one.latest_ns + PAID_NS, *(clue.latest_ns for clue in too_late)])
                if seats := self._paying(one, until_ns):
                    self.paid[one.piece] = seats
                if before.get(one.piece) != self.paid.get(one.piece):
                    clues.reconsider_from(one)

    def of(self, came: Clue) -> Origin:
        if came not in self._origins:
            self._origins[came] = self._origin(came)
        return self._origins[came]

    def came_in_a_packet(self, came: Clue) -> bool:
        """Whether an arm laid it in one go with the card before it."""
        before = self._before(came)
        just_after = before and before.kind == "came" and came.latest_ns - before.latest_ns < PACKET_NS
        return bool(just_after and came.seats)

    def overdue_ns(self, clue: Clue) -> float:
        """When the move that a clue belongs to was over: at a refill, or for a scoop at any new card."""
        if clue not in self._overdue_ns:
            came = [c for c in self._clues if c.kind == "came" and c.latest_ns >= clue.earliest_ns]
            scooped = clue.kind == "left" and all(c.piece != clue.piece for c in came)
            laid = (c for c in came if c.zone == "display" and clue.precedes(c))
            ends = (c for c in laid if scooped or self.of(c) in (Origin.DECK, Origin.PAST_THE_DECK))
            end = next(ends, None)
            self._overdue_ns[clue] = end.earliest_ns if end else math.inf
        return self._overdue_ns[clue]

    def went_with_others(self, left: Clue) -> bool:
        """Whether one arm took it from the display with cards that had been lying there."""
        others = (c for c in self._clues if c.kind == "left" and c.zone == left.zone == "display")
        return any(c.seats & left.seats and c.overlaps(left) and c.piece != left.piece for c in others)

    def was_laid_since(self, shown: Clue) -> bool:
        return self._last_seen_ns.get(shown.piece, -1) >= shown.earliest_ns

    def _origin(self, came: Clue) -> Origin:
        takings = self.takings
        taking = next((clue for clue in reversed(takings) if clue.earliest_ns < came.latest_ns), None)
        before = self._before(came)
        if taking and not (before and before.latest_ns > taking.latest_ns):
            since_ns, same_arm = came.latest_ns - taking.latest_ns, _same_arm(taking, came)
            if since_ns < DRAWN_NS and same_arm:
                return Origin.DECK if taking.sure else Origin.PAST_THE_DECK
            if since_ns < (HESITANT_NS if same_arm else PACKET_NS * taking.sure):
                return Origin.UNKNOWN
        if before and self.came_in_a_packet(came):
            first = self.of(before)
            drawn = first in (Origin.DECK, Origin.PAST_THE_DECK) and _same_arm(before, came)
            return first if drawn else Origin.PACKET
        # One that was picked up and put down again has a long time, and perhaps came from the deck at first.
        reach_ns = came.latest_ns - came.earliest_ns
        watched = reach_ns < HESITANT_NS if came.seats else reach_ns > 0
        return Origin.HAND if watched and len(takings) >= FEWEST_TAKINGS else Origin.UNKNOWN

    def _before(self, came: Clue) -> Clue | None:
        """The last thing that happened to another card in the middle."""
        if came not in self._befores:
            moved = (c for c in self._clues if c.zone in MIDDLE and c.kind in ("came", "left"))
            earlier = (c for c in moved if c.latest_ns < came.latest_ns and c.piece != came.piece)
            self._befores[came] = max(earlier, key=lambda clue: clue.latest_ns, default=None)
        return self._befores[came]

    def _paying(self, one: Clue, until_ns: int) -> set[int]:
        """First one pile shifts and then another, while no card is on its way from anywhere else."""
        later = [c for c in self._clues if one.latest_ns <= c.latest_ns < until_ns]
        shifts, seats = [c for c in later if c.zone.endswith(("score", "catch")) and c.sure], set()
        for given in (clue for clue in shifts if clue.kind != "left" and clue.zone.endswith("score")):
            near = [c for c in later if 0 <= given.latest_ns - c.earliest_ns < CARRY_NS]
            whose = {seat_and_name(c.zone)[0] for c in near if c in shifts and c.piece == given.piece}
            carried = (c for c in near if c.kind == "left" and not c.zone.endswith("score"))
            if len(whose) > 1 and all(clue.piece == given.piece for clue in carried):
                seats |= whose
        return seats


def _same_arm(one: Clue, other: Clue) -> bool:
    return not (one.seats and other.seats) or bool(one.seats & other.seats)
