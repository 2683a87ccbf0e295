"""What each clue costs a story that has not explained it."""

import math
from collections.abc import Container
from functools import lru_cache

from companion.builtin.quanto.rules.cards import is_unseen
from companion.builtin.quanto.rules.fouls import values_of
from companion.builtin.quanto.rules.pieces import tile_id
from companion.builtin.quanto.rules.state import (
    Capture,
    State,
)
from companion.builtin.quanto.watching.timeline import MIDDLE, Origin, Timeline
from companion.builtin.quanto.watching.trails import SCOOP_NS, is_tile
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.watcher import (
    Debt,
    seat_and_name,
)
from companion.table.history import Clue, History

NEW_CARD = Debt(1.5, PRICES[Cost.UNEXPLAINED] + 1)
AT_A_SEAT = Debt(0.5, PRICES[Cost.UNEXPLAINED])
# A white sleeve looks like a gap in the display, but nothing else does.
LEFT, HIDDEN = Debt(0.5, 7.5), Debt(0.2, 1.0)
# Not once play has gone on, and the card has still not shown again.
LONG_GONE = Debt(0.5, 10.0)
# A card of a Quanto lies near its owner, whose sleeve is often over it.
FADED = Debt(0.2, 1.5)
# Out of its place, though it changes no score: a tile, or a card of a fan that was swept up.
MISLAID = Debt(0.5, 3.0)
# Few scoop the last card up at once to tidy up. That is too little to accuse on, but the scores are counted.
HASTY = Debt(0.2, PRICES[Cost.UNUSUAL])
# A card that went onto a pile unseen shows when the one above it is paid.
SURFACED = Debt(0.5, 5.5)


@lru_cache(maxsize=512)
def places_in(state: State) -> dict[str, str]:
    """Where every card that has come out is, and every tile that is taken."""
    places = {card: f"seat{seat}.score" for seat, cards in enumerate(state.captured, 1) for card in cards}
    places |= dict.fromkeys(state.display, "display") | dict.fromkeys(
        state.revealed + state.waiting, "reveal"
    )
    for seat, quanto in enumerate(state.quantos, 1):
        if quanto:
            places |= dict.fromkeys((tile_id(quanto.tile), *quanto.cards), f"seat{seat}.quanto")
    return places


class Debts:
    def __init__(self, cards: Container[str], history: History) -> None:
        self._cards, self._history = cards, history

    def of(self, state: State, clue: Clue, timeline: Timeline) -> Debt | None:
        debt = self._debt(state, clue, timeline)
        if debt is HIDDEN and state.due == "over" and clue.kind == "left":
            return _of_tidying_up(state, clue, timeline)
        if debt is None or debt not in (NEW_CARD, AT_A_SEAT, LEFT) or is_tile(clue.piece):
            return debt
        overdue_ns = timeline.overdue_ns(clue)
        if clue.kind == "left" and overdue_ns < math.inf:
            debt = LONG_GONE
        elif debt is NEW_CARD and state.due == "refill" and timeline.origin(clue) is Origin.DECK:
            overdue_ns = clue.earliest_ns
        return Debt(debt.at_first, debt.at_last, overdue_ns)

    def _debt(self, state: State, clue: Clue, timeline: Timeline) -> Debt | None:
        place, (seat, name) = places_in(state).get(clue.piece), seat_and_name(clue.zone)
        if clue.kind == "backs":
            return MISLAID if clue.count and not state.piles[seat - 1] and state.due != "over" else None
        if clue.kind != "came":
            return self._of_a_card_that_went(state, clue, timeline)
        if is_tile(clue.piece):
            if place == clue.zone or state.due == "over":
                return None
            return AT_A_SEAT if state.quantos[seat - 1] else MISLAID
        if place is None:
            return self._of_a_new_card(state, clue, timeline)
        if state.due == "over":
            if place not in MIDDLE or not seat:
                return None
            left = self._history.clues.about(clue.piece, "left")[-1:]
            taken = name != "score" or any(_of_tidying_up(state, one, timeline) is not HIDDEN for one in left)
            return MISLAID if taken else None
        if place in MIDDLE and not seat:
            # A 1 that is paid for was the chosen one of a 3's cards.
            paid = [*timeline.paid][-1:] == [clue.piece] and state.last_one not in timeline.paid
            chosen = clue.piece in state.revealed or (paid and self._history.was_at(clue.piece, ("reveal",)))
            return MISLAID if chosen and name == "display" else None
        if not place.endswith("score"):
            return None if place == clue.zone else LEFT
        # Cards move between the piles when a 1 is paid.
        owed = seat == state.last_paid and state.last_one in self._history.came_ns("display")
        paid = name != "quanto" and (seat == seat_and_name(place)[0] or owed)
        return None if paid else MISLAID if name == "score" else LEFT

    def _of_a_card_that_went(self, state: State, clue: Clue, timeline: Timeline) -> Debt | None:
        place, (seat, name) = places_in(state).get(clue.piece), seat_and_name(clue.zone)
        if place is None or not (place == clue.zone or (place in MIDDLE and not seat)):
            return None
        if clue.piece in state.waiting or name == "score" or (seat and state.due == "over"):
            return None
        if clue.kind == "hidden" or _is_after_the_end(state, clue, timeline):
            return HIDDEN
        if seat and is_tile(clue.piece):
            return LEFT if clue.sure or self._history.shows(clue.piece, "tiles") else MISLAID
        return FADED if seat and not clue.sure else MISLAID if seat or clue.kind == "covered" else LEFT

    def _of_a_new_card(self, state: State, clue: Clue, timeline: Timeline) -> Debt | None:
        seat, name = seat_and_name(clue.zone)
        if clue.piece not in self._cards:
            return None
        quanto = state.quantos[seat - 1] if name == "quanto" else None
        under = quanto.cards if quanto else [card for cards in state.captured for card in cards]
        if (seat or state.due == "over") and any(map(is_unseen, under)):
            if name == "score" and seat in state.payers:
                return None if timeline.came_with_nothing(clue) else SURFACED
            if state.due == "over":
                # Tidying up shows what went onto the piles unseen. A card from a hand is one too many.
                tidied = name == "score" or not clue.sure or timeline.came_from_a_seat(clue)
                return HIDDEN if tidied else LEFT
            return MISLAID if quanto else LEFT if name == "catch" else SURFACED
        return MISLAID if not clue.sure else AT_A_SEAT if seat else NEW_CARD


def _is_after_the_end(state: State, clue: Clue, timeline: Timeline) -> bool:
    laid_ns = (timeline.laid_ns(card, clue.earliest_ns) for card in state.display)
    return state.due == "over" and max(laid_ns, default=0) <= clue.latest_ns


def _of_tidying_up(state: State, left: Clue, timeline: Timeline) -> Debt:
    """It does not begin with just the cards that the last one or a shown one could take."""
    taken, shown = timeline.went_with(left), set(timeline.shown_before(left)) - state.known
    if any(values_of(Capture(state.turn, card, (left.piece, *taken))) for card in shown):
        return LEFT
    if state.display[-1:] != (left.piece,):
        return HIDDEN
    if taken and values_of(Capture(state.turn, left.piece, taken)):
        return LEFT
    came = (c for c in timeline.history.clues.about(left.piece, "came") if c.zone == left.zone)
    just_laid = any(max(left.earliest_ns - SCOOP_NS, 0) < c.earliest_ns <= left.latest_ns for c in came)
    return HASTY if just_laid and left.seats else HIDDEN
