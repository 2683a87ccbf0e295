"""Whether the deck has run out: by the count of the cards, and by what the deck's place shows."""

from collections.abc import Iterable
from enum import Enum, auto

from companion.games.bohnanza.pieces import bean_of
from companion.games.bohnanza.places import DISCARD, Place
from companion.games.bohnanza.state import (
    DRAWN_CARDS,
    REVEALED_CARDS,
    State,
    deck_size,
    discarded,
    is_last_pass,
)
from companion.games.bohnanza.variant import Variant
from companion.games.bohnanza.watching.market import NEARLY_OUT
from companion.games.bohnanza.watching.view import Piles

# No turn takes this many cards from the rows, or clears this many fields, with nothing planted for them.
TIDIED_ROW_CARDS, TIDIED_FIELDS = 3, 3


class Deck(Enum):
    LASTS = auto()
    MAY_BE_OUT = auto()
    COUNTED_OUT = auto()
    """Every card has been seen, though something still lies in the deck's place."""
    OUT = auto()


def last_deck(variant: Variant, state: State, piles: Piles) -> Deck:
    """LASTS unless the game ends with this deck."""
    if not state.dealt:
        return Deck.LASTS
    least, most = deck_size(variant, state)
    turn = state.turn
    if not is_last_pass(variant, state):
        # With nothing to shuffle but this turn's harvests, some tables stop and some play on.
        late = sum(discarded(variant, crop) for crop in state.pile.fresh if crop.turn == turn.number)
        out = piles.deck == "empty" or (most <= 0 and not variant.hidden_hands)
        only_late = late == len(state.pile.beans) and not state.pile.doubtful and not turn.drawn
        return Deck.MAY_BE_OUT if out and only_late else Deck.LASTS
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


def looks_tidied(state: State, places: dict[str, Place], gone: frozenset[str]) -> bool:
    def away(cards: Iterable[str], place: Place) -> list[bool]:
        return [card in gone or places.get(card, place) != place for card in cards]

    from_rows = cleared = 0
    for number, seat in enumerate(state.seats, 1):
        planted = (card for card in seat.row if state.over or places.get(card, DISCARD).kind != "field")
        from_rows += sum(away(planted, Place("row", number)))
        swept = (card for card in seat.row if card in gone or places.get(card) == DISCARD)
        if len(set(map(bean_of, swept))) >= TIDIED_ROW_CARDS:
            return True
        for field, cards in enumerate(seat.fields, 1):
            cleared += bool(cards) and all(away(cards, Place("field", number, field)))
    leeway = 0 if state.over else 1
    return from_rows >= TIDIED_ROW_CARDS + 2 * leeway or cleared >= TIDIED_FIELDS + leeway
