"""Which cards a corrected move gets, and whether the moves after it still mean what they did."""

from collections.abc import Sequence
from itertools import count

from msgspec.structs import replace

from companion.builtin.bohnanza.rules.moves import CountHands, Deal, Move, Swap
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import DECK, place_of
from companion.builtin.bohnanza.rules.state import (
    Cards,
    State,
    copies_unseen,
    deck_size,
    is_stand_in,
    leaders,
)
from companion.builtin.bohnanza.rules.variant import Variant


def with_free_copies(state: State, move: Move, wrong: Move | None, later: Sequence[Move | None]) -> Move:
    """A new card is the wrong move's card of that bean, or else a stand-in that no later move names."""
    spare = [card for card in _cards_of(wrong) if place_of(state, card) == DECK]
    taken = {card for other in (wrong, *later) for card in _cards_of(other)}

    def copy_for(card: str) -> str:
        if not is_stand_in(card) or place_of(state, card) != DECK:
            return card
        if same := next((old for old in spare if bean_of(old) == bean_of(card)), None):
            spare.remove(same)
            return same
        names = (state.stand_ins((bean_of(card),) * number)[-1] for number in count(1))
        name = next(name for name in names if name not in taken)
        taken.add(name)
        return name

    if isinstance(move, Deal):
        return Deal(tuple(tuple(map(copy_for, row)) for row in move.rows))
    if isinstance(move, Swap):
        return replace(move, card=copy_for(move.card), other_card=copy_for(move.other_card))
    if hasattr(move, "cards"):
        return replace(move, cards=tuple(map(copy_for, move.cards)))
    return replace(move, card=copy_for(move.card)) if hasattr(move, "card") else move


def still_fits(variant: Variant, move: Move, was: tuple[State, State], now: tuple[State, State]) -> bool:
    """The rules take a card that lies nowhere from the deck, which in a replay would invent it."""
    if isinstance(move, CountHands):
        return set(leaders(now[0])) <= set(leaders(was[0]))
    cards = _cards_of(move)
    if any(place_of(now[0], card) == DECK != place_of(was[0], card) for card in cards):
        return False
    beans = {bean_of(card) for card in cards}
    if any(
        copies_unseen(variant, now[1], bean) < min(0, copies_unseen(variant, was[1], bean)) for bean in beans
    ):
        return False
    return deck_size(variant, now[1])[1] >= min(0, deck_size(variant, was[1])[1])


def _cards_of(move: Move | None) -> Cards:
    if isinstance(move, Deal):
        return tuple(card for row in move.rows for card in row)
    if isinstance(move, Swap):
        return move.card, move.other_card
    named: Cards = (*getattr(move, "cards", ()), *getattr(move, "unseen", ()))
    return (*named, move.card) if move is not None and hasattr(move, "card") else named
