"""Whose turn it must be for a card to be played, and the cards that come to the display."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

from companion.builtin.quanto.rules.cards import is_rainbow, look_of, number_of
from companion.builtin.quanto.rules.play import ACTION_DUE, next_seat
from companion.builtin.quanto.rules.state import Deal, Discard, GoOn, Move, Recognise, Reveal, State
from companion.builtin.quanto.rules.variant import Variant
from companion.referee.turns.costs import Cost
from companion.referee.turns.watcher import Explanation, by_hand_of
from companion.table.evidence import MS
from companion.table.history import Clue, History

MIDDLE = ("display", "reveal")
# Cards that come within this time of each other were in one hand.
PACKET_NS = 1500 * MS

Source = Literal["deck", "hand", "packet", "unknown"]
"""A card of a `packet` was laid in one go with the one before."""

Opening = tuple[tuple[Move, ...], tuple[Cost, ...]]
"""The moves that must come before an action, and what they assume."""


def acting_seats(variant: Variant, state: State, clues: Sequence[Clue]) -> list[int]:
    """Who may have made these clues: whose turn it is, or soon is, or whose arm alone was seen."""
    seats = [state.turn] if state.due in (*ACTION_DUE, "reveal", "set-up") else []
    seats += [] if state.due in ("play", "set-up") else [next_seat(variant, state) or state.turn]
    seats += [seat for clue in clues if len(clue.seats) == 1 for seat in clue.seats]
    return list(dict.fromkeys(seats))


def openings(variant: Variant, state: State, seat: int, card: str) -> Iterator[Opening]:
    if seat == state.turn and state.due == "reveal":
        # Some look at the three cards of a 3 in their hand.
        in_hand = (Cost.UNUSUAL,) * (not state.revealed)
        yield (Reveal(() if card in state.revealed else (card,), rest_in_hand=True),), in_hand
    elif seat == state.turn and state.due in ACTION_DUE:
        yield (), ()
    elif state.due == "play" and state.last_taker:
        yield (), ()  # Straight after a capture the turn is certain, so this is out of turn.
        yield (GoOn(seat),), (Cost.UNEXPLAINED,)
    elif state.due == "set-up":
        # A card of the deal lies under an arm, or under another card.
        if seat == state.turn and variant.cards_due(state) <= 1:
            yield (GoOn(seat),), (Cost.UNSEEN, Cost.FORGOTTEN)
    else:
        waiting = [
            other for other in variant.seats_after(state.turn) if state.hands[other - 1] or other == seat
        ]
        missed = min(waiting.index(seat) + (state.due == "play"), 2)
        undone = {"play": (), "refill": (Cost.FORGOTTEN,)}.get(state.due, (Cost.FORGOTTEN, Cost.UNUSUAL))
        undone += (Cost.UNSEEN,) * state.unshown
        yield (GoOn(seat),), (*undone, *(Cost.FORGOTTEN, Cost.UNSEEN) * missed)


def in_the_middle(
    variant: Variant, state: State, clues: Sequence[Clue], known: frozenset[str], history: History
) -> Iterator[Explanation]:
    """Refills, reveals and discards."""
    new = [c for c in clues if c.kind == "came" and (c.piece not in known or c.piece in state.revealed)]
    laid = [clue for clue in new if clue.zone in MIDDLE and clue.sure]
    plain_tried = False
    for clue in laid:
        card = clue.piece
        # Among cards with no effect that came together, it makes no difference which was which.
        plain = number_of(card) not in (1, 2, 3) and not is_rainbow(card) and clue is not laid[-1]
        plain &= sum(other.piece == card for other in clues) == 1
        if not (plain and plain_tried and not laid[0].precedes(clue)):
            # A discard that ends the turn seldom comes in one frame with other cards.
            crowded = sum(other.latest_ns == clue.latest_ns for other in new) > 1
            ends_the_turn = number_of(card) not in (2, 3) and not is_rainbow(card) and state.due == "play"
            odd = (Cost.UNUSUAL, Cost.MOVE) * (crowded and ends_the_turn)
            yield from _new_card(variant, state, clue, (clue,), odd, _source(state, clue, history))
        plain_tried |= plain
        for other in clues:
            # One that was entered by hand has never been seen, so it is missed from the very start.
            missed = other.kind == "left" and not other.earliest_ns and other.piece in state.face_up
            if missed and look_of(other.piece) == look_of(card):
                yield Explanation((Recognise(other.piece, card),), (clue, other))
    elsewhere = {clue.piece: clue for clue in new if clue.zone not in MIDDLE and clue.sure}
    for clue in elsewhere.values() if len(elsewhere) > 1 or state.due == "refill" else ():
        # It lay in the display for too short a time to be seen there, and was then taken.
        if all(other.piece != clue.piece for other in laid):
            at_once = number_of(clue.piece) in (2, 3) and state.due in ACTION_DUE and len(elsewhere) > 1
            yield from _new_card(
                variant, state, clue, (), (Cost.UNUSUAL, *(Cost.UNSEEN,) * (not at_once)), "unknown"
            )


def _source(state: State, clue: Clue, history: History) -> Source:
    """Where the hand that laid a card came from. At some tables the deck does not show that."""
    last_ns = history.came_ns("display").get(state.display[-1] if state.display else "", -math.inf)
    if clue.seats and abs(clue.earliest_ns - last_ns) < PACKET_NS:
        return "packet"
    drawn = history.came_by("deck", clue)
    return "unknown" if drawn is None else "deck" if drawn else "hand"


def _new_card(
    variant: Variant,
    state: State,
    clue: Clue,
    explained: tuple[Clue, ...],
    costs: tuple[Cost, ...],
    source: Source,
) -> Iterator[Explanation]:
    card, on_reveal = clue.piece, clue.zone == "reveal"
    if card not in state.revealed and variant.cards_due(state):
        if state.due == "reveal":
            yield Explanation((Reveal((card,)),), explained, costs + (Cost.UNUSUAL,) * (not on_reveal))
        else:
            anybody = state.due == "set-up" or source == "packet" or not by_hand_of(state.turn, explained)
            other = (Cost.OTHER_HAND,) * (not anybody) + (Cost.UNUSUAL,) * on_reveal
            other += (Cost.UNFETCHED,) * (source == "hand" and not state.unshown and state.deck > 3)
            yield Explanation((Deal((card,)),), explained, costs + other)
    costs += (Cost.UNUSUAL, Cost.UNUSUAL) * (on_reveal or (source == "deck" and state.due != "reveal"))
    # Few throw a card away that could take another.
    costs += (Cost.UNUSUAL,) * (number_of(card) > 3 and number_of(card) in map(number_of, state.display))
    for seat in acting_seats(variant, state, explained):
        for first, assumed in openings(variant, state, seat, card):
            assumed += costs + by_hand_of(seat, explained)
            yield Explanation((*first, Discard(seat, card)), explained, assumed, only_if_legal=True)
