"""Whether the deck has run out: by the count of the cards, and by what the deck's place shows."""

from enum import Enum, auto

from companion.games.bohnanza.state import DRAWN_CARDS, REVEALED_CARDS, State, deck_size, is_last_pass
from companion.games.bohnanza.variant import Variant
from companion.games.bohnanza.watching.market import NEARLY_OUT
from companion.games.bohnanza.watching.view import Piles


class Deck(Enum):
    LASTS = auto()
    MAY_BE_OUT = auto()
    COUNTED_OUT = auto()
    """Every card has been seen, though something still lies in the deck's place."""
    OUT = auto()


def last_deck(variant: Variant, state: State, piles: Piles) -> Deck:
    """LASTS unless the game ends with this deck."""
    if not state.dealt or not is_last_pass(variant, state):
        return Deck.LASTS
    least, most = deck_size(variant, state)
    turn = state.turn
    if variant.hidden_hands:
        if piles.deck == "empty":
            return Deck.OUT
        # Draws into a hand are not seen, and count only when the next turn begins.
        counted_out = least - DRAWN_CARDS <= 0 and state.pile.pass_number >= variant.passes
        return Deck.MAY_BE_OUT if counted_out and not piles.deck_runs_out else Deck.LASTS
    if piles.deck == "empty":
        return Deck.OUT if least <= NEARLY_OUT else Deck.MAY_BE_OUT
    if most <= 0:
        return Deck.COUNTED_OUT if piles.deck == "there" else Deck.OUT
    harvested = any(seat.crop and seat.crop.turn == turn.number for seat in state.seats)
    swallowed = max(REVEALED_CARDS - turn.revealed, 0) if harvested else 0
    return Deck.MAY_BE_OUT if least <= swallowed and not piles.deck_runs_out else Deck.LASTS


def is_near_the_end(variant: Variant, state: State, piles: Piles) -> bool:
    return state.over or last_deck(variant, state, piles) is not Deck.LASTS
