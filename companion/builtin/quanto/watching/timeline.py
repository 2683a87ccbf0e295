"""What the clues say about each other, whatever the story: which card was drawn, and which 1 was paid for."""

import math
from enum import Enum, auto
from functools import cache, cached_property

from companion.builtin.quanto.rules.cards import number_of
from companion.referee.turns.watcher import seat_and_name
from companion.table.evidence import MS, SECOND
from companion.table.history import Clue, History
from companion.table.record import FEWEST_TAKINGS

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


_DRAWN = (Origin.DECK, Origin.PAST_THE_DECK)


class Timeline:
    """It holds for as long as the history's clues stay as they are, so each answer is worked out once."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._all = list(history.clues)
        self._clues = [clue for clue in self._all if clue.kind != "shown"]
        self._laid = [clue for clue in self._clues if clue.kind == "came" and clue.zone == "display"]
        self._stays: dict[str, list[Clue]] = {}
        for clue in self._clues:
            if clue.zone == "display" and clue.kind in ("came", "left"):
                self._stays.setdefault(clue.piece, []).append(clue)
        self.takings = [clue for clue in self._clues if clue.zone == "deck" and not clue.count]
        """Each time that the deck shifted."""
        self.origin, self.overdue_ns = cache(self._origin), cache(self._overdue_ns)
        self._before = cache(self._last_before)

    def brought_up_to_date(self) -> "Timeline":
        """A payment is seen late, so the search has to go back to its 1."""
        if self.history.clues == self._all:
            return self
        new = Timeline(self.history)
        for one in new._laid:
            if self.paid.get(one.piece) != new.paid.get(one.piece):
                self.history.clues.reconsider_from(one)
        return new

    def laid_ns(self, card: str, at_ns: int) -> int:
        """When a card came to the display, for its stay at that time or else its next. 0 if that is unknown.

        A later stay says nothing: people who tidy up bring the same cards there again.
        """
        laid_ns = 0
        for clue in self._stays.get(card, ()):
            if clue.kind == "came":
                laid_ns = clue.earliest_ns
            elif clue.latest_ns >= at_ns:
                break
        return laid_ns

    @cached_property
    def stayed(self) -> list[Clue]:
        """Of the cards that came to the display, and were not taken up again at once."""
        left_ns = {clue.piece: clue.earliest_ns for clue in self._clues if clue.kind == "left"}
        return [c for c in self._laid if not 0 <= left_ns.get(c.piece, -1) - c.latest_ns < HESITANT_NS]

    @cached_property
    def paid(self) -> dict[str, set[int]]:
        """For each 1 in the display, the seats that may have been paid soon after it came."""
        paid = {}
        for index, one in enumerate(self._laid):
            if number_of(one.piece) == 1:
                too_late = [clue.latest_ns for clue in self._laid[index + PAID_WITHIN_CARDS + 1 :]]
                paid[one.piece] = self._paying(one, min([one.latest_ns + PAID_NS, *too_late]))
        return {card: seats for card, seats in paid.items() if seats}

    def came_in_a_packet(self, came: Clue) -> bool:
        """Whether an arm laid it in one go with the card before it."""
        before = self._before(came)
        just_after = before and before.kind == "came" and came.latest_ns - before.latest_ns < PACKET_NS
        return bool(just_after and came.seats)

    def went_with(self, left: Clue) -> tuple[str, ...]:
        """The other cards that the same arm took from the display."""
        others = (c for c in self._clues if c.kind == "left" and c.zone == left.zone == "display")
        near = (c for c in others if abs(c.latest_ns - left.latest_ns) < PACKET_NS or c.overlaps(left))
        return tuple(c.piece for c in near if c.seats & left.seats and c.piece != left.piece)

    def shown_before(self, left: Clue) -> list[str]:
        """The cards that a hand showed over the same zone on its way to this one."""
        shown = (c for c in self.history.clues if c.kind == "shown" and c.zone == left.zone == "display")
        on_its_way = (c for c in shown if 0 <= left.earliest_ns - c.latest_ns < CARRY_NS)
        return [clue.piece for clue in on_its_way if clue.may_share_an_arm(left)]

    def came_with_nothing(self, came: Clue) -> bool:
        """Whether no card had just left the middle or a Quanto, as some do in each move that scores."""
        left = (c for c in self._clues if c.kind == "left" and c.zone.endswith((*MIDDLE, "quanto")))
        return not any(0 <= came.latest_ns - clue.earliest_ns < CARRY_NS for clue in left)

    def came_from_a_seat(self, came: Clue) -> bool:
        """Whether the arm that brought it had just been at a pile, a catch or a Quanto."""
        taken = (c for c in self._clues if c.kind in ("left", "nudged") and seat_and_name(c.zone)[0])
        just_before = (clue for clue in taken if 0 <= came.latest_ns - clue.earliest_ns < HESITANT_NS)
        return any(map(came.may_share_an_arm, just_before))

    def was_laid_since(self, shown: Clue) -> bool:
        return any(c.piece == shown.piece and c.latest_ns >= shown.earliest_ns for c in self._clues)

    def _overdue_ns(self, clue: Clue) -> float:
        """When the move that a clue belongs to was over: at a refill, or for a scoop at any new card."""
        again = (c for c in self._clues if c.piece == clue.piece and c.latest_ns >= clue.earliest_ns)
        scooped = clue.kind == "left" and all(other.kind != "came" for other in again)
        later = filter(clue.precedes, self._laid)
        return next((c.earliest_ns for c in later if scooped or self.origin(c) in _DRAWN), math.inf)

    def _origin(self, came: Clue) -> Origin:
        taking = next((clue for clue in reversed(self.takings) if clue.earliest_ns < came.latest_ns), None)
        before = self._before(came)
        if taking and not (before and before.latest_ns > taking.latest_ns):
            since_ns, same_arm = came.latest_ns - taking.latest_ns, taking.may_share_an_arm(came)
            if since_ns < DRAWN_NS and same_arm:
                return Origin.DECK if taking.sure else Origin.PAST_THE_DECK
            if since_ns < (HESITANT_NS if same_arm else PACKET_NS * taking.sure):
                return Origin.UNKNOWN
        if before and self.came_in_a_packet(came):
            first = self.origin(before)
            return first if first in _DRAWN and before.may_share_an_arm(came) else Origin.PACKET
        # One that was picked up and put down again has a long time, and perhaps came from the deck at first.
        reach_ns = came.latest_ns - came.earliest_ns
        watched = reach_ns < HESITANT_NS if came.seats else reach_ns > 0
        return Origin.HAND if watched and len(self.takings) >= FEWEST_TAKINGS else Origin.UNKNOWN

    def _last_before(self, came: Clue) -> Clue | None:
        """The last thing that happened to another card in the middle."""
        moved = (c for c in self._clues if c.zone in MIDDLE and c.kind in ("came", "left"))
        earlier = (c for c in moved if c.latest_ns < came.latest_ns and c.piece != came.piece)
        return max(earlier, key=lambda clue: clue.latest_ns, default=None)

    def _paying(self, one: Clue, until_ns: int) -> set[int]:
        """First one pile shifts and then another, while no card is on its way from anywhere else."""
        later = [c for c in self._clues if one.latest_ns <= c.latest_ns < until_ns]
        shifts = [c for c in later if c.zone.endswith(("score", "catch")) and c.sure]
        next_ones_ns = [c.latest_ns for c in self._laid if number_of(c.piece) == 1 and one.precedes(c)]
        seats, seen_to_get = set(), set()
        for given in (clue for clue in shifts if clue.kind != "left" and clue.zone.endswith("score")):
            near = [c for c in later if 0 <= given.latest_ns - c.earliest_ns < CARRY_NS]
            whose = {seat_and_name(c.zone)[0] for c in near if c in shifts and c.piece == given.piece}
            carried = (c for c in near if c.kind == "left" and not c.zone.endswith("score"))
            if len(whose) > 1 and all(clue.piece == given.piece for clue in carried):
                seats |= whose
                if given.kind == "came" and given.latest_ns < min(next_ones_ns, default=math.inf):
                    seen_to_get.add(seat_and_name(given.zone)[0])
        return seen_to_get or seats
