"""One story's open clues, sorted by the card that they are about, and what happened round them."""

from collections.abc import Container, Sequence
from functools import cached_property
from itertools import zip_longest

from companion.builtin.quanto.rules.cards import number_of
from companion.builtin.quanto.rules.state import Cards, State
from companion.builtin.quanto.rules.variant import Variant
from companion.builtin.quanto.watching.timeline import MIDDLE, PACKET_NS, Origin, Timeline
from companion.referee.turns.costs import Cost
from companion.referee.turns.watcher import by_hand_of, seat_and_name
from companion.table.evidence import SECOND
from companion.table.history import Clue
from companion.table.record import FEWEST_TAKINGS

# A card is shown, and the pile is reached, within this time of the scoop.
SCOOP_NS = 5 * SECOND
# A card that was shown within this time of the scoop was in the same hand.
SHOWN_NS = 3 * SECOND
# An arm that could be that of more seats than this could be anybody's.
NEIGHBOURS = 2

_NOT_FROM_THE_HAND = {
    Origin.DECK: (Cost.FETCHED,),
    Origin.PAST_THE_DECK: (Cost.UNUSUAL,),
    Origin.PACKET: (Cost.UNUSUAL,),
}

Goal = tuple[int, str]
"""A seat, and `quanto` or `score`."""


class Trails:
    def __init__(
        self,
        variant: Variant,
        state: State,
        known: Container[str],
        clues: Sequence[Clue],
        hints: Sequence[Clue],
        timeline: Timeline,
    ) -> None:
        """`known` are the pieces that have a place in the state."""
        self.variant, self.state, self.timeline, self.history = variant, state, timeline, timeline.history
        self.clues, self._hints, self._known = clues, hints, known
        self.of: dict[str, list[Clue]] = {}
        for clue in clues:
            self.of.setdefault(clue.piece, []).append(clue)
        self.goals = {card: _goal(trail) for card, trail in self.of.items()}
        """Where each card came to lie. None if it was not seen to come to a seat."""
        self.gone = tuple(card for card in self.of if card in state.display)
        """The display's cards that may have left it."""
        self.new = [c for c in self.of if (c not in known or c in state.revealed) and not is_tile(c)]

    def about(self, *pieces: str) -> tuple[Clue, ...]:
        return tuple(clue for piece in pieces for clue in self.of.get(piece, ()))

    def last(self, piece: str) -> Clue:
        return self.of[piece][-1]

    def laid_ns(self, card: str) -> int:
        """When a card that the story has in the middle came to the display. 0 if that is unknown."""
        return self.timeline.laid_ns(card, self.of.get(card, self.clues)[0].latest_ns)

    def costs_from_the_hand(self, came: Clue) -> tuple[Cost, ...]:
        """What it assumes that a card which came to the middle was played, and not drawn."""
        of_a_three = self.state.due == "reveal" or came.piece in self.state.revealed
        return () if of_a_three else _NOT_FROM_THE_HAND.get(self.timeline.origin(came), ())

    def is_half_refilled(self) -> bool:
        """Whether the display's latest card came after the last that was taken from it."""
        laid_ns = max(map(self.laid_ns, self.state.display), default=0)
        left = (c for c in self.history.clues if c.kind == "left" and c.zone == "display" and c.sure)
        taken = (c for c in left if c.piece in self._known and c.piece not in self.state.display)
        return laid_ns > max((clue.latest_ns for clue in taken), default=laid_ns)

    def deck_was_reached_for_a_three(self) -> bool:
        """Since the latest 3 came to the display, unless the deck does not show that."""
        threes = [self.laid_ns(card) for card in self.state.display if number_of(card) == 3]
        takings, end_ns = self.timeline.takings, max(clue.latest_ns for clue in self.clues)
        since = (taking for taking in takings if max(threes, default=0) <= taking.latest_ns <= end_ns)
        return len(takings) < FEWEST_TAKINGS or any(since)

    @cached_property
    def _shown(self) -> list[Clue]:
        shown = (h for h in reversed(self._hints) if h.kind == "shown" and h.piece not in self._known)
        return [
            hint
            for hint in shown
            if not (hint.piece in self.of or is_tile(hint.piece) or self.timeline.was_laid_since(hint))
        ]

    def shown_with(
        self, clues: Sequence[Clue], zones: Cards = ("",), within_ns: int = SCOOP_NS, by: int = 0
    ) -> list[str]:
        """The cards that a hand showed at about that time, and that have not been laid since."""
        near = (h for h in self._shown if h.zone.endswith(zones) and _is_near(h, clues, within_ns))
        armless = self.history.evidence.seating.armless
        near = (h for h in near if not (by and (by_hand_of(by, (h,)) or len(h.seats - armless) > NEIGHBOURS)))
        # One that is held over the middle when the cards have come to the seat belongs to the next move.
        taken = (c for c in clues if c.piece in self.gone and self.goals[c.piece])
        home = [clue for clue in taken if clue.kind == "came" and clue.zone not in MIDDLE]
        return [h.piece for h in near if not (h.zone in MIDDLE and any(c.precedes(h) for c in home))]

    def took_another_along(self, lifted: Sequence[Clue]) -> bool:
        """Whether the same arm had just picked up a card that the story has not had played."""
        left = (c for c in self.history.clues if c.kind == "left" and c.piece not in self._known)
        return any(
            other.seats & clue.seats and 0 <= clue.earliest_ns - other.latest_ns < PACKET_NS
            for other in left
            for clue in lifted
        )

    def was_shown_over(self, zone: str, card: str) -> bool:
        """Shortly before its first clue, and not in the hand that was carrying the display's cards away."""
        came_ns = self.of[card][0].earliest_ns if card in self.of else 0
        shown = (hint for hint in self._hints if hint.piece == card and hint.zone == zone)
        before = (hint for hint in shown if 0 < came_ns - hint.latest_ns < SCOOP_NS)
        return any(not any(hint.overlaps(self.last(gone)) for gone in self.gone) for hint in before)

    def pile_was_nudged(self, seat: int, clues: Sequence[Clue], within_ns: int = SCOOP_NS) -> bool:
        piles = (f"seat{seat}.score", f"seat{seat}.catch")
        # The tile often goes back afterwards, and all but one of a Quanto's cards may be missed late.
        cards = [clue for clue in clues if not is_tile(clue.piece)]
        taking = [clue.earliest_ns for clue in cards if clue.kind == "left" and clue.zone in MIDDLE]
        taking += [c.earliest_ns for c in cards if c.kind == "came" and c.zone.endswith("quanto")]
        taking += sorted(c.earliest_ns for c in cards if c.kind == "left" and c.zone.endswith("quanto"))[:1]
        start_ns = max(taking, default=min((clue.earliest_ns for clue in cards), default=0))
        nudges = (hint for hint in self._hints if hint.kind == "nudged" and hint.zone in piles)
        return any(nudge.latest_ns >= start_ns and _is_near(nudge, clues, within_ns) for nudge in nudges)

    def pile_is_unchanged(self, seat: int, clues: Sequence[Clue]) -> bool:
        """Whether a card that lay face up on top of the seat's pile before the clues still does."""
        pile, history = f"seat{seat}.score", self.history
        if any(c.kind == "left" and c.zone == pile and not c.precedes(clues[0]) for c in history.clues):
            return False
        tops = (placed.face.piece for placed in history.lying(pile))
        return any(history.shows(top, pile) and history.outlasts(top, pile, clues[0]) for top in tops)

    def play_went_on(self, clues: Sequence[Clue]) -> bool:
        """Whether something has happened since, so that no further card is to be expected."""
        end_ns = max([clue.earliest_ns for clue in clues])
        return self._last_sign_ns >= end_ns or any(c.earliest_ns >= end_ns for c in self._others_laid(clues))

    def interruptions(self, clues: Sequence[Clue]) -> int:
        """How many other cards were laid in the middle between two of the clues, and stayed there."""
        first_ns, last_ns = min([c.latest_ns for c in clues]), max([c.earliest_ns for c in clues])
        others = {*self._others_laid(clues), *self.timeline.stayed} if first_ns < last_ns else ()
        return sum(
            first_ns <= c.earliest_ns and first_ns < c.latest_ns < last_ns and c not in clues for c in others
        )

    def passes_a_card(self, clues: Sequence[Clue]) -> bool:
        """Whether the story has told a card that was laid after these clues, or not one that lay before."""
        first_ns, last_ns = min([c.earliest_ns for c in clues]), max([c.latest_ns for c in clues])
        if any(self.laid_ns(card) > last_ns for card in self.state.display):
            return True
        lying = (c for c in self._others_laid(clues) if c.piece in self.new and len(self.of[c.piece]) == 1)
        return any(c.sure and c.seats and c.latest_ns < first_ns for c in lying)

    @cached_property
    def _last_sign_ns(self) -> int:
        signs = (hint for hint in self._hints if hint.kind == "pause" or hint.zone.endswith("score"))
        return max((hint.earliest_ns for hint in signs), default=-1)

    def _others_laid(self, clues: Sequence[Clue]) -> list[Clue]:
        return [c for c in self.clues if c.kind == "came" and c.zone in MIDDLE and c not in clues]


def is_tile(piece: str) -> bool:
    return piece.startswith("tile")


def was_in_passing(came: Clue, after: Clue | None) -> bool:
    """A hand may hesitate anywhere on its way."""
    if after is None or after.kind != "left" or not (came.seats or after.seats):
        return False
    return after.earliest_ns - came.latest_ns < SHOWN_NS


def _goal(trail: Sequence[Clue]) -> Goal | None:
    for clue, after in zip_longest(trail, trail[1:]):
        seat, name = seat_and_name(clue.zone)
        if clue.kind != "came" or not seat:
            continue
        if not was_in_passing(clue, after):
            return seat, "quanto" if name == "quanto" else "score"
        if name == "quanto":
            return None if after and after.sure else (seat, name)
        if name == "score" and trail[-1].zone.endswith("score") and trail[-1].zone != clue.zone:
            return None  # It may have been paid on at once, for a 1.
    return None


def _is_near(hint: Clue, clues: Sequence[Clue], within_ns: int) -> bool:
    return any(
        hint.latest_ns > clue.earliest_ns - within_ns and hint.earliest_ns < clue.latest_ns + within_ns
        for clue in clues
    )
